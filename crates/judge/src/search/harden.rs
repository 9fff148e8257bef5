//! Chooses few tests that catch many solutions.

use std::collections::BTreeSet;
use std::path::PathBuf;

use knight_gen::support::terminal::shown;

use super::cover::{fewest_covering, in_order_of_size};
use crate::build::{Built, SourceTree};
use crate::error::{Result, fail};
use crate::evaluate::{Evaluator, Inputs, SolutionRunner, SweepPlan, sweep};
use crate::shrink::{Goal, Shrinker, all_wanted};
use crate::task::Test;
use crate::verdict::Verdict;

/// Few of `candidates` that together catch all of `broken`, each shrunk as far as its part allows,
/// and each with the solutions that it catches.
pub fn fewest_tests(
    evaluator: &Evaluator,
    shrinker: Option<&Shrinker>,
    broken: &[&SourceTree],
    candidates: Vec<Test>,
) -> Result<Vec<(Test, Vec<PathBuf>)>> {
    let candidates = in_order_of_size(candidates, |test| test);
    let mut chosen = Vec::new();
    for (number, part) in fewest_covering(&catches(evaluator, broken, &candidates)?) {
        let mut solutions = Vec::new();
        for solution in part {
            solutions.push(prepare(evaluator, broken[solution])?);
        }
        let goal = Goal::any_failure(&solutions);
        let test = &candidates[number];
        let shrunk = shrinker.zip(all_wanted(&goal, test)?).and_then(|(shrinker, outcomes)| {
            let solutions: Vec<_> = solutions
                .iter()
                .zip(&outcomes)
                .map(|(solution, outcome)| solution.for_smaller_inputs(outcome))
                .collect();
            shrinker.shrink(test, &Goal { solutions: &solutions, ..goal })
        });
        chosen.push(shrunk.map_or_else(|| test.clone(), |(test, _)| test));
    }
    let caught = catches(evaluator, broken, &chosen)?;
    let paths = |own: &BTreeSet<usize>| own.iter().map(|&one| broken[one].path.clone()).collect();
    Ok(chosen.into_iter().zip(caught.iter().map(paths)).collect())
}

fn prepare<'a>(evaluator: &'a Evaluator, source: &SourceTree) -> Result<SolutionRunner<'a>> {
    match evaluator.prepare(source)? {
        Built::Ready(solution) => Ok(solution),
        Built::Rejected(_) => fail!("{} no longer builds", shown(&source.path)),
    }
}

/// For each of `tests`, the numbers of the solutions that fail it.
fn catches(
    evaluator: &Evaluator,
    sources: &[&SourceTree],
    tests: &[Test],
) -> Result<Vec<BTreeSet<usize>>> {
    let stored: Vec<_> = tests.iter().cloned().map(Into::into).collect();
    let given = Vec::from_iter(&stored);
    let plan = SweepPlan {
        inputs: Inputs::Given(&given),
        ends_at: &|_| false,
        memory: None,
        on_run: &|| (),
    };
    let runs = evaluator.pool.map(sources, |source| {
        sweep(&prepare(evaluator, source)?, evaluator.pool, &plan).map(|sweep| sweep.runs)
    });
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
    let caught = |test: usize| {
        (0..runs.len()).filter(|&one| runs[one][test].verdict != Verdict::AC).collect()
    };
    Ok((0..tests.len()).map(caught).collect())
}
