//! Runs one student's program on every test, and finds a failure that may be shown to them.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use crate::build::{SourceTree, cache};
use crate::error::{Error, Result};
use crate::evaluate::{
    Evaluation, Evaluator, Inputs, Judged, RunMemory, SolutionRunner, Sweep, SweepPlan, sweep,
};
use crate::explain::{Debugger, Explainer, unexplained};
use crate::search::{Cases, StressSearch};
use crate::shrink::{IsAllowed, Origin, RightSolutions, Shrinker};
use crate::task::{Scoring, StoredTest, TestSet};
use crate::verdict::Verdict;

/// A program that times out on this many smallest tests is not run on the others.
pub const SMALLEST_TESTS: usize = 5;
const FULL_MARK: f64 = 100.0;
/// For each student's search.
const NEW_CASES: usize = 1000;
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// Far from the seeds that tests are usually made with.
const SEED: u64 = 700_000_001;

pub struct Marker<'a> {
    evaluator: &'a Evaluator<'a>,
    tests: &'a TestSet,
    scoring: Option<&'a Scoring>,
    runs_all: bool,
    shrinks: bool,
    /// See [`RunMemory::for_marks`].
    series: u64,
    right: RightSolutions<'a>,
    /// Made when a student first needs it.
    search: OnceLock<Result<Option<StressSearch<'a>>>>,
    secret_inputs: OnceLock<Result<HashSet<String>>>,
    search_errors: OnceLock<Error>,
}

pub struct Marked {
    /// On the tests. Its failure is for the teacher only, unless it is on a sample.
    pub evaluation: Evaluation,
    /// It timed out on the smallest tests.
    pub was_cut_short: bool,
    /// The same for failures that have the same explanation.
    pub cause: String,
    /// Its failure is on a sample or on a new input.
    pub public: Option<Evaluation>,
}

impl<'a> Marker<'a> {
    pub fn new(
        evaluator: &'a Evaluator,
        tests: &'a TestSet,
        scoring: Option<&'a Scoring>,
        runs_all: bool,
        shrinks: bool,
        series: u64,
    ) -> Self {
        let (right, (search, secret_inputs, search_errors)) =
            (RightSolutions::of(evaluator), Default::default());
        Self {
            evaluator,
            tests,
            scoring,
            runs_all,
            shrinks,
            series,
            right,
            search,
            secret_inputs,
            search_errors,
        }
    }

    /// Why students got no new inputs, if something went wrong with those.
    pub fn search_error(&self) -> Option<&Error> {
        self.search_errors.get()
    }

    /// Whether no secret test has `input`, however it is spaced.
    pub fn may_show(&self, input: &[u8]) -> bool {
        let digest = |input: &[u8]| {
            cache::key(input.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()))
        };
        let secrets = self.secret_inputs.get_or_init(|| {
            let secret = self.tests.tests.iter().filter(|test| !self.is_sample(&test.name));
            secret.map(|test| Ok(digest(&test.load()?.input))).collect()
        });
        secrets.as_ref().is_ok_and(|secrets| !secrets.contains(&digest(input)))
    }

    /// The most that a program can score, if that is known.
    pub fn best_score(&self) -> Option<f64> {
        self.scoring.map_or(Some(FULL_MARK), |scoring| scoring.best)
    }

    /// By the problem's scores, or else with all tests worth the same.
    pub fn score(&self, evaluation: &Evaluation) -> f64 {
        let Some(judged) = evaluation.judged() else { return 0.0 };
        let equally = FULL_MARK * judged.passed() as f64 / self.tests.tests.len() as f64;
        judged.score.as_ref().map_or((100.0 * equally).round() / 100.0, |score| score.total.score)
    }

    fn is_sample(&self, test: &str) -> bool {
        self.tests.samples.contains(test)
    }

    /// A failure whose cause is the `known` one is not explained again.
    pub fn mark(&self, source: &SourceTree, known: Option<&str>) -> Marked {
        let (mut was_cut_short, mut cause, mut public) = (false, String::new(), None);
        let mut evaluation = self.evaluator.evaluate(source, |solution| {
            let memory = &RunMemory::for_marks(self.evaluator, solution, self.series)?;
            let whole;
            (whole, was_cut_short) = self.run_tests(solution, memory)?;
            let Some(find) = &whole.find else { return Ok(unexplained(solution, whole)) };
            let named = |name: &str| self.tests.tests.iter().find(|test| test.name == name);
            let mut failed = whole.runs.iter().filter(|run| run.verdict != Verdict::AC);
            let sample =
                failed.find(|run| self.is_sample(&run.test)).and_then(|run| named(&run.test));
            for test in named(&find.test.name).into_iter().chain(sample) {
                cause += &format!("{} {} {};", test.name, test.digest()?, find.outcome.verdict());
            }
            if known == Some(&cause) {
                return Ok(unexplained(solution, whole));
            }
            public = match sample {
                Some(sample) => Some(self.explain(
                    solution,
                    self.run(solution, memory, &[sample], false)?,
                    None,
                )),
                None => self.search(solution)?,
            };
            // One small input is enough for the teacher too.
            Ok(match public {
                Some(_) => unexplained(solution, whole),
                None => self.explainer(None, &|_| true).conclude(solution, whole),
            })
        });
        let mut public = public.map(|judged| Evaluation::Judged(Box::new(judged)));
        if known != Some(&cause) {
            let is_the_same =
                public.as_ref().is_some_and(|it| it.verdict() == evaluation.verdict());
            for one in public.iter_mut().chain((!is_the_same).then_some(&mut evaluation)) {
                Debugger::new(self.evaluator, source, false).conclude(one);
            }
        }
        if let Some(Evaluation::NotJudged(error)) = &public {
            evaluation = Evaluation::NotJudged(error.clone());
        }
        Marked { evaluation, was_cut_short, cause, public }
    }

    /// Also tells whether it was cut short.
    fn run_tests(&self, solution: &SolutionRunner, memory: &RunMemory) -> Result<(Sweep, bool)> {
        let mut places = Vec::from_iter(0..self.tests.tests.len());
        if !self.runs_all && places.len() > SMALLEST_TESTS {
            places.sort_by_key(|&place| self.tests.tests[place].input_bytes());
            places[..SMALLEST_TESTS].sort();
            let smallest: Vec<_> =
                places[..SMALLEST_TESTS].iter().map(|&it| &self.tests.tests[it]).collect();
            let first = self.run(solution, memory, &smallest, true)?;
            if first.runs.iter().all(|run| run.verdict == Verdict::TLE) {
                return Ok((first, true));
            }
        }
        let all = Vec::from_iter(&self.tests.tests);
        let plan = SweepPlan {
            memory: Some(memory),
            ..SweepPlan::until_a_failure(Inputs::Given(&all), &|| ())
        };
        Ok((self.evaluator.run_tests(solution, &plan, self.scoring, true)?, false))
    }

    fn run(
        &self,
        solution: &SolutionRunner,
        memory: &RunMemory,
        tests: &[&StoredTest],
        only_while_slow: bool,
    ) -> Result<Sweep> {
        let plan = SweepPlan {
            inputs: Inputs::Given(tests),
            ends_at: &|run| only_while_slow && run.verdict != Verdict::TLE,
            memory: Some(memory),
            on_run: &|| (),
        };
        sweep(solution, self.evaluator.pool, &plan)
    }

    /// `None` if nothing makes any.
    pub fn new_inputs(&self) -> Result<Option<&StressSearch<'a>>> {
        let search = self.search.get_or_init(|| {
            let Some(cases) = Cases::if_any(self.evaluator, Origin::Samples, None)? else {
                return Ok(None);
            };
            cases.check_reference(self.tests)?;
            Ok(Some(StressSearch {
                evaluator: self.evaluator,
                cases,
                seed: SEED,
                max_cases: Some(NEW_CASES),
                budget: Some(SEARCH_TIME),
                shrinks: self.shrinks,
            }))
        });
        search.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// A failure on a new input. Only an interruption is an error, since the mark stands without.
    fn search(&self, solution: &SolutionRunner) -> Result<Option<Judged>> {
        let find = || {
            let Some(search) = self.new_inputs()? else { return Ok(None) };
            let found =
                search.run_among(solution, &|input| self.may_show(input), &|_, _| (), &|| ())?;
            Ok(found.find.is_some().then(|| self.explain(solution, found, Some(&search.cases))))
        };
        find().or_else(|error| match error {
            Error::Interrupted => Err(error),
            _ => {
                self.search_errors.get_or_init(|| error);
                Ok(None)
            }
        })
    }

    /// For a student to see.
    fn explain(&self, solution: &SolutionRunner, sweep: Sweep, cases: Option<&Cases>) -> Judged {
        self.explainer(cases, &|input| self.may_show(input)).conclude(solution, sweep)
    }

    fn explainer<'b>(
        &'b self,
        cases: Option<&'b Cases>,
        is_allowed: IsAllowed<'b>,
    ) -> Explainer<'b> {
        let answers = cases.map_or(&self.right as _, |cases| cases.answers());
        let shrinker = Shrinker::new(self.evaluator, answers, cases.and_then(|it| it.generator()));
        let shrinker = self.shrinks.then_some(Shrinker { is_allowed, ..shrinker });
        Explainer { task: self.evaluator.task, shrinker }
    }
}
