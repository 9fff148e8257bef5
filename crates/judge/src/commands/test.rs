//! `judge test`.

use anyhow::Result;

use super::session::{Session, require_any, require_sound, valid_tests};
use crate::cli;
use crate::exit::refuse;
use crate::judging::Cases;
use crate::report::{Command, Report};
use crate::verdict::Verdict;

pub fn run(args: &cli::Test) -> Result<Report> {
    let session = Session::open(
        &args.problem,
        &args.judging,
        &[&args.solutions, args.tests.as_slice()].concat(),
    )?;
    let (court, mut report) = session.convene(Command::Test)?;
    let mut sources = session.solutions(&args.solutions, &mut report)?;
    if let Some((part, parts)) = args.shard {
        if part > sources.len() {
            refuse!("shard {part}/{parts} is empty: there are only {} solutions", sources.len());
        }
        sources = sources.into_iter().skip(part - 1).step_by(parts).collect();
    }
    let tests = valid_tests(&court, args.tests.as_deref(), &mut report)?;
    require_sound(&report)?;
    require_any(&tests, args.tests.as_ref().unwrap_or(&args.problem))?;

    let is_single = sources.len() == 1;
    let bar = if is_single {
        session.progress(Some(tests.len()), "tests")
    } else {
        session.progress(Some(sources.len()), "solutions")
    };
    bar.tick();
    let cases = Cases::built_in(court.workshop, court.problem);
    report.solutions = court.crew.map(&sources, |source| {
        let (solution, _) = court.hear(source, |trial, solution| {
            let ends_at = |verdict| verdict != Verdict::AC && !args.all;
            let sweep = trial.sweep(&tests, &ends_at, &|| bar.inc(is_single.into()))?;
            trial.conclude(sweep, &cases, solution)
        });
        bar.inc((!is_single).into());
        solution
    });
    Ok(report)
}
