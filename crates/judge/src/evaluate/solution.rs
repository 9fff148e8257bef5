//! One built solution against single tests.

use std::sync::Arc;
use std::time::Duration;

use super::passes::Passes;
use super::{Check, Checker, Reason};
use crate::build::ProgramInfo;
use crate::error::Result;
use crate::run::{
    Attended, Execution, Invocation, IsNeedless, Line, Partner, Runner, Start, Trust,
};
use crate::sandbox::{Concurrency, Facts, Stop};
use crate::task::{Limits, Test};
use crate::verdict::Verdict;

const LEAST_SEARCH_TIME: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct SolutionRunner<'a> {
    pub runner: Arc<dyn Runner + Send + 'a>,
    pub info: ProgramInfo<'a>,
    pub limits: Limits,
    pub checker: &'a Checker<'a>,
    pub start: Start,
    pub is_needless: IsNeedless<'a>,
}

/// What a solution did on one input.
#[derive(Clone)]
pub struct Outcome {
    pub check: Check,
    pub facts: Facts,
    pub output: Vec<u8>,
    /// The end of its talk with an interactor, if that was recorded.
    pub dialogue: Vec<Line>,
    /// It comes from an earlier judge.
    pub is_remembered: bool,
    /// See [`Execution::is_warm`].
    pub is_warm: bool,
}

impl Outcome {
    /// It is an error if the run failed, and the program may not be to blame.
    pub(super) fn of(check: Check, run: Execution) -> Result<Self> {
        if check.reason.is_some() {
            run.check_blame()?;
        }
        let Execution { facts, output, dialogue, is_warm, .. } = run;
        Ok(Self { check, facts, output, dialogue, is_remembered: false, is_warm })
    }

    pub fn verdict(&self) -> Verdict {
        self.check.reason.as_ref().map_or(Verdict::AC, Reason::verdict)
    }

    /// Whether other programs running meanwhile may be what made it too slow.
    pub fn is_close_call(&self) -> bool {
        match self.check.reason {
            Some(Reason::CpuTime { limit }) if self.facts.cpu >= 2 * limit => false,
            _ => self.verdict() == Verdict::TLE && self.facts.stopped != Some(Stop::Cpu),
        }
    }
}

impl SolutionRunner<'_> {
    pub fn with_limits(&self, limits: Limits) -> Self {
        Self { limits, ..self.clone() }
    }

    /// For a search, which must confirm what it finds.
    pub fn warm(&self) -> Self {
        Self { start: Start::ANY, ..self.clone() }
    }

    /// For a search from an input on which it had `outcome`. One that loops on a smaller input is
    /// soon stopped.
    pub fn for_smaller_inputs(&self, outcome: &Outcome) -> Self {
        let time = self.limits.time.min(LEAST_SEARCH_TIME + 2 * outcome.facts.cpu);
        let limits = Limits { time, margin: 1.0, ..self.limits };
        // A warm run says little about the other limits.
        let may_be_warm = matches!(outcome.verdict(), Verdict::WA | Verdict::RE);
        if may_be_warm { self.warm() } else { self.clone() }.with_limits(limits)
    }

    /// `outcome` on `test` or, if that is of a warm run, a fresh one. If their verdicts differ,
    /// there are no more warm runs.
    pub fn confirmed(
        &self,
        test: &Test,
        outcome: Outcome,
        concurrency: Concurrency,
    ) -> Result<Outcome> {
        if !outcome.is_warm {
            return Ok(outcome);
        }
        let fresh = Self { start: Start::Fresh, ..self.clone() }.judge(test, concurrency)?;
        if fresh.verdict() != outcome.verdict() && !(self.is_needless)() {
            Trust::withdraw_all(self.runner.trust());
        }
        Ok(fresh)
    }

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
            if as_text.check.reason.is_none() {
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
        Outcome::of(reason.into(), run)
    }

    /// Runs it on a test that has no answer yet. The output is what a checker would be given.
    pub fn answer(&self, test: &Test) -> Result<Outcome> {
        match self.checker {
            Checker::Conversation(checker) => {
                let concurrency = Concurrency::Shared;
                Passes { solution: self, checker, test, concurrency, records: false }.run()
            }
            _ => self.probe(&test.input, test),
        }
    }

    /// Runs it on the judge's own streams. Also returns the input, unless that is too large to keep.
    pub fn attend(&self) -> Result<(Outcome, Option<Vec<u8>>)> {
        let Attended { run, printed, input, lost_reader } =
            self.runner.attend(self.limits.enforced(Concurrency::Alone))?;
        let reason = Reason::of_run(&run.facts, printed, self.limits, self.info.language);
        Ok((Outcome::of(reason.filter(|_| !lost_reader).into(), run)?, input))
    }

    pub fn check(&self, test: &Test, output: &[u8]) -> Result<Check> {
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
            working: &test.settings.working_folder,
            folders: None,
            partner,
            start: self.start,
            // With room for blanks that the answer does not have.
            likely_bytes: test.answer.len() / 8 * 9,
            is_needless: self.is_needless,
        })?;
        Ok((Reason::of_run(&run.facts, run.output.len(), limits, self.info.language), run))
    }

    fn judge_on(&self, input: &[u8], test: &Test, concurrency: Concurrency) -> Result<Outcome> {
        let (reason, run) = self.execute(input, test, concurrency, None)?;
        if reason.is_some() {
            return Outcome::of(reason.into(), run);
        }
        let mut check = self.check(test, &run.output)?;
        if check.reason.is_some() {
            // A Java thread that runs out of memory leaves the exit code at 0.
            check.reason =
                Reason::of_complaint(&run.facts, self.limits, self.info.language).or(check.reason);
        }
        Outcome::of(check, run)
    }
}
