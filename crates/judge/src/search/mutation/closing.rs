//! Chooses new tests that close all holes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::new_cases::NewCases;
use super::trial::failures;
use super::{Fate, Mutation, MutationSearch};
use crate::error::{Error, Result};
use crate::search::cover::{in_order_of_size, strongest};
use crate::task::Test;

/// Unless it takes more to close the holes.
const MOST_TESTS: usize = 20;
const TESTS_FOR_A_HOLE: usize = 3;

/// Each with the solutions of which it catches a mutant.
pub fn closing_tests(
    search: &MutationSearch,
    mutations: &[Mutation],
) -> Result<Vec<(Test, Vec<PathBuf>)>> {
    let open = mutations.iter().flat_map(|its| its.mutants.iter().map(move |one| (its, one)));
    let open: Vec<_> = open.filter_map(|(its, one)| Some((its, one, one.fate.case()?))).collect();
    let holes = open.iter().filter(|(_, one, _)| matches!(one.fate, Fate::Hole(_))).count();
    let (Some(stress), 1..) = (search.stress, holes) else { return Ok(Vec::new()) };
    let spare = mutations.iter().flat_map(|its| &its.spare);
    let cases = open.iter().map(|(.., case)| *case).chain(spare).collect();
    let cases = in_order_of_size(cases, |case| &case.test);

    let step = (search.progress)(Some(open.len()), "holes to close");
    let failed = search.evaluator.pool.map(&open, |(_, mutant, own)| {
        let failed = failures(&mutant.solution, cases.iter().copied());
        let failed: Vec<_> = failed.map(|run| run.map(|(number, _)| number)).collect();
        step();
        (cases.iter().position(|case| case.test.input == own.test.input), failed)
    });
    let mut catches = vec![BTreeSet::new(); cases.len()];
    for (mutant, (own, failed)) in failed.into_iter().enumerate() {
        if failed.contains(&Err(Error::Interrupted)) {
            return Err(Error::Interrupted);
        }
        for number in failed.into_iter().flatten().chain(own) {
            catches[number].insert(mutant);
        }
    }

    let sizes: Vec<_> = cases.iter().map(|case| case.test.input.len()).collect();
    // Few are chosen, so only those are checked.
    let (new, mut sound) =
        (NewCases::new(stress, open[0].0.original, search.originals), BTreeSet::new());
    // A thin set lacks more than its holes show.
    let count = (TESTS_FOR_A_HOLE * holes).max(MOST_TESTS.saturating_sub(search.tests.len()));
    loop {
        let chosen = strongest(&catches, &sizes, count.min(MOST_TESTS));
        let unchecked: Vec<_> = chosen.iter().filter(|&&number| sound.insert(number)).collect();
        let checked = search.evaluator.pool.map(&unchecked, |&&number| new.is_sound(cases[number]));
        let mut are_all_sound = true;
        for (&number, is_sound) in unchecked.into_iter().zip(checked) {
            if !is_sound? {
                (catches[number], are_all_sound) = (BTreeSet::new(), false);
            }
        }
        if are_all_sound {
            let with_paths = |number: usize| {
                let paths = catches[number].iter().map(|&one| &open[one].0.original.source.path);
                let paths = BTreeSet::from_iter(paths).into_iter().cloned().collect();
                ((*cases[number].test).clone(), paths)
            };
            return Ok(chosen.into_iter().map(with_paths).collect());
        }
    }
}
