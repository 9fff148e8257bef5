//! One solution against many tests in parallel, with the result of going through them in order.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyhow::Result;

use super::trial::{Outcome, Trial};
use crate::problem::Test;
use crate::report::TestRun;
use crate::sandbox::Company;
use crate::verdict::Verdict;

/// A failing test, and what the solution did with it.
pub struct Find {
    pub index: usize,
    pub test: Test,
    pub outcome: Outcome,
}

pub struct Plan<'a> {
    pub count: usize,
    /// Test `index`, or `None` to end early.
    pub test: &'a (dyn Fn(usize) -> Result<Option<Cow<'a, Test>>> + Sync),
    /// Whether a verdict makes later tests needless.
    pub ends_at: &'a (dyn Fn(Verdict) -> bool + Sync),
    /// Whether to list every run.
    pub lists_runs: bool,
    pub on_run: &'a (dyn Fn() + Sync),
}

#[derive(Default)]
pub struct Sweep {
    pub cases: usize,
    pub runs: Vec<TestRun>,
    /// The first failure. Only its output is kept, so memory stays bounded.
    pub find: Option<Find>,
}

#[derive(Default)]
struct Tally {
    judged: usize,
    runs: Vec<(usize, TestRun)>,
    find: Option<Find>,
    error: Option<(usize, anyhow::Error)>,
}

pub fn sweep(trial: &Trial, plan: &Plan) -> Result<Sweep> {
    let crew = &trial.court.crew;
    let company = if crew.jobs == 1 { Company::Alone } else { Company::Shared };
    // The first test that ends the sweep. Later ones that were already running do not count.
    let last = AtomicUsize::new(usize::MAX);
    let (tally, rerunning) = (Mutex::new(Tally::default()), Mutex::new(()));

    let step = |index: usize| -> Result<bool> {
        let Some(test) = (plan.test)(index)? else { return Ok(false) };
        let mut outcome = trial.judge(&test, company)?;
        let close_call = company == Company::Shared && outcome.is_close_call();
        let _turn = close_call.then(|| rerunning.lock());
        if close_call && index < last.load(SeqCst) {
            outcome = trial.judge(&test, Company::Alone)?;
        }
        let ends = (plan.ends_at)(outcome.verdict);
        if ends {
            last.fetch_min(index, SeqCst);
        }
        (plan.on_run)();

        let mut tally = tally.lock().unwrap();
        tally.judged += 1;
        tally.runs.extend(
            plan.lists_runs
                .then(|| (index, TestRun::new(&test.name, outcome.verdict, &outcome.facts))),
        );
        if outcome.verdict != Verdict::AC
            && tally.find.as_ref().is_none_or(|find| index < find.index)
        {
            tally.find = Some(Find { index, test: test.into_owned(), outcome });
        }
        Ok(!ends)
    };
    crew.spread(plan.count, |index| {
        let goes_on = step(index).unwrap_or_else(|error| {
            let first = &mut tally.lock().unwrap().error;
            if first.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                *first = Some((index, error));
            }
            false
        });
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });

    let (Tally { judged, mut runs, find, error }, last) =
        (tally.into_inner().unwrap(), last.into_inner());
    if let Some((_, error)) = error.filter(|(index, _)| *index < last) {
        return Err(error);
    }
    runs.retain(|(index, _)| *index <= last);
    runs.sort_by_key(|(index, _)| *index);
    Ok(Sweep {
        cases: judged.min(last.saturating_add(1)),
        runs: runs.into_iter().map(|(_, run)| run).collect(),
        find,
    })
}
