//! Walks from a failing case to a small one that fails too.

use super::spec::{Bulk, ProblemSpec};
use super::suite;

/// How far into the stream to look for a less bulky case, once no step helps.
const RESTART_DRAWS: u64 = 2500;

/// Takes inputs until one fails, and returns its number.
pub type FirstFailing<'a> = &'a mut dyn FnMut(&mut dyn Iterator<Item = Vec<u8>>) -> Option<usize>;

struct Descent<'a, 'b, P: ProblemSpec> {
    spec: &'a P,
    best: P::Case,
    first_failing: FirstFailing<'b>,
}

impl<P: ProblemSpec> Descent<'_, '_, P> {
    /// Whether one of `candidates` fails. The first that does is adopted.
    fn advance(&mut self, candidates: impl Iterator<Item = P::Case>) -> bool {
        let mut offered = Vec::new();
        let mut inputs = candidates.map(|case| {
            let input = self.spec.print(&case).into_bytes();
            offered.push(case);
            input
        });
        let first = (self.first_failing)(&mut inputs);
        drop(inputs);
        first.map(|number| self.best = offered.swap_remove(number)).is_some()
    }

    fn descend(&mut self) {
        while self.advance(P::smaller(&self.best.clone())) {}
    }

    fn run(&mut self) {
        self.descend();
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
        );
        self.descend();
    }
}

pub(crate) fn shrink<P: ProblemSpec>(
    spec: &P,
    case: P::Case,
    first_failing: FirstFailing,
) -> P::Case {
    let mut descent = Descent { spec, best: case, first_failing };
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
