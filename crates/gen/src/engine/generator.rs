//! Any problem's generator as bytes in and bytes out.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail};
use knight_core::Problem;
use rayon::prelude::*;

use super::assets::Assets;
use super::hints::{Hint, Observed, diagnose};
use super::knobs::{Knob, Knobs};
use super::shrink::{FirstFailing, shrink};
use super::spec::{BuiltInLimits, Family, ProblemSpec};
use super::suite::{self, CATCHES, DEFAULT_SEED, Pick, SAMPLE};

/// A named input in canonical form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedInput {
    /// Its number and family, such as `004-tight`.
    pub name: String,
    /// The input.
    pub input: String,
}

impl NamedInput {
    /// Whether it is one of the statement's samples.
    pub fn is_sample(&self) -> bool {
        self.name.ends_with(SAMPLE)
    }
}

/// What a set covers.
#[derive(Clone, Debug)]
pub struct SetSummary {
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
    fn limits(&self) -> BuiltInLimits;
    /// The name and purpose of each family.
    fn families(&self) -> Vec<(&'static str, &'static str)>;
    /// The knobs of each family in turn.
    fn knobs(&self) -> Vec<&'static Knob>;
    /// The name of each model of a mistake, and the words that follow "behaves as if".
    fn mistakes(&self) -> Vec<(String, String)>;
    /// What its problem package holds beside the tests.
    fn assets(&self) -> Option<Assets>;
    /// One input. Without a family, the seed picks one; with knobs, the first that obeys them.
    fn case(&self, family: Option<&str>, seed: u64, knobs: &Knobs) -> Result<String>;
    /// The set of [`DEFAULT_SEED`].
    fn default_suite(&self) -> Vec<NamedInput>;
    /// Searches for the default suite anew, and lists its picks as the crate stores them.
    fn pin_default_suite(&self) -> String;
    /// `count` different tests, or a suite's worth: the samples, then small to large.
    fn set(&self, seed: u64, count: Option<usize>) -> (Vec<NamedInput>, SetSummary);
    /// Case `index` of an endless run. At first the default suite alternates with fresh cases.
    fn stress_case(&self, seed: u64, index: u64) -> NamedInput;
    /// The smallest input found that still fails.
    fn shrink(&self, input: &[u8], first_failing: FirstFailing) -> Vec<u8>;
    /// The mistake, if any, that predicts what `run` does with `input` and with further probes.
    fn diagnose(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint>;
}

impl<P: ProblemSpec> Generator for P {
    fn problem(&self) -> &dyn Problem {
        ProblemSpec::problem(self)
    }

    fn limits(&self) -> BuiltInLimits {
        P::LIMITS
    }

    fn families(&self) -> Vec<(&'static str, &'static str)> {
        P::FAMILIES.iter().map(|family| (family.name, family.about)).collect()
    }

    fn knobs(&self) -> Vec<&'static Knob> {
        P::FAMILIES.iter().flat_map(|family| family.knobs).collect()
    }

    fn mistakes(&self) -> Vec<(String, String)> {
        ProblemSpec::mistakes(self)
            .into_iter()
            .map(|mistake| (mistake.name, mistake.as_if))
            .collect()
    }

    fn assets(&self) -> Option<Assets> {
        ProblemSpec::assets(self)
    }

    fn case(&self, family: Option<&str>, seed: u64, knobs: &Knobs) -> Result<String> {
        let ignored_by = |f: &Family<P::Case>| {
            knobs.names().find(|name| f.knobs.iter().all(|own| own.name != *name))
        };
        let problem = ProblemSpec::problem(self).name();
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

    fn default_suite(&self) -> Vec<NamedInput> {
        numbered(self, suite::default(self))
    }

    fn pin_default_suite(&self) -> String {
        suite::pin(&suite::search(self, DEFAULT_SEED))
    }

    fn set(&self, seed: u64, count: Option<usize>) -> (Vec<NamedInput>, SetSummary) {
        let count = count.unwrap_or(P::SUITE_SIZE);
        let mut picks = suite::search(self, seed);
        picks.truncate(count);
        let mut seen: HashSet<String> = picks.iter().map(|pick| self.print(&pick.case)).collect();
        let mut drawn = 0;
        while picks.len() < count {
            let batch = drawn..drawn + (count - picks.len()).min(4096) as u64;
            drawn = batch.end;
            let fresh: Vec<_> = batch.into_par_iter().map(|i| suite::fresh::<P>(seed, i)).collect();
            for pick in fresh {
                if seen.insert(self.print(&pick.case)) {
                    picks.push(pick);
                }
            }
        }
        drop(seen);
        let summary = summarise(self, &picks);
        (numbered(self, picks), summary)
    }

    fn stress_case(&self, seed: u64, index: u64) -> NamedInput {
        let telling = index.is_multiple_of(2) && index < 2 * P::SUITE_SIZE as u64;
        let line =
            self.pinned().filter(|_| telling).and_then(|all| all.lines().nth(index as usize / 2));
        let pick = line.and_then(|line| suite::unpin(self, line));
        let pick = pick.unwrap_or_else(|| suite::fresh::<P>(seed, index));
        NamedInput { name: format!("{}-{}", index + 1, pick.family), input: self.print(&pick.case) }
    }

    fn shrink(&self, input: &[u8], first_failing: FirstFailing) -> Vec<u8> {
        let Some(case) = self.parse(input) else { return input.to_vec() };
        self.print(&shrink(self, case, first_failing)).into()
    }

    fn diagnose(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint> {
        diagnose(self, &self.parse(input)?, run)
    }
}

fn numbered<P: ProblemSpec>(spec: &P, mut picks: Vec<Pick<P::Case>>) -> Vec<NamedInput> {
    suite::order(spec, &mut picks);
    let width = picks.len().to_string().len().max(3);
    let test = |(number, pick): (usize, Pick<P::Case>)| NamedInput {
        name: format!("{number:0width$}-{}", pick.family),
        input: spec.print(&pick.case),
    };
    (1..).zip(picks).map(test).collect()
}

fn summarise<P: ProblemSpec>(spec: &P, picks: &[Pick<P::Case>]) -> SetSummary {
    let mut families = BTreeMap::new();
    for pick in picks {
        *families.entry(pick.family).or_default() += 1;
    }
    let cases = || picks.iter().map(|pick| &pick.case);
    let mut searched: Vec<_> = cases().take(P::SUITE_SIZE).collect();
    searched.sort_by_key(|case| spec.size(case));
    let mistakes = ProblemSpec::mistakes(spec).into_par_iter().map(|mistake| {
        let catching = searched.iter().filter(|c| (mistake.predict)(c) != Some(spec.answer(c)));
        (mistake.name.clone(), catching.take(CATCHES).count())
    });
    SetSummary {
        families,
        impossible: cases().map(|case| P::is_impossible(case).map(usize::from)).sum(),
        bounds: P::BOUNDS.iter().map(|&(name, reached)| (name, cases().any(reached))).collect(),
        mistakes: mistakes.collect(),
        wanted_catches: CATCHES,
    }
}

#[cfg(test)]
mod tests {
    use knight_core::Mode;
    use knight_core::moves::{self, BOARD, Moves, Query};

    use super::*;

    /// Supplies only what is required.
    struct Bare;

    impl ProblemSpec for Bare {
        type Case = Vec<Query>;
        const FAMILIES: &'static [Family<Vec<Query>>] = &[Family {
            name: "any",
            about: "any squares",
            knobs: &[],
            weight: 1,
            pool: 50,
            make: |rng, _| {
                let ends = rng.draw(BOARD.squares(), 2);
                vec![Query { from: ends[0], to: ends[1] }; rng.count(1..=9)]
            },
        }];

        fn problem(&self) -> &dyn Problem {
            &Moves
        }

        fn print(&self, queries: &Vec<Query>) -> String {
            moves::print(queries)
        }

        fn parse(&self, input: &[u8]) -> Option<Vec<Query>> {
            moves::parse(input, Mode::Forgiving).ok()
        }
    }

    #[test]
    fn the_required_items_are_enough_for_a_suite_and_a_search() {
        let suite = Bare.default_suite();
        assert_eq!(suite.len(), Bare::SUITE_SIZE);
        assert!(suite.is_sorted_by_key(|test| test.input.len()));
        assert_eq!(Bare.set(DEFAULT_SEED, None).0, suite);

        let input = Bare.stress_case(1, 0).input.into_bytes();
        assert_eq!(Bare.shrink(&input, &mut |inputs| inputs.next().map(|_| 0)), input);
        assert_eq!(Bare.diagnose(&input, &mut |_| Observed::Crash), None);
    }
}
