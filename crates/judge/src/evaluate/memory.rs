//! The runs of a package's submission or a student's program, remembered by the contents of all that they depend on.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Check, Evaluator, Outcome, Reason, SolutionRunner};
use crate::build::memo::{Memo, Recalled};
use crate::error::Result;
use crate::sandbox::{Concurrency, Facts, Stop};
use crate::task::Limits;
use crate::verdict::Verdict;

/// A time within this factor of the limit is a close call.
pub const CLEAR_FACTOR: f64 = 1.5;
/// So is memory within this share of its limit.
const CLEAR_MEMORY_SHARE: f64 = 0.1;
/// A run whose wrong output is longer is made again, to show that.
const MAX_OUTPUT_BYTES: usize = 256 << 10;

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    time_limit: Duration,
    check: Check,
    facts: Facts,
    output: String,
    is_warm: bool,
}

pub struct RunMemory {
    memo: Memo<Record>,
    limits: Limits,
    /// The memory limit with the runtime's share.
    memory_kib: u64,
    trusts_old_runs: bool,
    /// No time limit is set by its runs, and a close call is not to come out otherwise next time.
    pub is_for_marks: bool,
}

impl RunMemory {
    pub fn open(evaluator: &Evaluator, solution: &SolutionRunner) -> Result<Self> {
        Self::new(evaluator, solution, None)
    }

    /// Runs are shared only within one `series` of gradings.
    pub fn for_marks(
        evaluator: &Evaluator,
        solution: &SolutionRunner,
        series: u64,
    ) -> Result<Self> {
        Self::new(evaluator, solution, Some(series))
    }

    fn new(evaluator: &Evaluator, solution: &SolutionRunner, series: Option<u64>) -> Result<Self> {
        let SolutionRunner { info, limits, checker, .. } = solution;
        let memory_kib = limits.process_kib(info.language);
        let other_limits = (memory_kib, limits.output_mib, limits.output_is_stated);
        let subject = format!(
            "{} {} {} {other_limits:?} {:?} {series:?}",
            info.identity,
            evaluator.builder.state_of_tools(info.language)?,
            checker.identity(),
            info.encoding
        );
        let memo = Memo::open(&evaluator.builder.cache, &subject)?;
        Ok(Self {
            memo,
            limits: *limits,
            memory_kib,
            trusts_old_runs: evaluator.trusts_old_runs,
            is_for_marks: series.is_some(),
        })
    }

    /// `digest` is the test's.
    pub fn keep(&self, digest: &str, outcome: &Outcome) {
        let (mut facts, verdict) = (outcome.facts.clone(), outcome.verdict());
        if verdict == Verdict::AC {
            (facts.stderr, facts.calls) = Default::default();
        }
        let output =
            if matches!(verdict, Verdict::WA | Verdict::RE) { &outcome.output[..] } else { &[] };
        if output.len() <= MAX_OUTPUT_BYTES
            && let Ok(output) = str::from_utf8(output)
        {
            let (check, output) = (outcome.check.clone(), output.to_owned());
            self.memo.put(
                digest,
                Record {
                    time_limit: self.limits.time,
                    check,
                    facts,
                    output,
                    is_warm: outcome.is_warm,
                },
            );
        }
    }

    /// An earlier run on the test with `digest`, if another would have to end in the same way.
    pub fn recall(&self, digest: &str) -> Option<Outcome> {
        let Recalled { result: record, is_old } = self.memo.get(digest)?;
        let is_good = match is_old && !self.is_for_marks {
            true => {
                self.trusts_old_runs
                    && self.is_clear_of_memory_limit(&record)
                    && self.is_clear(&record, CLEAR_FACTOR)
            }
            false => record.time_limit == self.limits.time || self.is_clear(&record, 1.0),
        };
        let Record { mut check, facts, output, is_warm, .. } = Some(record).filter(|_| is_good)?;
        if let Some(Reason::CpuTime { limit }) = &mut check.reason {
            *limit = self.limits.time;
        }
        Some(Outcome {
            check,
            facts,
            output: output.into(),
            dialogue: Vec::new(),
            is_remembered: is_old,
            is_warm,
        })
    }

    /// Whether its time is `factor` away from the present limit, on the side of its verdict.
    fn is_clear(&self, Record { time_limit, check, facts, .. }: &Record, factor: f64) -> bool {
        let Limits { time, margin, .. } = self.limits;
        match &check.reason {
            Some(Reason::Deadlock) => true,
            Some(Reason::Sleeps { .. } | Reason::StderrFlood { .. }) => *time_limit >= time,
            // One that met another limit in its overtime would get no further.
            Some(Reason::CpuTime { .. }) if facts.stopped == Some(Stop::Memory) => {
                facts.cpu >= time.mul_f64(factor)
            }
            Some(Reason::CpuTime { .. }) => facts.cpu >= time.mul_f64(factor.max(margin)),
            _ => {
                let wall = self.limits.enforced(Concurrency::Alone).wall;
                facts.cpu.mul_f64(factor) <= time && facts.wall.mul_f64(factor) <= wall
            }
        }
    }

    fn is_clear_of_memory_limit(&self, record: &Record) -> bool {
        matches!(record.check.reason, Some(Reason::CpuTime { .. }))
            || (record.facts.memory_kib as f64 / self.memory_kib as f64 - 1.0).abs()
                > CLEAR_MEMORY_SHARE
    }
}
