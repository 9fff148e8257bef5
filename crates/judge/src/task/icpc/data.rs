//! The tests of a package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use knight_gen::support::files::{Pair, pair_up};

use super::groups::Groups;
use super::listing::{self, Package};
use crate::task::ValidatorTest;
use crate::task::test_set::{HAS_NO_INPUT, HAS_NO_ROLE, IS_NOT_USED, remark_on};

/// Beside those of programs, the folders in which a file that looks like a test is none.
const OTHER_PARTS: [&str; 6] = [
    "answer_validators",
    "attachments",
    "generators",
    "problem_statement",
    "solution",
    "statement",
];

/// Whether `file` lies in a test's `.files` folder.
pub fn is_given_file(file: &Path, root: &Path) -> bool {
    let mut folders = file.strip_prefix(root).unwrap_or(file).ancestors().skip(1);
    folders.any(|folder| folder.extension() == Some("files".as_ref()))
}

/// Whether the files in this folder under `data` test the validators, not the solutions.
fn is_for_validators(group: &str) -> bool {
    group == "bad" || group.starts_with("invalid") || group.starts_with("valid_")
}

impl Package<'_> {
    /// The name of the folder under `data` that `file` lies in, in lower case.
    fn group_of(&self, file: &Path) -> Option<String> {
        let folder = file.parent()?.strip_prefix(self.root.join("data")).ok()?;
        Some(folder.iter().next()?.to_string_lossy().to_lowercase())
    }

    /// The tests. A file among them that looks like part of one, and is not, is an error or a note.
    pub fn pairs(&self, notes: &mut Vec<String>) -> Result<Vec<Pair>> {
        let data = self.root.join("data");
        let is_in =
            |file: &PathBuf, group: &str| self.group_of(file).is_some_and(|own| own == group);
        let judged =
            self.under(&data).filter(|file| is_in(file, "sample") || is_in(file, "secret"));
        let judged = judged.filter(|file| !is_given_file(file, self.root));
        let mut found = pair_up(&data, &judged.cloned().collect::<Vec<_>>())?;
        // A sample may be there only to be shown.
        let (secret, samples): (Vec<_>, Vec<_>) =
            found.orphans.into_iter().partition(|file| is_in(file, "secret"));
        if let Some(remark) = remark_on(&secret, HAS_NO_INPUT) {
            bail!(remark);
        }
        notes.extend(remark_on(&samples, HAS_NO_INPUT));
        // A sample's `.out` file is the output to show.
        found
            .unused
            .retain(|file| is_in(file, "secret") || file.extension().is_none_or(|e| e != "out"));
        notes.extend(remark_on(&found.unused, IS_NOT_USED));
        notes.extend(remark_on(&found.unplaced, HAS_NO_ROLE));
        found
            .pairs
            .sort_by_cached_key(|pair| (is_in(&pair.input, "secret"), PathBuf::from(&pair.name)));
        Ok(found.pairs)
    }

    /// The files that put its validators to the test. `unchecked` gets the folders of other kinds.
    pub fn validator_tests(
        &self,
        groups: &mut Groups,
        unchecked: &mut Vec<String>,
    ) -> Result<Vec<ValidatorTest>> {
        let (mut tests, mut others) = (Vec::new(), BTreeSet::new());
        let has_outputs = self.metadata.protocol()?.is_none();
        let inputs = self
            .under(self.root.join("data"))
            .filter(|file| file.extension() == Some("in".as_ref()));
        for input in inputs.filter(|file| !is_given_file(file, self.root)) {
            let beside = |extension| {
                Some(input.with_extension(extension)).filter(|file| self.has_file(file))
            };
            let (group, answer) = (self.group_of(input).unwrap_or_default(), beside("ans"));
            // A sample shows an output that must pass: its answer, unless another file takes its place.
            let shown =
                beside("out").or(answer.clone().filter(|_| beside("ans.statement").is_none()));
            let (output, is_valid) = match group.trim_end_matches('s') {
                "invalid_input" => (None, false),
                "invalid_output" if beside("out").is_some() && answer.is_some() && has_outputs => {
                    (beside("out"), false)
                }
                "valid_output" | "sample" if shown.is_some() && has_outputs => (shown, true),
                _ => {
                    others.extend(is_for_validators(&group).then(|| format!("data/{group}")));
                    continue;
                }
            };
            let settings = groups.of_test(input)?;
            tests.push(ValidatorTest {
                input: input.clone(),
                answer,
                output,
                settings,
                is_valid,
                is_sample: group == "sample",
            });
        }
        unchecked.extend(others);
        Ok(tests)
    }

    /// An input outside the folders that the format has for it.
    pub fn stray_test(&self) -> Option<PathBuf> {
        let is_outside = |file: &&PathBuf| match self.group_of(file) {
            Some(group) => !["sample", "secret"].contains(&&*group) && !is_for_validators(&group),
            None => !self.is_among_programs(file) && !listing::is_in(&OTHER_PARTS, file, self.root),
        };
        let mut outside = self.files.iter().filter(is_outside);
        let is_input = |file: &&PathBuf| {
            pair_up(self.root, std::slice::from_ref(file))
                .is_ok_and(|found| !found.pairs.is_empty())
        };
        outside.find(is_input).cloned()
    }
}
