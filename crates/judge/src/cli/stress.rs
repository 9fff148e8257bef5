//! `judge stress`.

use std::slice::from_ref;
use std::time::Duration;

use knight_gen::support::terminal::shown;

use super::args::{SearchArgs, StressArgs};
use super::discover::Discovered;
use super::repeat::Repeat;
use super::save::save;
use super::session::Session;
use crate::error::{Result, refuse};
use crate::evaluate::Evaluator;
use crate::report::{Addition, Report, Results, Role, Saved, Work};
use crate::search::{Cases, StressSearch};
use crate::task::TestSet;

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

impl SearchArgs {
    pub(super) fn prepare<'a>(
        &self,
        session: &Session,
        evaluator: &'a Evaluator,
    ) -> Result<StressSearch<'a>> {
        let (generator, reference) = (self.generator.as_deref(), self.reference.as_deref());
        Ok(StressSearch {
            evaluator,
            cases: Cases::new(evaluator.builder, evaluator.task, generator, reference)?,
            // Generators often read their seed into a 32-bit integer.
            seed: self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000)),
            max_cases: self.cases,
            budget: self.budget.or(self.cases.is_none().then_some(DEFAULT_BUDGET)),
            tries_further: session.shrinks() && evaluator.task.shrinker.is_none(),
        })
    }
}

pub fn run(args: &StressArgs, repeat: &Repeat) -> Result<Report> {
    let named = from_ref(&args.solution);
    let secrets = [from_ref(&args.problem), named, args.search.reference.as_slice()];
    let session = Session::open(&args.judging, &secrets)?;
    let task = session.task(&args.problem)?;
    let mut evaluator = session.evaluator(&task)?;
    let Discovered { sources, passed_over } = session.solutions(&task, named)?;
    if let Some(folder) = args.save.as_ref().filter(|folder| folder.exists() && !folder.is_dir()) {
        refuse!("--save needs a folder, and {} is not one", shown(folder));
    }
    session.settle_time_limit(&mut evaluator, None)?;
    let search = args.search.prepare(&session, &evaluator)?;
    let explainer = session.explainer(&evaluator, Some(&search.cases.reference));

    let bar = session.progress(search.max_cases.map(|cases| cases * sources.len()), "cases");
    let (mut solutions, mut saved) = (Vec::new(), Saved::default());
    for source in &sources {
        let evaluation = evaluator.evaluate(source, |solution| {
            Ok(explainer.conclude(solution, search.run(solution, &|| bar.inc(1))?))
        });
        if let (Some(failure), Some(folder)) = (evaluation.failure(), &args.save) {
            match save(folder, "stress", "ans", &failure.shown) {
                Ok(input) => {
                    saved.tests.push(Addition { input, catches: vec![source.path.clone()] })
                }
                Err(error) => saved.errors.push(error.into()),
            }
        }
        let failed = evaluation.judged().filter(|judged| judged.failure.is_some());
        let repeat = failed.map(|judged| repeat.reaching(search.seed, judged.cases));
        solutions.push(session.entry(source, &evaluation, Role::Stressed { repeat }));
    }
    let (heading, work) = (session.heading(&evaluator), Work::Stress { seed: search.seed, saved });
    Ok(Results { heading, work, tests: TestSet::default(), passed_over, solutions }.into())
}
