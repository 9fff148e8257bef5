//! Chooses cases that together decide as many facts as possible.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// Keeps the small worth of repeats in whole numbers.
const SCALE: u32 = 64;
/// The most that a fact is worth the second time. Each further time it is worth an eighth.
const MOST_FOR_A_REPEAT: u32 = 4;

/// Whether deciding a fact once more is worth anything.
#[derive(Clone, Copy)]
pub(crate) enum Repeats {
    Count,
    Ignored,
}

pub(crate) struct Cover {
    repeats: Repeats,
    /// For each case of the pool, the numbers of its facts.
    facts: Vec<Vec<usize>>,
    /// For each fact, the cases that decide it.
    deciders: Vec<Vec<usize>>,
    /// For each fact, its first worth and how many chosen cases decide it.
    tally: Vec<(u32, u32)>,
    /// For each case, what choosing it would add.
    gains: Vec<u32>,
    pub chosen: Vec<usize>,
}

fn worth((first, times): (u32, u32), repeats: Repeats) -> u32 {
    match (times, repeats) {
        (0, _) => first * SCALE,
        (_, Repeats::Ignored) => 0,
        (_, Repeats::Count) => {
            (first * SCALE / 8).min(MOST_FOR_A_REPEAT * SCALE).unbounded_shr(3 * (times - 1))
        }
    }
}

impl Cover {
    /// `pool` has each case's facts, with their worth.
    pub(crate) fn new<Fact: Eq + Hash>(pool: Vec<Vec<(Fact, u32)>>, repeats: Repeats) -> Self {
        let (mut numbers, mut deciders, mut tally) = (HashMap::new(), Vec::new(), Vec::new());
        let mut facts = vec![Vec::new(); pool.len()];
        for (case, described) in pool.into_iter().enumerate() {
            for (fact, first) in described {
                let number = *numbers.entry(fact).or_insert(tally.len());
                if number == tally.len() {
                    tally.push((first, 0));
                    deciders.push(Vec::new());
                }
                if deciders[number].last() != Some(&case) {
                    deciders[number].push(case);
                    facts[case].push(number);
                }
            }
        }
        let gains = facts
            .iter()
            .map(|own| own.iter().map(|&fact| worth(tally[fact], repeats)).sum())
            .collect();
        Self { repeats, facts, deciders, tally, gains, chosen: Vec::new() }
    }

    fn count(&mut self, case: usize, change: i32) {
        for &fact in &self.facts[case] {
            let old = worth(self.tally[fact], self.repeats);
            self.tally[fact].1 = self.tally[fact].1.wrapping_add_signed(change);
            let new = worth(self.tally[fact], self.repeats);
            for &decider in self.deciders[fact].iter().take_while(|_| new != old) {
                self.gains[decider] = self.gains[decider] - old + new;
            }
        }
    }

    pub(crate) fn choose(&mut self, case: usize) {
        self.count(case, 1);
        self.chosen.push(case);
    }

    /// The cases not yet chosen, each with a key that is least for the best.
    pub(crate) fn rest(&self) -> impl Iterator<Item = (Reverse<u32>, usize)> {
        let mut free = vec![true; self.gains.len()];
        for &case in &self.chosen {
            free[case] = false;
        }
        self.gains.iter().copied().map(Reverse).zip(0..).filter(move |&(_, case)| free[case])
    }

    pub(crate) fn fill(&mut self, size: usize) {
        while self.chosen.len() < size
            && let Some((_, best)) = self.rest().min()
        {
            self.choose(best);
        }
    }

    /// Replaces each choice but the first `fixed` with the best case given all the others, since
    /// later choices often repeat most of what an early one was chosen for.
    pub(crate) fn reconsider(&mut self, fixed: usize) {
        let size = self.chosen.len();
        for _ in 0..3 * (size - fixed) {
            let oldest = self.chosen.remove(fixed);
            self.count(oldest, -1);
            self.fill(size);
        }
    }
}

/// The numbers of few of `sets` that together hold every member, each with the part that it
/// answers for. Of two that serve alike, the earlier is taken.
pub fn fewest_covering(sets: &[BTreeSet<usize>]) -> Vec<(usize, BTreeSet<usize>)> {
    let pool = sets.iter().map(|set| set.iter().map(|member| (member, 1)).collect());
    let mut cover = Cover::new(pool.collect(), Repeats::Ignored);
    while let Some((Reverse(1..), best)) = cover.rest().min() {
        cover.choose(best);
    }
    let mut picks: Vec<_> = cover.chosen.iter().map(|&set| (set, sets[set].clone())).collect();
    for index in 0..picks.len() {
        let mut part = std::mem::take(&mut picks[index].1);
        part.retain(|member| !picks.iter().any(|(_, other)| other.contains(member)));
        picks[index].1 = part;
    }
    picks.retain(|(_, part)| !part.is_empty());
    picks
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cover_drops_a_first_pick_that_later_ones_make_needless() {
        let sets = [[1, 2, 3, 4].into(), [0, 1, 2].into(), [3, 4, 5].into(), [0].into()];
        assert_eq!(super::fewest_covering(&sets), [(1, sets[1].clone()), (2, sets[2].clone())]);
    }
}
