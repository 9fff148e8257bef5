//! `judge mutate`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use knight_gen::support::terminal::shown;

use super::args::MutateArgs;
use super::discover::Discovered;
use super::save::{add_tests, check_folder};
use super::session::Session;
use crate::build::SourceTree;
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluation, Evaluator, Inputs, SweepPlan, sweep};
use crate::explain::Explainer;
use crate::mutate::Dialect;
use crate::report::{MutationResults, Report, Results, Role, Saved, Work};
use crate::search::{Cases, MutationSearch, Original, closing_tests};
use crate::shrink::Origin;
use crate::task::{ReferenceSource, Task, TestSet};
use crate::verdict::Verdict;

const NO_NEW_INPUTS: &str =
    "nothing makes new inputs here, so no hole can be proved: give --generator FILE";

pub fn run(args: &MutateArgs) -> Result<Report> {
    check_folder(args.save.as_deref())?;
    let choices = args.check.choices(&args.judging, Some(&args.search.generator));
    let secrets = [&args.solutions, args.tests.as_slice()];
    let (session, task) = Session::on_problem(&args.problem, &choices, &args.judging, &secrets)?;
    let Discovered { sources, mut passed_over } = solutions(args, &session, &task)?;
    let mut evaluator = session.evaluator(&task)?;
    let tests = session.tests_to_judge(&mut evaluator, &args.problem, args.tests.as_deref())?;

    let (mut entries, mut originals) = (Vec::new(), Vec::new());
    let checked = evaluator.pool.map(&sources, |source| check(&evaluator, &tests, source));
    for (source, (evaluation, original)) in sources.iter().zip(checked) {
        let entry = session.entry(source, &evaluation, Role::Tested);
        match original {
            Some(original) => originals.push(original),
            // Whether a package's own solutions pass is for `verify` to say.
            None if args.solutions.is_empty() && !entry.is_interrupted() => {
                passed_over
                    .push((source.path.clone(), format!("{}: {}", entry.label(), entry.gist())));
                continue;
            }
            None => {}
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        refuse!("no solution can be mutated:{}", listed(&passed_over));
    }

    let cases = match originals.first() {
        Some(first) => Cases::if_any(&evaluator, Origin::AnyTest, Some(first.source))?,
        None => None,
    };
    let stress = cases.map(|cases| args.search.prepare(&session, &evaluator, cases));
    let mut heading = session.heading(&evaluator);
    match &stress {
        Some(stress) => {
            stress.cases.check_reference(&tests)?;
            heading.notes.extend(stress.note());
        }
        None if originals.is_empty() => {}
        None if args.save.is_some() => refuse!("{NO_NEW_INPUTS}"),
        None => heading.notes.push(NO_NEW_INPUTS.to_owned()),
    }
    let shrinker = stress.as_ref().and_then(|stress| {
        session.explainer(&evaluator, stress.cases.answers(), stress.cases.generator()).shrinker
    });
    let search = MutationSearch {
        evaluator: &evaluator,
        tests: &tests.tests,
        originals: &originals,
        stress: stress.as_ref(),
        shrinker: shrinker.as_ref(),
        progress: &|total, unit| {
            let bar = session.progress(total, unit);
            bar.tick();
            Box::new(move || bar.inc(1))
        },
    };
    let (mut mutations, mut saved) = (Vec::new(), Saved::default());
    let bar = session.progress(Some(originals.len()), "solutions");
    for original in &originals {
        match search.run(original, &mutations) {
            Ok(mutation) => mutations.push(mutation),
            Err(Error::Interrupted) if !mutations.is_empty() => {
                saved.errors.push(Error::Interrupted);
                break;
            }
            Err(error) => return Err(error),
        }
        bar.inc(1);
    }
    if let Some(folder) = args.save.as_ref().filter(|_| saved.errors.is_empty()) {
        saved = add_tests(folder, "mutate", closing_tests(&search, &mutations));
    }
    if args.save.is_some() && saved.tests.is_empty() && saved.errors.is_empty() {
        heading.notes.push("no hole was proved, so no test was saved".to_owned());
    }
    if let (None, [_, ..], [first, ..]) = (&task.reference, &saved.tests[..], &originals[..]) {
        let path = shown(&first.source.path);
        heading
            .notes
            .push(format!("the new answers are those of {path}; --reference names another"));
    }
    heading.notes.extend(BTreeSet::from_iter(mutations.iter().flat_map(|it| it.notes.clone())));
    let results = MutationResults::new(&mutations, &tests);
    let work = Work::Mutate { seed: stress.as_ref().map(|it| it.seed), saved, results };
    Ok(Results { heading, work, tests: &tests, passed_over: &passed_over, solutions: entries }
        .into())
}

/// Those that are named, or else the task's right ones, as far as their languages can be mutated.
fn solutions(args: &MutateArgs, session: &Session, task: &Task) -> Result<Discovered> {
    let mut found = match (&args.solutions[..], &task.reference) {
        ([], Some(ReferenceSource::Chosen(chosen))) if task.right_solutions.is_empty() => {
            Discovered { sources: vec![chosen.clone()], passed_over: Vec::new() }
        }
        ([], _) => Discovered { sources: task.right_solutions.clone(), passed_over: Vec::new() },
        (named, _) => session.solutions(task, named)?,
    };
    if found.sources.is_empty() {
        refuse!("{} has no accepted solution: name a right one after it", shown(&args.problem));
    }
    let is_foreign =
        |source: &mut SourceTree| session.language(source).and_then(Dialect::of).is_none();
    for source in found.sources.extract_if(.., is_foreign) {
        found
            .passed_over
            .push((source.path, "only C, C++, Java and Python are mutated".to_owned()));
    }
    if found.sources.is_empty() {
        refuse!("no solution can be mutated:{}", listed(&found.passed_over));
    }
    Ok(found)
}

fn listed(passed_over: &[(PathBuf, String)]) -> String {
    passed_over.iter().map(|(path, reason)| format!("\n  {}: {reason}", shown(path))).collect()
}

/// How `source` does on the tests, and itself as an original if it passes them.
fn check<'a>(
    evaluator: &'a Evaluator,
    tests: &TestSet,
    source: &'a SourceTree,
) -> (Evaluation, Option<Original<'a>>) {
    let given = Vec::from_iter(&tests.tests);
    let plan = SweepPlan::until_a_failure(Inputs::Given(&given), &|| ());
    let (explainer, mut original) = (Explainer { task: evaluator.task, shrinker: None }, None);
    let evaluation = evaluator.evaluate(source, |solution| {
        if solution.info.sources.is_empty() {
            refuse!("it uses a file from outside the package, so its source may not be shown");
        }
        let judged = explainer.conclude(solution, sweep(solution, evaluator.pool, &plan)?);
        if judged.verdict() == Verdict::AC {
            let times = judged.runs.iter().map(|run| run.cpu).collect();
            original = Some(Original { source, solution: solution.clone(), times });
        }
        Ok(judged)
    });
    (evaluation, original)
}
