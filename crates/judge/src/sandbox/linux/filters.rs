//! Rows of system calls, matched by the kernel as a seccomp filter or by the worker itself.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_long, c_ulong};
use std::io;

use anyhow::Result;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

use super::calls::OWN_PID;
use super::checked;

/// Asks the worker. The library has no such action, so [`compile`] puts it in afterwards.
pub const NOTIFY: SeccompAction = SeccompAction::Trace(0);

/// A condition on the argument with the given number.
#[derive(Clone, Copy)]
pub enum Condition {
    Bits {
        argument: u8,
        mask: u32,
        value: u32,
    },
    IsNot(u8, u32),
    /// All 64 bits, where the other conditions see the lower 32.
    IsWhole(u8, u64),
}

/// A call, and the conditions that must all hold. It matches if any of its rows does.
pub type Row = (c_long, Vec<Condition>);

pub fn bits(argument: u8, mask: c_int, value: c_int) -> Condition {
    Condition::Bits { argument, mask: mask as u32, value: value as u32 }
}

pub fn one_of(call: c_long, argument: u8, values: &[c_int]) -> Vec<Row> {
    values.iter().map(|&value| (call, vec![bits(argument, !0, value)])).collect()
}

pub fn any_use(calls: &[c_long]) -> Vec<Row> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Whether `call` matches `rows` in the program `pid`.
pub fn matches(rows: &[Row], call: c_long, arguments: &[u64; 6], pid: u32) -> bool {
    let holds = |condition: &Condition| match *condition {
        Condition::Bits { argument, mask, value } => {
            arguments[argument as usize] as u32 & mask == value
        }
        Condition::IsNot(argument, OWN_PID) => arguments[argument as usize] as u32 != pid,
        Condition::IsNot(argument, value) => arguments[argument as usize] as u32 != value,
        Condition::IsWhole(argument, value) => arguments[argument as usize] == value,
    };
    rows.iter().any(|(number, conditions)| *number == call && conditions.iter().all(holds))
}

pub fn compile(
    rows: &[Row],
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram> {
    let condition = |condition: &Condition| match *condition {
        Condition::Bits { argument, mask, value } => {
            SeccompCondition::new(argument, Dword, MaskedEq(mask.into()), value.into())
        }
        Condition::IsNot(argument, value) => {
            SeccompCondition::new(argument, Dword, Ne, value.into())
        }
        Condition::IsWhole(argument, value) => SeccompCondition::new(argument, Qword, Eq, value),
    };
    let mut calls: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in rows {
        let rules = calls.entry(*call).or_default();
        if !conditions.is_empty() {
            rules.push(SeccompRule::new(
                conditions.iter().map(condition).collect::<Result<_, _>>()?,
            )?);
        }
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    let mut program: BpfProgram =
        SeccompFilter::new(calls, otherwise, matched, architecture)?.try_into()?;
    for step in &mut program {
        if u32::from(step.code) == libc::BPF_RET && step.k == u32::from(NOTIFY) {
            step.k = libc::SECCOMP_RET_USER_NOTIF;
        }
    }
    Ok(program)
}

/// Binds the calling thread and all that it starts. Allocates nothing.
pub fn install(filter: &[sock_filter], flags: c_ulong) -> io::Result<i64> {
    let program =
        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // SAFETY: `program` points at `len` steps in the kernel's layout, which the kernel only copies.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
}
