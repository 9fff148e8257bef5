//! Walks from a failing case to a small one that fails too.

use std::collections::HashSet;

use super::spec::{Bulk, ProblemSpec};
use super::suite;

/// How far into the stream to look for a less bulky case, once no step helps.
const RESTART_DRAWS: u64 = 2500;

struct Descent<'a, P: ProblemSpec> {
    spec: &'a P,
    best: P::Case,
    tried: HashSet<P::Case>,
    fails: &'a mut dyn FnMut(&P::Case) -> Option<bool>,
}

impl<P: ProblemSpec> Descent<'_, P> {
    /// Adopts the first new candidate that fails. `None` once the budget is spent.
    fn advance(&mut self, candidates: impl Iterator<Item = P::Case>) -> Option<bool> {
        for candidate in candidates {
            if self.tried.insert(candidate.clone()) && (self.fails)(&candidate)? {
                self.best = candidate;
                return Some(true);
            }
        }
        Some(false)
    }

    fn descend(&mut self) -> Option<()> {
        while self.advance(P::smaller(&self.best.clone()))? {}
        Some(())
    }

    fn run(&mut self) -> Option<()> {
        self.descend()?;
        let spec = self.spec;
        let (size, bulk) = (spec.size(&self.best), P::bulk(&self.best));
        let tries = match bulk {
            Bulk::Tiny => 0,
            Bulk::Small => 50,
            Bulk::Large => usize::MAX,
        };
        let draws = (0..RESTART_DRAWS).map(|i| suite::fresh::<P>(suite::DEFAULT_SEED, i).case);
        self.advance(
            draws.filter(|case| P::bulk(case) < bulk && spec.size(case) < size).take(tries),
        )?;
        self.descend()
    }
}

pub(crate) fn shrink<P: ProblemSpec>(
    spec: &P,
    case: P::Case,
    fails: &mut dyn FnMut(&P::Case) -> Option<bool>,
) -> P::Case {
    let mut descent = Descent { spec, best: case, tried: HashSet::new(), fails };
    descent.run();
    descent.best
}

/// `items` without one run of them: each half in turn, then each quarter, down to each item.
pub(crate) fn without_runs<T: Clone>(items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let count = items.len();
    let halve = |&length: &usize| (length > 1).then(|| length.div_ceil(2));
    let lengths = std::iter::successors(halve(&count), halve);
    let runs = lengths.flat_map(move |run| (0..count).step_by(run).map(move |at| (at, at + run)));
    runs.map(move |(start, end)| [&items[..start], &items[end.min(count)..]].concat())
}
