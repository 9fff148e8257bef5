//! A task's input validators.

use std::path::{Path, PathBuf};

use knight_gen::support::files::is_clean;
use knight_gen::support::terminal::{printable, shown};

use super::Evaluator;
use super::checker_files::{REJECTED, good_end};
use crate::build::memo::Memo;
use crate::build::{Builder, Reach, SourceTree, cache, is_called};
use crate::checktestdata::{Failure, Script};
use crate::error::{Error, Result, fail};
use crate::run::{
    HELPER_TIME, Helper, Invocation, IsNeedless, JobPool, Start, Trust, WITHHELD, WorkingFolder,
    quoted_start,
};
use crate::task::{Style, Test, TestSet};

#[derive(Default)]
pub struct InputValidators<'a> {
    pub validators: Vec<InputValidator<'a>>,
    pub style: Style,
    /// Why some could not be built here.
    pub skipped: Vec<Error>,
}

pub enum InputValidator<'a> {
    Program(Helper<'a>),
    Checktestdata { path: PathBuf, text: String, script: Script, is_muted: bool },
}

impl<'a> InputValidator<'a> {
    fn build(builder: &'a Builder, tree: &SourceTree) -> Result<Self> {
        let is_script = tree.path.extension() == Some("ctd".as_ref());
        let Some(text) = is_script.then(|| tree.main_text()).flatten() else {
            return Helper::build(builder, tree).map(Self::Program);
        };
        let (path, is_muted) = (tree.path.clone(), tree.reach == Reach::Beyond);
        match Script::parse(&text) {
            Ok(script) => Ok(Self::Checktestdata { path, text, script, is_muted }),
            Err(Failure::Broken(fault) | Failure::Invalid(fault)) => {
                fail!("cannot build {}: {fault}", shown(&path))
            }
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Program(Helper { path, .. }) | Self::Checktestdata { path, .. } => path,
        }
    }

    fn identity(&self) -> &str {
        match self {
            Self::Program(program) => &program.identity,
            Self::Checktestdata { text, .. } => text,
        }
    }

    /// What it says against `test`, if it rejects that.
    fn objection(
        &self,
        test: &Test,
        style: Style,
        start: Start,
        is_needless: IsNeedless,
    ) -> Result<Option<String>> {
        let program = match self {
            Self::Program(program) => program,
            Self::Checktestdata { path, script, is_muted, .. } => {
                let shown_words =
                    |words: String| if *is_muted { WITHHELD.to_owned() } else { words };
                return match script.check(&test.input, HELPER_TIME) {
                    Ok(()) => Ok(None),
                    Err(Failure::Invalid(words)) => Ok(Some(shown_words(words))),
                    Err(Failure::Broken(words)) => {
                        fail!(
                            "{} failed on {}{}",
                            shown(path),
                            printable(&test.name),
                            quoted_start(&shown_words(words))
                        )
                    }
                };
            }
        };
        let mut by_name = test.settings.input_validator_arguments.iter();
        let own = by_name.find(|(name, _)| name.is_empty() || is_called(&program.path, name));
        let arguments = [own.map_or(&[][..], |(_, own)| own), &test.settings.arguments].concat();
        let working = &WorkingFolder {
            files: test.settings.working_folder.files.clone(),
            ..WorkingFolder::default()
        };
        let run = program.runner.run(&Invocation {
            working,
            start,
            is_needless,
            ..Helper::invocation(&arguments, &test.input, None)
        })?;
        if run.facts.end == good_end(style) {
            return Ok(None);
        }
        if run.facts.end != REJECTED {
            run.check_blame()?;
        }
        let said = format!("{}{}", run.facts.stderr, String::from_utf8_lossy(&run.output));
        Ok(Some(if said.trim().is_empty() && run.facts.end != REJECTED {
            program.ending(&run)
        } else {
            program.shown(&said).to_owned()
        }))
    }
}

impl<'a> InputValidators<'a> {
    pub fn build(
        builder: &'a Builder,
        trees: &[SourceTree],
        style: Style,
        pool: &JobPool,
    ) -> Result<Self> {
        let mut all = Self { style, ..Self::default() };
        for built in pool.map(trees, |tree| InputValidator::build(builder, tree)) {
            match built {
                Err(error @ Error::MissingTool(_)) => all.skipped.push(error),
                built => all.validators.push(built?),
            }
        }
        Ok(all)
    }

    /// Why a validator rejects `test`, if one does.
    pub fn fault(&self, test: &Test) -> Result<Option<String>> {
        self.fault_by(test, Start::Forked(good_end(self.style)), &|| false)
    }

    /// Whether there are any, and all of them can be run.
    pub fn are_all_here(&self) -> bool {
        !self.validators.is_empty() && self.skipped.is_empty()
    }

    /// Whether they see what is wrong with `valid` once it is junk, has junk in place of its last
    /// token, or has junk after it. Otherwise their word does not show that an input is allowed.
    pub fn reject_junk(&self, valid: &Test) -> bool {
        const JUNK: &[u8] = b"\x01~?\n";
        let last_token = valid
            .input
            .trim_ascii_end()
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(0, |blank| blank + 1);
        [0, last_token, valid.input.len()].into_iter().all(|kept| {
            let junk = Test::new(
                String::new(),
                [&valid.input[..kept], JUNK].concat(),
                Vec::new(),
                &valid.settings,
            );
            self.seem_to_accept(&junk, &|| false) == Ok(false)
        })
    }

    pub fn trusts(&self) -> impl Iterator<Item = &Trust> {
        self.validators.iter().filter_map(|validator| match validator {
            InputValidator::Program(program) => program.runner.trust(),
            InputValidator::Checktestdata { .. } => None,
        })
    }

    /// Whether `test`, which they seemed to accept, is valid. If not, there are no more warm runs.
    pub fn confirm(&self, test: &Test) -> bool {
        let stands = self.trusts().all(Trust::is_withdrawn)
            || self.fault_by(test, Start::Fresh, &|| false) == Ok(None);
        if !stands {
            Trust::withdraw_all(self.trusts());
        }
        stands
    }

    /// For a search, which must [confirm](Self::confirm) what it finds.
    pub fn seem_to_accept(&self, test: &Test, is_needless: IsNeedless) -> Result<bool> {
        Ok(self.fault_by(test, Start::ANY, is_needless)?.is_none())
    }

    fn fault_by(
        &self,
        test: &Test,
        start: Start,
        is_needless: IsNeedless,
    ) -> Result<Option<String>> {
        for validator in &self.validators {
            if let Some(said) = validator.objection(test, self.style, start, is_needless)? {
                let cause = if is_clean(&test.input) {
                    ""
                } else {
                    " (look at the file's line ends or encoding)"
                };
                let (test, validator) = (printable(&test.name), shown(validator.path()));
                return Ok(Some(format!(
                    "{test}: {validator} rejects the input{}{cause}",
                    quoted_start(&said)
                )));
            }
        }
        Ok(None)
    }
}

impl Evaluator<'_> {
    /// `set` with each invalid test replaced by its fault. The valid ones are remembered.
    pub(super) fn screen(&self, mut set: TestSet) -> Result<TestSet> {
        let InputValidators { validators, style, .. } = &self.validators;
        if validators.is_empty() {
            return Ok(set);
        }
        let subject: Vec<_> =
            validators.iter().map(|it| (it.path().file_name(), it.identity())).collect();
        let valid = Memo::open(&self.builder.cache, &format!("{style:?} {subject:?}"))?;
        let faults = self.pool.map(&set.tests, |test| {
            let arguments = format!("{:?}", test.settings.input_validator_arguments);
            let key = cache::key([test.digest()?, &arguments].map(str::as_bytes));
            if valid.get(&key).is_some_and(|known| self.trusts_old_runs || !known.is_old) {
                return Ok(None);
            }
            let fault = self.validators.fault(&test.load()?)?;
            if fault.is_none() {
                valid.put(&key, ());
            }
            Result::Ok(fault)
        });
        for (test, fault) in std::mem::take(&mut set.tests).into_iter().zip(faults) {
            match fault? {
                None => set.tests.push(test),
                Some(fault) => set.faults.push(fault),
            }
        }
        Ok(set)
    }
}
