//! `judge stress`.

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
use crate::report::{Report, Results, Role, Saved, Work};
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
    let named = from_ref(&args.solution);
    let secrets = [from_ref(&args.problem), named, args.check.reference.as_slice()];
    let session = Session::open(&args.judging, &secrets)?;
    let task = session
        .task(&args.problem, &args.check.choices(&args.judging, Some(&args.search.generator)))?;
    let mut evaluator = session.evaluator(&task)?;
    let Discovered { sources, passed_over } = session.solutions(&task, named)?;
    check_folder(args.save.as_deref()).map_err(Error::bad_call)?;
    session.settle_time_limit(&mut evaluator, None)?;
    let search = args.search.prepare(&session, &evaluator, Cases::new(&evaluator)?);
    let explainer = session.explainer(&evaluator, search.cases.answers(), search.cases.generator());

    let bar = session.progress(search.max_cases.map(|cases| cases * sources.len()), "cases");
    let report = |solutions, saved| {
        let (mut heading, work) =
            (session.heading(&evaluator), Work::Stress { seed: search.seed, saved });
        heading.notes.extend(search.note());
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
