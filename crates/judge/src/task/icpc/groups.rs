//! The settings of each folder of tests, which inherit from the folder above.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use knight_gen::package::{GroupSettings, Words, read_yaml};
use knight_gen::support::files::{MAX_TEST_MIB, read};
use knight_gen::support::terminal::shown;

use super::listing::Package;
use crate::compare::{Comparison, TokenRules};
use crate::run::WorkingFolder;
use crate::task::Settings;

/// They are all held in memory.
const MAX_GIVEN_MIB: usize = 1024;

pub struct Groups<'a> {
    pub package: &'a Package<'a>,
    /// With a custom output validator, a group's flags are not the default validator's.
    is_custom: bool,
    is_read_only: bool,
    known: HashMap<PathBuf, (GroupSettings, Arc<Settings>)>,
    /// Of the files that the tests read so far put in the working folder.
    given_bytes: usize,
    /// About the keys read so far that play no part.
    pub remarks: BTreeSet<String>,
}

impl<'a> Groups<'a> {
    pub fn new(package: &'a Package, is_custom: bool, is_read_only: bool) -> Self {
        Self {
            package,
            is_custom,
            is_read_only,
            known: HashMap::new(),
            given_bytes: 0,
            remarks: BTreeSet::new(),
        }
    }

    /// Where the settings of `folder` are, or would be.
    pub fn file_of(&self, folder: &Path) -> PathBuf {
        let current = folder.join("test_group.yaml");
        if self.package.has_file(&current) { current } else { folder.join("testdata.yaml") }
    }

    /// As they are written, and as tests get them.
    pub fn of_folder(&mut self, folder: &Path) -> Result<(GroupSettings, Arc<Settings>)> {
        if !self.known.contains_key(folder) {
            let above = folder.parent().filter(|_| folder != self.package.root.join("data"));
            let parent = match above {
                Some(above) => self.of_folder(above)?.0,
                None => self.package.metadata.group_defaults(),
            };
            let file = self.file_of(folder);
            let own = match self.not_yet_generated(folder) {
                Some(own) if !self.package.has_file(&file) => own.clone(),
                _ => read_yaml(&file, &self.package.constants)?,
            };
            self.remark_on(&own, &file);
            self.known.insert(folder.to_owned(), self.resolved(own.inheriting(&parent), &file)?);
        }
        Ok(self.known[folder].clone())
    }

    fn remark_on(&mut self, settings: &GroupSettings, file: &Path) {
        let remark = |key| format!("{} has the unknown key {key:?}", shown(file));
        self.remarks.extend(settings.unknown_keys().map(remark));
        if settings.aggregation().max_score.is_some() && !self.package.metadata.is_scoring() {
            self.remarks.insert("max_score is not used without `type: scoring`".to_owned());
        }
    }

    fn not_yet_generated(&self, folder: &Path) -> Option<&GroupSettings> {
        let name = folder.strip_prefix(self.package.root.join("data")).ok()?.to_str()?;
        self.package.generated.as_ref()?.as_ref().ok()?.settings_of(name)
    }

    pub fn of_test(&mut self, input: &Path) -> Result<Arc<Settings>> {
        let (group, mut settings) =
            self.of_folder(input.parent().context("a test lies in a folder")?)?;
        let (own, given) = (input.with_extension("yaml"), input.with_extension("files"));
        if self.package.has_file(&own) {
            let written: GroupSettings = read_yaml(&own, &self.package.constants)?;
            self.remark_on(&written, &own);
            settings = self.resolved(written.inheriting(&group), &own)?.1;
        }
        for file in self.package.under(&given).filter(|file| **file != given) {
            let named = (file.strip_prefix(&given)?.to_owned(), read(file, MAX_TEST_MIB)?);
            self.given_bytes += named.1.len();
            ensure!(
                self.given_bytes <= MAX_GIVEN_MIB << 20,
                "the tests' .files folders hold more than the limit of {MAX_GIVEN_MIB} MiB"
            );
            Arc::make_mut(&mut settings).working_folder.files.push(named);
        }
        Ok(settings)
    }

    fn resolved(
        &self,
        group: GroupSettings,
        file: &Path,
    ) -> Result<(GroupSettings, Arc<Settings>)> {
        let (output_validator, own) = group.output_validator();
        let flags = [self.package.metadata.validator_flags.to_vec(), own].concat();
        let origin = || shown(if file.exists() { file } else { Path::new("problem.yaml") });
        let comparison = match self.is_custom {
            true => Comparison::Lines,
            false => Comparison::Tokens(TokenRules::parse(&flags).with_context(origin)?),
        };
        let settings = Settings {
            comparison,
            arguments: group.args.iter().flat_map(Words::to_vec).collect(),
            working_folder: WorkingFolder {
                is_read_only: self.is_read_only,
                ..WorkingFolder::default()
            },
            output_validator,
            output_validator_arguments: flags,
            full_points: None,
            input_validator_arguments: group.input_validator_arguments(),
        };
        Ok((group, Arc::new(settings)))
    }
}
