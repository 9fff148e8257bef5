//! Holds the looks at a running program against its limits.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::job::{Limits, MAX_THREADS, Stop};
use super::usage::Usage;

/// A program that gets less than this share of a core cannot be judged in any useful time.
const STARVED_FACTOR: u32 = 100;

pub struct Meter {
    limits: Limits,
    /// How long all its threads have slept at once. Load can only lessen that.
    asleep: Duration,
    pub peak_kib: u64,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, asleep: Duration::ZERO, peak_kib: 0 }
    }

    /// Takes in a look that stands for the last `interval`, and names a limit that was passed.
    pub fn record(
        &mut self,
        using: &Usage,
        interval: Duration,
        elapsed: Duration,
    ) -> Result<Option<Stop>> {
        self.peak_kib = self.peak_kib.max(using.memory_kib);
        if !using.is_awake {
            self.asleep += interval;
        }
        let breaches = [
            (using.memory_kib > self.limits.memory_kib, Stop::Memory),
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
        let limits = Limits { cpu: SECOND, wall: 2 * SECOND, memory_kib: 1, output_bytes: 1 };
        let mut meter = Meter::new(limits);
        let using = |is_awake| Usage { cpu: SECOND / 2, is_awake, ..Usage::default() };
        assert_eq!(meter.record(&using(true), 50 * SECOND, 50 * SECOND).unwrap(), None);
        assert_eq!(meter.record(&using(false), SECOND, 51 * SECOND).unwrap(), None);
        assert_eq!(meter.record(&using(false), SECOND, 52 * SECOND).unwrap(), Some(Stop::Wall));
        assert!(Meter::new(limits).record(&using(true), SECOND, 200 * SECOND).is_err());
    }
}
