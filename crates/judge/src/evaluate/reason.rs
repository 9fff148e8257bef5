//! Why a run is not accepted.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::build::language::Language;
use crate::sandbox::{End, Facts, Stop};
use crate::task::Limits;
use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    Memory {
        used_kib: u64,
        limit_mib: u64,
    },
    /// Its runtime says so.
    OutOfMemory {
        limit_mib: u64,
    },
    Output {
        limit_mib: u64,
    },
    TemporaryFiles,
    /// It was still flooding standard error when its time ran out.
    StderrFlood {
        limit_mib: u64,
    },
    Sleeps {
        wall: Duration,
        cpu: Duration,
    },
    CpuTime {
        limit: Duration,
    },
    /// It and the interactor each waited for the other.
    Deadlock,
    Threads,
    Ended(End),
    NoOutput,
    OnlyBlanksDiffer,
    WrongAnswer,
    /// By an output validator, with what that said.
    Rejected(String),
    /// A checker gave it only some of the points, and said this.
    Partial(String),
}

impl Reason {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Memory { .. } | Self::OutOfMemory { .. } => Verdict::MLE,
            Self::Output { .. } | Self::TemporaryFiles | Self::StderrFlood { .. } => Verdict::OLE,
            Self::Sleeps { .. } | Self::CpuTime { .. } | Self::Deadlock => Verdict::TLE,
            Self::Threads | Self::Ended(_) => Verdict::RE,
            Self::NoOutput
            | Self::OnlyBlanksDiffer
            | Self::WrongAnswer
            | Self::Rejected(_)
            | Self::Partial(_) => Verdict::WA,
        }
    }

    /// What is wrong with a run, whatever it printed. A cause comes before its effects: a program
    /// that runs out of memory often crashes or crawls as well.
    pub fn of_run(
        facts: &Facts,
        printed: usize,
        limits: Limits,
        language: &Language,
    ) -> Option<Self> {
        let Limits { time, memory_mib, output_mib, .. } = limits;
        let has_failed = facts.end != End::Exited(0);
        let is_late = facts.cpu > time || matches!(facts.stopped, Some(Stop::Cpu | Stop::Wall));
        // What it did after its time was up would not have happened, had it been stopped at once.
        Some(
            if facts.cpu > time
                && matches!(facts.stopped, Some(Stop::Memory | Stop::Output | Stop::Files))
            {
                Self::CpuTime { limit: time }
            } else if facts.memory_kib > limits.process_kib(language) {
                Self::Memory { used_kib: facts.memory_kib, limit_mib: memory_mib }
            } else if has_failed && let Some(reason) = Self::of_complaint(facts, limits, language) {
                reason
            } else if printed as u64 > output_mib << 20 {
                Self::Output { limit_mib: output_mib }
            } else if facts.stopped == Some(Stop::Files) {
                Self::TemporaryFiles
            } else if is_late && facts.stderr_bytes > output_mib << 20 {
                Self::StderrFlood { limit_mib: output_mib }
            } else if facts.stopped == Some(Stop::Wall) && facts.cpu <= time {
                Self::Sleeps { wall: facts.wall, cpu: facts.cpu }
            } else if is_late {
                Self::CpuTime { limit: time }
            } else if facts.stopped == Some(Stop::Threads) {
                Self::Threads
            } else if has_failed {
                Self::Ended(facts.end)
            } else {
                return None;
            },
        )
    }

    /// What the runtime itself said on standard error.
    pub fn of_complaint(facts: &Facts, limits: Limits, language: &Language) -> Option<Self> {
        let complains = language.out_of_memory.iter().any(|sign| facts.stderr.contains(sign));
        complains.then_some(Self::OutOfMemory { limit_mib: limits.memory_mib })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::fake::exits;

    const SECOND: Duration = Duration::from_secs(1);
    const LIMITS: Limits = Limits {
        time: SECOND,
        margin: 1.0,
        memory_mib: 100,
        output_mib: 2,
        output_is_stated: true,
    };
    const OUTPUT: usize = 2 << 20;

    /// Judges a run that is exactly at every limit, after `change`.
    fn judged(printed: usize, change: impl Fn(&mut Facts)) -> Option<Reason> {
        let language = Language {
            runtime_mib: 28,
            out_of_memory: vec!["no heap".into()],
            ..Language::default()
        };
        let mut facts = Facts {
            cpu: SECOND,
            wall: 3 * SECOND,
            memory_kib: 128 << 10,
            stderr_bytes: OUTPUT as u64,
            ..exits(0, "").facts
        };
        change(&mut facts);
        Reason::of_run(&facts, printed, LIMITS, &language)
    }

    #[test]
    fn each_limit_holds_to_the_unit_and_the_cause_wins_over_its_effects() {
        use {Reason::*, Verdict::*};
        assert_eq!(judged(OUTPUT, |_| ()), None);
        assert_eq!(judged(0, |f| (f.stderr, f.stderr_bytes) = ("no heap".into(), u64::MAX)), None);

        let (tick, failed, late) =
            (Duration::from_nanos(1), End::Exited(1), CpuTime { limit: SECOND });
        let memory = Memory { used_kib: (128 << 10) + 1, limit_mib: 100 };
        let cases = [
            (judged(OUTPUT + 1, |f| f.end = failed), OLE, Output { limit_mib: 2 }),
            (judged(0, |f| (f.memory_kib, f.end) = (f.memory_kib + 1, failed)), MLE, memory),
            (
                judged(0, |f| (f.stderr, f.end) = ("no heap".into(), failed)),
                MLE,
                OutOfMemory { limit_mib: 100 },
            ),
            (judged(0, |f| (f.stopped, f.end) = (Some(Stop::Files), failed)), OLE, TemporaryFiles),
            (judged(0, |f| f.cpu += tick), TLE, late.clone()),
            (
                judged(0, |f| {
                    (f.cpu, f.memory_kib, f.stopped) = (f.cpu + tick, u64::MAX, Some(Stop::Memory))
                }),
                TLE,
                late.clone(),
            ),
            (judged(0, |f| f.stopped = Some(Stop::Cpu)), TLE, late.clone()),
            (judged(0, |f| (f.cpu, f.stopped) = (f.cpu + tick, Some(Stop::Wall))), TLE, late),
            (
                judged(0, |f| f.stopped = Some(Stop::Wall)),
                TLE,
                Sleeps { wall: 3 * SECOND, cpu: SECOND },
            ),
            (
                judged(0, |f| (f.cpu, f.stderr_bytes) = (f.cpu + tick, f.stderr_bytes + 1)),
                OLE,
                StderrFlood { limit_mib: 2 },
            ),
            (judged(0, |f| f.stopped = Some(Stop::Threads)), RE, Threads),
            (judged(0, |f| f.end = failed), RE, Ended(failed)),
        ];
        for (actual, verdict, reason) in cases {
            assert_eq!((reason.verdict(), actual), (verdict, Some(reason)));
        }
    }
}
