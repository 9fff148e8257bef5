//! One built solution against single tests.

use super::passes::Passes;
use super::{Checker, Reason};
use crate::build::ProgramInfo;
use crate::error::Result;
use crate::run::{Execution, Invocation, Line, Partner, Runner};
use crate::sandbox::{Concurrency, Facts, Stop};
use crate::task::{Limits, Test};
use crate::verdict::Verdict;

pub struct SolutionRunner<'a> {
    pub runner: Box<dyn Runner + 'a>,
    pub info: ProgramInfo<'a>,
    pub limits: Limits,
    pub checker: &'a Checker<'a>,
}

/// What a solution did on one input.
pub struct Outcome {
    /// `None` if it is accepted.
    pub reason: Option<Reason>,
    pub facts: Facts,
    pub output: Vec<u8>,
    /// The end of its talk with an interactor, if that was recorded.
    pub dialogue: Vec<Line>,
}

impl Outcome {
    /// It is an error if the run failed, and the program may not be to blame.
    pub(super) fn of(reason: Option<Reason>, run: Execution) -> Result<Self> {
        if reason.is_some() {
            run.check_blame()?;
        }
        Ok(Self { reason, facts: run.facts, output: run.output, dialogue: run.dialogue })
    }

    pub fn verdict(&self) -> Verdict {
        self.reason.as_ref().map_or(Verdict::AC, Reason::verdict)
    }

    /// Whether other programs running meanwhile may be what made it too slow.
    pub fn is_close_call(&self) -> bool {
        self.verdict() == Verdict::TLE && self.facts.stopped != Some(Stop::Cpu)
    }
}

impl SolutionRunner<'_> {
    pub fn judge(&self, test: &Test, concurrency: Concurrency) -> Result<Outcome> {
        if let Checker::Conversation(checker) = self.checker {
            return Passes { solution: self, checker, test, concurrency, records: false }.judge();
        }
        let outcome = self.judge_on(&test.input, test, concurrency)?;
        // A source is built as UTF-8, so its words match those of an input that was saved like it
        // only in that form. But it may just as well count that input's bytes.
        if matches!(outcome.verdict(), Verdict::WA | Verdict::RE)
            && let Some(encoding) = self.info.encoding
            && str::from_utf8(&test.input).is_err()
        {
            let as_text =
                self.judge_on(encoding.decode(&test.input).0.as_bytes(), test, concurrency)?;
            if as_text.reason.is_none() {
                return Ok(as_text);
            }
        }
        Ok(outcome)
    }

    /// Judges `test` again with the dialogue recorded, if the problem is interactive.
    pub fn record(&self, test: &Test) -> Result<Option<Outcome>> {
        match self.checker {
            Checker::Conversation(checker) if checker.protocol.is_interactive => {
                let concurrency = Concurrency::Shared;
                Passes { solution: self, checker, test, concurrency, records: true }
                    .judge()
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Runs it as for `test` but on `input`, without looking at what it prints.
    pub fn probe(&self, input: &[u8], test: &Test) -> Result<Outcome> {
        let (reason, run) = self.execute(input, test, Concurrency::Shared, None)?;
        Outcome::of(reason, run)
    }

    /// Why `output` does not answer `test`, if it does not.
    pub fn check(&self, test: &Test, output: &[u8]) -> Result<Option<Reason>> {
        self.checker.check(test, output, self.info.encoding)
    }

    pub(super) fn execute(
        &self,
        input: &[u8],
        test: &Test,
        concurrency: Concurrency,
        partner: Option<Partner>,
    ) -> Result<(Option<Reason>, Execution)> {
        let limits = self.limits.fitting(&test.answer);
        let run = self.runner.run(&Invocation {
            input,
            arguments: &test.settings.arguments,
            limits: limits.enforced(concurrency),
            concurrency,
            folders: None,
            partner,
        })?;
        Ok((Reason::of_run(&run.facts, run.output.len(), limits, self.info.language), run))
    }

    fn judge_on(&self, input: &[u8], test: &Test, concurrency: Concurrency) -> Result<Outcome> {
        let (mut reason, run) = self.execute(input, test, concurrency, None)?;
        if reason.is_none()
            && let Some(wrong) = self.check(test, &run.output)?
        {
            // A Java thread that runs out of memory leaves the exit code at 0.
            reason =
                Reason::of_complaint(&run.facts, self.limits, self.info.language).or(Some(wrong));
        }
        Outcome::of(reason, run)
    }
}
