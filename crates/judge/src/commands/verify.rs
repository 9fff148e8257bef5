//! `judge verify`.

use anyhow::Result;
use knight_gen::terminal::shown;

use super::session::{Session, require_any, valid_tests};
use crate::cli;
use crate::exit::refuse;
use crate::judging::Cases;
use crate::report::{Command, Expectation, Report};

pub fn run(args: &cli::Verify) -> Result<Report> {
    // A package's folder may be named after a built-in problem.
    let is_builtin = args.package.to_str().and_then(knight_gen::generator).is_some();
    let package = if is_builtin {
        std::path::Path::new(".").join(&args.package)
    } else {
        args.package.clone()
    };
    if !package.is_dir() {
        refuse!(
            "{} is not a folder; verify takes the folder of a problem package",
            shown(&args.package)
        );
    }
    let session = Session::open(&package, &args.judging, &[])?;
    let (court, mut report) = session.convene(Command::Verify)?;
    let submissions = &court.problem.submissions;
    if !court.problem.is_package() || submissions.is_empty() {
        refuse!(
            "{} has no solutions to verify under submissions/accepted and the like",
            shown(&args.package)
        );
    }
    let tests = valid_tests(&court, None, &mut report)?;
    if !report.faults.is_empty() {
        return Ok(report);
    }
    require_any(&tests, &package.join("data"))?;

    let bar = session.progress(Some(submissions.len()), "submissions");
    let cases = Cases::built_in(court.workshop, court.problem);
    report.solutions = court.crew.map(submissions, |submission| {
        let (mut solution, _) = court.hear(&submission.source, |trial, solution| {
            let ends_at = |verdict| submission.is_settled_by(verdict) && !args.all;
            trial.conclude(trial.sweep(&tests, &ends_at, &|| bar.tick())?, &cases, solution)
        });
        let verdicts: Vec<_> = solution.tests.iter().map(|run| run.verdict).collect();
        let met = solution.verdict.map(|_| submission.is_met_by(&verdicts));
        solution.expectation = Some(Expectation { folder: submission.folder.clone(), met });
        bar.inc(1);
        solution
    });
    Ok(report)
}
