//! Runs in processes that were started beforehand, held to fresh ones by a sample.
//!
//! Whatever a warm process cannot do, or cannot do well within the limits, is run fresh.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use walkdir::WalkDir;

use super::{Attended, Execution, FreshRunner, Invocation, Prepared, Runner, Start, Trust};
use crate::build::{Builder, Profile, Program, WarmForm};
use crate::error::{Result, fail};
use crate::sandbox::{End, JobLimits, Server, ServerCall};

/// A program that is run only this often is not worth a server.
const FIRST_FRESH_RUNS: usize = 2;
/// These runs are made fresh as well. The first is a server's second, which state could reach.
const FIRST_SAMPLES: [usize; 3] = [FIRST_FRESH_RUNS + 1, 16, 64];
const SAMPLE_EVERY: usize = 256;
/// A generator whose output is the same this often is not random.
const TRIES_FOR_RANDOMNESS: usize = 16;
/// A warm run gets this part of the limit on CPU time.
const TIME_DIVISOR: u32 = 4;
const SHORT_TIME: Duration = Duration::from_millis(200);
/// A server that ends after fewer runs has cost more than it saved.
const WORTHWHILE_RUNS: usize = 16;
const MOST_WASTED_SERVERS: usize = 3;
/// The CPU time after which a server is replaced.
const SERVER_TIME: Duration = Duration::from_secs(60);

pub struct WarmRunner<'a> {
    idle: Mutex<Vec<(Surroundings, Server)>>,
    builder: &'a Builder,
    fresh: FreshRunner<'a>,
    form: &'a WarmForm,
    /// The server's own code.
    server: OnceLock<Option<Program<'a>>>,
    trust: Trust,
    runs: AtomicUsize,
    wasted_servers: AtomicUsize,
}

/// What is fixed when a server starts.
#[derive(PartialEq)]
struct Surroundings {
    memory_kib: u64,
    is_read_only: bool,
    scratch: Option<PathBuf>,
}

enum WarmTry {
    Made(Box<Execution>),
    /// The run must be made fresh, and its server is gone.
    Failed {
        wasted_a_server: bool,
    },
}

impl<'a> WarmRunner<'a> {
    /// The best runner for `program`.
    pub fn or_fresh(builder: &'a Builder, program: Program<'a>) -> Box<dyn Runner + Send + 'a> {
        let (form, fresh) = (program.warm, FreshRunner { sandbox: &builder.sandbox, program });
        let Some(form) = form else { return Box::new(fresh) };
        let (idle, server, trust, runs, wasted_servers) = Default::default();
        Box::new(Self { idle, builder, fresh, form, server, trust, runs, wasted_servers })
    }

    /// Those of a server that could make the run.
    fn surroundings(&self, call: &Invocation) -> Option<Surroundings> {
        let is_allowed = match call.start {
            Start::Fresh => false,
            Start::Forked(_) | Start::ForkedIfShort => self.form.copies_itself,
            Start::Warm { .. } => true,
        };
        let has_files = !call.working.files.is_empty() || call.working.with_streams().is_some();
        let is_over =
            self.trust.is_withdrawn() || self.wasted_servers.load(Relaxed) >= MOST_WASTED_SERVERS;
        if !is_allowed || has_files || is_over || call.partner.is_some() {
            return None;
        }
        let scratch = match call.folders {
            Some(folders) => Some(folders.scratch?.to_owned()),
            None => None,
        };
        Some(Surroundings {
            memory_kib: call.limits.memory_kib,
            is_read_only: call.working.is_read_only,
            scratch,
        })
    }

    fn start_server(&self, wanted: &Surroundings, limits: JobLimits) -> Result<Server> {
        let build =
            || self.builder.build(&self.form.source().ok()?, Profile::Release).ok()?.ready();
        let Some(server) = self.server.get_or_init(build) else {
            fail!("the server does not build")
        };
        let FreshRunner { sandbox, program } = &self.fresh;
        let mut job = program.server_job(
            self.form,
            server,
            JobLimits { cpu: SERVER_TIME, wall: SERVER_TIME, ..limits },
        );
        let own_folder =
            (wanted.is_read_only && sandbox.contained).then(|| program.folder().to_owned());
        job.folder = wanted.scratch.clone().or(own_folder);
        let access = program.access.clone().reading([server.folder()]).writing(&wanted.scratch);
        sandbox.start_server(&job, &sandbox.rules(&access)?, self.form.copies_itself)
    }

    fn run_warm(&self, call: &Invocation, wanted: Surroundings) -> WarmTry {
        let time = call.limits.cpu / TIME_DIVISOR;
        let request = ServerCall {
            input: call.input,
            arguments: call.arguments,
            folder: writable(call),
            time: if call.start == Start::ForkedIfShort { time.min(SHORT_TIME) } else { time },
            output_bytes: call.limits.output_bytes,
            is_needless: call.is_needless,
        };
        let idle = self.idle.lock().unwrap().extract_if(.., |(its, _)| *its == wanted).next();
        let mut server =
            idle.map(|(_, server)| server).or_else(|| self.start_server(&wanted, call.limits).ok());
        let run = server
            .as_mut()
            .and_then(|server| self.fresh.sandbox.serve(server, &request, call.concurrency).ok());
        let runtime_kib = u64::from(self.fresh.program.info.language.runtime_mib) << 10;
        match (server, run) {
            (Some(server), Some(run))
                if run.facts.memory_kib <= (wanted.memory_kib + runtime_kib) / 2 =>
            {
                self.idle.lock().unwrap().push((wanted, server));
                WarmTry::Made(Execution { is_warm: true, ..run.into() }.into())
            }
            (server, _) => WarmTry::Failed {
                wasted_a_server: server.is_none_or(|it| it.runs < WORTHWHILE_RUNS),
            },
        }
    }

    /// A fresh run in place of `warm`. If they differ, there are no more warm runs.
    fn confirm(&self, call: &Invocation, warm: &Execution) -> Result<Execution> {
        let its_files = take_files(call)?;
        let fresh = self.fresh.run(call)?;
        let is_random = || {
            matches!(call.start, Start::Warm { may_vary: true, .. })
                && (0..TRIES_FOR_RANDOMNESS)
                    .any(|_| self.fresh.run(call).is_ok_and(|again| again.output != fresh.output))
        };
        let is_alike = warm.facts.end == fresh.facts.end
            && its_files == files(call)?
            && (warm.output == fresh.output || is_random());
        if !is_alike && !(call.is_needless)() {
            self.trust.withdraw();
            self.idle.lock().unwrap().clear();
        }
        Ok(fresh)
    }
}

impl Runner for WarmRunner<'_> {
    fn run(&self, call: &Invocation) -> Result<Execution> {
        let Some(wanted) = self.surroundings(call) else { return self.fresh.run(call) };
        let number = self.runs.fetch_add(1, Relaxed);
        if number < FIRST_FRESH_RUNS {
            return self.fresh.run(call);
        }
        let warm = match self.run_warm(call, wanted) {
            WarmTry::Made(warm) => *warm,
            WarmTry::Failed { wasted_a_server } => {
                take_files(call)?;
                let fresh = self.fresh.run(call)?;
                // A search goes on after a run that no process could finish.
                let is_excused = (call.is_needless)()
                    || call.start == Start::ANY && fresh.facts.end != End::Exited(0);
                self.wasted_servers.fetch_add((wasted_a_server && !is_excused).into(), Relaxed);
                return Ok(fresh);
            }
        };
        let stands = match call.start {
            Start::Forked(end) | Start::Warm { good_end: Some(end), .. } => warm.facts.end == end,
            Start::ForkedIfShort => warm.facts.end == End::Exited(0),
            _ => true,
        };
        let is_sampled = FIRST_SAMPLES.contains(&number) || number.is_multiple_of(SAMPLE_EVERY);
        if stands && !is_sampled { Ok(warm) } else { self.confirm(call, &warm) }
    }

    fn prepare(&self, call: &Invocation) -> Result<Prepared<'_>> {
        self.fresh.prepare(call)
    }

    fn attend(&self, limits: JobLimits) -> Result<Attended> {
        self.fresh.attend(limits)
    }

    fn trust(&self) -> Option<&Trust> {
        Some(&self.trust)
    }
}

fn writable<'a>(call: &Invocation<'a>) -> Option<&'a Path> {
    call.folders.map(|folders| folders.writable)
}

/// The files that a run has left in its writable folder, with what they hold.
fn files(call: &Invocation) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let entries =
        writable(call).into_iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| Ok((file.path().to_owned(), fs::read(file.path())?))).collect()
}

/// The same, and empties the folder for another run.
fn take_files(call: &Invocation) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let files = files(call)?;
    if let Some(folder) = writable(call) {
        fs::remove_dir_all(folder)?;
        fs::create_dir(folder)?;
    }
    Ok(files)
}
