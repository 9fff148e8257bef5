//! What a user chooses for a problem, by options or in its settings file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use knight_gen::package::StatedLimits;
use knight_gen::support::files::metadata;
use knight_gen::support::terminal::shown;

use super::test_set::OwnTests;
use super::{CheckerSource, ReferenceSource, Settings, Task};
use crate::build::SourceTree;
use crate::compare::Comparison;

/// Each takes the place of what the problem had before.
#[derive(Default)]
pub struct Choices {
    pub limits: StatedLimits,
    pub exact: bool,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub generator_arguments: Option<Vec<String>>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Choices {
    /// The name of a way to compare outputs that is among them.
    fn comparison(&self) -> Option<&'static str> {
        let ways = [
            (self.exact, "--exact"),
            (self.tolerance.is_some(), "--tolerance"),
            (self.ignore_case, "--ignore-case"),
        ];
        ways.into_iter().find(|(is_chosen, _)| *is_chosen).map(|(_, name)| name)
    }
}

/// Whether a program can open `name` in its working folder.
pub fn is_file_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
        && name.len() <= 255
        && !name.contains(char::is_control)
}

impl Task {
    pub(super) fn apply(&mut self, choices: &Choices) -> Result<()> {
        self.limits = self.limits.overridden_by(choices.limits);
        self.choose_checker(choices)?;
        self.choose_comparison(choices)?;
        self.choose_files(choices)?;
        if let Some(reference) = self.chosen_program(&choices.reference)? {
            self.answer_maker = Some(reference.clone());
            self.reference = Some(ReferenceSource::Chosen(reference));
        }
        if let Some(generator) = self.chosen_program(&choices.generator)? {
            (self.case_generator, self.generator_arguments) = (Some(generator), Vec::new());
        }
        if let Some(arguments) = &choices.generator_arguments {
            ensure!(self.case_generator.is_some(), "--generator-args needs a --generator");
            self.generator_arguments = arguments.clone();
        }
        Ok(())
    }

    fn chosen_program(&mut self, path: &Option<PathBuf>) -> Result<Option<SourceTree>> {
        let Some(path) = path else { return Ok(None) };
        ensure!(metadata(path)?.is_file(), "{} is not a file", shown(path));
        self.chosen_programs.push(path.canonicalize()?);
        Ok(Some(SourceTree::chosen(path)?))
    }

    fn choose_checker(&mut self, choices: &Choices) -> Result<()> {
        use CheckerSource::*;
        let checker = self.chosen_program(&choices.checker)?;
        let interactor = self.chosen_program(&choices.interactor)?;
        self.missing_checker
            .take_if(|missing| interactor.is_some() || (checker.is_some() && !missing.talks));
        self.checker = match (interactor, checker, &self.checker) {
            (None, None, _) => return Ok(()),
            (Some(interactor), None, TestlibInteractor { checker, .. }) => {
                TestlibInteractor { interactor, checker: checker.clone() }
            }
            (Some(interactor), checker, _) => TestlibInteractor { interactor, checker },
            (None, checker, TestlibInteractor { interactor, .. }) => {
                TestlibInteractor { interactor: interactor.clone(), checker }
            }
            (None, _, Conversation(..)) => {
                bail!("--checker has nothing to check on an interactive or multi-pass problem")
            }
            (None, Some(checker), _) => Testlib(checker),
        };
        self.change_settings(|settings| {
            settings.comparison = self::Comparison::Lines;
            settings.output_validator_arguments.clear();
        });
        Ok(())
    }

    fn choose_comparison(&mut self, choices: &Choices) -> Result<()> {
        let Some(name) = choices.comparison() else { return Ok(()) };
        let Choices { exact, tolerance, ignore_case, .. } = *choices;
        ensure!(
            self.has_plain_answers(),
            "{name} has nothing to compare on an interactive or multi-pass problem"
        );
        ensure!(choices.checker.is_none(), "{name} and --checker cannot both decide: choose one");
        ensure!(
            !exact || (tolerance.is_none() && !ignore_case),
            "--exact cannot go with --tolerance or --ignore-case"
        );
        self.missing_checker.take_if(|missing| !missing.talks);
        if !matches!(std::mem::take(&mut self.checker), CheckerSource::Comparison) {
            self.notes
                .push(format!("{name} compares outputs, so the problem's checker is not used"));
        }
        self.change_settings(|Settings { comparison, .. }| {
            *comparison =
                if exact { Comparison::Bytes } else { comparison.loosened(tolerance, ignore_case) };
        });
        Ok(())
    }

    fn choose_files(&mut self, choices: &Choices) -> Result<()> {
        let Choices { input_file, output_file, .. } = choices;
        if input_file.is_none() && output_file.is_none() {
            return Ok(());
        }
        for name in input_file.iter().chain(output_file) {
            ensure!(is_file_name(name), "{name:?} must be a file's name, without a folder");
        }
        ensure!(self.has_plain_answers(), "an interactive problem has no input or output file");
        self.change_settings(|Settings { working_folder: folder, .. }| {
            folder.input_file = input_file.clone().or(folder.input_file.take());
            folder.output_file = output_file.clone().or(folder.output_file.take());
            folder.is_read_only &= folder.output_file.is_none();
        });
        Ok(())
    }

    fn change_settings(&mut self, change: impl Fn(&mut Settings)) {
        change(Arc::make_mut(&mut self.settings));
        if let OwnTests::Listed(tests) = &mut self.own_tests {
            for test in tests {
                change(Arc::make_mut(&mut test.settings));
            }
        }
        for test in &mut self.validator_tests {
            change(Arc::make_mut(&mut test.settings));
        }
    }
}
