//! Verifies one package.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use knight_core::counted;
use knight_gen::support::terminal::{shown, spelled};

use super::args::VerifyArgs;
use super::session::{Session, require_any};
use crate::error::{Result, refuse};
use crate::evaluate::{
    CLEAR_FACTOR, Evaluation, Evaluator, Inputs, Measurement, RunMemory, SolutionRunner, Surprise,
    Sweep, SweepPlan, bounding_run, is_settled_by, surprise, surprise_in_rejection,
};
use crate::report::{BoundingRun, Report, Results, Role, SolutionEntry, Work};
use crate::task::{Bound, Limits, Rule, Submission, Test, VerdictClass};
use crate::verdict::Verdict;

/// Where a narrow margin is only a note, a submission gets this many more time-outs to clear it.
const TIME_OUTS_FOR_A_NOTE: usize = 1;

/// `name` is what the user calls the package in `folder`.
pub fn run(session: &Session, args: &VerifyArgs, name: &Path, folder: &Path) -> Result<Report> {
    let mut task = session.task(folder)?;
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
    evaluator.margin =
        task.limits.timing.map_or(CLEAR_FACTOR, |timing| timing.below_too_slow.max(CLEAR_FACTOR));

    let mut tests = session.tests(&evaluator, None)?;
    let findings = evaluator.test_validators()?;
    if tests.faults.is_empty() {
        tests.faults = findings.faults;
    }
    let mut judged = Vec::new();
    if tests.faults.is_empty() {
        require_any(&tests, &name.join("data"))?;
        session.settle_time_limit(&mut evaluator, Some(&tests))?;
        judged = judge_submissions(session, &evaluator, &Vec::from_iter(&tests.tests), args.all)?;
    }

    let mut heading = session.heading(&evaluator);
    heading.notes.extend(task.setter_notes.iter().cloned());
    let (solutions, bounds): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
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
    Ok(Results {
        heading,
        work: Work::Verify { unchecked },
        tests,
        passed_over: Vec::new(),
        solutions,
    }
    .into())
}

/// Each submission's entry, and its runs that bound the time limit.
fn judge_submissions(
    session: &Session,
    evaluator: &Evaluator,
    tests: &[&Test],
    runs_all: bool,
) -> Result<Vec<(SolutionEntry, Vec<BoundingRun>)>> {
    let task = evaluator.task;
    let reference = session.reference_for_shrinking(task)?;
    let explainer = session.explainer(evaluator, reference.as_ref());
    let bar = session.progress(Some(task.submissions.len()), "submissions");
    Ok(evaluator.pool.map(&task.submissions, |submission| {
        let mut found = surprise_in_rejection(submission);
        let evaluation = evaluator.evaluate(&submission.source, |solution| {
            let sweep =
                run_submission(evaluator, submission, solution, tests, runs_all, &|| bar.tick())?;
            found = surprise(submission, &sweep.runs, sweep.score.as_ref());
            if found.is_some() {
                return Ok(explainer.conclude(solution, sweep));
            }
            found = too_narrow_margin(evaluator, submission, &sweep.runs);
            Ok(explainer.conclude_briefly(solution, sweep))
        });
        bar.inc(1);
        let role = Role::Verified { folder: &submission.folder, surprise: found };
        (
            session.entry(&submission.source, &evaluation, role),
            bounding_runs(submission, &evaluation),
        )
    }))
}

fn run_submission(
    evaluator: &Evaluator,
    submission: &Submission,
    solution: &SolutionRunner,
    tests: &[&Test],
    runs_all: bool,
    on_run: &(dyn Fn() + Sync),
) -> Result<Sweep> {
    let (memory, scoring) =
        (RunMemory::open(evaluator, solution)?, evaluator.task.scoring.as_ref());
    let time_outs = AtomicUsize::new(0);
    let ends_at = |run: &Measurement| {
        let earlier = time_outs.fetch_add(usize::from(run.verdict == Verdict::TLE), Relaxed);
        let seeks_margin = binding_margin(evaluator).is_some() || earlier < TIME_OUTS_FOR_A_NOTE;
        let limits = Limits {
            margin: if seeks_margin { solution.limits.margin } else { 1.0 },
            ..solution.limits
        };
        is_settled_by(submission, run, limits, scoring.is_some())
    };
    let plan = SweepPlan {
        inputs: Inputs::Given(tests),
        ends_at: &ends_at,
        memory: Some(&memory),
        on_run,
    };
    let sweep = evaluator.run_tests(solution, &plan, scoring, runs_all)?;
    // The verdict that is required of it may be on a test that does not count.
    let lacks_required = |rule: &Rule| {
        !rule.required.is_empty()
            && !sweep.runs.iter().any(|run| rule.covers(&run.test) && rule.requires(run.verdict))
    };
    match scoring.is_some() && !runs_all && submission.rules.iter().any(lacks_required) {
        true => evaluator.run_tests(solution, &plan, scoring, true),
        false => Ok(sweep),
    }
}

/// Only an inferred limit is held to its margin: one that is given was set for another machine.
fn binding_margin(evaluator: &Evaluator) -> Option<f64> {
    let timing = evaluator.limits.timing?;
    (timing.is_binding && evaluator.limits.is_inferred).then_some(timing.below_too_slow)
}

fn too_narrow_margin(
    evaluator: &Evaluator,
    submission: &Submission,
    runs: &[Measurement],
) -> Option<Surprise> {
    let (margin, run) = (binding_margin(evaluator)?, bounding_run(submission, runs, Bound::Above)?);
    (!run.is_past(evaluator.limits.time(), margin)).then_some(Surprise::Margin(margin))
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
