//! Spreads numbered steps over the free jobs.
//!
//! Calls nest. A class has one job on each solution; when the solutions run out, the freed jobs
//! help with the tests of those that are left.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Scope};

pub struct JobPool {
    pub jobs: usize,
    spare: AtomicIsize,
}

struct Spread<'a> {
    pool: &'a JobPool,
    count: usize,
    next: AtomicUsize,
    ended: AtomicBool,
    step: &'a (dyn Fn(usize) -> ControlFlow<()> + Sync),
}

impl JobPool {
    pub fn new(jobs: usize) -> Self {
        Self { jobs, spare: AtomicIsize::new(jobs as isize - 1) }
    }

    /// Starts the steps `0..count` in order, until one breaks, and waits for those started.
    pub fn spread(&self, count: usize, step: impl Fn(usize) -> ControlFlow<()> + Sync) {
        let spread = Spread { pool: self, count, next: 0.into(), ended: false.into(), step: &step };
        thread::scope(|scope| spread.work(scope));
        self.spare.fetch_sub(1, SeqCst);
    }

    /// The results of `step` for each of `items`, in order.
    pub fn map<'a, T: Sync, R: Send + Sync>(
        &self,
        items: &'a [T],
        step: impl Fn(&'a T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.spread(items.len(), |index| {
            results[index].get_or_init(|| step(&items[index]));
            ControlFlow::Continue(())
        });
        results.into_iter().filter_map(|result| result.into_inner()).collect()
    }

    /// The result of `step` for the first of `items` that has one.
    pub fn find_first<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        step: impl Fn(&T) -> Option<R> + Sync,
    ) -> Option<R> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.spread(items.len(), |index| {
            match results[index].get_or_init(|| step(&items[index])) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        });
        results.into_iter().find_map(|result| result.into_inner()?)
    }

    /// The results of both steps, which run at once if a job is free.
    pub fn join<A: Send + Sync, B: Send + Sync>(
        &self,
        one: impl Fn() -> A + Sync,
        other: impl Fn() -> B + Sync,
    ) -> (A, B) {
        let (first, second) = (OnceLock::new(), OnceLock::new());
        self.spread(2, |index| {
            match index {
                0 => drop(first.set(one())),
                _ => drop(second.set(other())),
            }
            ControlFlow::Continue(())
        });
        first.into_inner().zip(second.into_inner()).expect("no step breaks")
    }
}

impl Spread<'_> {
    /// Works until the steps run out, then frees this thread's job.
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let spare = &self.pool.spare;
        while !self.ended.load(SeqCst)
            && let index = self.next.fetch_add(1, SeqCst)
            && index < self.count
        {
            let has_helper = index + 1 < self.count
                && spare.fetch_update(SeqCst, SeqCst, |n| (n > 0).then(|| n - 1)).is_ok();
            if has_helper
                && thread::Builder::new().spawn_scoped(scope, || self.work(scope)).is_err()
            {
                spare.fetch_add(1, SeqCst);
            }
            if (self.step)(index).is_break() {
                self.ended.store(true, SeqCst);
            }
        }
        spare.fetch_add(1, SeqCst);
    }
}
