//! `judge stress`.

use std::cell::LazyCell;
use std::slice::from_ref;
use std::time::Duration;

use super::args::{SearchArgs, StressArgs};
use super::discover::Discovered;
use super::outputs::Outputs;
use super::repeat::Repeat;
use super::save::{check_folder, save_failure};
use super::session::Session;
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::explain::Debugger;
use crate::report::{Report, Results, Role, Saved, SolutionEntry, Work};
use crate::search::{Cases, StressSearch};
use crate::task::{Test, TestSet};

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

impl SearchArgs {
    pub(super) fn prepare<'a>(
        &self,
        session: &Session,
        evaluator: &'a Evaluator,
        cases: Cases<'a>,
    ) -> StressSearch<'a> {
        StressSearch {
            evaluator,
            shrinks: session.shrinks(),
            cases,
            // Generators often read their seed into a 32-bit integer.
            seed: self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000)),
            max_cases: self.cases,
            budget: self.budget.or(self.cases.is_none().then_some(DEFAULT_BUDGET)),
        }
    }
}

pub fn run(args: &StressArgs, repeat: &Repeat, outputs: &Outputs) -> Result<Report> {
    check_folder(args.save.as_deref())?;
    let choices = args.check.choices(&args.judging, Some(&args.search.generator));
    let named = from_ref(&args.solution);
    let (session, task) = Session::on_problem(&args.problem, &choices, &args.judging, &[named])?;
    let mut evaluator = session.evaluator(&task)?;
    let Discovered { sources, passed_over } = session.solutions(&task, named)?;
    session.settle_time_limit(&mut evaluator, None)?;
    let search = args.search.prepare(&session, &evaluator, Cases::new(&evaluator)?);
    // A search needs no tests, so only those that can be read are held against its reference.
    let reference_check = LazyCell::new(|| match task.has_chosen_reference() {
        true => search.cases.check_reference(&evaluator.saved_tests().unwrap_or_default()),
        false => Ok(()),
    });
    if args.save.is_some() {
        reference_check.clone()?;
    }
    let explainer = session.explainer(&evaluator, search.cases.answers(), search.cases.generator());

    let bar = session.progress(search.max_cases.map(|cases| cases * sources.len()), "cases");
    let report = |solutions: Vec<SolutionEntry>, saved| {
        let (mut heading, work) =
            (session.heading(&evaluator), Work::Stress { seed: search.seed, saved });
        heading.notes.extend(search.note());
        if solutions.iter().any(SolutionEntry::has_failure)
            && let Err(doubt @ Error::BadCall(_)) = &*reference_check
        {
            heading.notes.push(format!("{doubt}, so it may be the one that is wrong"));
        }
        Report::from(Results {
            heading,
            work,
            tests: &TestSet::default(),
            passed_over: &passed_over,
            solutions,
        })
    };
    let (mut solutions, mut all_saved) = (Vec::new(), Vec::new());
    for source in &sources {
        let debugger = Debugger::new(&evaluator, source, args.debug);
        let on_case = |index, test: &Test| debugger.check_case(index, test);
        let mut evaluation = evaluator.evaluate(source, |solution| {
            Ok(explainer.conclude(solution, search.run(solution, &on_case, &|| bar.inc(1))?))
        });
        let saved = save_failure(args.save.as_deref(), "stress", &source.path, &evaluation);
        let failed = evaluation.judged().filter(|judged| judged.failure.is_some());
        let role = Role::Stressed {
            repeat: failed.map(|judged| repeat.reaching(search.seed, judged.cases)),
        };
        if sources.len() == 1 {
            bar.finish_and_clear();
            let entry = session.entry(source, &evaluation, role.clone());
            outputs.show_verdict(&report(vec![entry], saved.clone()));
        }
        debugger.conclude(&mut evaluation);
        solutions.push(session.entry(source, &evaluation, role));
        all_saved.push(saved);
    }
    Ok(report(solutions, Saved::join(all_saved)))
}
