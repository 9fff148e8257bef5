//! The submissions of a package, and the verdicts that it expects of them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use knight_gen::package::{Constants, Format, read_yaml};
use knight_gen::support::terminal::{printable, shown};
use serde::Deserialize;
use serde_json::Value;

use super::listing::Package;
use crate::task::expectation::VerdictClass::{self, *};
use crate::task::expectation::{Expected, Submission};

const ANY: &[VerdictClass] = &[AC, WA, TLE, RTE];

/// An entry of `submissions.yaml`.
#[derive(Default, Deserialize)]
struct SubmissionRules {
    permitted: Option<Vec<VerdictClass>>,
    required: Option<Vec<VerdictClass>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl SubmissionRules {
    fn over(&self, rule: Option<Expected>) -> Option<Expected> {
        if self.permitted.is_none() && self.required.is_none() {
            return rule;
        }
        let Expected { permitted, required } =
            rule.unwrap_or(Expected { permitted: ANY.into(), required: ANY.into() });
        Some(Expected {
            permitted: self.permitted.clone().unwrap_or(permitted),
            required: self.required.clone().unwrap_or(required),
        })
    }
}

fn default_rule(folder: &str, is_legacy: bool) -> Option<Expected> {
    let (permitted, required): (&[VerdictClass], &[VerdictClass]) = match folder {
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
    Some(Expected { permitted: permitted.into(), required: required.into() })
}

/// The submissions, but for those of which nothing is expected.
pub fn read(
    package: &Package,
    notes: &mut Vec<String>,
    unchecked: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let is_legacy = package.metadata.format() == Format::Legacy;
    let base = package.root.join("submissions");
    let file = base.join("submissions.yaml");
    let entries: BTreeMap<String, SubmissionRules> = read_yaml(&file, &Constants::default())?;
    let (mut patterns, earlier_notes) = (Vec::new(), notes.len());
    for (pattern, entry) in &entries {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        patterns.push((
            pattern,
            glob.map_err(|error| anyhow::anyhow!(printable(&error.to_string())))
                .with_context(|| shown(&file))?
                .compile_matcher(),
            entry,
        ));
        let unused = entry.rest.keys().filter(|key| {
            !["authors", "model_solution", "use_for_time_limit"].contains(&key.as_str())
        });
        notes.extend(
            unused.map(|key| format!("submissions.yaml: {key:?} of {pattern:?} is not used")),
        );
    }

    let mut submissions = Vec::new();
    let folders = package.programs_in(&base).into_iter().filter(|folder| folder.path.is_dir());
    for source in folders.flat_map(|folder| package.programs_in(&folder.path)) {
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
            false => {
                // Legacy packages are made with verifyproblem, which looks no further.
                let ends_at_wrong_answer = is_legacy && folder == "wrong_answer";
                submissions.push(Submission { source, folder, rules, ends_at_wrong_answer })
            }
        }
    }
    if notes.len() > earlier_notes {
        unchecked.push("some of what is expected of the submissions".to_owned());
    }
    Ok(submissions)
}
