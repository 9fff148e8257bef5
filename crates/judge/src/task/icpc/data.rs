//! The tests of a package, and the settings of their groups.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use knight_gen::package::{GroupSettings, Words, read_yaml};
use knight_gen::support::files::{Pair, pair_up};
use knight_gen::support::terminal::shown;

use super::listing::Package;
use crate::compare::{Comparison, TokenRules};
use crate::task::test_set::{HAS_NO_INPUT, HAS_NO_ROLE, IS_NOT_USED, Settings, remark_on};

/// The folders in which a file that looks like a test is none.
const OTHER_PARTS: [&str; 9] = [
    "attachments",
    "generators",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "problem_statement",
    "statement",
    "submissions",
];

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

    /// The parts that call for checks which the judge does not make.
    pub fn unchecked_parts(&self) -> Vec<String> {
        let mut parts = BTreeSet::new();
        for file in self.under(self.root.join("data")) {
            let Some(group) = self.group_of(file) else { continue };
            if is_for_validators(&group) {
                parts.insert(format!("data/{group}"));
            } else if group == "sample" && file.extension().is_some_and(|it| it == "out") {
                parts.insert("the samples' .out files".to_owned());
            }
        }
        if self.files.contains(&self.root.join("generators/generators.yaml")) {
            parts.insert("generators.yaml".to_owned());
        }
        parts.into_iter().collect()
    }

    /// An input outside the folders that the format has for it.
    pub fn stray_test(&self) -> Option<PathBuf> {
        let is_outside = |file: &&PathBuf| match self.group_of(file) {
            Some(group) => !["sample", "secret"].contains(&&*group) && !is_for_validators(&group),
            None => !OTHER_PARTS.iter().any(|part| file.starts_with(self.root.join(part))),
        };
        let mut outside = self.files.iter().filter(is_outside);
        let is_input = |file: &&PathBuf| {
            pair_up(self.root, std::slice::from_ref(file))
                .is_ok_and(|found| !found.pairs.is_empty())
        };
        outside.find(is_input).cloned()
    }
}

/// The settings of each folder of tests, which inherit from the folder above.
pub struct Groups<'a> {
    package: &'a Package<'a>,
    is_custom: bool,
    known: HashMap<PathBuf, (GroupSettings, Arc<Settings>)>,
}

impl<'a> Groups<'a> {
    /// With a custom output validator, a group's flags are not the default validator's.
    pub fn new(package: &'a Package, is_custom: bool) -> Self {
        Self { package, is_custom, known: HashMap::new() }
    }

    pub fn of_folder(&mut self, folder: &Path) -> Result<Arc<Settings>> {
        Ok(self.of(folder)?.1)
    }

    fn of(&mut self, folder: &Path) -> Result<(GroupSettings, Arc<Settings>)> {
        if !self.known.contains_key(folder) {
            let above = folder.parent().filter(|_| folder != self.package.root.join("data"));
            let parent = match above {
                Some(above) => self.of(above)?.0,
                None => GroupSettings::default(),
            };
            let current = folder.join("test_group.yaml");
            let file = if current.exists() { current } else { folder.join("testdata.yaml") };
            self.known.insert(folder.to_owned(), self.refined(&parent, &file)?);
        }
        Ok(self.known[folder].clone())
    }

    pub fn of_test(&mut self, input: &Path) -> Result<Arc<Settings>> {
        let (group, settings) = self.of(input.parent().context("a test lies in a folder")?)?;
        let own = input.with_extension("yaml");
        Ok(if own.exists() { self.refined(&group, &own)?.1 } else { settings })
    }

    fn refined(
        &self,
        parent: &GroupSettings,
        file: &Path,
    ) -> Result<(GroupSettings, Arc<Settings>)> {
        let group = read_yaml::<GroupSettings>(file, &self.package.constants)?.inheriting(parent);
        let own = group.output_validator_args.iter().flat_map(Words::to_vec);
        let flags: Vec<String> =
            self.package.metadata.validator_flags.to_vec().into_iter().chain(own).collect();
        let origin = || shown(if file.exists() { file } else { Path::new("problem.yaml") });
        let comparison = match self.is_custom {
            true => Comparison::Lines,
            false => Comparison::Tokens(TokenRules::parse(&flags).with_context(origin)?),
        };
        let settings = Settings {
            comparison,
            arguments: group.args.iter().flat_map(Words::to_vec).collect(),
            output_validator_arguments: flags,
            input_validator_arguments: group.input_validator_arguments(),
        };
        Ok((group, Arc::new(settings)))
    }
}
