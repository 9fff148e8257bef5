//! Holds the looks at a running program against its limits.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::job::{JobLimits, MAX_THREADS, Stop};
use super::usage::{Usage, machine_shared_kib};

/// A program that gets less than this share of a core cannot be judged in any useful time.
const STARVED_FACTOR: u32 = 100;

pub struct Meter {
    limits: JobLimits,
    /// How long all its threads have slept at once. Load can only lessen that.
    asleep: Duration,
    /// The machine's shared memory that is not resident in the program, at the last look.
    other_shared_kib: Option<u64>,
    /// How much that has grown, in all.
    shared_growth_kib: u64,
    pub peak_kib: u64,
}

impl Meter {
    pub fn new(limits: JobLimits) -> Self {
        Self {
            limits,
            asleep: Duration::ZERO,
            other_shared_kib: None,
            shared_growth_kib: 0,
            peak_kib: 0,
        }
    }

    /// What the program's shared mappings hold beside their resident pages. The kernel does not
    /// say, but it is no more than they can hold, nor than the machine has gained meanwhile.
    fn unmapped_kib(&mut self, using: &Usage) -> u64 {
        if using.unmapped_kib > 0
            && let Some(machine) = machine_shared_kib()
        {
            let now = machine.saturating_sub(using.shared_kib);
            self.shared_growth_kib += now.saturating_sub(self.other_shared_kib.unwrap_or(now));
            self.other_shared_kib = Some(now);
        }
        using.unmapped_kib.min(self.shared_growth_kib)
    }

    /// Takes in a look that stands for the last `interval`, and names a limit that was passed.
    pub fn record(
        &mut self,
        using: &Usage,
        interval: Duration,
        elapsed: Duration,
    ) -> Result<Option<Stop>> {
        let memory_kib = using.memory_kib + self.unmapped_kib(using);
        self.peak_kib = self.peak_kib.max(memory_kib);
        if !using.is_awake {
            self.asleep += interval;
        }
        let breaches = [
            (memory_kib > self.limits.memory_kib, Stop::Memory),
            (using.threads > MAX_THREADS, Stop::Threads),
            (using.cpu > self.limits.cpu, Stop::Cpu),
            (self.asleep + using.cpu > self.limits.wall, Stop::Wall),
        ];
        ensure!(
            elapsed < STARVED_FACTOR * self.limits.wall,
            "the machine is so busy that it got almost no time"
        );
        Ok(breaches.into_iter().find(|(passed, _)| *passed).map(|(_, stop)| stop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn only_sleep_counts_beside_cpu_time_and_starving_is_no_verdict() {
        let limits = JobLimits { cpu: SECOND, wall: 2 * SECOND, memory_kib: 1, output_bytes: 1 };
        let mut meter = Meter::new(limits);
        let using = |is_awake| Usage { cpu: SECOND / 2, is_awake, ..Usage::default() };
        assert_eq!(meter.record(&using(true), 50 * SECOND, 50 * SECOND).unwrap(), None);
        assert_eq!(meter.record(&using(false), SECOND, 51 * SECOND).unwrap(), None);
        assert_eq!(meter.record(&using(false), SECOND, 52 * SECOND).unwrap(), Some(Stop::Wall));
        assert!(Meter::new(limits).record(&using(true), SECOND, 200 * SECOND).is_err());
    }
}
