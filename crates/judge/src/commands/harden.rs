//! `judge harden`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use knight_gen::files::{Links, find_tests};
use knight_gen::terminal::{shown, spelled};

use super::save::save;
use super::session::{Session, require_sound, valid_tests};
use crate::build::Source;
use crate::cli;
use crate::exit::refuse;
use crate::judging::{Cases, Court, Trial, shrink};
use crate::problem::Test;
use crate::report::{AddedTest, Command, Report};
use crate::sandbox::Company;
use crate::verdict::Verdict;

/// A test, and the numbers of the solutions that it catches.
type Catch = (Test, BTreeSet<usize>);

pub fn run(args: &cli::Harden) -> Result<Report> {
    if !args.tests.is_dir() {
        refuse!("--tests needs an existing folder, and {} is not one", shown(&args.tests));
    }
    let secrets = [&args.solutions, std::slice::from_ref(&args.tests)].concat();
    let session = Session::open(&args.problem, &args.judging, &secrets)?;
    let (court, mut report) = session.convene(Command::Harden)?;
    let sources = session.solutions(&args.solutions, &mut report)?;
    let tests = valid_tests(&court, Some(&args.tests), &mut report)?;
    require_sound(&report)?;
    let (hunt, cases) = args.search.prepare(&court, &mut report)?;

    let bar = session.progress(Some(sources.len()), "solutions");
    let heard = court.crew.map(&sources, |source| {
        let heard = court.hear(source, |trial, solution| {
            let known = trial.sweep(&tests, &|verdict| verdict != Verdict::AC, &|| bar.tick())?;
            solution.passed_given_tests = Some(known.find.is_none());
            if known.find.is_some() {
                return trial.conclude(known, &cases, solution).map(|_| Vec::new());
            }
            let hunted = hunt.run(&trial, &cases, &|| bar.tick())?;
            // A find as it came often catches other solutions too; a shrunk one seldom does.
            let found = hunted.find.as_ref().map(|find| find.test.clone());
            Ok(trial.conclude(hunted, &cases, solution)?.into_iter().chain(found).collect())
        });
        bar.inc(1);
        heard
    });

    let (mut broken, mut candidates) = (Vec::new(), Vec::new());
    for (source, (solution, finds)) in sources.iter().zip(heard) {
        broken.extend(finds.as_ref().is_some_and(|finds| !finds.is_empty()).then_some(source));
        candidates.extend(finds.into_iter().flatten());
        report.solutions.push(solution);
    }
    if !report.is_interrupted()
        && let Err(error) = add_tests(&args.tests, &court, &cases, &broken, candidates, &mut report)
    {
        report.fail(&error);
    }
    Ok(report)
}

fn add_tests(
    folder: &Path,
    court: &Court,
    cases: &Cases,
    broken: &[&Source],
    candidates: Vec<Test>,
    report: &mut Report,
) -> Result<()> {
    let answer =
        find_tests(folder, Links::Anywhere)?.pairs.into_iter().find_map(|pair| pair.answer);
    let extension = if answer.is_some_and(|answer| answer.extension() == Some("out".as_ref())) {
        "out"
    } else {
        "ans"
    };
    for (test, caught) in fewest_tests(court, cases, broken, candidates)? {
        let catches = caught.iter().map(|&index| spelled(&broken[index].path)).collect();
        report
            .added_tests
            .push(AddedTest { path: save(folder, "harden", extension, &test)?, catches });
    }
    Ok(())
}

/// Few of `candidates` that together catch all of `broken`, each shrunk as far as its part allows.
fn fewest_tests(
    court: &Court,
    cases: &Cases,
    broken: &[&Source],
    mut candidates: Vec<Test>,
) -> Result<Vec<Catch>> {
    candidates.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    candidates.dedup_by(|a, b| a.input == b.input);
    let trial = |index: usize| Ok(Trial::new(court, court.workshop.build_helper(broken[index])??));
    let everyone: Vec<usize> = (0..broken.len()).collect();
    let catches = |tests: Vec<Test>| -> Result<Vec<Catch>> {
        let sweeps = court.crew.map(&everyone, |&index| {
            trial(index).and_then(|t| Ok(t.sweep(&tests, &|_| false, &|| ())?.runs))
        });
        let runs = sweeps.into_iter().collect::<Result<Vec<_>>>()?;
        let caught = |test: usize| {
            (0..runs.len()).filter(|&index| runs[index][test].verdict != Verdict::AC).collect()
        };
        Ok(tests.into_iter().enumerate().map(|(number, test)| (test, caught(number))).collect())
    };

    let mut chosen = Vec::new();
    for (test, part) in cover(catches(candidates)?) {
        let trials = part.into_iter().map(trial).collect::<Result<Vec<_>>>()?;
        // Shrinking does not chase time-outs, so a test that causes one stays as it is.
        let catches_part = |test: &Test| {
            trials.iter().try_fold(true, |all, trial| {
                anyhow::Ok(
                    all && !matches!(
                        trial.judge(test, Company::Shared)?.verdict,
                        Verdict::AC | Verdict::TLE
                    ),
                )
            })
        };
        chosen.push(if catches_part(&test)? {
            shrink(&trials[0], cases, &test, catches_part)
        } else {
            test
        });
    }
    catches(chosen)
}

/// A greedy set cover without redundant picks. Each pick keeps only the part that it answers for.
fn cover<T>(mut candidates: Vec<(T, BTreeSet<usize>)>) -> Vec<(T, BTreeSet<usize>)> {
    let mut picks = Vec::new();
    let mut covered = BTreeSet::new();
    let gain =
        |caught: &BTreeSet<usize>, covered: &BTreeSet<usize>| caught.difference(covered).count();
    while let Some(best) =
        (0..candidates.len()).min_by_key(|&index| Reverse(gain(&candidates[index].1, &covered)))
        && gain(&candidates[best].1, &covered) > 0
    {
        covered.extend(&candidates[best].1);
        picks.push(candidates.remove(best));
    }
    for index in 0..picks.len() {
        let mut part = std::mem::take(&mut picks[index].1);
        part.retain(|solution| !picks.iter().any(|(_, other)| other.contains(solution)));
        picks[index].1 = part;
    }
    picks.retain(|(_, part)| !part.is_empty());
    picks
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cover_drops_a_first_pick_that_later_ones_make_needless() {
        let candidates = vec![
            ("wide", [1, 2, 3, 4].into()),
            ("left", [0, 1, 2].into()),
            ("right", [3, 4, 5].into()),
        ];
        assert_eq!(
            super::cover(candidates),
            [("left", [0, 1, 2].into()), ("right", [3, 4, 5].into())]
        );
    }
}
