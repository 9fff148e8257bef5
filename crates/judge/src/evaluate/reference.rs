//! Turns a new input into a test.

use std::sync::Arc;

use crate::build::Builder;
use crate::error::{Error, Result, refuse};
use crate::run::{Helper, Invocation};
use crate::sandbox::End;
use crate::task::{ReferenceSource, Settings, Solver, Task, Test};

pub enum Reference<'a> {
    InProcess(&'a dyn Solver),
    Program(Helper<'a>),
}

impl<'a> Reference<'a> {
    /// The task's own, if it has one that can be built here. A fast language is preferred.
    pub fn of(builder: &'a Builder, task: &'a Task) -> Result<Option<Self>> {
        let mut trees: Vec<_> = match &task.reference {
            None => return Ok(None),
            Some(ReferenceSource::InProcess(solver)) => {
                return Ok(Some(Self::InProcess(&**solver)));
            }
            Some(ReferenceSource::Programs(trees)) => trees.iter().collect(),
        };
        trees.sort_by_key(|tree| {
            tree.language(&builder.languages).is_none_or(|language| language.slow)
        });
        for tree in trees {
            match Helper::build(builder, tree, Error::Failed) {
                Err(Error::MissingTool(_)) => {}
                built => return Ok(Some(Self::Program(built?))),
            }
        }
        Ok(None)
    }

    pub fn test_on(&self, name: String, input: Vec<u8>, settings: &Arc<Settings>) -> Result<Test> {
        let answer = match self {
            Self::InProcess(solver) => solver.answer(&input)?,
            Self::Program(program) => {
                let call = Helper::invocation(&settings.arguments, &input, None);
                let run = program
                    .runner
                    .run(&Invocation { working: &settings.working_folder, ..call })?;
                if run.facts.end != End::Exited(0) {
                    refuse!("the reference failed on case {name}: {}", program.ending(&run));
                }
                run.output
            }
        };
        Ok(Test::new(name, input, answer, settings))
    }
}
