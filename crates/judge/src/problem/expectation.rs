//! The verdicts that a package expects of its submissions.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use knight_gen::terminal::{printable, shown};
use serde::Deserialize;
use serde_json::Value;

use super::metadata;
use crate::build::Source;
use crate::verdict::Verdict;

/// The four verdicts that the package format knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are their names in the format")]
enum Class {
    AC,
    WA,
    TLE,
    RTE,
}
use Class::*;

const ANY: &[Class] = &[AC, WA, TLE, RTE];

impl Class {
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::AC => Some(AC),
            Verdict::WA => Some(WA),
            Verdict::TLE => Some(TLE),
            Verdict::RE | Verdict::MLE | Verdict::OLE => Some(RTE),
            Verdict::CE => None,
        }
    }
}

/// Every test's verdict must be permitted, and at least one must be required.
#[derive(Clone)]
struct Rule {
    permitted: Vec<Class>,
    required: Vec<Class>,
}

/// An entry of `submissions.yaml`.
#[derive(Default, Deserialize)]
struct Entry {
    permitted: Option<Vec<Class>>,
    required: Option<Vec<Class>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl Entry {
    fn over(&self, rule: Option<Rule>) -> Option<Rule> {
        if self.permitted.is_none() && self.required.is_none() {
            return rule;
        }
        let Rule { permitted, required } =
            rule.unwrap_or(Rule { permitted: ANY.into(), required: ANY.into() });
        Some(Rule {
            permitted: self.permitted.clone().unwrap_or(permitted),
            required: self.required.clone().unwrap_or(required),
        })
    }
}

fn default_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    let (permitted, required): (&[Class], &[Class]) = match folder {
        "accepted" => (&[AC], &[AC]),
        "wrong_answer" => (&[AC, WA], &[WA]),
        "time_limit_exceeded" if is_legacy => (&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => (&[AC, TLE], &[TLE]),
        "run_time_error" if is_legacy => (ANY, &[RTE]),
        "run_time_error" => (&[AC, RTE], &[RTE]),
        "rejected" => (ANY, &[WA, TLE, RTE]),
        "brute_force" => (&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    };
    Some(Rule { permitted: permitted.into(), required: required.into() })
}

pub struct Submission {
    pub source: Source,
    /// The name of its folder under `submissions/`.
    pub folder: String,
    rules: Vec<Rule>,
}

impl Submission {
    fn permits(&self, verdict: Verdict) -> bool {
        Class::of(verdict)
            .is_some_and(|class| self.rules.iter().all(|rule| rule.permitted.contains(&class)))
    }

    fn is_required(rule: &Rule, verdict: Verdict) -> bool {
        Class::of(verdict).is_some_and(|class| rule.required.contains(&class))
    }

    /// Whether judging can stop at `verdict`: it is not permitted, or it is the time-out that
    /// was required, and each further one would cost seconds.
    pub fn is_settled_by(&self, verdict: Verdict) -> bool {
        !self.permits(verdict)
            || (verdict == Verdict::TLE
                && self.rules.iter().all(|rule| Self::is_required(rule, verdict)))
    }

    pub fn is_met_by(&self, verdicts: &[Verdict]) -> bool {
        verdicts.iter().all(|&verdict| self.permits(verdict))
            && self
                .rules
                .iter()
                .all(|rule| verdicts.iter().any(|&verdict| Self::is_required(rule, verdict)))
    }
}

/// What is expected of each of `sources`. Those of which nothing is expected are left out.
pub fn of(
    root: &Path,
    sources: Vec<Source>,
    is_legacy: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let base = root.join("submissions");
    let file = base.join("submissions.yaml");
    let entries: BTreeMap<String, Entry> = metadata::read(&file, &[])?;
    let mut patterns = Vec::new();
    for (pattern, entry) in &entries {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        patterns.push((
            pattern,
            glob.map_err(|error| anyhow::anyhow!(printable(&error.to_string())))
                .with_context(|| shown(&file))?
                .compile_matcher(),
            entry,
        ));
        let unchecked = entry.rest.keys().filter(|key| {
            !["authors", "model_solution", "use_for_time_limit"].contains(&key.as_str())
        });
        notes.extend(
            unchecked.map(|key| format!("submissions.yaml: {key:?} of {pattern:?} is not used")),
        );
    }

    let mut submissions = Vec::new();
    for source in sources {
        let path = source.path.strip_prefix(&base)?;
        let folder = path.iter().next().unwrap_or_default().to_string_lossy().into_owned();
        let (mut own, mut rules) = (default_rule(&folder, is_legacy), Vec::new());
        for (pattern, glob, entry) in &patterns {
            if **pattern == folder {
                own = entry.over(own);
            } else if glob.is_match(path) || glob.is_match(&folder) {
                rules.extend(entry.over(None));
            }
        }
        rules.extend(own);
        match rules.is_empty() {
            true => {
                notes.push(format!("{} is in a folder that names no verdict", shown(&source.path)))
            }
            false => submissions.push(Submission { source, folder, rules }),
        }
    }
    Ok(submissions)
}
