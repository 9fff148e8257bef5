//! Makes sure that a mutant which failed a new input is a hole, and finds a small input for it.

use std::time::Duration;

use super::given::first_catch;
use super::new_cases::{MutantFailure, NewCases};
use super::programs::Programs;
use super::trial::{Case, failures};
use super::{Fate, Hole, TriedMutant};
use crate::error::{Error, Result};
use crate::evaluate::{Outcome, SolutionRunner};
use crate::sandbox::Concurrency;
use crate::shrink::{Goal, Shrinker, items};
use crate::verdict::Verdict;

const FRESH_RUNS: usize = 2;
/// For running stopped mutants up to the real limit, which one of them always is.
const TIME_FOR_STOPPED: Duration = Duration::from_secs(4);
/// Shrinking is bounded by counts and not by time, so that it repeats. The holes share the first.
const CANDIDATES: usize = 3000;
const CANDIDATES_FOR_ONE: [usize; 2] = [200, 500];
/// An input that was shrunk to this for one hole will do for another. So will any, once those are spent.
const FEW_ITEMS: usize = 12;

pub fn prove<'a>(
    programs: &Programs<'a, '_>,
    new: &NewCases,
    mutants: &mut [TriedMutant<'a>],
    finds: Vec<MutantFailure>,
) -> Result<()> {
    let search = programs.search;
    let mut cases: Vec<_> = new.kept.iter().chain(finds.iter().map(|(_, case, _)| case)).collect();
    cases.sort_by_cached_key(|case| (items(&case.test.input), &case.test.input));
    cases.dedup_by_key(|case| &case.test.input);

    let limit = programs.original.solution.limits.time;
    let mut full_runs = TIME_FOR_STOPPED.div_duration_f64(limit).max(1.0) as usize;
    let mut tried = Vec::new();
    for (one, case, verdict) in &finds {
        if *verdict == Verdict::TLE && full_runs == 0 {
            mutants[*one].fate = Fate::Slow(Box::new(case.clone()));
        } else {
            full_runs -= usize::from(*verdict == Verdict::TLE);
            tried.push((*one, case, *verdict));
        }
    }
    let step = (search.progress)(Some(tried.len()), "holes to confirm");
    let proved = search.evaluator.pool.map(&tried, |&(one, case, verdict)| {
        let mut mutant = as_its_own_source(programs, &mutants[one], verdict)?;
        if matches!(mutant.fate, Fate::Undecided) {
            mutant.fate = Fate::or_not_judged(smallest_hole(new, &mutant, &cases, case, verdict))?;
        }
        step();
        Result::Ok(mutant)
    });
    for ((one, ..), mutant) in tried.into_iter().zip(proved) {
        mutants[one] = mutant?;
    }
    drop(step);
    search.shrinker.map_or(Ok(()), |shrinker| shrink_all(programs, shrinker, new, mutants))
}

/// `mutant` in a program that behaves as its own source does, with its fate on the tests.
fn as_its_own_source<'a>(
    programs: &Programs<'a, '_>,
    mutant: &TriedMutant<'a>,
    verdict: Verdict,
) -> Result<TriedMutant<'a>> {
    let (file, solution, shared) = (mutant.file, mutant.solution.clone(), mutant.shared.clone());
    let mut own = TriedMutant {
        file,
        mutant: mutant.mutant.clone(),
        fate: Fate::Undecided,
        solution,
        shared,
    };
    let may_differ = !matches!(verdict, Verdict::WA | Verdict::RE)
        || programs.dialect().is_some_and(|dialect| dialect.has_undefined_behaviour());
    if may_differ && own.shared.take().is_some() {
        let Some(solution) = programs.build_alone(file, &own.mutant)? else {
            own.fate = Fate::NotJudged(Error::Failed("it does not build".into()));
            return Ok(own);
        };
        own.solution = solution;
        let all = Vec::from_iter(0..programs.search.tests.len());
        own.fate =
            Fate::or_not_judged(first_catch(programs.search, programs.original, &own, &all))?;
    }
    Ok(own)
}

/// `cases` start with the smallest. In the search it got `verdict` on `found`.
fn smallest_hole(
    new: &NewCases,
    mutant: &TriedMutant,
    cases: &[&Case],
    found: &Case,
    verdict: Verdict,
) -> Result<Fate> {
    if let Some(hole) = first_hole(new, mutant, cases)? {
        return Ok(Fate::Hole(hole));
    }
    Ok(match (hole(mutant, found, Concurrency::Alone)?, verdict) {
        (Some(hole), _) => Fate::Hole(hole),
        (None, Verdict::TLE) => Fate::Slow(Box::new(found.clone())),
        (None, _) => Fate::Undecided,
    })
}

/// If fresh runs under the problem's limits all fail `case`, and the change is what makes them.
fn hole(mutant: &TriedMutant, case: &Case, concurrency: Concurrency) -> Result<Option<Box<Hole>>> {
    let run = |solution: &SolutionRunner| solution.judge(&case.test, concurrency);
    let mut failed: Option<Outcome> = None;
    for _ in 0..FRESH_RUNS {
        if failed.as_ref().is_none_or(|it| it.verdict() != Verdict::TLE) {
            let outcome = run(&mutant.solution)?;
            if outcome.verdict() == Verdict::AC {
                return Ok(None);
            }
            failed = Some(outcome);
        }
    }
    if let Some(shared) = &mutant.shared
        && run(&shared.unchanged)?.verdict() != Verdict::AC
    {
        return Ok(None);
    }
    Ok(failed.map(|outcome| Box::new(Hole { case: case.clone(), outcome })))
}

fn shrink_all(
    programs: &Programs,
    shrinker: &Shrinker,
    new: &NewCases,
    mutants: &mut [TriedMutant],
) -> Result<()> {
    let size = |mutant: &TriedMutant| match &mutant.fate {
        Fate::Hole(hole) if hole.outcome.verdict() != Verdict::TLE => {
            Some(items(&hole.test().input))
        }
        _ => None,
    };
    let mut holes: Vec<_> = mutants.iter_mut().filter(|mutant| size(mutant).is_some()).collect();
    holes.sort_by_cached_key(|mutant| size(mutant));
    let [least, most] = CANDIDATES_FOR_ONE;
    let effort = (CANDIDATES / holes.len().max(1)).clamp(least, most);
    let step = (programs.search.progress)(Some(holes.len()), "holes to shrink");
    let mut shrunk: Vec<Case> = Vec::new();
    for mutant in holes {
        let Fate::Hole(found) = &mutant.fate else { continue };
        let own_size = items(&found.test().input);
        // The hole is proved, so a run without a verdict costs it only a smaller input.
        let best_of = |shrunk: &[Case]| {
            let smaller = shrunk.iter().filter(|it| items(&it.test.input) <= own_size);
            first_hole(new, mutant, &Vec::from_iter(smaller)).ok().flatten()
        };
        let mut best = best_of(&shrunk);
        let is_spent = shrunk.len() * effort >= CANDIDATES;
        if best.as_ref().is_none_or(|hole| !is_spent && items(&hole.test().input) > FEW_ITEMS) {
            let solutions = &[mutant.solution.for_smaller_inputs(&found.outcome)];
            let smaller =
                shrinker.shrink_within(found.test(), &Goal::any_failure(solutions), Some(effort));
            shrunk.push(match smaller.map(|(test, _)| new.passed(test)).transpose()?.flatten() {
                Some(case) if new.is_sound(&case)? => case,
                _ => found.case.clone(),
            });
            shrunk.sort_by_cached_key(|case| items(&case.test.input));
            best = best_of(&shrunk);
        }
        if let Some(hole) = best {
            mutant.fate = Fate::Hole(hole);
        }
        step();
    }
    Ok(())
}

/// On the first of `cases` that shows one, other than by a time-out.
fn first_hole(new: &NewCases, mutant: &TriedMutant, cases: &[&Case]) -> Result<Option<Box<Hole>>> {
    for failure in failures(&mutant.solution, cases.iter().copied()) {
        let (number, verdict) = failure?;
        if verdict != Verdict::TLE
            && new.is_sound(cases[number])?
            && let Some(hole) = hole(mutant, cases[number], Concurrency::Shared)?
        {
            return Ok(Some(hole));
        }
    }
    Ok(None)
}
