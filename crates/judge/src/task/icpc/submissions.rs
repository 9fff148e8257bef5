//! The submissions of a package, and what it expects of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use globset::{GlobBuilder, GlobMatcher};
use knight_gen::package::{Constants, Format, read_yaml};
use knight_gen::support::terminal::{printable, shown};
use serde::Deserialize;
use serde_json::Value;

use super::domjudge::Tags;
use super::listing::Package;
use crate::build::{MadeFor, SourceTree};
use crate::task::expectation::VerdictClass::{self, *};
use crate::task::expectation::{ANY, Bound, Overall, Rule, Scope, Submission};
use crate::task::links;

/// An entry of `submissions.yaml`, or its part for some tests.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    permitted: Option<Vec<VerdictClass>>,
    required: Option<Vec<VerdictClass>>,
    score: Value,
    message: Option<String>,
    use_for_time_limit: Value,
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

/// An entry with the submissions that it is for, and its rules for some of the tests.
struct Pattern {
    text: String,
    glob: GlobMatcher,
    entry: Entry,
    scoped: Vec<Rule>,
}

impl Entry {
    /// Its rule, with what it leaves out taken from `default`.
    fn rule(&self, default: Option<Rule>) -> Result<Option<Rule>> {
        let states_verdicts = self.permitted.is_some() || self.required.is_some();
        let is_for_time = self.use_for_time_limit.is_string();
        if default.is_none()
            && !states_verdicts
            && !is_for_time
            && self.score.is_null()
            && self.message.is_none()
        {
            return Ok(None);
        }
        let default = default.unwrap_or(Rule::new(ANY, &[]));
        let mut permitted = self.permitted.clone().unwrap_or(default.permitted.clone());
        let mut required = self.required.clone().unwrap_or(default.required.clone());
        match self.use_for_time_limit.as_str() {
            None => {}
            Some("lower") => permitted.retain(|&class| class != TLE),
            Some("upper") => required = vec![TLE],
            Some(other) => bail!("use_for_time_limit cannot be {other:?}"),
        }
        let mut rule = Rule::new(&permitted, &required);
        if self.use_for_time_limit == false {
            rule.bound = None;
        } else if !states_verdicts && !is_for_time {
            rule.bound = default.bound;
        }
        let score = match &self.score {
            Value::Null => None,
            Value::Number(exact) => exact.as_f64().map(|exact| (exact, exact)),
            range => Some(
                <(f64, f64)>::deserialize(range)
                    .ok()
                    .context("score needs a number, or a list of two")?,
            ),
        };
        Ok(Some(Rule {
            score,
            message: self.message.clone().filter(|text| !text.is_empty()),
            ..rule
        }))
    }
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    let pattern = pattern.trim_end_matches('/').replace(' ', "");
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| anyhow!(printable(&error.to_string())))?.compile_matcher())
}

/// The name of `path` and of each folder above it that `glob` matches.
fn matches<'a>(glob: &GlobMatcher, path: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().filter(|part| !part.as_os_str().is_empty() && glob.is_match(part))
}

fn scope(name: &str, tests: &[&str]) -> Result<Scope> {
    let (glob, mut scope) =
        (glob(name)?, Scope { name: name.to_owned(), tests: [].into(), groups: [].into() });
    for &test in tests {
        for part in matches(&glob, Path::new(test)) {
            scope.tests.insert(test.to_owned());
            scope.groups.extend((part != test).then(|| part.to_string_lossy().into_owned()));
        }
    }
    Ok(scope)
}

fn default_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    let rule = match folder {
        "accepted" => return Some(Rule::new(&[AC], &[])),
        "wrong_answer" => Rule::new(&[AC, WA], &[WA]),
        "time_limit_exceeded" if is_legacy => Rule::new(&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => Rule::new(&[AC, TLE], &[TLE]),
        "run_time_error" if is_legacy => Rule::new(ANY, &[RTE]),
        "run_time_error" => Rule::new(&[AC, RTE], &[RTE]),
        "rejected" => Rule::new(ANY, &[WA, TLE, RTE]),
        "brute_force" => Rule::new(&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    };
    // There, only the accepted submissions set the time limit.
    let bound = rule.bound.filter(|&bound| !is_legacy || bound == Bound::Above);
    Some(Rule { bound, ..rule })
}

#[derive(Default)]
pub struct Submissions {
    /// But for those of which nothing is expected.
    pub listed: Vec<Submission>,
    /// What will not be checked, and why.
    pub remarks: Vec<String>,
}

/// `tests` are the names of the package's.
pub fn read(package: &Package, tests: &[&str]) -> Result<Submissions> {
    let (base, mut found) = (package.root.join("submissions"), Submissions::default());
    let refused = &package.refused_submissions;
    found.remarks.extend(
        refused.iter().map(|(path, reason)| format!("{} is not used: {reason}", shown(path))),
    );
    let file = base.join("submissions.yaml");
    let mut patterns = Vec::new();
    if package.has_file(&file) {
        let entries: BTreeMap<String, Option<Entry>> = read_yaml(&file, &Constants::default())?;
        for (text, entry) in entries {
            let pattern = pattern(text, entry.unwrap_or_default(), tests, &mut found.remarks);
            patterns.push(pattern.with_context(|| shown(&file))?);
        }
    }

    let (folders, loose): (Vec<_>, Vec<_>) =
        package.programs_in(&base).into_iter().partition(|entry| entry.path.is_dir());
    let sources: Vec<_> =
        folders.iter().flat_map(|folder| package.programs_in(&folder.path)).collect();
    for Pattern { text, glob, entry, scoped } in &patterns {
        let is_for = |source: &SourceTree| {
            source.path.strip_prefix(&base).is_ok_and(|path| matches(glob, path).next().is_some())
        };
        let has_score = !entry.score.is_null() || scoped.iter().any(|rule| rule.score.is_some());
        if default_rule(text, false).is_none() && !sources.iter().any(is_for) {
            found.remarks.push(format!("submissions.yaml: {text:?} matches no submission"));
        } else if has_score && !package.metadata.is_scoring() {
            found
                .remarks
                .push(format!("submissions.yaml: {text:?} has a score, and the problem has none"));
        }
    }
    let in_no_folder = |source: &SourceTree| {
        format!("{} is in a folder that names no verdict", shown(&source.path))
    };
    found
        .remarks
        .extend(loose.iter().filter(|source| links::is_code(&source.path)).map(in_no_folder));
    for mut source in sources {
        if refused.iter().any(|(path, _)| path.starts_with(&source.path)) {
            continue;
        }
        // BAPCtools leaves the constants in submissions as they are.
        if package.generated.is_some() {
            source = source.with_constants(Constants::default());
        }
        let submission = submission(package, source, &patterns).with_context(|| shown(&file))?;
        if submission.rules.is_empty() && submission.overall.is_none() {
            found.remarks.push(in_no_folder(&submission.source));
        } else {
            found.listed.push(submission);
        }
    }
    Ok(found)
}

fn pattern(
    text: String,
    entry: Entry,
    tests: &[&str],
    remarks: &mut Vec<String>,
) -> Result<Pattern> {
    let mut scoped = Vec::new();
    for (key, value) in
        entry.rest.iter().filter(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()))
    {
        let scope = scope(key, tests)?;
        if scope.tests.is_empty() || !value.is_object() {
            remarks.push(format!(
                "submissions.yaml: {key:?} of {text:?} is neither a key of the format nor a test"
            ));
            continue;
        }
        let rule = Entry::deserialize(value)?.rule(None)?;
        scoped.extend(rule.map(|rule| Rule { scope: Some(scope), ..rule }));
    }
    Ok(Pattern { glob: glob(&text)?, text, entry, scoped })
}

fn submission(
    package: &Package,
    mut source: SourceTree,
    patterns: &[Pattern],
) -> Result<Submission> {
    let is_legacy = package.metadata.format() == Format::Legacy;
    let path = source.path.strip_prefix(package.root.join("submissions"))?.to_owned();
    let folder = path.iter().next().unwrap_or_default().to_string_lossy().into_owned();
    let (mut of_folder, mut rules) = (default_rule(&folder, is_legacy), Vec::new());
    for Pattern { text, glob, entry, scoped } in patterns {
        if *text == folder {
            of_folder = entry.rule(of_folder)?;
        } else if matches(glob, &path).next().is_some() {
            rules.extend(entry.rule(None)?);
        } else {
            continue;
        }
        rules.extend(scoped.iter().cloned());
        source.stated_language = entry.language.clone().or(source.stated_language);
        source.entry_point = entry.entrypoint.clone().or(source.entry_point);
    }
    source.made_for = MadeFor::Contest;

    let is_partial = folder == "partially_accepted" && package.metadata.is_scoring();
    let mut overall =
        (is_partial && rules.is_empty() && of_folder.is_none()).then_some(Overall::PartialScore);
    let Tags { verdicts, score } = Tags::of(&source);
    let repeats_folder = |rule: &Rule| match verdicts[..] {
        [Some(only)] => rule.required == [only] || rule.permitted == [only],
        _ => false,
    };
    if !verdicts.is_empty() && !of_folder.as_ref().is_some_and(repeats_folder) {
        (of_folder, overall) = (None, Some(Overall::Verdict(verdicts)));
    }
    rules.extend(of_folder);
    if score.is_some() && package.metadata.is_scoring() {
        rules.push(Rule { score, ..Rule::new(ANY, &[]) });
    }
    Ok(Submission { source, folder, rules, overall, is_legacy })
}
