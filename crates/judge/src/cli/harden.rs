//! `judge harden`.

use std::path::Path;

use knight_gen::support::files::metadata;
use knight_gen::support::terminal::shown;

use super::args::HardenArgs;
use super::discover::Discovered;
use super::save::{add_tests, check_folder};
use super::session::{Session, require_sound};
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluation, Inputs, SweepPlan, sweep};
use crate::report::{Report, Results, Role, Saved, Work};
use crate::search::{Cases, fewest_tests};
use crate::task::{Task, Test};

pub fn run(args: &HardenArgs) -> Result<Report> {
    let choices = args.check.choices(&args.judging, Some(&args.search.generator));
    let secrets = [&args.solutions, args.tests.as_slice()];
    let (session, task) = Session::on_problem(&args.problem, &choices, &args.judging, &secrets)?;
    let folder = folder_to_add_to(args, &task)?;
    check_folder(Some(folder))?;
    let mut evaluator = session.evaluator(&task)?;
    let Discovered { sources, passed_over } = session.solutions(&task, &args.solutions)?;
    let tests = session.tests(&evaluator, args.tests.as_deref())?;
    require_sound(&tests)?;
    session.settle_time_limit(&mut evaluator, args.tests.is_none().then_some(&tests))?;
    let search = args.search.prepare(&session, &evaluator, Cases::new(&evaluator)?);
    search.cases.check_reference(&tests)?;
    let explainer = session.explainer(&evaluator, search.cases.answers(), search.cases.generator());

    let bar = session.progress(Some(sources.len()), "solutions");
    let (given, on_run) = (Vec::from_iter(&tests.tests), || bar.tick());
    let plan = SweepPlan::until_a_failure(Inputs::Given(&given), &on_run);
    let judged = evaluator.pool.map(&sources, |source| {
        let evaluation = evaluator.evaluate(source, |solution| {
            let given = sweep(solution, evaluator.pool, &plan)?;
            let last = if given.find.is_some() {
                given
            } else {
                search.run(solution, &|_, _| (), plan.on_run)?
            };
            Ok(explainer.conclude(solution, last))
        });
        bar.inc(1);
        (session.entry(source, &evaluation, Role::Hardened), new_tests(evaluation))
    });

    let (solutions, finds): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
    let mut saved = Saved::default();
    if let Some(finds) = finds.into_iter().collect::<Option<Vec<_>>>() {
        let broken = sources.iter().zip(&finds).filter(|(_, finds)| !finds.is_empty());
        let broken: Vec<_> = broken.map(|(source, _)| source).collect();
        let chosen = fewest_tests(&evaluator, explainer.shrinker.as_ref(), &broken, finds.concat());
        saved = add_tests(folder, "harden", chosen);
    }
    let (mut heading, work) =
        (session.heading(&evaluator), Work::Harden { seed: search.seed, saved });
    heading.notes.extend(search.note());
    Ok(Results { heading, work, tests: &tests, passed_over: &passed_over, solutions }.into())
}

fn folder_to_add_to<'a>(args: &'a HardenArgs, task: &Task) -> Result<&'a Path> {
    match (&args.save, &args.tests) {
        (Some(folder), _) => Ok(folder),
        (None, Some(tests)) if metadata(tests).map_err(Error::bad_call)?.is_dir() => Ok(tests),
        (None, None) if task.is_plain_folder() && args.problem.is_dir() => Ok(&args.problem),
        (None, tests) => refuse!(
            "{} is no plain folder of tests: name one for the new tests with --save DIR",
            shown(tests.as_ref().unwrap_or(&args.problem))
        ),
    }
}

/// The new tests that a solution failed. `None` if its search was interrupted.
fn new_tests(evaluation: Evaluation) -> Option<Vec<Test>> {
    match evaluation {
        Evaluation::NotJudged(Error::Interrupted) => None,
        // A find as it came often catches other solutions too; a shrunk one seldom does.
        Evaluation::Judged(judged) if !judged.is_on_given_tests => {
            Some(judged.failure.map_or(Vec::new(), |failure| {
                [failure.shown].into_iter().chain(failure.found).collect()
            }))
        }
        _ => Some(Vec::new()),
    }
}
