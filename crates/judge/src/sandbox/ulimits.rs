//! The limits that the judge's own shell has set, which bind programs too.

use std::io;
use std::sync::Arc;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::launch::{OPEN_FILES, stack_bytes};
use super::{End, Facts, Job};

/// With room for this many processes, no run is short of threads.
const AMPLE_PROCESSES: u64 = 4096;

const NAMES: [(Resource, &str); 5] = [
    (Resource::Stack, "stack"),
    (Resource::Cpu, "CPU time"),
    (Resource::Data, "data size"),
    (Resource::As, "address space"),
    (Resource::Fsize, "file size"),
];

/// What runtimes and compilers say, in lower case, when each kind of thing runs out.
const NO_STACK: [&str; 6] = [
    "segmentation fault",
    "overflowed its stack",
    "stack overflow",
    "access violation",
    "runtime error 202",
    "runtime error 216",
];
const NO_MEMORY: [&str; 8] = [
    "out of memory",
    "outofmemory",
    "memoryerror",
    "memory exhausted",
    "insufficient memory",
    "allocat",
    "bad_alloc",
    "could not reserve",
];
const NO_THREAD: [&str; 4] =
    ["temporarily unavailable", "start new thread", "native thread", "new os thread"];
/// Python's words when a program cannot raise its own limit.
const NO_RAISE: [&str; 2] = ["raise maximum limit", "exceeds maximum limit"];
const NO_FILE_SIZE: [&str; 2] = ["file too large", "file size limit"];

pub fn hard_limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

/// Lifts what this process may lift of the limits that it was started with.
pub fn lift_own_limits() -> io::Result<()> {
    let others = [Resource::Nofile, Resource::Nproc];
    for resource in NAMES.map(|(resource, _)| resource).into_iter().chain(others) {
        let maximum = hard_limit(resource);
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    // Caught, the signal leaves an error that can be reported.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default()).map(drop)
}

/// The names of the limits that could not be lifted.
pub fn inherited_limits() -> Vec<&'static str> {
    let binding = NAMES.iter().filter(|(resource, _)| hard_limit(*resource).is_some());
    binding.map(|&(_, name)| name).collect()
}

/// The name of an inherited limit that may be why `job` failed. `messages` are its complaints.
pub fn inherited_cause(job: &Job, facts: &Facts, messages: &str) -> Option<&'static str> {
    if facts.stopped.is_some() {
        return None;
    }
    let messages = messages.to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| messages.contains(sign));
    let below = |resource, wanted| hard_limit(resource).is_some_and(|limit| limit < wanted);
    let died_of = |signals: &[i32]| signals.iter().any(|&s| facts.end == End::Signalled(s));

    let faulted = died_of(&[libc::SIGSEGV, libc::SIGBUS]) || says(&NO_STACK);
    // A program may take a refused allocation in any way; a compiler says what happened.
    let lacked_memory = faulted
        || says(&NO_MEMORY)
        || says(&NO_THREAD)
        || (!job.builds && facts.end != End::Exited(0));
    let small_stack = stack_bytes(job) < job.limits.memory_kib << 10;
    let timed_out = died_of(&[libc::SIGKILL, libc::SIGXCPU]) || says(&["killed", "cpu time limit"]);
    let causes = [
        (small_stack && faulted || says(&NO_RAISE), Resource::Stack, u64::MAX, "stack"),
        (lacked_memory, Resource::As, u64::MAX, "address space"),
        (lacked_memory, Resource::Data, u64::MAX, "data size"),
        (timed_out, Resource::Cpu, job.limits.cpu.as_secs() + 2, "CPU time"),
        (died_of(&[libc::SIGXFSZ]) || says(&NO_FILE_SIZE), Resource::Fsize, u64::MAX, "file size"),
        (says(&["too many open files"]), Resource::Nofile, OPEN_FILES, "open files"),
        (says(&NO_THREAD), Resource::Nproc, AMPLE_PROCESSES, "processes"),
    ];
    let cause = causes
        .into_iter()
        .find(|&(has_signs, resource, wanted, _)| has_signs && below(resource, wanted));
    cause.map(|(.., name)| name)
}
