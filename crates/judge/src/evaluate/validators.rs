//! A task's input validators.

use knight_gen::support::terminal::{printable, shown};

use crate::build::{Builder, SourceTree};
use crate::error::{Error, Result};
use crate::run::{Helper, JobPool, quoted_start};
use crate::sandbox::End;
use crate::task::{Test, TestSet};

/// How a validator of the ICPC format ends.
pub(super) const ACCEPTED: End = End::Exited(42);
pub(super) const REJECTED: End = End::Exited(43);

#[derive(Default)]
pub struct InputValidators<'a> {
    pub programs: Vec<Helper<'a>>,
    /// Why some could not be built here.
    pub skipped: Vec<Error>,
}

impl<'a> InputValidators<'a> {
    pub fn build(builder: &'a Builder, trees: &[SourceTree]) -> Result<Self> {
        let mut validators = Self::default();
        for tree in trees {
            match Helper::build(builder, tree, Error::Failed) {
                Err(error @ Error::MissingTool(_)) => validators.skipped.push(error),
                built => validators.programs.push(built?),
            }
        }
        Ok(validators)
    }

    /// Why a validator rejects `test`, if one does.
    pub fn fault(&self, test: &Test) -> Result<Option<String>> {
        let by_name = &test.settings.input_validator_arguments;
        for validator in &self.programs {
            let names = [Some("".as_ref()), validator.path.file_name(), validator.path.file_stem()];
            let own = names.into_iter().find_map(|name| by_name.get(name?.to_str()?));
            let arguments = [own.map_or(&[][..], Vec::as_slice), &test.settings.arguments].concat();
            let run = validator.run(&arguments, &test.input, None)?;
            match run.facts.end {
                ACCEPTED => continue,
                REJECTED => {}
                _ => run.check_blame()?,
            }
            let said = quoted_start(&format!(
                "{}{}",
                run.facts.stderr,
                String::from_utf8_lossy(&run.output)
            ));
            let (test, validator) = (printable(&test.name), shown(&validator.path));
            return Ok(Some(format!("{test}: {validator} rejects the input{said}")));
        }
        Ok(None)
    }

    /// `set` with each invalid test replaced by its fault.
    pub fn screen(&self, mut set: TestSet, pool: &JobPool) -> Result<TestSet> {
        if self.programs.is_empty() {
            return Ok(set);
        }
        let faults = pool.map(&set.tests, |test| self.fault(test));
        for (test, fault) in std::mem::take(&mut set.tests).into_iter().zip(faults) {
            match fault? {
                None => set.tests.push(test),
                Some(fault) => set.faults.push(fault),
            }
        }
        Ok(set)
    }
}
