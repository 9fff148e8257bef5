//! Judges candidates on all jobs, with the result of judging them in order.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::Shrinker;
use crate::error::{Error, Result};
use crate::evaluate::{Outcome, Reference, SolutionRunner};
use crate::run::IsNeedless;
use crate::sandbox::Concurrency;
use crate::task::Test;
use crate::verdict::Verdict;

const BUDGET: Duration = Duration::from_secs(4);
/// For as long as the input is larger than [`LARGE_BYTES`].
const BUDGET_WHILE_LARGE: Duration = Duration::from_secs(8);
const BUDGET_WHEN_COUNTED: Duration = Duration::from_secs(30);
const LARGE_BYTES: usize = 4 << 10;
/// For each job. The first batch has one, since an early candidate is often adopted.
const MOST_IN_A_BATCH: usize = 32;

/// Each of the solutions must get a verdict that is wanted.
pub struct Goal<'a> {
    pub solutions: &'a [SolutionRunner<'a>],
    pub is_wanted: &'a (dyn Fn(Verdict) -> bool + Sync),
}

impl<'a> Goal<'a> {
    /// Shrinking does not chase time-outs, so one of those does not count.
    pub fn any_failure(solutions: &'a [SolutionRunner<'a>]) -> Self {
        Self { solutions, is_wanted: &|verdict| !matches!(verdict, Verdict::AC | Verdict::TLE) }
    }
}

pub struct Search<'a> {
    shrinker: &'a Shrinker<'a>,
    reference: Option<&'a Reference<'a>>,
    start: &'a Test,
    goal: &'a Goal<'a>,
    is_withdrawn: IsNeedless<'a>,
    started: Instant,
    deadline: Instant,
    /// By their hashes, the inputs that are of no more use, and whether each is valid.
    spent: Mutex<HashMap<u64, bool>>,
    hasher: RandomState,
    is_interrupted: AtomicBool,
    /// Its candidates do not come from a generator, and a validator may overlook something.
    pub needs_witnesses: bool,
    /// Counted as if one job judged them.
    candidates_left: usize,
    pub best: Option<(Test, Vec<Outcome>)>,
}

impl<'a> Search<'a> {
    pub fn new(
        shrinker: &'a Shrinker,
        reference: Option<&'a Reference>,
        start: &'a Test,
        goal: &'a Goal,
        is_withdrawn: IsNeedless<'a>,
    ) -> Self {
        let (started, (spent, hasher, is_interrupted, needs_witnesses, best)) =
            (Instant::now(), Default::default());
        let deadline =
            started + if start.input.len() > LARGE_BYTES { BUDGET_WHILE_LARGE } else { BUDGET };
        Self {
            shrinker,
            reference,
            start,
            goal,
            is_withdrawn,
            started,
            deadline,
            spent,
            hasher,
            is_interrupted,
            needs_witnesses,
            candidates_left: usize::MAX,
            best,
        }
    }

    /// Has a count end the search and not the clock, as far as the input's size allows.
    pub fn stop_after(&mut self, candidates: usize) {
        self.candidates_left = candidates;
        if !self.is_large() {
            self.deadline = self.started + BUDGET_WHEN_COUNTED;
        }
    }

    /// The smallest test so far.
    pub fn test(&self) -> &Test {
        self.best.as_ref().map_or(self.start, |(test, _)| test)
    }

    /// Whether `input` has been tried, and the validators accepted it.
    pub fn was_valid(&self, input: &[u8]) -> bool {
        self.spent.lock().unwrap().get(&self.hasher.hash_one(input)) == Some(&true)
    }

    pub fn has_validators(&self) -> bool {
        self.shrinker.validators.are_all_here()
    }

    pub fn is_large(&self) -> bool {
        self.test().input.len() > LARGE_BYTES
    }

    pub fn is_over(&self) -> bool {
        self.candidates_left == 0
            || Instant::now() >= self.deadline
            || (self.is_withdrawn)()
            || self.is_interrupted.load(SeqCst)
    }

    /// Adopts the first of `inputs` that meets the goal, and returns its number.
    pub fn adopt_first_input(&mut self, inputs: impl Iterator<Item = Vec<u8>>) -> Option<usize> {
        self.adopt_first(inputs.enumerate(), |(number, input), _| Some((input.clone(), *number)))
    }

    /// Adopts the first of `candidates` whose input meets the goal. `make` gives that input, if
    /// there is one, with what to return for it.
    pub fn adopt_first<C: Sync, M: Send>(
        &mut self,
        mut candidates: impl Iterator<Item = C>,
        make: impl Fn(&C, IsNeedless) -> Option<(Vec<u8>, M)> + Sync,
    ) -> Option<M> {
        let (pool, mut for_each_job) = (self.shrinker.pool, 1);
        while !self.is_over()
            && let batch @ [_, ..] = &Vec::from_iter(
                candidates.by_ref().take(self.candidates_left.min(for_each_job * pool.jobs)),
            )[..]
        {
            let (first, found) = (AtomicUsize::new(usize::MAX), Mutex::new(None));
            pool.spread(batch.len(), |number| {
                let is_needless = || first.load(SeqCst) < number || self.is_over();
                if is_needless() {
                    return ControlFlow::Break(());
                }
                let Some((input, made)) = make(&batch[number], &is_needless) else {
                    return ControlFlow::Continue(());
                };
                let Some(failure) = self.judge_once(input, &is_needless) else {
                    return ControlFlow::Continue(());
                };
                let mut found = found.lock().unwrap();
                if first.fetch_min(number, SeqCst) > number {
                    *found = Some((failure, made));
                }
                ControlFlow::Break(())
            });
            self.candidates_left -= batch.len().min(first.into_inner().saturating_add(1));
            if let Some((failure, made)) = found.into_inner().unwrap() {
                self.adopt(failure);
                return Some(made);
            }
            for_each_job = (2 * for_each_job).min(MOST_IN_A_BATCH);
        }
        None
    }

    fn adopt(&mut self, (test, outcomes): (Test, Vec<Outcome>)) {
        self.spent.lock().unwrap().insert(self.hasher.hash_one(&test.input), true);
        if test.input.len() <= LARGE_BYTES && self.is_large() {
            self.deadline =
                self.deadline.min((Instant::now() + BUDGET / 2).max(self.started + BUDGET));
        }
        self.best = Some((test, outcomes));
    }

    /// Only what is known to miss the goal is spent, so that it does not matter which job gets how far.
    fn judge_once(&self, input: Vec<u8>, is_needless: IsNeedless) -> Option<(Test, Vec<Outcome>)> {
        let hash = self.hasher.hash_one(&input);
        if self.spent.lock().unwrap().contains_key(&hash) || !(self.shrinker.is_allowed)(&input) {
            return None;
        }
        let test = Test::new(self.start.name.clone(), input, Vec::new(), &self.start.settings);
        let verdict = self.shrinker.validators.seem_to_accept(&test, is_needless);
        let is_valid = verdict == Ok(true);
        let failure = if is_valid { self.judge(test, is_needless) } else { verdict.map(|_| None) };
        self.is_interrupted.fetch_or(matches!(failure, Err(Error::Interrupted)), SeqCst);
        let failure = failure.ok().flatten();
        if is_needless() {
            return None;
        }
        if failure.is_none() {
            self.spent.lock().unwrap().insert(hash, is_valid);
        }
        failure
    }

    fn judge(
        &self,
        mut test: Test,
        is_needless: IsNeedless,
    ) -> Result<Option<(Test, Vec<Outcome>)>> {
        if let Some(reference) = self.reference {
            test = reference.answered(test, is_needless)?;
        }
        let solutions: Vec<_> = self
            .goal
            .solutions
            .iter()
            .map(|solution| SolutionRunner { is_needless, ..solution.clone() })
            .collect();
        let Some(outcomes) = all_wanted(&Goal { solutions: &solutions, ..*self.goal }, &test)?
        else {
            return Ok(None);
        };
        let is_sound =
            solutions.first().map_or(Ok(true), |any| any.checker.accepts_answer(&test))?;
        let is_vouched_for = || self.shrinker.answers.vouch_for(&test, &solutions, is_needless);
        Ok((is_sound && (!self.needs_witnesses || is_vouched_for())).then_some((test, outcomes)))
    }
}

/// The outcome of each solution on `test`, unless one has a verdict that is not wanted.
pub fn all_wanted(goal: &Goal, test: &Test) -> Result<Option<Vec<Outcome>>> {
    let mut outcomes = Vec::new();
    for solution in goal.solutions {
        let outcome = solution.judge(test, Concurrency::Shared)?;
        if !(goal.is_wanted)(outcome.verdict()) {
            return Ok(None);
        }
        outcomes.push(outcome);
    }
    Ok(Some(outcomes))
}
