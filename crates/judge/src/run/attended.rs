//! A run on the judge's own standard streams, passed on as they come.
//!
//! The program never holds the user's terminal. It gets one of its own, so that it prints its
//! prompts at once, and only the text of what it prints gets through.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use anstream::StripStream;
use anstream::stream::{AsLockedWrite, RawStream};
use knight_gen::support::files::{MAX_TEST_MIB, into_clean};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{InputModes, LocalModes, OptionalActions, OutputModes, tcgetattr, tcsetattr};

use super::Execution;
use crate::build::Program;
use crate::error::Result;
use crate::sandbox::{InputFile, JobLimits, Run, Sandbox};

const MAX_KEPT_INPUT: u64 = MAX_TEST_MIB << 20;
const CHUNK_BYTES: usize = 64 << 10;
/// Ctrl-D.
const END_OF_INPUT: u8 = 4;

pub struct Attended {
    /// With only the start of the output.
    pub run: Execution,
    pub printed: usize,
    /// All that it can have read, unless that is too much to keep.
    pub input: Option<Vec<u8>>,
    /// Whoever read the judge's output left, as `head` does.
    pub lost_reader: bool,
}

type KeptInput = Arc<Mutex<Option<Vec<u8>>>>;

#[derive(Default)]
struct Passed {
    start: Vec<u8>,
    bytes: usize,
    lost_reader: bool,
}

pub fn run(sandbox: &Sandbox, program: &Program, limits: JobLimits) -> Result<Attended> {
    let (job, mut terminals) = (program.job(&[], limits), Vec::new());
    let kept: KeptInput = Arc::new(Mutex::new(Some(Vec::new())));
    let stdin = start_input(&kept, &mut terminals)?;
    let streamed = rustix::fs::tell(&stdin).is_err().then(|| stdin.try_clone()).transpose()?;
    let (output, stdout) = match io::stdout().is_terminal() {
        true => terminal(&mut terminals)?,
        false => io::pipe().map(|(ours, its)| (OwnedFd::from(ours).into(), its.into()))?,
    };
    let (errors, stderr) = io::pipe()?;
    // A program may open its streams by name.
    let rules = sandbox.rules(&program.access.clone().writing(terminals))?;
    let limit = limits.output_bytes;
    let (facts, passed) = thread::scope(|scope| {
        let passing = scope.spawn(|| pass_on(output, io::stdout(), limit));
        scope.spawn(|| pass_on(errors, io::stderr(), limit));
        (sandbox.run_attended(&job, &rules, [stdin, stdout, stderr.into()]), passing.join())
    });
    let Passed { start, bytes, lost_reader } = passed.unwrap_or_default();
    let (mut facts, input) = (facts?, kept.lock().unwrap().take());
    if let (Some(stream), Some(given)) = (streamed, &input) {
        facts.left_input_unread = rustix::io::ioctl_fionread(stream) == Ok(given.len() as u64);
    }
    let run = Execution::of(&job, Run { facts, output: start });
    Ok(Attended { run, printed: bytes, input, lost_reader })
}

/// Our end of a new terminal that changes nothing, and the program's. Its path goes to `paths`.
fn terminal(paths: &mut Vec<PathBuf>) -> io::Result<(File, OwnedFd)> {
    let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC)?;
    grantpt(&ours)?;
    unlockpt(&ours)?;
    let path =
        PathBuf::from(std::ffi::OsString::from_vec(ptsname(&ours, Vec::new())?.into_bytes()));
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let its = rustix::fs::open(&path, flags, Mode::empty())?;
    let mut modes = tcgetattr(&its)?;
    (modes.input_modes, modes.output_modes) = (InputModes::empty(), OutputModes::empty());
    modes.local_modes = LocalModes::ICANON;
    tcsetattr(&its, OptionalActions::Now, &modes)?;
    paths.push(path);
    Ok((ours.into(), its))
}

/// The program's standard input. A file is read as a test is; anything else is passed on as it is.
fn start_input(kept: &KeptInput, terminals: &mut Vec<PathBuf>) -> io::Result<OwnedFd> {
    let mut own = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    if own.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_KEPT_INPUT) {
        let mut saved = Vec::new();
        own.read_to_end(&mut saved)?;
        let input = into_clean(saved);
        let file = InputFile::holding(&input)?.reader()?;
        *kept.lock().unwrap() = Some(input);
        return Ok(file.into());
    }
    let (ours, its) = match own.is_terminal() {
        true => terminal(terminals)?,
        false => io::pipe().map(|(its, ours)| (OwnedFd::from(ours).into(), its.into()))?,
    };
    let kept = kept.clone();
    // Nothing waits for this thread: the program may end before its input does.
    thread::spawn(move || feed(own, ours, &kept));
    Ok(its)
}

fn feed(mut from: File, mut to: File, kept: &KeptInput) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let length = read_some(&mut from, &mut chunk)?;
        let (read, is_typed) = (&chunk[..length], from.is_terminal());
        {
            let mut kept = kept.lock().unwrap();
            kept.take_if(|input| (input.len() + length) as u64 > MAX_KEPT_INPUT);
            kept.iter_mut().for_each(|input| input.extend(read));
        }
        to.write_all(read)?;
        // The user pressed Ctrl-D, and may type on as in a shell.
        if is_typed && !read.ends_with(b"\n") {
            to.write_all(&[END_OF_INPUT])?;
        } else if read.is_empty() {
            return Ok(());
        }
    }
}

fn read_some(from: &mut impl Read, chunk: &mut [u8]) -> io::Result<usize> {
    loop {
        match from.read(chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => return read,
        }
    }
}

/// Ends past `limit`. That closes `from`, which for standard output stops the program.
fn pass_on<S>(mut from: impl Read, stream: S, limit: u64) -> Passed
where
    S: RawStream + AsLockedWrite + 'static,
{
    let mut to: Box<dyn Write> =
        if stream.is_terminal() { Box::new(StripStream::new(stream)) } else { Box::new(stream) };
    let (mut passed, mut chunk) = (Passed::default(), vec![0; CHUNK_BYTES]);
    // A terminal that has been closed gives an error, and not an end.
    while let Ok(length @ 1..) = read_some(&mut from, &mut chunk) {
        if passed.start.is_empty() {
            passed.start = chunk[..length].to_vec();
        }
        passed.bytes += length;
        passed.lost_reader = to.write_all(&chunk[..length]).and_then(|()| to.flush()).is_err();
        if passed.lost_reader || passed.bytes as u64 > limit {
            break;
        }
    }
    passed
}
