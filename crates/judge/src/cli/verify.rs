//! `judge verify`.

use knight_core::counted;
use knight_gen::support::files::{is_archive, read_input};
use knight_gen::support::terminal::shown;

use super::args::VerifyArgs;
use super::session::{Session, require_any};
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluator, Inputs, SweepPlan, sweep};
use crate::report::{Report, Results, Role, SolutionEntry, Work};
use crate::task::{Test, TestSet, spelled_as_folder};

pub fn run(args: &VerifyArgs) -> Result<Report> {
    let package = spelled_as_folder(&args.package);
    if !package.is_dir() && !is_archive(&package) {
        refuse!(
            "{} is not a folder; verify takes the folder or the zip of a problem package",
            shown(&args.package)
        );
    }
    let session = Session::open(&package, &args.judging, &[])?;
    let evaluator = session.evaluator()?;
    if session.task.submissions.is_empty() {
        refuse!(
            "{} has no solutions to verify under submissions/accepted and the like",
            shown(&args.package)
        );
    }
    let mut tests = session.tests(&evaluator, None)?;
    tests.faults.extend(faults_as_saved(&evaluator, &tests)?);
    let mut solutions = Vec::new();
    if tests.faults.is_empty() {
        require_any(&tests, &package.join("data"))?;
        solutions = judge_submissions(&session, &evaluator, &tests.tests, args.all)?;
    }
    let heading = session.heading(&evaluator);
    let mut unchecked = session.task.unchecked.clone();
    if let skipped @ 1.. = evaluator.validators.skipped.len() {
        unchecked.push(counted(skipped, "input validator"));
    }
    let work = Work::Verify { unchecked };
    Ok(Results { heading, work, tests, passed_over: Vec::new(), solutions }.into())
}

/// Contest systems give programs the bytes of a file, not the cleaned form that has passed so far.
fn faults_as_saved(evaluator: &Evaluator, set: &TestSet) -> Result<Vec<String>> {
    let faults = evaluator.pool.map(&set.tests, |test| {
        let Some(file) = set.cleaned_files.get(&test.name) else { return Ok(None) };
        let input = read_input(file).map_err(Error::bad_call)?;
        let fault = evaluator.validators.fault(&Test { input, ..test.clone() })?;
        Ok(fault.map(|fault| format!("{fault} (the cause is the file's line ends or encoding)")))
    });
    faults.into_iter().filter_map(Result::transpose).collect()
}

fn judge_submissions(
    session: &Session,
    evaluator: &Evaluator,
    tests: &[Test],
    runs_all: bool,
) -> Result<Vec<SolutionEntry>> {
    let reference = session.reference_for_shrinking()?;
    let explainer = session.explainer(evaluator, reference.as_ref());
    let bar = session.progress(Some(session.task.submissions.len()), "submissions");
    Ok(evaluator.pool.map(&session.task.submissions, |submission| {
        let plan = SweepPlan {
            inputs: Inputs::Given(tests),
            ends_at: &|verdict| submission.is_settled_by(verdict) && !runs_all,
            on_run: &|| bar.tick(),
        };
        let evaluation = evaluator.evaluate(&submission.source, |solution| {
            Ok(explainer.conclude(solution, sweep(solution, &evaluator.pool, &plan)?))
        });
        bar.inc(1);
        session.entry(&submission.source, &evaluation, Role::Verified(submission))
    }))
}
