//! Verifies one package.

use std::path::Path;

use knight_core::counted;
use knight_gen::support::terminal::{shown, spelled};

use super::args::VerifyArgs;
use super::session::{Session, require_any};
use crate::error::{Result, refuse};
use crate::evaluate::{
    Evaluation, Evaluator, bounding_run, is_partly_unchecked, margin_to_check, run_submission,
    surprise, surprise_in_rejection, too_narrow_margin,
};
use crate::explain::Debugger;
use crate::report::{BoundingRun, Report, Results, Role, SolutionEntry, Work};
use crate::shrink::RightSolutions;
use crate::task::{Bound, StoredTest, Submission, VerdictClass};

struct Verified {
    entry: SolutionEntry,
    /// Its runs that bound the time limit.
    bounds: Vec<BoundingRun>,
    is_partly_unchecked: bool,
}

/// `name` is what the user calls the package in `folder`.
pub fn run(session: &Session, args: &VerifyArgs, name: &Path, folder: &Path) -> Result<Report> {
    let mut task = session.task(folder, &args.judging.choices())?;
    task.name = spelled(name);
    task.keep_saved_bytes();
    if task.submissions.is_empty() {
        refuse!(
            "{} has no solutions to verify under submissions/accepted and the like",
            shown(name)
        );
    }
    let mut evaluator = session.evaluator(&task)?;
    evaluator.trusts_old_runs = !args.fresh;
    let wanted_margin = task.limits.timing.map_or(0.0, |timing| timing.below_too_slow);
    evaluator.margin = margin_to_check(task.limits, args.all);

    let mut tests = session.tests(&evaluator, None)?;
    let findings = evaluator.test_validators()?;
    for fault in findings.faults {
        if !tests.faults.contains(&fault) {
            tests.faults.push(fault);
        }
    }
    let mut judged = Vec::new();
    if tests.faults.is_empty() {
        require_any(&tests, &name.join("data"))?;
        session.settle_time_limit(&mut evaluator, Some(&tests))?;
        judged = judge_submissions(session, &evaluator, &Vec::from_iter(&tests.tests), args.all)?;
    }

    let mut heading = session.heading(&evaluator);
    heading.notes.extend(task.setter_notes.iter().cloned());
    if wanted_margin > evaluator.margin
        && judged.iter().flat_map(|one| &one.bounds).any(|run| run.bound == Bound::Above)
    {
        let checked = evaluator.margin;
        heading.notes.push(format!(
            "the safety margin of {wanted_margin} is checked up to {checked}; --all checks it whole"
        ));
    }
    let cut_short = judged.iter().filter(|one| one.is_partly_unchecked).count();
    let (solutions, bounds): (Vec<_>, Vec<_>) =
        judged.into_iter().map(|one| (one.entry, one.bounds)).unzip();
    heading.time_limit =
        heading.time_limit.between(bounds.into_iter().flatten(), evaluator.limits.timing);
    let gaps = [
        (evaluator.validators.skipped.len(), "input validator"),
        (findings.undecided, "invalid input"),
    ];
    let mut unchecked = task.unchecked.clone();
    unchecked.extend(
        gaps.iter().filter(|(count, _)| *count > 0).map(|&(count, what)| counted(count, what)),
    );
    if cut_short > 0 {
        unchecked
            .push(format!("later tests of {} (--all runs them)", counted(cut_short, "submission")));
    }
    Ok(Results {
        heading,
        work: Work::Verify { unchecked },
        tests: &tests,
        passed_over: &[],
        solutions,
    }
    .into())
}

fn judge_submissions(
    session: &Session,
    evaluator: &Evaluator,
    tests: &[&StoredTest],
    runs_all: bool,
) -> Result<Vec<Verified>> {
    let task = evaluator.task;
    let reference = RightSolutions::of(evaluator);
    let explainer = session.explainer(evaluator, &reference, None);
    let bar = session.progress(Some(task.submissions.len()), "submissions");
    Ok(evaluator.pool.map(&task.submissions, |submission| {
        let mut found = surprise_in_rejection(submission);
        let mut evaluation = evaluator.evaluate(&submission.source, |solution| {
            let sweep =
                run_submission(evaluator, submission, solution, tests, runs_all, &|| bar.tick())?;
            found = surprise(submission, &sweep.runs, sweep.score.as_ref());
            if found.is_some() {
                return Ok(explainer.conclude(solution, sweep));
            }
            found = too_narrow_margin(evaluator, submission, &sweep.runs);
            Ok(explainer.conclude_briefly(solution, sweep))
        });
        if found.is_some() {
            Debugger::new(evaluator, &submission.source, false).conclude(&mut evaluation);
        }
        bar.inc(1);
        let as_expected = evaluation.judged().filter(|_| found.is_none());
        let role = Role::Verified { folder: &submission.folder, surprise: found };
        Verified {
            entry: session.entry(&submission.source, &evaluation, role),
            bounds: bounding_runs(submission, &evaluation),
            is_partly_unchecked: as_expected
                .is_some_and(|judged| is_partly_unchecked(submission, tests, &judged.runs)),
        }
    }))
}

fn bounding_runs(submission: &Submission, evaluation: &Evaluation) -> Vec<BoundingRun> {
    let of = |bound| {
        let judged = evaluation.judged()?;
        let run = bounding_run(submission, &judged.runs, bound)?.clone();
        Some(BoundingRun {
            bound,
            path: submission.source.path.clone(),
            is_accepted: submission
                .bounding(Bound::Below)
                .any(|rule| rule.scope.is_none() && rule.permitted == [VerdictClass::AC]),
            limit: judged.limits.time,
            run,
        })
    };
    [Bound::Below, Bound::Above].into_iter().filter_map(of).collect()
}
