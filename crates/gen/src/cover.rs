//! Chooses cases that together decide as many facts as possible.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

/// Keeps the small worth of repeats in whole numbers.
const SCALE: u32 = 64;
/// The most that a fact is worth the second time. Each further time it is worth an eighth.
const MOST_FOR_A_REPEAT: u32 = 4;

pub(crate) struct Cover {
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

fn worth((first, times): (u32, u32)) -> u32 {
    match times {
        0 => first * SCALE,
        _ => (first * SCALE / 8).min(MOST_FOR_A_REPEAT * SCALE).unbounded_shr(3 * (times - 1)),
    }
}

impl Cover {
    /// `pool` has each case's facts, with their worth.
    pub(crate) fn new<Fact: Eq + Hash>(pool: Vec<Vec<(Fact, u32)>>) -> Self {
        let (mut numbers, mut deciders, mut tally) = (HashMap::new(), Vec::new(), Vec::new());
        let mut facts = vec![Vec::new(); pool.len()];
        for (case, described) in pool.into_iter().enumerate() {
            for (fact, first) in described {
                let number = *numbers.entry(fact).or_insert_with(|| {
                    tally.push((first, 0));
                    deciders.push(Vec::new());
                    tally.len() - 1
                });
                if deciders[number].last() != Some(&case) {
                    deciders[number].push(case);
                    facts[case].push(number);
                }
            }
        }
        let gains =
            facts.iter().map(|own| own.iter().map(|&fact| worth(tally[fact])).sum()).collect();
        Self { facts, deciders, tally, gains, chosen: Vec::new() }
    }

    fn count(&mut self, case: usize, change: i32) {
        for &fact in &self.facts[case] {
            let old = worth(self.tally[fact]);
            self.tally[fact].1 = self.tally[fact].1.wrapping_add_signed(change);
            let new = worth(self.tally[fact]);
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
        self.chosen.iter().for_each(|&case| free[case] = false);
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
