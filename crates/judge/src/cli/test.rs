//! `judge test`.

use super::args::TestArgs;
use super::discover::Discovered;
use super::session::{Session, require_any, require_sound};
use crate::error::{Result, refuse};
use crate::evaluate::{Inputs, SweepPlan, sweep};
use crate::report::{Report, Results, Role, Work};
use crate::verdict::Verdict;

pub fn run(args: &TestArgs) -> Result<Report> {
    let secrets = [&args.solutions, args.tests.as_slice()].concat();
    let session = Session::open(&args.problem, &args.judging, &secrets)?;
    let evaluator = session.evaluator()?;
    let Discovered { mut sources, passed_over } = session.solutions(&args.solutions)?;
    if let Some((part, parts)) = args.shard {
        if part > sources.len() {
            refuse!("shard {part}/{parts} is empty: there are only {} solutions", sources.len());
        }
        sources = sources.into_iter().skip(part - 1).step_by(parts).collect();
    }
    let tests = session.tests(&evaluator, args.tests.as_deref())?;
    require_sound(&tests)?;
    require_any(&tests, args.tests.as_ref().unwrap_or(&args.problem))?;
    let reference = session.reference_for_shrinking()?;
    let explainer = session.explainer(&evaluator, reference.as_ref());

    let is_single = sources.len() == 1;
    let bar = match is_single {
        true => session.progress(Some(tests.tests.len()), "tests"),
        false => session.progress(Some(sources.len()), "solutions"),
    };
    bar.tick();
    let plan = SweepPlan {
        inputs: Inputs::Given(&tests.tests),
        ends_at: &|verdict| verdict != Verdict::AC && !args.all,
        on_run: &|| bar.inc(is_single.into()),
    };
    let solutions = evaluator.pool.map(&sources, |source| {
        let evaluation = evaluator.evaluate(source, |solution| {
            Ok(explainer.conclude(solution, sweep(solution, &evaluator.pool, &plan)?))
        });
        bar.inc((!is_single).into());
        session.entry(source, &evaluation, Role::Tested)
    });
    let heading = session.heading(&evaluator);
    Ok(Results { heading, work: Work::Test, tests, passed_over, solutions }.into())
}
