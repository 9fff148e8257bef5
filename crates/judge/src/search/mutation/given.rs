//! Mutants on the tests that are to be measured.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::trial::trial;
use super::{Fate, Mutation, MutationSearch, Original, TriedMutant};
use crate::error::Result;
use crate::verdict::Verdict;

/// After this many mutants the tests are put in a new order, whatever the number of jobs.
const MUTANTS_IN_A_ROUND: usize = 24;
/// Up to this size, tests take about the same time.
const SMALL_BYTES: u64 = 8 << 10;

/// Leaves each mutant caught or undecided.
pub fn run_tests(
    search: &MutationSearch,
    original: &Original,
    mutants: &mut [TriedMutant],
    earlier: &[Mutation],
) -> Result<()> {
    let step = (search.progress)(Some(mutants.len()), "mutants");
    let mut catches = vec![0; search.tests.len()];
    let mut nearby: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for test in earlier.iter().flat_map(|it| &it.mutants).filter_map(catcher) {
        catches[test] += 1;
    }
    let line = |it: &TriedMutant| it.mutant.line(&it.file.text);
    for round in mutants.chunks_mut(MUTANTS_IN_A_ROUND) {
        let fates = search.evaluator.pool.map(round, |mutant| {
            let (line, mut order) = (line(mutant), Vec::from_iter(0..search.tests.len()));
            order.sort_by_cached_key(|&test| {
                let bytes = search.tests[test].input_bytes();
                let likelihood = (nearby.get(&(line, test)), catches[test]);
                ((bytes / SMALL_BYTES).checked_ilog(4), Reverse(likelihood), Reverse(bytes))
            });
            let fate = Fate::or_not_judged(first_catch(search, original, mutant, &order));
            step();
            fate
        });
        for (mutant, fate) in round.iter_mut().zip(fates) {
            mutant.fate = fate?;
            if let Some(test) = catcher(mutant) {
                catches[test] += 1;
                *nearby.entry((line(mutant), test)).or_default() += 1;
            }
        }
    }
    Ok(())
}

/// Its fate on the tests with the numbers in `order`.
pub fn first_catch(
    search: &MutationSearch,
    original: &Original,
    mutant: &TriedMutant,
    order: &[usize],
) -> Result<Fate> {
    let times = mutant.shared.as_ref().map_or(&original.times, |shared| &shared.times);
    let found = search.evaluator.pool.find_first(order, |&test| {
        let run = || trial(&mutant.solution, &search.tests[test].load()?, times[test]);
        match run().map(|outcome| outcome.verdict()) {
            Ok(Verdict::AC) => None,
            verdict => Some(verdict.map(|verdict| Fate::Caught { test, verdict })),
        }
    });
    found.unwrap_or(Ok(Fate::Undecided))
}

/// Takes the credit from each test whose mutants are all caught by other tests that have some.
pub fn credit_few_tests(
    search: &MutationSearch,
    original: &Original,
    mutants: &mut [TriedMutant],
) -> Result<()> {
    let credited_to = |mutants: &[TriedMutant], test| -> Vec<usize> {
        (0..mutants.len()).filter(|&one| catcher(&mutants[one]) == Some(test)).collect()
    };
    let mut needed: Vec<_> = mutants.iter().filter_map(catcher).collect();
    needed.sort_by_cached_key(|&test| (Reverse(credited_to(mutants, test).len()), test));
    needed.dedup();
    for test in needed.clone().into_iter().rev() {
        let others: Vec<_> = needed.iter().copied().filter(|&other| other != test).collect();
        let mut own = credited_to(mutants, test);
        // A stop takes longest, and any one mutant may show that the test is needed.
        own.sort_by_key(|&one| {
            matches!(mutants[one].fate, Fate::Caught { verdict: Verdict::TLE, .. })
        });
        let mut moved = Vec::new();
        for &one in &own {
            match Fate::or_not_judged(first_catch(search, original, &mutants[one], &others))? {
                fate @ Fate::Caught { .. } => moved.push((one, fate)),
                _ => break,
            }
        }
        if moved.len() == own.len() {
            needed = others;
            for (one, fate) in moved {
                mutants[one].fate = fate;
            }
        }
    }
    Ok(())
}

fn catcher(mutant: &TriedMutant) -> Option<usize> {
    match mutant.fate {
        Fate::Caught { test, .. } => Some(test),
        _ => None,
    }
}
