//! Makes new tests, with the task's own parts or with the user's programs.

use knight_core::Mode;

use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluator, Reference};
use crate::run::{Helper, Start, Trust};
use crate::sandbox::End;
use crate::task::{CaseMaker, CheckerSource, Task, Test};

/// Among a generator's arguments, this stands for the seed. Without it, the seed comes first.
const SEED: &str = "{seed}";

pub struct Cases<'a> {
    task: &'a Task,
    inputs: InputSource<'a>,
    /// An interactor that decides by itself needs none.
    pub reference: Option<Reference<'a>>,
}

enum InputSource<'a> {
    InProcess(&'a dyn CaseMaker),
    Program(Helper<'a>),
}

impl<'a> Cases<'a> {
    pub fn new(evaluator: &'a Evaluator) -> Result<Self> {
        let task = evaluator.task;
        // Its validator may need an answer file, which no solution can make.
        if let CheckerSource::Conversation(..) = task.checker {
            refuse!(
                "an interactive or multi-pass ICPC package can be judged only on its own tests"
            );
        }
        let inputs = match (&task.case_generator, &task.case_maker) {
            (Some(tree), _) => {
                InputSource::Program(Helper::build(evaluator.builder, tree, Error::BadCall)?)
            }
            (None, Some(own)) => InputSource::InProcess(&**own),
            (None, None) => refuse!(
                "this problem needs --generator FILE: a program that prints an input for the seed \
                 in its first argument"
            ),
        };
        let reference = Reference::of(evaluator)?;
        if reference.is_none() && evaluator.checker.checks_outputs() {
            refuse!(
                "this problem has no right solution that can be built here: give --reference FILE"
            );
        }
        Ok(Self { task, inputs, reference })
    }

    pub fn trusts(&self) -> impl Iterator<Item = &Trust> {
        let of_generator = match &self.inputs {
            InputSource::InProcess(_) => None,
            InputSource::Program(generator) => generator.runner.trust(),
        };
        of_generator.into_iter().chain(self.reference.as_ref().and_then(Reference::trust))
    }

    fn arguments(&self, seed: u64) -> Vec<String> {
        let (words, seed) = (&self.task.generator_arguments, seed.to_string());
        let first = words.iter().all(|word| !word.contains(SEED)).then(|| seed.clone());
        first.into_iter().chain(words.iter().map(|word| word.replace(SEED, &seed))).collect()
    }

    /// The name and input of case `index`.
    pub fn input(&self, seed: u64, index: usize) -> Result<(String, Vec<u8>)> {
        let generator = match &self.inputs {
            InputSource::InProcess(maker) => return Ok(maker.case(seed, index as u64)),
            InputSource::Program(generator) => generator,
        };
        let seed = seed.wrapping_add(index as u64);
        let failed =
            |how: String| Error::BadCall(format!("the generator failed with seed {seed}: {how}"));
        let start = Start::Warm { good_end: Some(End::Exited(0)), may_vary: true };
        let run = generator.run(&self.arguments(seed), &[], None, start)?;
        if run.facts.end != End::Exited(0) {
            return Err(failed(generator.ending(&run)));
        }
        let input = match &self.task.input_parser {
            Some(parser) => parser
                .canonical(&run.output, Mode::Forgiving)
                .map_err(|error| failed(error.to_string()))?,
            None => run.output,
        };
        Ok((format!("seed-{seed}"), input))
    }

    /// See [`Reference::confirms`].
    pub fn confirms_answer(&self, test: &Test) -> bool {
        self.reference.iter().all(|reference| reference.confirms(test))
    }

    pub fn answered(&self, name: String, input: Vec<u8>) -> Result<Test> {
        match &self.reference {
            Some(reference) => reference.test_on(name, input, &self.task.settings),
            None => Ok(Test::new(name, input, Vec::new(), &self.task.settings)),
        }
    }
}
