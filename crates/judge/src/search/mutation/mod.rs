//! Finds out which mutants of a right solution the tests catch, and which of the others are wrong.

mod closing;
mod given;
mod holes;
mod new_cases;
mod programs;
mod trial;

use std::sync::Arc;
use std::time::Duration;

pub use closing::closing_tests;
use new_cases::NewCases;
use programs::{Programs, Shared};
use trial::Case;

use super::StressSearch;
use crate::build::{OwnSource, SourceTree};
use crate::error::{Error, Result};
use crate::evaluate::{Evaluator, Outcome, SolutionRunner};
use crate::mutate::Mutant;
use crate::run::search_again_if_withdrawn;
use crate::shrink::Shrinker;
use crate::task::{StoredTest, Test};
use crate::verdict::Verdict;

/// Starts a stage of so many steps, if that is known, of the named thing. The result counts a step.
pub type Progress<'a> = &'a (dyn Fn(Option<usize>, &str) -> Box<dyn Fn() + Sync> + Sync);

pub struct MutationSearch<'a, 'b> {
    pub evaluator: &'a Evaluator<'a>,
    pub tests: &'b [StoredTest],
    /// A new input counts only if they all agree on it.
    pub originals: &'a [Original<'a>],
    /// Without it, nothing makes new inputs.
    pub stress: Option<&'b StressSearch<'a>>,
    pub shrinker: Option<&'b Shrinker<'b>>,
    pub progress: Progress<'b>,
}

/// A solution that has passed the tests.
pub struct Original<'a> {
    pub source: &'a SourceTree,
    pub solution: SolutionRunner<'a>,
    /// Its CPU time on each test.
    pub times: Vec<Duration>,
}

/// What became of one solution's mutants.
pub struct Mutation<'a> {
    pub original: &'a Original<'a>,
    pub mutants: Vec<TriedMutant<'a>>,
    /// How many new inputs the last survivors were run on.
    pub cases: usize,
    pub notes: Vec<String>,
    /// New tests to choose from.
    spare: Vec<Case>,
}

pub struct TriedMutant<'a> {
    pub file: &'a OwnSource,
    pub mutant: Mutant,
    pub fate: Fate,
    solution: SolutionRunner<'a>,
    /// The program that it shares with others, if it does.
    shared: Option<Arc<Shared<'a>>>,
}

pub enum Fate {
    /// By the test with that number. `TLE` means that it was stopped for its slowness.
    Caught {
        test: usize,
        verdict: Verdict,
    },
    Hole(Box<Hole>),
    Undecided,
    /// It is undecided, and a new input made it so slow that it was stopped.
    Slow(Box<Case>),
    /// It is undecided, since a run had no verdict.
    NotJudged(Error),
}

/// A valid input, and a fresh run that fails it.
pub struct Hole {
    pub case: Case,
    pub outcome: Outcome,
}

impl<'a> MutationSearch<'a, '_> {
    /// `earlier` are the results of other solutions, whose useful tests are tried first.
    pub fn run(&self, original: &'a Original<'a>, earlier: &[Mutation]) -> Result<Mutation<'a>> {
        let programs = Programs { search: self, original };
        let mut mutants = programs.build_all()?;
        let runners: Vec<_> = mutants.iter().map(|it| it.solution.runner.clone()).collect();
        let of_cases = self.stress.iter().flat_map(|stress| stress.cases.trusts());
        let trusts: Vec<_> = runners.iter().filter_map(|it| it.trust()).chain(of_cases).collect();
        let (cases, mut notes, spare) = search_again_if_withdrawn(&trusts, |_| {
            given::run_tests(self, original, &mut mutants, earlier)?;
            let Some(stress) = self.stress else { return Ok(Default::default()) };
            let mut new = NewCases::new(stress, original, self.originals);
            let finds = new.try_survivors(&mut mutants, self.progress)?;
            holes::prove(&programs, &new, &mut mutants, finds)?;
            Result::Ok((new.count, new.notes(), new.kept))
        })?;
        notes.extend(programs.notes());
        given::credit_few_tests(self, original, &mut mutants)?;
        Ok(Mutation { original, mutants, cases, notes, spare })
    }
}

impl Fate {
    /// An error in one mutant's run is that mutant's end only. Its output may upset a checker.
    fn or_not_judged(result: Result<Self>) -> Result<Self> {
        match result {
            Err(error @ (Error::Interrupted | Error::BadCall(_))) => Err(error),
            result => Ok(result.unwrap_or_else(Self::NotJudged)),
        }
    }

    /// The new test that it fails or is stopped on.
    fn case(&self) -> Option<&Case> {
        match self {
            Self::Hole(hole) => Some(&hole.case),
            Self::Slow(case) => Some(case),
            _ => None,
        }
    }
}

impl Hole {
    pub fn test(&self) -> &Test {
        &self.case.test
    }
}
