//! What a problem must supply, in its own types. Suites, shrinking and hints are built on it.

use std::any::Any;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Duration;

use knight_core::Problem;

use super::assets::Assets;
use super::knobs::{Knob, Knobs};
use super::rng::SeededRng;

/// What a solution may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltInLimits {
    /// CPU time for one test.
    pub time: Duration,
    /// How many times as long a slow language may take.
    pub slow_factor: u32,
    /// Resident memory, in MiB.
    pub memory_mib: u64,
}

/// A kind of input, named for what it attacks.
pub(crate) struct Family<Case> {
    pub name: &'static str,
    pub about: &'static str,
    /// The knobs that it obeys.
    pub knobs: &'static [Knob],
    /// Its share of a stress run. Inputs that are slow to solve get a small one.
    pub weight: usize,
    /// How many of its cases a suite is chosen from.
    pub pool: u64,
    pub make: fn(&mut SeededRng, &Knobs) -> Case,
}

/// The output of a model. `None` is a crash, or something that no input has as its answer.
pub(crate) type Prediction = Option<String>;

type Model<Case> = Box<dyn Fn(&Case) -> Prediction + Send + Sync>;

/// A wrong solver, and what a learner should be told about it.
pub(crate) struct Mistake<Case> {
    pub name: String,
    /// Completes "behaves as if".
    pub as_if: String,
    pub predict: Model<Case>,
}

/// Another way to write the same problem, which a program may have been made for.
pub(crate) struct Dialect<P> {
    pub name: &'static str,
    pub sentence: String,
    pub reads: P,
    pub writes: P,
}

/// How hard a case is to check by eye.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bulk {
    Tiny,
    Small,
    Large,
}

/// A bound of the statement, and whether a case reaches it.
pub(crate) type Bound<Case> = (&'static str, fn(&Case) -> bool);

/// Something that an answer can hang on. Any value that can be hashed makes one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Fact(u64);

impl Fact {
    pub(crate) fn of(value: impl Hash + 'static) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one((value.type_id(), &value)))
    }
}

/// The first five items are required. Each further one makes suites, shrinking or hints better.
pub(crate) trait ProblemSpec: Sync + Sized {
    type Case: Clone + Eq + Hash + Send + Sync + 'static;
    const FAMILIES: &'static [Family<Self::Case>];
    fn problem(&self) -> &dyn Problem;
    fn print(&self, case: &Self::Case) -> String;
    fn parse(&self, input: &[u8]) -> Option<Self::Case>;

    const LIMITS: BuiltInLimits =
        BuiltInLimits { time: Duration::from_secs(2), slow_factor: 1, memory_mib: 256 };
    const SUITE_SIZE: usize = 20;
    const BOUNDS: &'static [Bound<Self::Case>] = &[];

    fn answer(&self, case: &Self::Case) -> String {
        let answer = self.problem().answer(self.print(case).as_bytes());
        String::from_utf8_lossy(&answer.expect("a case prints as a valid input")).into_owned()
    }

    fn samples(&self) -> Vec<Self::Case> {
        Vec::new()
    }

    /// The outcome of the suite search for the default seed, a line for each pick. Without it the
    /// search is made each time.
    fn pinned(&self) -> Option<&'static str> {
        None
    }

    /// The most likely come first: of two that match a program alike, the first is the hint.
    fn mistakes(&self) -> Vec<Mistake<Self::Case>> {
        Vec::new()
    }

    /// Whether some input could have `output` as its answer.
    fn is_plausible(_output: &str) -> bool {
        true
    }

    /// Without them it cannot be exported as a package.
    fn assets(&self) -> Option<Assets> {
        None
    }

    fn dialects(&self) -> Vec<Dialect<Self>> {
        Vec::new()
    }

    /// `None` for a problem in which every input has a solution.
    fn is_impossible(_case: &Self::Case) -> Option<bool> {
        None
    }

    /// The facts that decide this case's answer, each with its worth to a suite.
    fn facts(_case: &Self::Case) -> Vec<(Fact, u32)> {
        Vec::new()
    }

    /// Orders cases from small to large, by the first number that differs.
    fn size(&self, case: &Self::Case) -> [usize; 4] {
        [self.print(case).len(), 0, 0, 0]
    }

    fn bulk(_case: &Self::Case) -> Bulk {
        Bulk::Tiny
    }

    /// Whether a plain solution needs much longer to solve it than to start.
    fn is_heavy(_case: &Self::Case) -> bool {
        false
    }

    /// Valid cases of a lower [`Self::size`], the boldest steps first.
    fn smaller(_case: &Self::Case) -> impl Iterator<Item = Self::Case> {
        std::iter::empty()
    }
}
