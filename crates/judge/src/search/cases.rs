//! Makes new tests, with the task's own parts or with the user's programs.

use std::path::Path;

use knight_core::Mode;
use knight_gen::support::terminal::shown;

use crate::build::{Builder, SourceTree};
use crate::error::{Error, Result, refuse};
use crate::evaluate::Reference;
use crate::run::Helper;
use crate::sandbox::End;
use crate::task::{CaseMaker, Task, Test};

pub struct Cases<'a> {
    task: &'a Task,
    inputs: InputSource<'a>,
    pub reference: Reference<'a>,
}

enum InputSource<'a> {
    InProcess(&'a dyn CaseMaker),
    /// It gets a seed as its first argument.
    Program(Helper<'a>),
}

impl<'a> Cases<'a> {
    /// The user's `generator` and `reference` take the place of the task's own.
    pub fn new(
        builder: &'a Builder,
        task: &'a Task,
        generator: Option<&Path>,
        reference: Option<&Path>,
    ) -> Result<Self> {
        if !task.has_plain_answers() {
            refuse!("an interactive or multi-pass problem can be judged only on its own tests");
        }
        let build = |path: &Path| {
            if !path.is_file() {
                refuse!("{} is not a file", shown(path));
            }
            Helper::build(builder, &SourceTree::with_headers(path)?, Error::BadCall)
        };
        let inputs = match (generator, &task.case_maker) {
            (Some(path), _) => InputSource::Program(build(path)?),
            (None, Some(own)) => InputSource::InProcess(&**own),
            (None, None) => refuse!(
                "this problem needs --generator FILE: a program that prints an input for the seed \
                 in its first argument"
            ),
        };
        let reference = match reference {
            Some(path) => Some(Reference::Program(build(path)?)),
            None => Reference::of(builder, task)?,
        };
        let Some(reference) = reference else {
            refuse!(
                "this problem has no accepted submission in a language that is installed: give \
                 --reference FILE"
            );
        };
        Ok(Self { task, inputs, reference })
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
        let run = generator.run(&[seed.to_string()], &[], None)?;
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

    pub fn answered(&self, name: String, input: Vec<u8>) -> Result<Test> {
        self.reference.test_on(name, input, &self.task.settings)
    }
}
