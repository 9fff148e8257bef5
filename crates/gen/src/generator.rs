//! Every problem's generator as bytes in and bytes out, and the list of them.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail};
use knight_core::Problem;
use knight_core::gather::Spelling;
use knight_core::moves::Moves;
use rayon::prelude::*;

use crate::diagnose::{Hint, Observed, diagnose};
use crate::package::Assets;
use crate::puzzle::{Family, Knobs, Limits, Puzzle};
use crate::shrink::shrink;
use crate::suite::{self, CATCHES, Pick};

/// The seed of the default suite.
pub const DEFAULT_SEED: u64 = 0;

/// A named input in canonical form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// Its number and family, such as `004-tight`.
    pub name: String,
    /// The input.
    pub input: String,
}

/// What a set covers.
#[derive(Clone, Debug)]
pub struct Account {
    /// How many tests each family gave.
    pub families: BTreeMap<&'static str, usize>,
    /// How many tests have no solution, if the problem has such inputs.
    pub impossible: Option<usize>,
    /// Each bound of the statement, and whether a test reaches it.
    pub bounds: Vec<(&'static str, bool)>,
    /// Each model of a mistake, and how many tests catch it, counted up to `wanted_catches`.
    pub mistakes: Vec<(String, usize)>,
    /// How often the search tries to catch each mistake.
    pub wanted_catches: usize,
}

/// Makes inputs for one problem.
pub trait Generator: Sync {
    /// The problem, with its parser and reference solver.
    fn problem(&self) -> &dyn Problem;
    /// What a solution may use.
    fn limits(&self) -> Limits;
    /// The name and purpose of each family.
    fn families(&self) -> Vec<(&'static str, &'static str)>;
    /// The name of each model of a mistake, and the words that follow "behaves as if".
    fn mistakes(&self) -> Vec<(String, String)>;
    /// What its problem package holds beside the tests.
    fn assets(&self) -> Assets;
    /// One input. Without a family, the seed picks one; with knobs, the first that obeys them.
    fn case(&self, family: Option<&str>, seed: u64, knobs: &Knobs) -> Result<String>;
    /// The set of [`DEFAULT_SEED`], made without a search.
    fn default_suite(&self) -> Vec<Test>;
    /// Searches for the default suite anew, and lists its picks as the crate stores them.
    fn pin_default_suite(&self) -> String;
    /// `count` different tests, or a suite's worth: the samples, then small to large.
    fn set(&self, seed: u64, count: Option<usize>) -> (Vec<Test>, Account);
    /// Case `index` of an endless run. At first the default suite alternates with fresh cases.
    fn stress_case(&self, seed: u64, index: u64) -> Test;
    /// The smallest input found that still fails. `fails` returns `None` to end the search.
    fn shrink(&self, input: &[u8], fails: &mut dyn FnMut(&[u8]) -> Option<bool>) -> Vec<u8>;
    /// The mistake, if any, that predicts what `run` does with `input` and with further probes.
    fn diagnose(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint>;
}

/// A generator for every problem.
pub static GENERATORS: [&dyn Generator; 3] = [&Moves, &Spelling::Compact, &Spelling::Spaced];

/// The generator of the problem called `name`.
pub fn generator(name: &str) -> Option<&'static dyn Generator> {
    GENERATORS.into_iter().find(|generator| generator.problem().name() == name)
}

impl<P: Puzzle> Generator for P {
    fn problem(&self) -> &dyn Problem {
        Puzzle::problem(self)
    }

    fn limits(&self) -> Limits {
        P::LIMITS
    }

    fn families(&self) -> Vec<(&'static str, &'static str)> {
        P::FAMILIES.iter().map(|family| (family.name, family.about)).collect()
    }

    fn mistakes(&self) -> Vec<(String, String)> {
        Puzzle::mistakes(self).into_iter().map(|mistake| (mistake.name, mistake.as_if)).collect()
    }

    fn assets(&self) -> Assets {
        Puzzle::assets(self)
    }

    fn case(&self, family: Option<&str>, seed: u64, knobs: &Knobs) -> Result<String> {
        let ignored_by = |f: &Family<P::Case>| knobs.names().find(|knob| !f.knobs.contains(knob));
        let problem = Puzzle::problem(self).name();
        let family = match family {
            None if knobs.names().next().is_none() => {
                return Ok(self.print(&suite::fresh::<P>(seed, 0).case));
            }
            None => P::FAMILIES.iter().find(|f| ignored_by(f).is_none()).unwrap_or(&P::FAMILIES[0]),
            Some(name) => P::FAMILIES.iter().find(|f| f.name == name).with_context(|| {
                let names: Vec<_> = P::FAMILIES.iter().map(|family| family.name).collect();
                format!("{problem} has no family {name:?}; it has {}", names.join(", "))
            })?,
        };
        if let Some(knob) = ignored_by(family) {
            bail!("the family {} of {problem} does not take --{knob}", family.name);
        }
        Ok(self.print(&family.pick(seed, 0, knobs).case))
    }

    fn default_suite(&self) -> Vec<Test> {
        numbered(self, suite::pinned(self).collect())
    }

    fn pin_default_suite(&self) -> String {
        suite::pin(&suite::search(self, DEFAULT_SEED))
    }

    fn set(&self, seed: u64, count: Option<usize>) -> (Vec<Test>, Account) {
        let count = count.unwrap_or(P::SUITE_SIZE);
        let mut picks = suite::search(self, seed);
        picks.truncate(count);
        let mut seen: HashSet<String> = picks.iter().map(|pick| self.print(&pick.case)).collect();
        let mut drawn = 0;
        while picks.len() < count {
            let batch = drawn..drawn + (count - picks.len()).min(4096) as u64;
            drawn = batch.end;
            let fresh: Vec<_> = batch.into_par_iter().map(|i| suite::fresh::<P>(seed, i)).collect();
            picks.extend(fresh.into_iter().filter(|pick| seen.insert(self.print(&pick.case))));
        }
        drop(seen);
        let account = account(self, &picks);
        (numbered(self, picks), account)
    }

    fn stress_case(&self, seed: u64, index: u64) -> Test {
        let telling = index.is_multiple_of(2) && index < 2 * P::SUITE_SIZE as u64;
        let line = telling.then(|| self.pinned().lines().nth(index as usize / 2)).flatten();
        let pick = line.and_then(|line| suite::unpin(self, line));
        let pick = pick.unwrap_or_else(|| suite::fresh::<P>(seed, index));
        Test { name: format!("{}-{}", index + 1, pick.family), input: self.print(&pick.case) }
    }

    fn shrink(&self, input: &[u8], fails: &mut dyn FnMut(&[u8]) -> Option<bool>) -> Vec<u8> {
        let Some(case) = self.parse(input) else { return input.to_vec() };
        self.print(&shrink::<P>(case, &mut |case| fails(self.print(case).as_bytes()))).into()
    }

    fn diagnose(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint> {
        diagnose(self, &self.parse(input)?, run)
    }
}

fn numbered<P: Puzzle>(puzzle: &P, mut picks: Vec<Pick<P::Case>>) -> Vec<Test> {
    suite::order::<P>(&mut picks);
    let width = picks.len().to_string().len().max(3);
    let test = |(number, pick): (usize, Pick<P::Case>)| Test {
        name: format!("{number:0width$}-{}", pick.family),
        input: puzzle.print(&pick.case),
    };
    (1..).zip(picks).map(test).collect()
}

fn account<P: Puzzle>(puzzle: &P, picks: &[Pick<P::Case>]) -> Account {
    let mut families = BTreeMap::new();
    picks.iter().for_each(|pick| *families.entry(pick.family).or_default() += 1);
    let cases = || picks.iter().map(|pick| &pick.case);
    let mut searched: Vec<_> = cases().take(P::SUITE_SIZE).collect();
    searched.sort_by_key(|case| P::size(case));
    let mistakes = Puzzle::mistakes(puzzle).into_par_iter().map(|mistake| {
        let catching = searched.iter().filter(|c| (mistake.predict)(c) != Some(puzzle.answer(c)));
        (mistake.name.clone(), catching.take(CATCHES).count())
    });
    Account {
        families,
        impossible: cases().map(|case| P::is_impossible(case).map(usize::from)).sum(),
        bounds: P::BOUNDS.iter().map(|&(name, reached)| (name, cases().any(reached))).collect(),
        mistakes: mistakes.collect(),
        wanted_catches: CATCHES,
    }
}
