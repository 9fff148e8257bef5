//! Seccomp's user notification: a program's call waits until the worker has answered it.

use std::ffi::{OsString, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rustix::io::Errno;
use seccompiler::sock_filter;

use super::{checked, filters};

/// Hands the core straight from the program to the worker and back, since Linux 6.6.
const SYNC_WAKE_UP: u64 = 1;
const MAX_PATH_BYTES: usize = 4096;
/// Divides every page size, so a piece of this size is readable as a whole or not at all.
const PIECE_BYTES: usize = 512;

pub struct Listener(OwnedFd);

/// A call that waits for its answer.
pub struct Call<'a> {
    listener: &'a Listener,
    id: u64,
    /// The thread that made it.
    pub thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

pub enum Response {
    /// The kernel carries the call out. Another thread may change a path meanwhile, so this is
    /// only for what Landlock checks, or what the arguments alone make safe.
    Proceed,
    Value(i64),
    /// The call returns a descriptor for this file, which may be marked close-on-exec.
    File(OwnedFd, bool),
}

impl Listener {
    pub fn install(filter: &[sock_filter]) -> Result<Self> {
        let ptrace_scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope");
        let own = [0];
        ensure!(
            !ptrace_scope.is_ok_and(|scope| scope.starts_with(['2', '3']))
                && read_memory(std::process::id(), own.as_ptr() as u64, &mut [0]).is_ok(),
            "a process may not read its child's memory"
        );
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // Since Linux 5.19, a signal need not restart a call that is being answered.
        let descriptor =
            filters::install(filter, flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
                .or_else(|_| filters::install(filter, flags))
                .context("seccomp cannot notify a worker")?;
        // SAFETY: the call has just made this descriptor, and nothing else owns it.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(descriptor as c_int) }))
    }

    /// Asks for the fast way of waking. Not for the thread that has the filter, which would wait.
    pub fn speed_up(&self) {
        let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS;
        // SAFETY: this request takes its flags by value.
        unsafe { libc::ioctl(self.0.as_raw_fd(), request, SYNC_WAKE_UP) };
    }

    /// # Safety
    /// `T` must be the type that `request` takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<i64> {
        // SAFETY: `data` is valid for reads and writes, and the caller vouches for its type.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(data)) })
    }

    /// The next call, unless its thread has ended or was interrupted meanwhile.
    pub fn receive(&self) -> Option<Call<'_>> {
        // SAFETY: all zeroes is a valid notification, and the one that the request expects.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice).ok()?;
            notice
        };
        let (number, arguments) = (notice.data.nr.into(), notice.data.args);
        Some(Call { listener: self, id: notice.id, thread: notice.pid, number, arguments })
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn span(address: u64, length: usize) -> libc::iovec {
    libc::iovec { iov_base: address as *mut c_void, iov_len: length }
}

fn read_memory(thread: u32, address: u64, buffer: &mut [u8]) -> io::Result<i64> {
    let (ours, theirs) =
        (span(buffer.as_mut_ptr() as u64, buffer.len()), span(address, buffer.len()));
    // SAFETY: the kernel writes only to `buffer`.
    checked(unsafe { libc::process_vm_readv(thread as i32, &ours, 1, &theirs, 1, 0) } as i64)
}

impl Call<'_> {
    /// The path that an argument points at. A null pointer is the empty path.
    pub fn path(&self, argument: usize) -> io::Result<PathBuf> {
        let (start, mut path) = (self.arguments[argument], Vec::new());
        if start == 0 {
            return Ok(PathBuf::new());
        }
        loop {
            let address = start.wrapping_add(path.len() as u64);
            let piece = &mut [0; PIECE_BYTES][address as usize % PIECE_BYTES..];
            read_memory(self.thread, address, piece)?;
            let end = piece.iter().position(|&byte| byte == 0);
            path.extend(&piece[..end.unwrap_or(piece.len())]);
            if path.len() >= MAX_PATH_BYTES {
                return Err(Errno::NAMETOOLONG.into());
            } else if end.is_some() {
                break;
            }
        }
        Ok(OsString::from_vec(path).into())
    }

    /// Copies `value` to where an argument points.
    pub fn store<T: ?Sized>(&self, argument: usize, value: &T) -> io::Result<()> {
        let length = size_of_val(value);
        let ours = span(std::ptr::from_ref(value).cast::<u8>() as u64, length);
        let theirs = span(self.arguments[argument], length);
        // SAFETY: the first request takes an id, and fails if the thread's number may be another's
        // by now. The second only reads `value`.
        let written = unsafe {
            self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.id })?;
            libc::process_vm_writev(self.thread as i32, &ours, 1, &theirs, 1, 0)
        };
        if written == length as isize { Ok(()) } else { Err(Errno::FAULT.into()) }
    }

    /// Lets the thread go on. If it has ended, there is no one left to tell.
    pub fn finish(self, answer: io::Result<Response>) {
        let mut response = libc::seccomp_notif_resp { id: self.id, val: 0, error: 0, flags: 0 };
        let value = match answer {
            Ok(Response::Proceed) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Ok(Response::Value(value)) => Ok(value),
            Ok(Response::File(file, closes_on_exec)) => self.hand_over(&file, closes_on_exec),
            Err(error) => Err(error),
        };
        match value {
            Ok(value) => response.val = value,
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EINVAL),
        }
        // SAFETY: the request takes a response.
        let _ = unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn hand_over(&self, file: &OwnedFd, closes_on_exec: bool) -> io::Result<i64> {
        let mut request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the request takes this type.
        unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }
}
