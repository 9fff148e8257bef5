//! One solution against many tests in parallel, with the result of going through them in order.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::{Check, Checker, Outcome, Points, RunMemory, Score, SolutionRunner};
use crate::error::{Error, Result};
use crate::run::{JobPool, Start, Trust, search_again_if_withdrawn};
use crate::sandbox::{Concurrency, Facts};
use crate::task::{StoredTest, Test};
use crate::verdict::Verdict;

/// A failing test, and what the solution did with it.
pub struct Find {
    pub index: usize,
    pub test: Test,
    pub outcome: Outcome,
}

/// One run on a given test, without its output.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub test: String,
    pub verdict: Verdict,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    /// It did not end by itself, so it would have taken longer.
    pub was_stopped: bool,
    pub is_remembered: bool,
    pub points: Option<Points>,
    /// See [`Check::message`].
    pub message: String,
}

impl Measurement {
    pub fn of(test: &str, outcome: &Outcome) -> Self {
        let Facts { cpu, wall, memory_kib, stopped, .. } = outcome.facts;
        let Check { points, message, .. } = &outcome.check;
        Self {
            test: test.to_owned(),
            verdict: outcome.verdict(),
            cpu,
            wall,
            memory_kib,
            was_stopped: stopped.is_some(),
            is_remembered: outcome.is_remembered,
            points: *points,
            message: message.clone(),
        }
    }

    /// Orders runs by time. One that was stopped for its time is slower than any that ended.
    pub fn slowness(&self) -> (bool, Duration) {
        (self.verdict == Verdict::TLE && self.was_stopped, self.cpu)
    }

    /// Whether it is too slow even for `margin` times the time limit.
    pub fn is_past(&self, limit: Duration, margin: f64) -> bool {
        self.verdict == Verdict::TLE && (self.was_stopped || self.cpu >= limit.mul_f64(margin))
    }
}

/// The tests of a sweep.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// Each run on these is listed.
    Given(&'a [&'a StoredTest]),
    /// Up to this many, each made from its index. `None` ends the sweep early.
    New(usize, &'a (dyn Fn(usize) -> Result<Option<Test>> + Sync)),
}

pub struct SweepPlan<'a> {
    pub inputs: Inputs<'a>,
    /// Whether a run makes later tests needless.
    pub ends_at: &'a (dyn Fn(&Measurement) -> bool + Sync),
    /// With one, a run that it holds is not made again.
    pub memory: Option<&'a RunMemory>,
    pub on_run: &'a (dyn Fn() + Sync),
}

impl<'a> SweepPlan<'a> {
    pub fn until_a_failure(inputs: Inputs<'a>, on_run: &'a (dyn Fn() + Sync)) -> Self {
        Self { inputs, ends_at: &|run| run.verdict != Verdict::AC, memory: None, on_run }
    }
}

pub struct Sweep {
    pub is_on_given_tests: bool,
    /// How many tests count: all up to the one that ended it.
    pub cases: usize,
    pub runs: Vec<Measurement>,
    /// The first failure. Only its output is kept, so memory stays bounded.
    pub find: Option<Find>,
    pub score: Option<Score>,
}

#[derive(Default)]
struct Tally {
    judged: usize,
    runs: Vec<(usize, Measurement)>,
    find: Option<Find>,
    error: Option<(usize, Error)>,
}

struct SweepState<'a> {
    solution: &'a SolutionRunner<'a>,
    plan: &'a SweepPlan<'a>,
    concurrency: Concurrency,
    /// The first test that ends the sweep. Later ones that were already running do not count.
    last: AtomicUsize,
    /// Held while a close call is run again, so that the others can see whether theirs still matters.
    rerunning: Mutex<()>,
    tally: Mutex<Tally>,
}

/// A failure is always that of a fresh run.
pub fn sweep(solution: &SolutionRunner, pool: &JobPool, plan: &SweepPlan) -> Result<Sweep> {
    let may_set_limit = plan.memory.is_some_and(|memory| !memory.is_for_marks);
    let (Inputs::Given(_), false) = (plan.inputs, may_set_limit) else {
        return sweep_once(solution, pool, plan);
    };
    let solution = &SolutionRunner { start: Start::ForkedIfShort, ..solution.clone() };
    search_again_if_withdrawn(solution.runner.trust().as_slice(), |_| {
        sweep_once(solution, pool, plan)
    })
}

fn sweep_once(solution: &SolutionRunner, pool: &JobPool, plan: &SweepPlan) -> Result<Sweep> {
    // With one job, a second thread makes the next run ready, and compares the last one's output.
    let runs_only_solution =
        matches!((plan.inputs, solution.checker), (Inputs::Given(_), Checker::Comparison));
    let (concurrency, pool) = match pool.jobs {
        1 if runs_only_solution => (Concurrency::InTurn, &JobPool::new(2)),
        1 => (Concurrency::Alone, pool),
        _ => (Concurrency::Shared, pool),
    };
    let (rerunning, tally) = Default::default();
    let state =
        SweepState { solution, plan, concurrency, last: usize::MAX.into(), rerunning, tally };
    let (count, is_on_given_tests) = match plan.inputs {
        Inputs::Given(tests) => (tests.len(), true),
        Inputs::New(count, _) => (count, false),
    };
    pool.spread(count, |index| match state.step(index) {
        Ok(flow) => flow,
        Err(error) => {
            let first = &mut state.tally.lock().unwrap().error;
            if first.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                *first = Some((index, error));
            }
            ControlFlow::Break(())
        }
    });

    let Tally { judged, mut runs, find, error } = state.tally.into_inner().unwrap();
    let last = state.last.into_inner();
    if let Some((_, error)) = error.filter(|(index, _)| *index < last) {
        return Err(error);
    }
    runs.retain(|(index, _)| *index <= last);
    runs.sort_by_key(|(index, _)| *index);
    let runs = runs.into_iter().map(|(_, run)| run).collect();
    Ok(Sweep {
        is_on_given_tests,
        cases: judged.min(last.saturating_add(1)),
        runs,
        find,
        score: None,
    })
}

impl SweepState<'_> {
    fn step(&self, index: usize) -> Result<ControlFlow<()>> {
        let mut memory = None;
        let test = match self.plan.inputs {
            Inputs::Given(tests) => {
                let test = tests[index];
                if let Some(runs) = self.plan.memory {
                    let is_withdrawn =
                        self.solution.runner.trust().is_some_and(Trust::is_withdrawn);
                    let stands = |outcome: &Outcome| !(outcome.is_warm && is_withdrawn);
                    if let Some(outcome) = runs.recall(test.digest()?).filter(stands) {
                        return self.record(index, &test.name, outcome, || Ok(test.load()?));
                    }
                    memory = Some((runs, test.digest()?));
                }
                test.load()?
            }
            Inputs::New(_, make) => match make(index)? {
                Some(test) => test,
                None => return Ok(ControlFlow::Break(())),
            },
        };
        let is_needless = || index > self.last.load(SeqCst);
        let solution = SolutionRunner { is_needless: &is_needless, ..self.solution.clone() };
        let mut outcome = solution.judge(&test, self.concurrency)?;
        if outcome.verdict() != Verdict::AC {
            outcome = solution.confirmed(&test, outcome, self.concurrency)?;
        }
        let is_close_call = self.concurrency == Concurrency::Shared && outcome.is_close_call();
        let _turn = is_close_call.then(|| self.rerunning.lock());
        if is_close_call && !is_needless() {
            outcome = SolutionRunner { start: Start::Fresh, ..solution }
                .judge(&test, Concurrency::Alone)?;
        }
        if is_needless() {
            return Ok(ControlFlow::Break(()));
        }
        if let Some((runs, digest)) = memory {
            runs.keep(digest, &outcome);
        }
        self.record(index, &test.name.clone(), outcome, || Ok(test))
    }

    /// `test` is asked for only if this is the first failure.
    fn record(
        &self,
        index: usize,
        name: &str,
        outcome: Outcome,
        test: impl FnOnce() -> Result<Test>,
    ) -> Result<ControlFlow<()>> {
        let run = Measurement::of(name, &outcome);
        let mut tally = self.tally.lock().unwrap();
        let is_first_failure =
            run.verdict != Verdict::AC && tally.find.as_ref().is_none_or(|find| index < find.index);
        if is_first_failure {
            tally.find = Some(Find { index, test: test()?, outcome });
        }
        let ends = (self.plan.ends_at)(&run);
        if ends {
            self.last.fetch_min(index, SeqCst);
        }
        tally.judged += 1;
        if let Inputs::Given(_) = self.plan.inputs {
            tally.runs.push((index, run));
        }
        drop(tally);
        (self.plan.on_run)();
        Ok(if ends { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
