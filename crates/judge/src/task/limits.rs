//! What a solution may use.

use std::time::Duration;

use knight_gen::BuiltInLimits;
use knight_gen::package::{StatedLimits, Timing};
use knight_gen::support::files::MAX_TEST_MIB;

use crate::build::language::Language;
use crate::sandbox::{Concurrency, JobLimits};

pub const MAX_MEMORY_MIB: u32 = 1 << 20;
pub const MAX_OUTPUT_MIB: u32 = 1024;
const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY_MIB: u64 = 1024;
const DEFAULT_OUTPUT_MIB: u64 = 16;

/// A task's limits, for every language.
#[derive(Clone, Copy, Default)]
pub struct TaskLimits {
    stated: StatedLimits,
    /// How many times as long a slow language may take.
    slow_factor: Option<u32>,
    /// How the time limit stands to the submissions' times, unless the user gave it.
    pub timing: Option<Timing>,
    /// The time limit comes from those times.
    pub is_inferred: bool,
}

impl From<BuiltInLimits> for TaskLimits {
    fn from(BuiltInLimits { time, slow_factor, memory_mib }: BuiltInLimits) -> Self {
        let stated =
            StatedLimits { time: Some(time), memory_mib: Some(memory_mib), output_mib: None };
        Self { stated, slow_factor: Some(slow_factor), ..Self::default() }
    }
}

impl TaskLimits {
    /// With room for a brute force, or for a generator's output.
    pub(super) fn without_a_problem() -> Self {
        let (time, output_mib) = (Some(Duration::from_secs(10)), Some(MAX_TEST_MIB));
        Self { stated: StatedLimits { time, memory_mib: None, output_mib }, ..Self::default() }
    }

    /// With a problem's own limits in place of these. Slow languages keep their extra time.
    pub(super) fn restated(self, own: StatedLimits) -> Self {
        Self { stated: own, ..self }.or(self.stated)
    }

    /// With `defaults` for those that are not stated.
    pub(super) fn or(self, defaults: StatedLimits) -> Self {
        let stated = StatedLimits {
            time: self.stated.time.or(defaults.time),
            memory_mib: self.stated.memory_mib.or(defaults.memory_mib),
            output_mib: self.stated.output_mib.or(defaults.output_mib),
        };
        Self { stated, ..self }
    }

    /// With the user's limits, whose time holds for every language.
    pub(super) fn overridden_by(self, given: StatedLimits) -> Self {
        Self {
            slow_factor: self.slow_factor.filter(|_| given.time.is_none()),
            timing: self.timing.filter(|_| given.time.is_none()),
            ..self.restated(given)
        }
    }

    /// The rules to infer the time limit by, if nobody gives one.
    pub fn timing_to_infer(self) -> Option<Timing> {
        self.timing.filter(|_| self.stated.time.is_none())
    }

    pub fn inferred(self, time: Duration) -> Self {
        Self {
            is_inferred: true,
            ..self.restated(StatedLimits { time: Some(time), ..StatedLimits::default() })
        }
    }

    /// For a language without extra time.
    pub fn time(&self) -> Duration {
        self.stated.time.unwrap_or(DEFAULT_TIME)
    }

    /// One for each limit that nobody gives.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.stated.time.is_none() {
            notes.push(format!(
                "the problem gives no time limit: using {} s",
                DEFAULT_TIME.as_secs()
            ));
        }
        if self.stated.memory_mib.is_none() {
            notes
                .push(format!("the problem gives no memory limit: using {DEFAULT_MEMORY_MIB} MiB"));
        }
        notes
    }

    pub fn of(&self, language: &Language) -> Limits {
        let factor = self.slow_factor.filter(|_| language.slow).unwrap_or(1);
        Limits {
            time: factor * self.time(),
            margin: 1.0,
            memory_mib: self.stated.memory_mib.unwrap_or(DEFAULT_MEMORY_MIB),
            output_mib: self.stated.output_mib.unwrap_or(DEFAULT_OUTPUT_MIB),
            output_is_stated: self.stated.output_mib.is_some(),
        }
    }
}

/// What one run of one solution may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub time: Duration,
    /// A run may go on to this many times [`Self::time`], to show by how much it is too slow.
    pub margin: f64,
    pub memory_mib: u64,
    pub output_mib: u64,
    /// The output limit is the problem's or the user's, and not a default.
    pub output_is_stated: bool,
}

impl Limits {
    /// What a process may hold, with the share of its language's runtime.
    pub fn process_kib(self, language: &Language) -> u64 {
        (self.memory_mib + u64::from(language.runtime_mib)) << 10
    }

    /// With room for `answer` twice over, as blanks and line ends may differ. A stated limit gives
    /// way only if the answer itself would not fit.
    pub fn fitting(self, answer: &[u8]) -> Self {
        let length = answer.len() as u64;
        let stands = self.output_is_stated && length <= self.output_mib << 20;
        let room = if stands { 0 } else { (2 * length).div_ceil(1 << 20) };
        Self { output_mib: self.output_mib.max(room), ..self }
    }

    /// Where to stop a program. Beside others it gets twice its time, which tells a run that they
    /// slowed down from one that is hopeless.
    pub fn enforced(self, concurrency: Concurrency) -> JobLimits {
        let longest = self.time.mul_f64(self.margin.max(2.0));
        JobLimits {
            cpu: if concurrency == Concurrency::Shared {
                longest
            } else {
                self.time.mul_f64(self.margin)
            },
            wall: longest + Duration::from_millis(500),
            memory_kib: self.memory_mib << 10,
            output_bytes: self.output_mib << 20,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: usize = 2 << 20;
    const LIMITS: Limits = Limits {
        time: Duration::from_secs(1),
        margin: 1.0,
        memory_mib: 100,
        output_mib: 2,
        output_is_stated: true,
    };

    #[test]
    fn the_output_limit_makes_room_for_the_answer() {
        let default = Limits { output_is_stated: false, ..LIMITS };
        let room = |limits: Limits, length| limits.fitting(&vec![0; length]).output_mib;
        assert_eq!([room(LIMITS, OUTPUT), room(LIMITS, OUTPUT + 1)], [2, 5]);
        assert_eq!([room(default, 1), room(default, OUTPUT)], [2, 4]);
    }

    #[test]
    fn sharing_the_machine_buys_cpu_time_and_nothing_else() {
        let [shared, alone] =
            [Concurrency::Shared, Concurrency::Alone].map(|how| LIMITS.enforced(how));
        assert_eq!((shared.cpu.as_millis(), alone.cpu.as_millis()), (2000, 1000));
        for limits in [shared, alone] {
            assert_eq!(
                (limits.wall.as_millis(), limits.memory_kib, limits.output_bytes),
                (2500, 102_400, 2 << 20)
            );
        }
    }
}
