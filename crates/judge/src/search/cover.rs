//! Chooses among tests by the wrong programs that each catches.

use std::collections::{BTreeMap, BTreeSet};

pub use knight_gen::fewest_covering;

use crate::task::Test;

/// Without repeats, and with the shortest first, which a cover prefers.
pub fn in_order_of_size<T>(mut all: Vec<T>, test: impl Fn(&T) -> &Test) -> Vec<T> {
    all.sort_by(|a, b| {
        let [a, b] = [a, b].map(|one| &test(one).input);
        (a.len(), a).cmp(&(b.len(), b))
    });
    all.dedup_by(|a, b| test(a).input == test(b).input);
    all
}

/// The numbers of the fewest tests that catch all, and then of more up to `count`. A bug that is not
/// among the programs is likeliest to show where those show that few tests catch.
pub fn strongest(catches: &[BTreeSet<usize>], count: usize) -> BTreeSet<usize> {
    let mut chosen: BTreeSet<_> = fewest_covering(catches).into_iter().map(|(it, _)| it).collect();
    let mut catchers: BTreeMap<usize, f64> = BTreeMap::new();
    for &program in catches.iter().flatten() {
        *catchers.entry(program).or_default() += 1.0;
    }
    while chosen.len() < count {
        let worth_of = |program: &usize| {
            let times = chosen.iter().filter(|&&test| catches[test].contains(program)).count();
            0.5f64.powi(times as i32) / catchers[program]
        };
        let worths: BTreeMap<_, _> = catchers.keys().map(|it| (it, worth_of(it))).collect();
        let worth = |test: usize| catches[test].iter().map(|it| worths[it]).sum::<f64>();
        let rest = (0..catches.len()).filter(|it| !chosen.contains(it) && !catches[*it].is_empty());
        let Some(best) = rest.max_by(|&a, &b| worth(a).total_cmp(&worth(b))) else { break };
        chosen.insert(best);
    }
    chosen
}
