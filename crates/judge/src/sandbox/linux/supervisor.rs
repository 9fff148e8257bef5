//! Answers the calls of one program that the filter leaves to the worker.

use std::collections::BTreeSet;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rustix::io::Errno;
use rustix::process::Pid;

use super::calls;
use super::file_calls::{FileCall, FileServer};
use super::filters::{Row, matches};
use super::listener::{Call, Listener, Response};
use super::paths::View;
use crate::sandbox::channel::Request;
use crate::sandbox::job::SeenCalls;
use crate::sandbox::{Refusal, usage};

/// The rows of [`calls`] for one kind of program.
pub struct Policy {
    forks: bool,
    watched: Vec<Row>,
    taken_back: Vec<Row>,
    feigned: Vec<Row>,
}

impl Policy {
    pub fn new(forks: bool) -> Self {
        let (taken_back, feigned) = (calls::taken_back(forks), calls::feigned(forks));
        Self { forks, watched: calls::watched(), taken_back, feigned }
    }
}

pub struct Supervisor<'a> {
    listener: &'a Listener,
    policy: &'a Policy,
    pid: u32,
    /// Its first thread starts a process for each run, which is held to the policy.
    is_fork_server: bool,
    files: FileServer<'a>,
    /// The size of the largest shared mapping that it asked for.
    shared_bytes: u64,
    sent_kill: bool,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(
        listener: &'a Listener,
        policy: &'a Policy,
        request: &'a Request,
        private: &'a Path,
        pid: Pid,
    ) -> Self {
        let builds = request.job.builds;
        let view =
            View { grants: &request.grants, private, replaces_tmp: !builds, working_folder: None };
        let files = FileServer::new(view, builds.then(BTreeSet::new), !policy.forks);
        let pid = pid.as_raw_pid() as u32;
        let is_fork_server = request.company.allows_forks();
        Self { listener, policy, pid, is_fork_server, files, shared_bytes: 0, sent_kill: false }
    }

    /// Readable when a call waits.
    pub fn listener(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    pub fn answer_call(&mut self) {
        if let Some(call) = self.listener.receive() {
            let answer = self.answer(&call);
            call.finish(answer);
        }
    }

    fn answer(&mut self, call: &Call) -> io::Result<Response> {
        let Call { number, arguments, .. } = *call;
        let is_in = |rows| matches(rows, number, &arguments, self.pid);
        if is_in(&self.policy.feigned) {
            return Ok(Response::Value(0));
        }
        let is_watched = is_in(&self.policy.watched);
        if let Some(file_call) = FileCall::of(call) {
            return self.files.answer(call, file_call, is_watched);
        }
        let purpose = calls::purpose(number, &arguments);
        let mut caller = self.pid;
        if self.is_fork_server && call.thread != self.pid {
            caller = usage::process_of(call.thread).unwrap_or(call.thread);
        } else if self.is_fork_server && is_watched && purpose == Some(Refusal::Process) {
            self.files.is_one_thread = true;
            (self.files.view.working_folder, self.shared_bytes) = (None, 0);
            return Ok(Response::Proceed);
        }
        if !is_watched || matches(&self.policy.taken_back, number, &arguments, caller) {
            self.files.refused = purpose.or(self.files.refused.take());
            let error = if is_watched { libc::EPERM } else { calls::error_for(number) };
            return Err(Errno::from_raw_os_error(error).into());
        }
        let is_kill = |signal: u64| signal as i32 == libc::SIGKILL;
        match number {
            libc::SYS_clone => self.files.is_one_thread = false,
            libc::SYS_fchdir => self.files.view.working_folder = None,
            libc::SYS_mmap => self.shared_bytes = self.shared_bytes.max(arguments[1]),
            libc::SYS_kill | libc::SYS_tkill => self.sent_kill |= is_kill(arguments[1]),
            libc::SYS_tgkill => self.sent_kill |= is_kill(arguments[2]),
            _ => {}
        }
        Ok(Response::Proceed)
    }

    pub fn shared_kib(&self) -> u64 {
        self.shared_bytes.div_ceil(1024)
    }

    /// The disk space of private files that have no name.
    pub fn nameless_bytes(&mut self) -> u64 {
        self.files.private.nameless_bytes()
    }

    pub fn into_seen_calls(self) -> SeenCalls {
        SeenCalls {
            refused: self.files.refused,
            opened: self.files.opened.into_iter().flatten().collect(),
            missed: self.files.missed,
            written: self.files.written,
            sent_kill: self.sent_kill,
        }
    }
}
