//! Makes new tests, with the built-in generator and reference or with the user's programs.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use knight_core::Mode;
use knight_gen::terminal::shown;

use super::validators::ending;
use crate::build::{HELPER_LIMITS, Missing, Program, Source, Workshop};
use crate::exit::{bad_call, refuse};
use crate::problem::{Problem, Test};
use crate::sandbox::End;

pub struct Cases<'a> {
    workshop: &'a Workshop,
    problem: &'a Problem,
    generator: Option<Program<'a>>,
    reference: Option<Program<'a>>,
}

impl<'a> Cases<'a> {
    /// With the problem's built-in generator and reference, if it has them.
    pub fn built_in(workshop: &'a Workshop, problem: &'a Problem) -> Self {
        Self { workshop, problem, generator: None, reference: None }
    }

    pub fn new(
        workshop: &'a Workshop,
        problem: &'a Problem,
        generator: Option<&Path>,
        reference: Option<&Path>,
    ) -> Result<Self> {
        let build = |path: &Path| {
            if !path.is_file() {
                refuse!("{} is not a file", shown(path));
            }
            workshop.build_helper(&Source::with_headers(path.to_owned())?)?.map_err(bad_call)
        };
        if problem.generator.is_none() && generator.is_none() {
            refuse!(
                "this problem needs --generator FILE: a program that prints an input for the seed in its first argument"
            );
        }
        let mut reference = reference.map(build).transpose()?;
        if problem.generator.is_none() && reference.is_none() {
            let mut accepted: Vec<_> = problem
                .submissions
                .iter()
                .filter(|s| s.folder == "accepted")
                .map(|s| &s.source)
                .collect();
            accepted.sort_by_key(|source| {
                source.language(&workshop.languages).is_none_or(|language| language.slow)
            });
            let mut builds = accepted.into_iter().map(|source| workshop.build_helper(source));
            reference = builds
                .find(|built| !built.as_ref().is_err_and(|error| error.is::<Missing>()))
                .transpose()?
                .transpose()?;
            if reference.is_none() {
                refuse!(
                    "this problem has no accepted submission in a language that is installed: give --reference FILE"
                );
            }
        }
        Ok(Self { workshop, problem, generator: generator.map(build).transpose()?, reference })
    }

    fn output_of(
        &self,
        program: &Program,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Result<Vec<u8>>> {
        let (facts, output) =
            self.workshop.run(program, &program.job(arguments, HELPER_LIMITS), input)?;
        Ok(if facts.end == End::Exited(0) { Ok(output) } else { Err(anyhow!(ending(&facts))) })
    }

    /// The name and input of case `index`.
    pub fn input(&self, seed: u64, index: usize) -> Result<(String, Vec<u8>)> {
        let Some(generator) = &self.generator else {
            let test = self
                .problem
                .generator
                .context("there is no generator")?
                .stress_case(seed, index as u64);
            return Ok((test.name, test.input.into()));
        };
        let seed = seed.wrapping_add(index as u64).to_string();
        let input = self.output_of(generator, std::slice::from_ref(&seed), &[])?.and_then(
            |input| match self.problem.generator {
                Some(builtin) => Ok(builtin.problem().canonical(&input, Mode::Forgiving)?.into()),
                None => Ok(input),
            },
        );
        let input = input
            .with_context(|| format!("the generator failed with seed {seed}"))
            .map_err(bad_call)?;
        Ok((format!("seed-{seed}"), input))
    }

    /// The test on `input`.
    pub fn answered(&self, name: String, input: Vec<u8>) -> Result<Test> {
        let Some(reference) = &self.reference else {
            return self.problem.test_on(
                self.problem.generator.context("there is no reference")?,
                name,
                input,
            );
        };
        let settings = self.problem.settings.clone();
        let answer = self.output_of(reference, &settings.arguments, &input)?;
        let answer = answer
            .with_context(|| format!("the reference failed on case {name}"))
            .map_err(bad_call)?;
        Ok(Test { name, input, answer, settings })
    }
}
