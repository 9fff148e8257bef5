//! What a problem must supply, in its own types. Suites, shrinking and hints are built on it.

use std::hash::Hash;
use std::ops::RangeInclusive;
use std::time::Duration;

use knight_core::{Problem, Shape};

use crate::dice::Dice;
use crate::package::Assets;

/// What a solution may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time for one test.
    pub time: Duration,
    /// How many times as long a slow language may take.
    pub slow_factor: u32,
    /// Resident memory, in MiB.
    pub memory_mib: u64,
}

/// A user's wishes for one case.
#[derive(Clone, Debug, Default)]
pub struct Knobs {
    /// The board's size.
    pub shape: Option<Shape>,
    /// How many squares in a thousand hold a knight.
    pub per_mille: Option<usize>,
    /// The levels to draw from.
    pub levels: Option<RangeInclusive<u8>>,
    /// The number of queries.
    pub queries: Option<usize>,
}

impl Knobs {
    /// The names of the knobs that are set.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let knobs = [
            ("size", self.shape.is_some()),
            ("density", self.per_mille.is_some()),
            ("levels", self.levels.is_some()),
            ("queries", self.queries.is_some()),
        ];
        knobs.into_iter().filter_map(|(name, set)| set.then_some(name))
    }
}

/// A kind of input, named for what it attacks.
pub(crate) struct Family<Case> {
    pub name: &'static str,
    pub about: &'static str,
    /// The [`Knobs`] that it obeys.
    pub knobs: &'static [&'static str],
    /// Its share of a stress run. Inputs that are slow to solve get a small one.
    pub weight: usize,
    /// How many of its cases a suite is chosen from.
    pub pool: u64,
    pub make: fn(&mut Dice, &Knobs) -> Case,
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

pub(crate) trait Puzzle: Sync + Sized {
    type Case: Clone + Eq + Hash + Send + Sync + 'static;
    /// Something that an answer can hang on.
    type Fact: Eq + Hash + Send;

    const LIMITS: Limits;
    const SUITE_SIZE: usize;
    const FAMILIES: &'static [Family<Self::Case>];
    const BOUNDS: &'static [Bound<Self::Case>];

    fn problem(&self) -> &dyn Problem;
    fn print(&self, case: &Self::Case) -> String;
    fn parse(&self, input: &[u8]) -> Option<Self::Case>;
    fn answer(&self, case: &Self::Case) -> String;
    fn samples(&self) -> Vec<Self::Case>;
    /// The outcome of the suite search for the default seed, a line for each pick.
    fn pinned(&self) -> &'static str;
    /// The most likely come first: of two that match a program alike, the first is the hint.
    fn mistakes(&self) -> Vec<Mistake<Self::Case>>;
    fn assets(&self) -> Assets;

    fn dialects(&self) -> Vec<Dialect<Self>> {
        Vec::new()
    }

    /// `None` for a problem in which every input has a solution.
    fn is_impossible(_case: &Self::Case) -> Option<bool> {
        None
    }

    /// The facts that decide this case's answer, each with its worth to a suite.
    fn facts(case: &Self::Case) -> Vec<(Self::Fact, u32)>;
    /// Orders cases from small to large. The first number counts knights or queries.
    fn size(case: &Self::Case) -> [usize; 4];
    fn bulk(case: &Self::Case) -> Bulk;
    /// Whether a plain solution needs much longer to solve it than to start.
    fn is_heavy(case: &Self::Case) -> bool;
    /// Valid cases of a lower [`Self::size`], the boldest steps first.
    fn smaller(case: &Self::Case) -> impl Iterator<Item = Self::Case>;
}
