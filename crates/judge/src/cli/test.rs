//! `judge test`.

use super::args::TestArgs;
use super::discover::Discovered;
use super::outputs::Outputs;
use super::save::{check_folder, save_failure};
use super::session::Session;
use crate::error::{Result, refuse};
use crate::evaluate::{Inputs, SweepPlan};
use crate::explain::Debugger;
use crate::report::{Report, Results, Role, Saved, Work};
use crate::shrink::RightSolutions;

pub fn run(args: &TestArgs, outputs: &Outputs) -> Result<Report> {
    check_folder(args.save.as_deref())?;
    let choices = args.check.choices(&args.judging, None);
    let secrets = [&args.solutions, args.tests.as_slice()];
    let (session, task) = Session::on_problem(&args.problem, &choices, &args.judging, &secrets)?;
    let mut evaluator = session.evaluator(&task)?;
    let Discovered { mut sources, passed_over } = session.solutions(&task, &args.solutions)?;
    if let Some((part, parts)) = args.shard {
        if part > sources.len() {
            refuse!("shard {part}/{parts} is empty: there are only {} solutions", sources.len());
        }
        sources = sources.into_iter().skip(part - 1).step_by(parts).collect();
    }
    let tests = session.tests_to_judge(&mut evaluator, &args.problem, args.tests.as_deref())?;
    let reference = RightSolutions::of(&evaluator);
    let explainer = session.explainer(&evaluator, &reference, None);

    let is_single = sources.len() == 1;
    let bar = match is_single {
        true => session.progress(Some(tests.tests.len()), "tests"),
        false => session.progress(Some(sources.len()), "solutions"),
    };
    bar.tick();
    let (given, on_run) = (Vec::from_iter(&tests.tests), || bar.inc(is_single.into()));
    let plan = SweepPlan::until_a_failure(Inputs::Given(&given), &on_run);
    let scoring = task.scoring.as_ref().filter(|_| args.tests.is_none());
    let report = |solutions, saved| {
        let (heading, work) = (session.heading(&evaluator), Work::Test { saved });
        Report::from(Results { heading, work, tests: &tests, passed_over: &passed_over, solutions })
    };
    let judged = evaluator.pool.map(&sources, |source| {
        let mut evaluation = evaluator.evaluate(source, |solution| {
            Ok(explainer
                .conclude(solution, evaluator.run_tests(solution, &plan, scoring, args.all)?))
        });
        let saved = save_failure(args.save.as_deref(), "failed", &source.path, &evaluation);
        if is_single {
            bar.finish_and_clear();
            let entry = session.entry(source, &evaluation, Role::Tested);
            outputs.show_verdict(&report(vec![entry], saved.clone()));
        }
        let debugger = Debugger::new(&evaluator, source, args.debug);
        if evaluation.judged().is_some() {
            debugger.check_tests(&given);
        }
        debugger.conclude(&mut evaluation);
        bar.inc((!is_single).into());
        (session.entry(source, &evaluation, Role::Tested), saved)
    });
    let (solutions, saved) = judged.into_iter().unzip();
    Ok(report(solutions, Saved::join(saved)))
}
