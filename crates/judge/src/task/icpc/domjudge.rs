//! What DOMjudge adds to the format: files beside `problem.yaml`, and tags in submissions.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use knight_gen::package::parse_time_limit;
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::shown;

use crate::build::SourceTree;
use crate::task::expectation::VerdictClass::{self, *};
use crate::task::links;

const SETTINGS: &str = "domjudge-problem.ini";
const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];

/// The text of a file beside `problem.yaml`, if it is there.
fn text_of(root: &Path, name: &str) -> Result<Option<String>> {
    let path = root.join(name);
    links::check_inside(&path, root)?;
    path.is_file().then(|| read_text(&path, 1)).transpose()
}

fn setting(root: &Path, key: &str) -> Result<Option<String>> {
    let text = text_of(root, SETTINGS)?.unwrap_or_default();
    let value =
        text.lines().find_map(|line| line.trim().strip_prefix(key)?.trim().strip_prefix('='));
    Ok(value.map(str::to_owned))
}

pub fn time_limit(root: &Path) -> Result<Option<Duration>> {
    let (name, limit) = match text_of(root, ".timelimit")? {
        None => (SETTINGS, setting(root, "timelimit")?),
        limit => (".timelimit", limit),
    };
    let limit = limit.as_deref().map(parse_time_limit).transpose();
    limit.with_context(|| shown(&root.join(name)))
}

/// Refuses a package whose checker is not in it, but installed in a DOMjudge server.
pub fn check_needs_no_server(root: &Path) -> Result<()> {
    for key in ["special_compare", "special_run"] {
        let name = setting(root, key)?.unwrap_or_default();
        let name = name.trim().trim_matches(['\'', '"']);
        ensure!(
            ["", "compare", "run"].contains(&name),
            "{}: {key} names {name:?}, a program of the DOMjudge server; add it to the package as its output validator",
            shown(&root.join(SETTINGS))
        );
    }
    Ok(())
}

/// What a submission says of itself.
#[derive(Default)]
pub struct Tags {
    /// One of these is its verdict. `None` is `CE`.
    pub verdicts: Vec<Option<VerdictClass>>,
    /// The least and the most that round to the score which it names.
    pub score: Option<(f64, f64)>,
}

impl Tags {
    pub fn of(source: &SourceTree) -> Self {
        let (mut tags, source) = (Self::default(), source.main_text().unwrap_or_default());
        let values = TAGS.iter().filter_map(|tag| source.split_once(tag)?.1.lines().next());
        for word in values.flat_map(|value| value.split([',', ' ', '\t'])) {
            match word.to_uppercase().replace('_', "-").as_str() {
                "CORRECT" | "ACCEPTED" => tags.verdicts.push(Some(AC)),
                "WRONG-ANSWER" | "NO-OUTPUT" => tags.verdicts.push(Some(WA)),
                "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => tags.verdicts.push(Some(TLE)),
                "RUN-ERROR" | "RUN-TIME-ERROR" | "OUTPUT-LIMIT" => tags.verdicts.push(Some(RTE)),
                "COMPILER-ERROR" => tags.verdicts.push(None),
                _ => {
                    tags.score =
                        word.parse::<f64>().ok().map(|it| (it - 0.005, it + 0.005)).or(tags.score)
                }
            }
        }
        tags
    }
}
