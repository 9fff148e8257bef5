//! Makes new tests: with the task's own parts, with the user's programs, or from the task's tests.

use std::time::{Duration, Instant};

use crate::build::SourceTree;
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluator, Generator, Reference, SolutionRunner};
use crate::run::Trust;
use crate::sandbox::{Concurrency, IsNeedless};
use crate::shrink::{Answers, Editor, Origin, RightSolutions};
use crate::task::{CaseMaker, CheckerSource, Test, TestSet};
use crate::verdict::Verdict;

const NEEDS_GENERATOR: &str = "this problem needs --generator FILE: a program that prints an input for the seed in its first argument";
/// After this many edits in a row that give no test, the tests cannot be edited.
const MOST_FRUITLESS_EDITS: u64 = 40;
/// An edit may break a promise that no validator checks, and so keep the reference from ending.
const TIME_FOR_AN_EDIT: Duration = Duration::from_secs(2);

pub struct Cases<'a> {
    evaluator: &'a Evaluator<'a>,
    inputs: InputSource<'a>,
    right: RightSolutions<'a>,
}

enum InputSource<'a> {
    InProcess(&'a dyn CaseMaker),
    Program(Generator<'a>),
    Edits(Editor<'a>),
}

impl<'a> Cases<'a> {
    pub fn new(evaluator: &'a Evaluator) -> Result<Self> {
        Self::if_any(evaluator, Origin::AnyTest, None)?
            .ok_or_else(|| Error::BadCall(NEEDS_GENERATOR.to_owned()))
    }

    /// `None` if nothing can make inputs. `stand_in` answers them if the task has no reference.
    pub fn if_any(
        evaluator: &'a Evaluator,
        origin: Origin,
        stand_in: Option<&'a SourceTree>,
    ) -> Result<Option<Self>> {
        let task = evaluator.task;
        let inputs = || match (&task.case_generator, &task.case_maker) {
            (Some(tree), _) => {
                Generator::build(evaluator, tree).map(InputSource::Program).map(Some)
            }
            (None, Some(own)) => Ok(Some(InputSource::InProcess(&**own))),
            (None, None) => Ok(Editor::of(evaluator, origin)?.map(InputSource::Edits)),
        };
        let right = RightSolutions::for_new_inputs(evaluator, stand_in);
        let (inputs, has_reference) =
            evaluator.pool.join(inputs, || right.reference().map(|it| it.is_some()));
        let Some(inputs) = inputs? else { return Ok(None) };
        let has_reference = has_reference?;
        // Such a validator may read an answer file, and a right solution shows that it does without.
        let is_icpc_conversation = matches!(task.checker, CheckerSource::Conversation(..));
        if !has_reference && (evaluator.checker.checks_outputs() || is_icpc_conversation) {
            refuse!(
                "this problem has no right solution that can be built here: give --reference FILE"
            );
        }
        Ok(Some(Self { evaluator, inputs, right }))
    }

    /// See [`Reference::check_against`].
    pub fn check_reference(&self, tests: &TestSet) -> Result<()> {
        self.reference().map_or(Ok(()), |it| it.check_against(self.evaluator, tests))
    }

    pub fn generator(&self) -> Option<&Generator<'a>> {
        match &self.inputs {
            InputSource::Program(generator) => Some(generator),
            _ => None,
        }
    }

    pub fn answers(&self) -> &dyn Answers {
        &self.right
    }

    fn reference(&self) -> Option<&Reference<'_>> {
        self.right.reference().ok()?
    }

    pub fn are_edits(&self) -> bool {
        matches!(self.inputs, InputSource::Edits(..))
    }

    pub fn trusts(&self) -> impl Iterator<Item = &Trust> {
        let of_generator = self.generator().and_then(Generator::trust);
        of_generator.into_iter().chain(self.reference().and_then(Reference::trust))
    }

    /// Case `index` for `solution`, with its answer.
    pub fn case(&self, seed: u64, index: usize, solution: &SolutionRunner) -> Result<Test> {
        let (own_seed, settings) = (seed.wrapping_add(index as u64), &self.evaluator.task.settings);
        match &self.inputs {
            InputSource::InProcess(maker) => {
                let (name, input) = maker.case(seed, index as u64);
                self.answered(Test::new(name, input, Vec::new(), settings))
            }
            InputSource::Program(generator) => {
                let test = Test::new(
                    format!("seed-{own_seed}"),
                    generator.input(own_seed)?,
                    Vec::new(),
                    settings,
                );
                self.answered(Test { seed: Some(own_seed), ..test })
            }
            InputSource::Edits(editor) => self.edited(editor, solution, own_seed),
        }
    }

    /// An edit on which a right solution fails is passed over.
    fn edited(&self, editor: &Editor, solution: &SolutionRunner, seed: u64) -> Result<Test> {
        for attempt in 0..MOST_FRUITLESS_EDITS {
            let Some(test) =
                editor.edited(seed.wrapping_mul(MOST_FRUITLESS_EDITS).wrapping_add(attempt))?
            else {
                continue;
            };
            let (test, started) = (Test { name: format!("edit-{seed}"), ..test }, Instant::now());
            let answered = self.answered_unless(test, &|| started.elapsed() > TIME_FOR_AN_EDIT);
            match answered
                .and_then(|test| Ok(solution.checker.accepts_answer(&test)?.then_some(test)))
            {
                Ok(Some(test)) if self.is_fair(&test, solution)? => return Ok(test),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                _ => {}
            }
        }
        refuse!(
            "no edit of the tests gives a valid input that the reference answers, so {NEEDS_GENERATOR}"
        )
    }

    /// Witnesses are many, and are asked only if `solution` fails.
    fn is_fair(&self, test: &Test, solution: &SolutionRunner) -> Result<bool> {
        Ok(solution.judge(test, Concurrency::Shared)?.verdict() == Verdict::AC
            || self.right.vouch_for(test, std::slice::from_ref(solution), &|| false))
    }

    /// See [`Reference::confirms`].
    pub fn confirms_answer(&self, test: &Test) -> bool {
        self.reference().iter().all(|reference| reference.confirms(test))
    }

    /// Whether a fresh run, the checker and, for an edit, the right solutions other than `tried`
    /// agree with the answer of `test`.
    pub fn is_answered_rightly(&self, test: &Test, tried: &SolutionRunner) -> Result<bool> {
        let is_vouched_for = || self.right.vouch_for(test, std::slice::from_ref(tried), &|| false);
        Ok(self.confirms_answer(test)
            && tried.checker.accepts_answer(test)?
            && (!self.are_edits() || is_vouched_for()))
    }

    pub fn answered(&self, test: Test) -> Result<Test> {
        self.answered_unless(test, &|| false)
    }

    fn answered_unless(&self, test: Test, is_needless: IsNeedless) -> Result<Test> {
        match self.reference() {
            Some(reference) => reference.answered(test, is_needless),
            None => Ok(test),
        }
    }
}
