//! `judge run`.

use std::slice::from_ref;

use knight_gen::support::files::is_archive;
use knight_gen::support::terminal::shown;

use super::args::{JudgingArgs, RunArgs};
use super::outputs::write_all;
use super::session::Session;
use crate::error::{Exit, Result, refuse};
use crate::evaluate::{Evaluation, Find, Sweep};
use crate::explain::{Debugger, stray_files, unexplained};
use crate::report::{Role, terminal};
use crate::task::{Task, Test};

pub fn run(args: &RunArgs) -> Result<Exit> {
    if args.solution.is_dir() || is_archive(&args.solution) {
        refuse!("{} is a folder or a zip; name the source file to run", shown(&args.solution));
    }
    let judging = JudgingArgs { tools: args.tools.clone(), ..JudgingArgs::default() };
    let session = Session::open(&judging, &[from_ref(&args.solution)])?;
    let task = Task::with_limits(args.limits.stated());
    let evaluator = session.evaluator(&task)?;
    let source = session.solutions(&task, from_ref(&args.solution))?.sources.remove(0);

    let (mut kept, mut stray) = (None, Vec::new());
    let mut evaluation = evaluator.evaluate(&source, |solution| {
        let (outcome, input) = solution.attend()?;
        let is_kept = input.is_some();
        let test = Test::new(String::new(), input.unwrap_or_default(), Vec::new(), &task.settings);
        kept = is_kept.then(|| test.clone());
        stray.extend(
            stray_files(&solution.info, &test, &outcome).into_iter().map(|(_, finding)| finding),
        );
        let find = outcome.check.reason.is_some().then_some(Find { index: 0, test, outcome });
        let sweep =
            Sweep { is_on_given_tests: true, cases: 1, runs: Vec::new(), find, score: None };
        Ok(unexplained(solution, sweep))
    });
    let show = |text: String| write_all(anstream::stderr(), text.as_bytes());
    show(terminal::ending(&session.entry(&source, &evaluation, Role::Tested)))?;

    // The debug build gets the same input again, so that the run above is the usual one.
    if let Some(test) = &kept {
        let debugger = Debugger::new(&evaluator, &source, args.debug);
        if evaluation.judged().is_some_and(|judged| judged.failure.is_none()) {
            debugger.check_tests(&[&test.clone().into()]);
        }
        debugger.conclude(&mut evaluation);
    }
    if let Evaluation::Judged(judged) = &mut evaluation {
        judged.findings.splice(..0, stray);
    }
    let entry = session.entry(&source, &evaluation, Role::Tested);
    show(terminal::findings(&entry))?;
    Ok(entry.exit())
}
