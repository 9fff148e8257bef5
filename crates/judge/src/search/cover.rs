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

/// The numbers of the fewest tests that catch all, and of more up to `count`. `sizes` rise.
///
/// The further ones are for bugs that none of the programs has. So they are of all sizes, and within
/// a size they catch the programs that few tests catch.
pub fn strongest(catches: &[BTreeSet<usize>], sizes: &[usize], count: usize) -> BTreeSet<usize> {
    let mut chosen: BTreeSet<_> = fewest_covering(catches).into_iter().map(|(it, _)| it).collect();
    let mut catchers: BTreeMap<usize, f64> = BTreeMap::new();
    for &program in catches.iter().flatten() {
        *catchers.entry(program).or_default() += 1.0;
    }
    let rest = (0..catches.len()).filter(|it| !chosen.contains(it) && !catches[*it].is_empty());
    let mut rest = &Vec::from_iter(rest)[..];
    // Tiny tests are many, and much alike.
    let weight = |test: &usize| (sizes[*test] as f64).sqrt();
    for left in (1..=count.saturating_sub(chosen.len())).rev() {
        let mut share = rest.iter().map(weight).sum::<f64>() / left as f64;
        let alike = rest.iter().take_while(|test| {
            share -= weight(test);
            share + weight(test) > 0.0
        });
        let length = alike.count().min((rest.len() + 1).saturating_sub(left).max(1));
        let (alike, larger) = rest.split_at(length);
        let worth_of = |program: &usize| {
            let times = chosen.iter().filter(|&&test| catches[test].contains(program)).count();
            0.5f64.powi(times as i32) / catchers[program]
        };
        let worth = |test: usize| catches[test].iter().map(worth_of).sum::<f64>();
        let best = alike.iter().copied().max_by(|&a, &b| worth(a).total_cmp(&worth(b)));
        chosen.extend(best);
        rest = larger;
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn further_tests_are_of_all_sizes_and_catch_what_is_seldom_caught() {
        let catches = [&[0][..], &[0, 1], &[0], &[], &[0, 1, 2], &[0, 2], &[0]];
        let catches = catches.map(|own| own.iter().copied().collect());
        let chosen = |count| Vec::from_iter(strongest(&catches, &[9, 9, 9, 9, 16, 16, 16], count));
        assert_eq!([chosen(0), chosen(3)], [vec![4], vec![1, 4, 5]]);
        assert_eq!(chosen(20), [0, 1, 2, 4, 5, 6]);
    }
}
