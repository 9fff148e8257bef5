//! A new process for each run.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::attended::{self, Attended};
use super::{Execution, Folders, Invocation, Line, Partner, Runner};
use crate::build::Program;
use crate::error::{Result, refuse};
use crate::sandbox::{
    End, Job, JobLimits, Member, PRIVATE_MIB, Rules, Run, Sandbox, Stdin, Transcript, copy_contents,
};

/// The rest of the private folder is left for the program.
const MAX_GIVEN_MIB: u64 = PRIVATE_MIB / 2;

pub struct FreshRunner<'a> {
    pub sandbox: &'a Sandbox,
    pub program: Program<'a>,
}

/// A job with its rules.
pub struct Prepared<'a> {
    job: Job,
    usual_rules: &'a Rules,
    wider_rules: Option<Rules>,
    _given: Option<TempDir>,
}

impl Prepared<'_> {
    fn member<'a>(&'a self, call: &Invocation<'a>, input: Stdin<'a>, good_end: End) -> Member<'a> {
        let rules = self.wider_rules.as_ref().unwrap_or(self.usual_rules);
        Member {
            job: &self.job,
            rules,
            input,
            good_end,
            likely_bytes: call.likely_bytes,
            is_needless: call.is_needless,
        }
    }

    fn execution(&self, run: Run) -> Execution {
        Execution::of(&self.job, run)
    }
}

impl FreshRunner<'_> {
    /// A folder with the program's own files and those that `call` gives, if it needs one.
    fn given_folder(&self, call: &Invocation) -> Result<Option<TempDir>> {
        let files = call.working.files.iter().map(|(name, bytes)| (name.as_path(), &bytes[..]));
        let input = call.working.input_file.iter().map(|name| (Path::new(name), call.input));
        let files: Vec<_> = files.chain(input).collect();
        if files.is_empty() && !(self.starts_own_files() && call.folders.is_none()) {
            return Ok(None);
        }
        if files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > MAX_GIVEN_MIB << 20 {
            refuse!("a test's files are larger than the limit of {MAX_GIVEN_MIB} MiB");
        }
        let folder = self.sandbox.temporary()?;
        if self.program.has_own_files {
            copy_contents(self.program.folder(), folder.path())?;
        }
        for (name, bytes) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(path, bytes)?;
        }
        Ok(Some(folder))
    }

    /// A script may, and nothing can be started from the private folder.
    fn starts_own_files(&self) -> bool {
        self.program.has_own_files && self.program.info.language.forks
    }
}

impl Runner for FreshRunner<'_> {
    fn prepare(&self, call: &Invocation) -> Result<Prepared<'_>> {
        let Self { sandbox, program } = self;
        let mut job = program.job(call.arguments, call.limits);
        job.output_file = call.working.output_file.clone();
        let given_folder = self.given_folder(call)?;
        let given = given_folder.as_ref().map(TempDir::path);
        let files = given.or(program.has_own_files.then(|| program.folder())).map(Path::to_owned);
        let usual = || program.access.clone();
        let mut wider = None;
        if let Some(Folders { readable, writable, .. }) = call.folders {
            (job.folder, job.working_files) = (Some(writable.to_owned()), files);
            wider = Some(usual().reading([readable]).writing([writable]));
        } else if call.working.is_read_only && sandbox.contained {
            job.folder = Some(given.unwrap_or(program.folder()).to_owned());
            wider = given.map(|given| usual().reading([given]));
        } else if self.starts_own_files() {
            job.folder = files;
            wider = Some(usual().writing(given));
        } else {
            job.working_files = files;
        }
        let wider_rules = wider.map(|access| sandbox.rules(&access)).transpose()?;
        Ok(Prepared { job, usual_rules: &program.rules, wider_rules, _given: given_folder })
    }

    fn attend(&self, limits: JobLimits) -> Result<Attended> {
        attended::run(self.sandbox, &self.program, limits)
    }

    fn run(&self, call: &Invocation) -> Result<Execution> {
        let own = self.prepare(call)?;
        let Some(Partner { runner, call: its_call, good_end, records }) = call.partner else {
            let input = if call.working.input_file.is_some() { &[] } else { call.input };
            let members = [own.member(call, Stdin::Bytes(input), End::Exited(0))];
            return Ok(
                own.execution(self.sandbox.run_group(&members, call.concurrency)?.0.remove(0))
            );
        };
        let partner = runner.prepare(its_call)?;
        let output_of = if records { Stdin::RecordedOutputOf } else { Stdin::OutputOf };
        let members = [
            own.member(call, output_of(1), End::Exited(0)),
            partner.member(call, output_of(0), good_end),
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
