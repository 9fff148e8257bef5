//! What a solution may use.

use std::time::Duration;

use knight_gen::BuiltInLimits;
use knight_gen::package::StatedLimits;

use crate::build::language::Language;
use crate::sandbox::{Concurrency, JobLimits};

const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY_MIB: u64 = 1024;
const DEFAULT_OUTPUT_MIB: u64 = 16;

/// A task's limits, for every language.
#[derive(Clone, Copy, Default)]
pub struct TaskLimits {
    stated: StatedLimits,
    /// How many times as long a slow language may take.
    slow_factor: Option<u32>,
}

impl From<BuiltInLimits> for TaskLimits {
    fn from(BuiltInLimits { time, slow_factor, memory_mib }: BuiltInLimits) -> Self {
        let stated =
            StatedLimits { time: Some(time), memory_mib: Some(memory_mib), output_mib: None };
        Self { stated, slow_factor: Some(slow_factor) }
    }
}

impl TaskLimits {
    /// With a problem's own limits in place of these. Slow languages keep their extra time.
    pub(super) fn restated(self, own: StatedLimits) -> Self {
        let stated = StatedLimits {
            time: own.time.or(self.stated.time),
            memory_mib: own.memory_mib.or(self.stated.memory_mib),
            output_mib: own.output_mib.or(self.stated.output_mib),
        };
        Self { stated, ..self }
    }

    /// With the user's limits, whose time holds for every language.
    pub(super) fn overridden_by(self, given: StatedLimits) -> Self {
        Self {
            slow_factor: self.slow_factor.filter(|_| given.time.is_none()),
            ..self.restated(given)
        }
    }

    /// One for each limit that nobody gives.
    pub(super) fn notes(&self) -> Vec<String> {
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
            time: factor * self.stated.time.unwrap_or(DEFAULT_TIME),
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
    pub memory_mib: u64,
    pub output_mib: u64,
    /// The output limit is the problem's or the user's, and not a default.
    pub output_is_stated: bool,
}

impl Limits {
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
        JobLimits {
            cpu: if concurrency == Concurrency::Shared { 2 * self.time } else { self.time },
            wall: 2 * self.time + Duration::from_millis(500),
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
