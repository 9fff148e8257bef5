//! Confines a worker, and starts contained programs from it.
//!
//! Installing a long filter costs as much as starting a program. So one thread of the worker
//! installs it once, and starts every program. The other thread stays free to answer their calls.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result};
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;
use seccompiler::SeccompAction::{Allow, Errno};

use super::filters::{self, NOTIFY};
use super::listener::Listener;
use super::spawn::{self, SpawnPlan};
use super::supervisor::{Policy, Supervisor};
use super::{calls, checked, namespace};
use crate::sandbox::access::Grants;
use crate::sandbox::channel::{Containment, Request, WorkerSetup};
use crate::sandbox::launch::Launch;

const LAUNCHER_STACK_BYTES: usize = 256 << 10;

pub struct Jail {
    plans: SyncSender<SpawnPlan>,
    started: Receiver<io::Result<Pid>>,
    /// With the policies for a program that may not start processes, and for one that may.
    /// Without it, the worker has a mount namespace.
    listener: Option<(Listener, [Policy; 2])>,
}

impl Jail {
    /// Confines this process for good.
    pub fn enter(setup: &WorkerSetup) -> Result<Self> {
        super::landlock_abi()?;
        // SAFETY: this only marks descriptors, so that none that the judge inherited gets through.
        checked(unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
        })?;
        let is_supervised = setup.containment == Containment::Supervised;
        if !is_supervised {
            namespace::enter(setup)?;
        }
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        // So root regains nothing by exec.
        set_no_new_privs(true)?;

        // To trim a second heap, glibc reads a file, and would wait for an answer that never comes.
        #[cfg(target_env = "gnu")]
        // SAFETY: this only sets an option of the allocator.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
        let secret = rand::random();
        let ((plans, waiting), (report, started)) = (sync_channel::<SpawnPlan>(1), sync_channel(1));
        let (confined, outcome) = sync_channel(1);
        let launcher = move || {
            // So that a program's end wakes the other thread at once.
            spawn::block_only(&[libc::SIGCHLD]);
            let _ = confined.send(confine_thread(is_supervised, secret));
            for plan in waiting {
                let _ = report.send(plan.spawn(secret));
            }
        };
        std::thread::Builder::new().stack_size(LAUNCHER_STACK_BYTES).spawn(launcher)?;
        let listener = outcome.recv()??;
        if let Some(listener) = &listener {
            listener.speed_up();
        }
        let listener = listener.map(|listener| (listener, [false, true].map(Policy::new)));
        Ok(Self { plans, started, listener })
    }

    /// `ruleset` is `grants` in the kernel's form.
    pub fn launch(&self, launch: &Launch, grants: &Grants, ruleset: BorrowedFd) -> Result<Pid> {
        if self.listener.is_some() {
            return Ok(self.start(SpawnPlan::new(launch, ruleset, None)?)?);
        }
        // The program reaches its private folder and its own figures itself, so the rules are its own.
        let ruleset = super::ruleset(&grants.to_access().writing([launch.private]))?;
        let filters = run_filters(launch.job.forks)?;
        Ok(self.start(SpawnPlan::new(launch, ruleset.as_fd(), Some(filters))?)?)
    }

    fn start(&self, plan: SpawnPlan) -> io::Result<Pid> {
        let gone = || io::Error::other("the thread that starts programs has ended");
        self.plans.send(plan).map_err(|_| gone())?;
        self.started.recv().map_err(|_| gone())?
    }

    pub fn supervisor<'a>(
        &'a self,
        request: &'a Request,
        private: &'a Path,
        pid: Pid,
    ) -> Option<Supervisor<'a>> {
        let (listener, policies) = self.listener.as_ref()?;
        let policy = &policies[usize::from(request.job.forks)];
        Some(Supervisor::new(listener, policy, request, private, pid))
    }
}

/// Installs the long filter. Whatever it does not allow goes to the listener, if there is one.
fn confine_thread(is_supervised: bool, secret: u64) -> Result<Option<Listener>> {
    let mut rows = calls::free();
    if is_supervised {
        rows.extend(spawn::own_calls(secret));
        return Listener::install(&filters::compile(&rows, Allow, NOTIFY)?).map(Some);
    }
    rows.extend(calls::watched());
    // The tmpfs caps this call here. Its other modes take space past the limit on file size.
    rows.extend(filters::one_of(libc::SYS_fallocate, 1, &[0]));
    // The newest filter's error wins, so the second one here makes an exception to the first.
    let filter = filters::compile(&rows, Allow, Errno(libc::ENOSYS as u32))?;
    let unsupported = filters::any_use(calls::EXTENDED_ATTRIBUTES);
    let exception = filters::compile(&unsupported, Errno(libc::EOPNOTSUPP as u32), Allow)?;
    filters::install(&filter, 0).context("the kernel has no seccomp")?;
    filters::install(&exception, 0)?;
    Ok(None)
}

/// Without a supervisor, each run adds two tiny filters.
fn run_filters(forks: bool) -> Result<Vec<BpfProgram>> {
    // No filter can tell a private file from another, so none has its mode or dates changed.
    let feigned = [calls::feigned(forks), calls::setting_attributes()].concat();
    Ok(vec![
        filters::compile(&feigned, Errno(0), Allow)?,
        filters::compile(&calls::taken_back(forks), Errno(libc::EPERM as u32), Allow)?,
    ])
}
