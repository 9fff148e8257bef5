//! The time limit, and how near to it a package's submissions come.

use std::path::PathBuf;
use std::time::Duration;

use knight_gen::package::Timing;
use knight_gen::support::terminal::{printable, shown, spelled};

use super::mapping::milliseconds;
use super::schema::{TimeLimit, TimedRun};
use crate::evaluate::Measurement;
use crate::task::{Bound, TaskLimits};

/// The run of one submission that comes nearest to its time limit.
pub struct BoundingRun {
    pub bound: Bound,
    pub path: PathBuf,
    pub is_accepted: bool,
    pub limit: Duration,
    pub run: Measurement,
}

impl From<&BoundingRun> for TimedRun {
    fn from(BoundingRun { path, run, limit, .. }: &BoundingRun) -> Self {
        let (stopped, cpu) = run.slowness();
        // One that was stopped as it waited would have passed the limit in any case.
        let cpu_ms = milliseconds(if stopped { cpu.max(*limit) } else { cpu });
        Self { path: spelled(path), test: run.test.clone(), cpu_ms, stopped }
    }
}

impl TimeLimit {
    pub fn of(limits: TaskLimits) -> Self {
        Self {
            ms: limits.time().as_millis() as u64,
            inferred: limits.is_inferred,
            ..Self::default()
        }
    }

    /// With the nearest of `runs` on each side, and a note on each that lacks the margin of `timing`.
    pub fn between(
        mut self,
        runs: impl Iterator<Item = BoundingRun>,
        timing: Option<Timing>,
    ) -> Self {
        let (below, above): (Vec<_>, Vec<_>) = runs.partition(|it| it.bound == Bound::Below);
        let slowest = below.iter().max_by_key(|it| it.run.slowness());
        let fastest = above.iter().min_by_key(|it| it.run.slowness());
        let accepted = below.iter().filter(|it| it.is_accepted).max_by_key(|it| it.run.slowness());
        (self.slowest_accepted, self.fastest_too_slow) =
            (accepted.map(Into::into), fastest.map(Into::into));
        let Some(Timing { above_accepted, below_too_slow, resolution, .. }) = timing else {
            return self;
        };
        let raises_limit = |it: &&BoundingRun| {
            !it.is_accepted && self.inferred && it.run.cpu.mul_f64(above_accepted) > resolution
        };
        if let Some(other) = slowest.filter(raises_limit) {
            self.notes.push(format!(
                "{} may not time out, and sets the time limit with its {}",
                shown(&other.path),
                TimedRun::from(other).in_words()
            ));
        }
        if let Some(BoundingRun { path, .. }) =
            slowest.filter(|it| it.run.cpu.mul_f64(above_accepted) > it.limit && !self.inferred)
        {
            self.notes.push(format!("the time limit lacks its safety margin here: it is under {above_accepted} times what {} takes", shown(path)));
        }
        if let Some(BoundingRun { path, .. }) =
            fastest.filter(|it| !it.run.is_past(it.limit, below_too_slow))
        {
            self.notes.push(format!("the time limit lacks its safety margin here: {} takes under {below_too_slow} times as long on the tests that it ran", shown(path)));
        }
        self
    }

    /// Such as "2 s (inferred)".
    pub fn in_words(&self) -> String {
        format!("{} s{}", self.ms as f64 / 1000.0, if self.inferred { " (inferred)" } else { "" })
    }

    /// Each line has a title and a text.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let runs = [
            ("slowest accepted", &self.slowest_accepted),
            ("fastest too slow", &self.fastest_too_slow),
        ];
        let runs = runs.into_iter().filter_map(|(title, run)| {
            let run = run.as_ref()?;
            Some((title, printable(&format!("{}, {} on {}", run.in_words(), run.path, run.test))))
        });
        [("time limit", self.in_words())].into_iter().chain(runs).collect()
    }
}

impl TimedRun {
    pub fn in_words(&self) -> String {
        match self.cpu_ms / 1000.0 {
            seconds if !self.stopped => format!("{seconds:.2} s"),
            seconds => format!("over {seconds:.2} s"),
        }
    }
}
