//! Starts a program with limits only, on any Unix.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::Job;

/// Memory is judged by what is resident. This only stops what the worker's watch would miss:
/// a tight limit turns `MLE` into a crash, and keeps some runtimes from starting.
const DATA_BACKSTOP: u64 = 16 << 30;

/// The kernel's limits for a job. Applying them allocates nothing.
pub struct Rlimits([(Resource, Rlimit); 7]);

impl Rlimits {
    pub fn of(job: &Job) -> Self {
        let wanted = [
            (Resource::As, None),
            (Resource::Core, Some(0)),
            (Resource::Cpu, Some(job.limits.cpu.as_secs() + 2)),
            (Resource::Data, Some(job.limits.memory_kib * 1024 + DATA_BACKSTOP)),
            (Resource::Fsize, Some(job.limits.output_bytes + 1)),
            (Resource::Nofile, Some(if job.forks { 1024 } else { 64 })),
            (Resource::Stack, None),
        ];
        Self(wanted.map(|(resource, wanted)| {
            let limit = [wanted, getrlimit(resource).maximum].into_iter().flatten().min();
            (resource, Rlimit { current: limit, maximum: limit })
        }))
    }

    pub fn apply(&self) -> io::Result<()> {
        Ok(self.0.iter().try_for_each(|&(resource, limit)| setrlimit(resource, limit))?)
    }
}

/// Limits that the judge's own shell may have set, and that would bind programs too.
const INHERITED: [(Resource, &str); 5] = [
    (Resource::Stack, "stack"),
    (Resource::Cpu, "CPU time"),
    (Resource::Data, "data size"),
    (Resource::As, "address space"),
    (Resource::Fsize, "file size"),
];

/// Lifts what this process may lift of the limits that it was started with.
pub fn raise_own_limits() {
    for resource in INHERITED.map(|(resource, _)| resource) {
        let _ = setrlimit(resource, Rlimit { maximum: None, ..getrlimit(resource) });
    }
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
}

/// The names of the limits that could not be lifted.
pub fn inherited_limits() -> Vec<&'static str> {
    INHERITED
        .iter()
        .filter(|(resource, _)| getrlimit(*resource).maximum.is_some())
        .map(|&(_, name)| name)
        .collect()
}

/// Starts `job` as the leader of a new process group.
pub fn uncontained(job: &Job, [stdin, stdout, stderr]: [BorrowedFd; 3]) -> io::Result<Pid> {
    let mut command = Command::new(&job.argv[0]);
    command.args(&job.argv[1..]).env_clear().envs(job.env.iter().cloned());
    command.current_dir(&job.folder).process_group(0);
    command.stdin(stdin.try_clone_to_owned()?);
    command.stdout(stdout.try_clone_to_owned()?);
    command.stderr(stderr.try_clone_to_owned()?);
    let rlimits = Rlimits::of(job);
    // SAFETY: between fork and exec the closure makes system calls and nothing else.
    unsafe { command.pre_exec(move || rlimits.apply()) };
    Ok(Pid::from_child(&command.spawn()?))
}
