//! Judges a test on which the output validator talks with the solution, or has it run again.

use super::checker::{Conversation, ValidatorFiles};
use super::validators::ACCEPTED;
use super::{Outcome, Reason, SolutionRunner};
use crate::error::{Result, fail};
use crate::run::{Execution, Helper, Invocation, Partner};
use crate::sandbox::{Concurrency, Stop};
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
    /// The outcome of the last pass, with the most time and memory that any pass took.
    pub fn judge(&self) -> Result<Outcome> {
        let Conversation { validator, protocol, scratch } = self.checker;
        let files = ValidatorFiles::new(scratch.path(), self.test)?;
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
                Some(next) if outcome.reason.is_none() => input = next,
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
        files: &ValidatorFiles,
        input: &[u8],
    ) -> Result<Outcome> {
        let (mut reason, run) = self.solution.execute(input, self.test, self.concurrency, None)?;
        if reason.is_none() {
            reason = files.validate(validator, &run.output)?;
        }
        Outcome::of(reason, run)
    }

    fn talk(&self, validator: &Helper, files: &ValidatorFiles) -> Result<Outcome> {
        let call: Invocation = Helper::invocation(&files.arguments, &[], Some(files.folders()));
        let partner = Partner {
            runner: &*validator.runner,
            call: &call,
            good_end: ACCEPTED,
            records: self.records,
        };
        let (own, mut run) =
            self.solution.execute(&[], self.test, self.concurrency, Some(partner))?;
        let Some(interactor) = run.partner.take() else { fail!("the interactor did not run") };
        let reason = match blame(own, &run, &interactor) {
            Some(reason) => Some(reason),
            None => files.verdict(validator, &interactor)?,
        };
        // What the interactor left unread is no output to show.
        Outcome::of(reason, Execution { output: Vec::new(), ..run })
    }
}

/// The solution's own fault, if it has one. Otherwise the interactor's end decides.
///
/// Whichever side fails first often takes the other with it: a solution crashes on the end of its
/// input, or an interactor rejects the silence of one that has crashed.
fn blame(own: Option<Reason>, solution: &Execution, interactor: &Execution) -> Option<Reason> {
    let (solution, interactor) = (&solution.facts, &interactor.facts);
    let follows_interactor = interactor.end != ACCEPTED && interactor.ended_at < solution.ended_at;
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
