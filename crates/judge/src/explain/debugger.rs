//! Runs a solution's debug build to find the line of a bug. Nothing here changes a verdict.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::sentences::{Certainty, NO_RETURN};
use super::slips::differ_in_substance;
use super::{findings, suspects};
use crate::build::{Built, DebugForm, Profile, SourceTree};
use crate::error::{Error, Result, fail};
use crate::evaluate::{
    DebugGap, Evaluation, Evaluator, Failure, Finding, Judged, Measurement, OutputSlip, Reason,
    SolutionRunner,
};
use crate::sandbox::Concurrency;
use crate::task::{Limits, StoredTest, Test};
use crate::verdict::Verdict;

/// How many times as long a debug build may take, and how many times as much stack.
const SLOWER: u32 = 30;
const DEEPER: u64 = 16;
const LEAST_TIME: Duration = Duration::from_secs(2);
const MOST_TIME: Duration = Duration::from_secs(10);
/// Beside twice the memory limit: for the stack and the sanitizer's own needs.
const MORE_MEMORY_MIB: u64 = 1024;
/// After this many tests that were too large, the others are left out.
const MOST_UNFINISHED: usize = 3;

pub struct Debugger<'a> {
    evaluator: &'a Evaluator<'a>,
    source: &'a SourceTree,
    /// Made when it is first needed. An error says why there is none.
    build: OnceLock<Result<SolutionRunner<'a>>>,
    /// The runs on tests that may have passed, by the test's number. Only those that showed something.
    checked: Mutex<BTreeMap<usize, DebugRun>>,
    checks_all: bool,
}

#[derive(Default)]
struct DebugRun {
    findings: Vec<Finding>,
    gap: Option<DebugGap>,
    output: Vec<u8>,
}

impl DebugRun {
    fn failed(why: Error) -> Self {
        Self { gap: Some(DebugGap::NoRuns(why)), ..Self::default() }
    }
}

impl<'a> Debugger<'a> {
    /// With `checks_all`, tests that pass are looked at too.
    pub fn new(evaluator: &'a Evaluator<'a>, source: &'a SourceTree, checks_all: bool) -> Self {
        Self { evaluator, source, build: OnceLock::new(), checked: Mutex::default(), checks_all }
    }

    /// Looks at each of `tests`, if passing tests are looked at.
    pub fn check_tests(&self, tests: &[&StoredTest]) {
        if !self.checks_all {
            return;
        }
        self.evaluator.pool.spread(tests.len(), |index| {
            let is_hopeless = self.count_unfinished() >= MOST_UNFINISHED;
            let left_out =
                || DebugRun { gap: Some(DebugGap::Unfinished(1)), ..DebugRun::default() };
            let check = || {
                tests[index]
                    .load()
                    .map_or_else(|why| DebugRun::failed(why.into()), |test| self.check(&test))
            };
            self.keep(index, if is_hopeless { left_out() } else { check() });
            ControlFlow::Continue(())
        });
    }

    /// The same for case `index` of a search, up to the first that shows something.
    pub fn check_case(&self, index: usize, test: &Test) {
        if self.checks_all && self.checked.lock().unwrap().range(..index).next().is_none() {
            let mut run = self.check(test);
            if let Some(first) = run.findings.first_mut() {
                first.input = Some(test.input.clone());
            }
            self.keep(index, run);
            let mut checked = self.checked.lock().unwrap();
            while checked.len() > 1 {
                checked.pop_last();
            }
        }
    }

    fn check(&self, test: &Test) -> DebugRun {
        if self.form().is_some_and(|form| form.helps_with(Verdict::AC)) {
            self.run(test, None)
        } else {
            DebugRun::default()
        }
    }

    fn keep(&self, index: usize, run: DebugRun) {
        if !run.findings.is_empty() || run.gap.is_some() {
            self.checked.lock().unwrap().insert(index, DebugRun { output: Vec::new(), ..run });
        }
    }

    fn count_unfinished(&self) -> usize {
        let checked = self.checked.lock().unwrap();
        checked.values().filter(|run| matches!(run.gap, Some(DebugGap::Unfinished(_)))).count()
    }

    /// Adds what can be found about its failure, and what the checks found.
    pub fn conclude(self, evaluation: &mut Evaluation) {
        let Evaluation::Judged(judged) = evaluation else { return };
        if judged.failure.is_none() && !self.checks_all {
            return;
        }
        let Ok(Built::Ready(usual)) = self.evaluator.prepare(self.source) else { return };
        if let Some(failure) =
            judged.failure.as_deref_mut().filter(|it| self.checks_all || is_open(it))
        {
            (judged.findings, judged.debug_gap) = self.examine(failure, &usual);
        }
        self.add_checks(judged);
        if judged.debug_gap == Some(DebugGap::NoRuns(Error::Interrupted)) {
            *evaluation = Evaluation::NotJudged(Error::Interrupted);
            return;
        }
        let is_lucky = matches!(judged.debug_gap, Some(DebugGap::Differs(..)));
        let least = if is_lucky { Certainty::Unsure } else { Certainty::Sure };
        judged.findings.extend(findings::of_build(&usual.info, least));
    }

    fn examine(
        &self,
        failure: &mut Failure,
        usual: &SolutionRunner,
    ) -> (Vec<Finding>, Option<DebugGap>) {
        let Some((DebugRun { mut findings, gap, output }, form)) =
            self.rerun(failure, usual.limits).zip(self.form())
        else {
            return (findings::of_build(&usual.info, Certainty::MayNotReturn), None);
        };
        let always_returns = form.checks_returns
            && gap.is_none()
            && findings.iter().all(|it| it.message != NO_RETURN);
        let least = if always_returns { Certainty::Unsure } else { Certainty::MayNotReturn };
        findings.extend(findings::of_build(&usual.info, least));
        if failure.run.verdict == Verdict::TLE {
            // What a stopped program has printed is mostly still in its buffer.
            if output.starts_with(&failure.output) {
                failure.output = output;
            }
        } else if findings.is_empty()
            && gap.is_none()
            && form.fills_variables()
            && differ_in_substance(&failure.shown.answer, &failure.output, &output)
        {
            findings = suspects::of(&usual.info.sources, &failure.shown);
        }
        (findings, gap.filter(|gap| matches!(gap, DebugGap::NoRuns(_) | DebugGap::NoLine)))
    }

    fn form(&self) -> Option<&DebugForm> {
        self.source.language(&self.evaluator.builder.languages)?.debug.as_ref()
    }

    fn add_checks(&self, judged: &mut Judged) {
        let unfinished = self.count_unfinished();
        for DebugRun { findings, gap, .. } in
            std::mem::take(&mut *self.checked.lock().unwrap()).into_values()
        {
            judged.findings.extend(findings);
            let gap = match gap {
                Some(DebugGap::Unfinished(_)) => Some(DebugGap::Unfinished(unfinished)),
                // That is no news about a solution that fails.
                Some(DebugGap::Differs(..)) if judged.failure.is_some() => None,
                other => other,
            };
            judged.debug_gap = judged.debug_gap.take().or(gap);
        }
    }

    fn rerun(&self, failure: &Failure, limits: Limits) -> Option<DebugRun> {
        let form = self.form()?;
        let changes_only_stack = form.flags.is_empty() && form.run.is_empty();
        let is_worth_it = match failure.reason {
            _ if changes_only_stack && !means_overflow(&failure.run, limits, form.stack_mib) => {
                false
            }
            Reason::CpuTime { .. } => failure.run.was_stopped,
            Reason::Deadlock | Reason::Sleeps { .. } => false,
            _ => failure.findings.is_empty(),
        };
        (is_worth_it && form.helps_with(failure.run.verdict))
            .then(|| self.run(&failure.shown, Some(&failure.run)))
    }

    /// `failed` is the usual build's run on `test`, if that is known to fail.
    fn run(&self, test: &Test, failed: Option<&Measurement>) -> DebugRun {
        let build = self.build.get_or_init(|| {
            match self.evaluator.prepare_in(self.source, Profile::Debug)? {
                Built::Ready(solution) => Ok(solution),
                Built::Rejected(errors) => {
                    fail!("{}", errors.gist())
                }
            }
        });
        let run = build
            .as_ref()
            .map_err(Error::clone)
            .and_then(|solution| run_build(solution, test, failed));
        run.unwrap_or_else(DebugRun::failed)
    }
}

/// Whether nothing has explained it yet. A crash has a line even if a hint knows its cause.
fn is_open(failure: &Failure) -> bool {
    // A wrong order may come from a comparison that overflows.
    let has_right_values = failure.slip.as_ref().is_some_and(|slip| *slip != OutputSlip::Order);
    let is_explained =
        failure.hint.is_some() || has_right_values || failure.reason == Reason::OnlyBlanksDiffer;
    failure.findings.is_empty() && (failure.run.verdict != Verdict::WA || !is_explained)
}

fn run_build(
    solution: &SolutionRunner,
    test: &Test,
    failed: Option<&Measurement>,
) -> Result<DebugRun> {
    let usual = solution.limits;
    let time = match failed {
        Some(run) if run.verdict == Verdict::TLE => usual.time.min(MOST_TIME),
        Some(run) => (LEAST_TIME + run.cpu * SLOWER).min(MOST_TIME),
        None => MOST_TIME.max(2 * usual.time),
    };
    // Beside other programs, a run is stopped at twice its limit.
    let limits = Limits {
        time: time / 2,
        margin: 1.0,
        memory_mib: 2 * usual.memory_mib + MORE_MEMORY_MIB,
        ..usual
    };
    let outcome = solution.with_limits(limits).judge(test, Concurrency::Shared)?;

    let mut seen = findings::of_run(&solution.info, test, &outcome.facts.stderr);
    let before = seen.len();
    let stack_mib = solution.info.language.debug.as_ref().and_then(|debug| debug.stack_mib);
    seen.retain(|it| {
        !it.is_stack_overflow || failed.is_some_and(|run| means_overflow(run, usual, stack_mib))
    });
    let gap = match outcome.verdict() {
        _ if seen.len() < before || outcome.facts.stopped.is_some() => {
            Some(DebugGap::Unfinished(1))
        }
        _ if seen.is_empty() && outcome.facts.stderr.contains("ERROR: AddressSanitizer") => {
            Some(DebugGap::NoLine)
        }
        verdict @ (Verdict::WA | Verdict::RE)
            if seen.is_empty() && failed.is_none() && !test.answer.is_empty() =>
        {
            Some(DebugGap::Differs(verdict, test.name.clone()))
        }
        _ => None,
    };
    Ok(DebugRun {
        findings: seen.into_iter().map(|it| it.finding).collect(),
        gap,
        output: outcome.output,
    })
}

/// Whether a debug run that overflows its stack says something about the usual `run`. It does not
/// if a recursion that ends there may need that much here.
fn means_overflow(run: &Measurement, limits: Limits, stack_mib: Option<u64>) -> bool {
    let used_mib = run.memory_kib >> 10;
    match run.verdict {
        Verdict::MLE => true,
        Verdict::TLE if 4 * used_mib >= limits.memory_mib => true,
        _ => stack_mib.is_some_and(|stack| DEEPER * used_mib <= stack),
    }
}
