//! Judges a test on which the output validator talks with the solution, or has it run again.

use super::checker::Conversation;
use super::checker_files::{CheckerFiles, good_end};
use super::{Check, Outcome, Reason, SolutionRunner};
use crate::error::{Result, fail};
use crate::run::{Execution, Helper, Invocation, Partner};
use crate::sandbox::{Concurrency, End, Facts, Stop};
use crate::task::Test;

pub struct Passes<'a> {
    pub solution: &'a SolutionRunner<'a>,
    pub checker: &'a Conversation<'a>,
    pub test: &'a Test,
    pub concurrency: Concurrency,
    /// Whether to keep the end of the dialogue, which slows it down.
    pub records: bool,
}

impl Passes<'_> {
    pub fn judge(&self) -> Result<Outcome> {
        let mut outcome = self.run()?;
        if self.checker.checker.is_some() && outcome.check.reason.is_none() {
            let check = self.solution.check(self.test, &outcome.output)?;
            outcome.check = Check { points: check.points.or(outcome.check.points), ..check };
        }
        // The solution may repeat what it was told.
        if self.checker.validator.is_muted {
            (outcome.output, outcome.dialogue, outcome.facts.stderr, outcome.facts.calls) =
                Default::default();
        }
        Ok(outcome)
    }

    /// The outcome of the last pass, with the most time and memory that any pass took. With a
    /// testlib interactor, the output is what that wrote down for the checker.
    pub fn run(&self) -> Result<Outcome> {
        let Conversation { validator, style, protocol, folders, .. } = self.checker;
        let files = CheckerFiles::new(folders, self.test, *style, true)?;
        let (mut input, mut cpu, mut memory_kib) = (self.test.input.clone(), Default::default(), 0);
        for _ in 0..protocol.max_passes {
            let mut outcome = match protocol.is_interactive {
                true => self.talk(validator, &files)?,
                false => self.run_then_validate(validator, &files, &input)?,
            };
            (cpu, memory_kib) =
                (outcome.facts.cpu.max(cpu), outcome.facts.memory_kib.max(memory_kib));
            (outcome.facts.cpu, outcome.facts.memory_kib) = (cpu, memory_kib);
            match files.take_next_input()? {
                Some(next) if outcome.check.reason.is_none() => input = next,
                _ => return Ok(outcome),
            }
        }
        fail!(
            "the output validator asks for more passes than the {} that the problem allows",
            protocol.max_passes
        )
    }

    fn run_then_validate(
        &self,
        validator: &Helper,
        files: &CheckerFiles,
        input: &[u8],
    ) -> Result<Outcome> {
        let (reason, run) = self.solution.execute(input, self.test, self.concurrency, None)?;
        let check =
            if reason.is_none() { files.check(validator, &run.output)? } else { reason.into() };
        Outcome::of(check, run)
    }

    fn talk(&self, validator: &Helper, files: &CheckerFiles) -> Result<Outcome> {
        let call: Invocation = Helper::invocation(&files.arguments, &[], Some(files.folders()));
        let good_end = good_end(self.checker.style);
        let partner =
            Partner { runner: &*validator.runner, call: &call, good_end, records: self.records };
        let (own, mut run) =
            self.solution.execute(&[], self.test, self.concurrency, Some(partner))?;
        let Some(interactor) = run.partner.take() else { fail!("the interactor did not run") };
        let check = match blame(own, &run.facts, &interactor.facts, good_end) {
            None => files.verdict(validator, &interactor)?,
            reason => reason.into(),
        };
        // What the interactor left unread is no output to show.
        Outcome::of(check, Execution { output: files.record()?, ..run })
    }
}

/// The solution's own fault, if it has one. Otherwise the interactor's end decides.
///
/// Whichever side fails first often takes the other with it: a solution crashes on the end of its
/// input, or an interactor rejects the silence of one that has crashed.
fn blame(
    own: Option<Reason>,
    solution: &Facts,
    interactor: &Facts,
    good_end: End,
) -> Option<Reason> {
    let follows_interactor = interactor.end != good_end && interactor.ended_at < solution.ended_at;
    match own {
        Some(Reason::Ended(_)) if solution.stopped == Some(Stop::Deadlock) => {
            Some(Reason::Deadlock)
        }
        Some(Reason::Ended(_)) | None if follows_interactor => {
            (interactor.stopped == Some(Stop::Deadlock)).then_some(Reason::Deadlock)
        }
        own => own,
    }
}
