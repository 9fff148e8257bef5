//! A new process for each run.

use super::{Execution, Folders, Invocation, Line, Partner, Runner};
use crate::build::Program;
use crate::error::Result;
use crate::sandbox::{End, Job, Member, Rules, Run, Sandbox, Stdin, Transcript, inherited_cause};

pub struct FreshRunner<'a> {
    pub sandbox: &'a Sandbox,
    pub program: Program<'a>,
}

/// A job with its rules.
pub struct Prepared<'a> {
    job: Job,
    usual_rules: &'a Rules,
    wider_rules: Option<Rules>,
}

impl Prepared<'_> {
    fn rules(&self) -> &Rules {
        self.wider_rules.as_ref().unwrap_or(self.usual_rules)
    }

    fn execution(&self, Run { facts, output }: Run) -> Execution {
        let inherited_limit = inherited_cause(&self.job, &facts, &facts.stderr);
        Execution { facts, output, inherited_limit, partner: None, dialogue: Vec::new() }
    }
}

impl Runner for FreshRunner<'_> {
    fn prepare(&self, call: &Invocation) -> Result<Prepared<'_>> {
        let mut job = self.program.job(call.arguments, call.limits);
        let mut wider_rules = None;
        if let Some(Folders { readable, writable }) = call.folders {
            job.folder = Some(writable.to_owned());
            let access = self.program.access.clone().reading([readable]).writing([writable]);
            wider_rules = Some(self.sandbox.rules(&access)?);
        }
        Ok(Prepared { job, usual_rules: &self.program.rules, wider_rules })
    }

    fn run(&self, call: &Invocation) -> Result<Execution> {
        let own = self.prepare(call)?;
        let Some(Partner { runner, call: its_call, good_end, records }) = call.partner else {
            return Ok(own.execution(self.sandbox.run(
                &own.job,
                own.rules(),
                call.input,
                call.concurrency,
            )?));
        };
        let partner = runner.prepare(its_call)?;
        let output_of = if records { Stdin::RecordedOutputOf } else { Stdin::OutputOf };
        let members = [
            Member {
                job: &own.job,
                rules: own.rules(),
                input: output_of(1),
                good_end: End::Exited(0),
            },
            Member { job: &partner.job, rules: partner.rules(), input: output_of(0), good_end },
        ];
        let (mut runs, transcript) = self.sandbox.run_group(&members, call.concurrency)?;
        let partner = Some(Box::new(partner.execution(runs.remove(1))));
        Ok(Execution { partner, dialogue: lines(transcript), ..own.execution(runs.remove(0)) })
    }
}

fn lines(transcript: Transcript) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (member, chunk) in transcript {
        let is_partners = member == 1;
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            match lines.last_mut() {
                Some(last) if last.is_partners == is_partners && !last.text.ends_with(b"\n") => {
                    last.text.extend(piece)
                }
                _ => lines.push(Line { is_partners, text: piece.to_vec() }),
            }
        }
    }
    lines
}
