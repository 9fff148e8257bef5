//! Puts a package's validators to the tests that it has for them.

use knight_core::Mode;
use knight_gen::support::terminal::{shown, spelled};

use super::{Evaluator, Reason};
use crate::error::{Error, Result};
use crate::run::quoted_start;
use crate::task::{Style, Test, ValidatorTest};

#[derive(Default)]
pub struct ValidatorFindings {
    pub faults: Vec<String>,
    /// Invalid inputs that passed, but that a validator which is not run may reject.
    pub undecided: usize,
}

impl Evaluator<'_> {
    pub fn test_validators(&self) -> Result<ValidatorFindings> {
        let (cases, mut findings) = (&self.task.validator_tests, ValidatorFindings::default());
        for (case, fault) in cases.iter().zip(self.pool.map(cases, |case| self.fault_in(case))) {
            let is_open =
                case.output.is_none() && !case.is_valid && !self.validators.skipped.is_empty();
            match fault? {
                Some(_) if is_open => findings.undecided += 1,
                fault => findings.faults.extend(fault),
            }
        }
        Ok(findings)
    }

    fn fault_in(&self, case: &ValidatorTest) -> Result<Option<String>> {
        let bytes = |file| self.task.bytes_of(file).map_err(Error::bad_call);
        let answer = case.answer.as_deref().map(bytes).transpose()?.unwrap_or_default();
        let test = Test::new(spelled(&case.input), bytes(&case.input)?, answer, &case.settings);
        let Some(file) = &case.output else {
            return Ok(match self.input_fault(&test)? {
                None if !case.is_valid => {
                    Some(format!("{}: no input validator rejects it", shown(&case.input)))
                }
                fault => fault.filter(|_| case.is_valid),
            });
        };
        if !self.checker.checks_outputs() {
            return Ok(None);
        }
        let is_icpc = self.validators.style == Style::Icpc;
        if is_icpc && let Some(fault) = self.input_fault(&test)? {
            return Ok((!case.is_sample).then_some(fault));
        }
        let reason = match self.checker.check(&test, &bytes(file)?, None) {
            // Polygon has tests on which a checker must fail.
            Err(Error::Failed(_)) if !is_icpc && !case.is_valid => return Ok(None),
            check => check?.reason,
        };
        let said = match reason {
            None if case.is_valid => return Ok(None),
            None => {
                return Ok(Some(format!(
                    "{}: the output validator must reject it, and does not",
                    shown(file)
                )));
            }
            Some(_) if !case.is_valid => return Ok(None),
            Some(Reason::Rejected(said) | Reason::Partial(said)) => quoted_start(&said),
            Some(_) => String::new(),
        };
        Ok(Some(format!("{}: the output validator rejects it{said}", shown(file))))
    }

    fn input_fault(&self, test: &Test) -> Result<Option<String>> {
        match self
            .task
            .input_parser
            .as_ref()
            .map(|parser| parser.canonical(&test.input, Mode::Strict))
        {
            Some(Err(fault)) => Ok(Some(format!("{}: {fault}", test.name))),
            _ => self.validators.fault(test),
        }
    }
}
