//! `judge verify`.

use knight_gen::support::files::is_archive;
use knight_gen::support::terminal::shown;

use super::args::VerifyArgs;
use super::session::{Session, require_any};
use crate::error::{Result, refuse};
use crate::evaluate::{Evaluator, Inputs, SweepPlan, sweep};
use crate::report::{Report, Results, Role, SolutionEntry, Work};
use crate::task::{Test, spelled_as_folder};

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
    let tests = session.tests(&evaluator, None)?;
    let mut solutions = Vec::new();
    if tests.faults.is_empty() {
        require_any(&tests, &package.join("data"))?;
        solutions = judge_submissions(&session, &evaluator, &tests.tests, args.all)?;
    }
    let heading = session.heading(&evaluator);
    Ok(Results { heading, work: Work::Verify, tests, passed_over: Vec::new(), solutions }.into())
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
