//! Builds a solution's mutants, as many as possible into one program.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use knight_gen::support::terminal::shown;

use super::{Fate, MutationSearch, Original, TriedMutant};
use crate::build::{Built, Changes, OwnSource};
use crate::error::{Error, Result};
use crate::evaluate::SolutionRunner;
use crate::mutate::{Dialect, Mutant, mutants_of, shared_source};
use crate::run::WithArgument;
use crate::sandbox::Concurrency;
use crate::task::Limits;
use crate::verdict::Verdict;

/// A larger one is a table or a library, and has too many places to look at.
const MAX_FILE_KIB: usize = 64;
const MOST_MUTANTS: usize = 300;
/// A compiler slows down on larger functions, and two programs build on two cores.
const MOST_IN_A_PROGRAM: usize = 100;
const LEAST_IN_A_PROGRAM: usize = 3;
/// Choosing among mutants may make a program this many times as slow.
const SLOWING: u32 = 2;

pub struct Programs<'a, 'b> {
    pub search: &'b MutationSearch<'a, 'b>,
    pub original: &'a Original<'a>,
}

/// A program of many mutants, with none of them chosen.
pub struct Shared<'a> {
    pub unchanged: SolutionRunner<'a>,
    /// Its CPU time on each test.
    pub times: Vec<Duration>,
}

impl<'a> Programs<'a, '_> {
    pub fn dialect(&self) -> Option<&'static Dialect> {
        Dialect::of(self.original.solution.info.language)
    }

    /// Those that are mutated, and those that are too large.
    fn files(&self) -> (Vec<&'a OwnSource>, Vec<&'a OwnSource>) {
        let all = self.original.solution.info.sources.iter();
        all.partition(|file| file.text.len() <= MAX_FILE_KIB << 10)
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.files().1.into_iter().map(|file| {
            format!("{} is over {MAX_FILE_KIB} KiB, and so is not mutated", shown(&file.path))
        })
    }

    /// Those that build, in the order of the source.
    pub fn build_all(&self) -> Result<Vec<TriedMutant<'a>>> {
        let Some(dialect) = self.dialect() else { return Ok(Vec::new()) };
        let (files, _) = self.files();
        let bytes: usize = files.iter().map(|file| file.text.len()).sum();
        let (mut groups, mut alone) = (Vec::new(), Vec::new());
        for &file in &files {
            let share = (MOST_MUTANTS * file.text.len()).div_ceil(bytes.max(1));
            let rest = files.iter().filter(|other| other.name != file.name);
            let rest: String = rest.flat_map(|other| [&other.text, "\n"]).collect();
            let (shared, others): (Vec<_>, Vec<_>) = mutants_of(dialect, &file.text, &rest, share)
                .into_iter()
                .partition(|it| it.can_be_shared);
            let size = shared.len().div_ceil(shared.len().div_ceil(MOST_IN_A_PROGRAM).max(1));
            groups.extend(shared.chunks(size.max(1)).map(|group| (file, group.to_vec())));
            alone.extend(others.into_iter().map(|mutant| (file, vec![mutant])));
        }
        groups.extend(alone);
        let step = (self.search.progress)(Some(groups.len()), "programs of mutants");
        let built = self.search.evaluator.pool.map(&groups, |(file, group)| {
            let built = self.build(dialect, file, group.clone());
            step();
            built
        });
        let mut all: Vec<_> =
            built.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        all.sort_by_key(|it| (&it.file.path, it.mutant.span.start));
        Ok(all)
    }

    /// From its own source, unless that does not build.
    pub fn build_alone(
        &self,
        file: &OwnSource,
        mutant: &Mutant,
    ) -> Result<Option<SolutionRunner<'a>>> {
        Ok(self.prepare(Changes::to_file(&file.name, mutant.applied(&file.text)))?.ready())
    }

    fn prepare(&self, changes: Changes) -> Result<Built<SolutionRunner<'a>>> {
        let Original { source, solution, .. } = self.original;
        let mut source = (*source).clone();
        source.changes = Some(Changes { fallback: solution.info.note.clone(), ..changes }.into());
        self.search.evaluator.prepare(&source)
    }

    /// Mutants that the compiler blames are left out. If it is not clear which one keeps the
    /// program from working, each half is tried.
    fn build(
        &self,
        dialect: &Dialect,
        file: &'a OwnSource,
        mut group: Vec<Mutant>,
    ) -> Result<Vec<TriedMutant<'a>>> {
        let tried = |mutant, solution, shared| TriedMutant {
            file,
            mutant,
            fate: Fate::Undecided,
            solution,
            shared,
        };
        while group.len() >= LEAST_IN_A_PROGRAM {
            let (built, lines) = self.prepare_shared(dialect, file, &group)?;
            let blamed = match built {
                Built::Rejected(errors) => errors.lines(),
                Built::Ready(program) => match self.checked(&program)? {
                    None => Vec::new(),
                    Some(shared) => {
                        let of = |(number, it)| {
                            tried(it, choosing(&program, number), Some(shared.clone()))
                        };
                        return Ok((1..).zip(group).map(of).collect());
                    }
                },
            };
            let (count, mut lines) = (group.len(), lines.iter());
            group.retain(|_| {
                !lines.next().is_some_and(|own| blamed.iter().any(|it| own.contains(it)))
            });
            if group.len() < count {
                continue;
            }
            let empty = self.prepare_shared(dialect, file, &[])?.0.ready();
            if empty.map(|program| self.checked(&program)).transpose()?.flatten().is_none() {
                break;
            }
            let rest = group.split_off(count / 2);
            let mut both = self.build(dialect, file, group)?;
            both.extend(self.build(dialect, file, rest)?);
            return Ok(both);
        }
        let built = self.search.evaluator.pool.map(&group, |mutant| self.build_alone(file, mutant));
        let mut all = Vec::new();
        for (mutant, solution) in group.into_iter().zip(built) {
            all.extend(solution?.map(|solution| tried(mutant, solution, None)));
        }
        Ok(all)
    }

    /// The program, and the lines of its source that belong to each of `group`.
    fn prepare_shared(
        &self,
        dialect: &Dialect,
        file: &OwnSource,
        group: &[Mutant],
    ) -> Result<(Built<SolutionRunner<'a>>, Vec<Range<usize>>)> {
        let class = self.original.solution.info.main_class.as_deref().unwrap_or_default();
        let source = shared_source(dialect, &file.name, &file.text, class, group);
        Ok((self.prepare(source.changes)?, source.lines))
    }

    /// `None` if it fails a test with no mutant chosen.
    fn checked(&self, program: &SolutionRunner<'a>) -> Result<Option<Arc<Shared<'a>>>> {
        let (unchanged, MutationSearch { evaluator, tests, .. }) =
            (choosing(program, 0), self.search);
        let times = Mutex::new(self.original.times.clone());
        let failure = evaluator.pool.find_first(&Vec::from_iter(0..tests.len()), |&test| {
            let run = || unchanged.warm().judge(&tests[test].load()?, Concurrency::Shared);
            match run() {
                Ok(outcome) if outcome.verdict() == Verdict::AC => {
                    let time = &mut times.lock().unwrap()[test];
                    *time = outcome.facts.cpu.max(*time);
                    None
                }
                Err(Error::Interrupted) => Some(Err(Error::Interrupted)),
                _ => Some(Ok(())),
            }
        });
        let times = times.into_inner().unwrap();
        Ok(failure.transpose()?.is_none().then(|| Arc::new(Shared { unchanged, times })))
    }
}

fn choosing<'a>(program: &SolutionRunner<'a>, number: usize) -> SolutionRunner<'a> {
    let runner = WithArgument { runner: program.runner.clone(), argument: number.to_string() };
    let limits = Limits { time: SLOWING * program.limits.time, ..program.limits };
    SolutionRunner { runner: Arc::new(runner), limits, ..program.clone() }
}
