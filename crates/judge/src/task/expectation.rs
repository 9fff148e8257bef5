//! A solution that comes with its problem, and what is expected of it.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::build::SourceTree;
use crate::verdict::Verdict;

/// The four verdicts that the package format knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are their names in the format")]
pub enum VerdictClass {
    AC,
    WA,
    TLE,
    RTE,
}
use VerdictClass::*;

pub(super) const ANY: &[VerdictClass] = &[AC, WA, TLE, RTE];

impl VerdictClass {
    /// `None` for `CE`.
    pub fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::AC => Some(AC),
            Verdict::WA => Some(WA),
            Verdict::TLE => Some(TLE),
            Verdict::RE | Verdict::MLE | Verdict::OLE => Some(RTE),
            Verdict::CE => None,
        }
    }
}

pub struct Submission {
    pub source: SourceTree,
    /// The name of its folder under `submissions/`, or its tag.
    pub folder: String,
    pub rules: Vec<Rule>,
    pub overall: Option<Overall>,
    /// It is held to what `verifyproblem` asks, which looks only at the verdict of the whole.
    pub is_legacy: bool,
}

/// What is expected of the result as a whole.
pub enum Overall {
    /// One of these verdicts, where `None` is `CE`.
    Verdict(Vec<Option<VerdictClass>>),
    /// A score, but not the best one.
    PartialScore,
}

/// What must hold on some tests.
#[derive(Clone)]
pub struct Rule {
    /// `None` for all.
    pub scope: Option<Scope>,
    /// Every test's verdict is one of these.
    pub permitted: Vec<VerdictClass>,
    /// Unless this is empty, some test's verdict is one of these.
    pub required: Vec<VerdictClass>,
    /// The checker says this on some test.
    pub message: Option<String>,
    /// The least and the most that the whole scores, or each group in the scope.
    pub score: Option<(f64, f64)>,
    pub bound: Option<Bound>,
}

#[derive(Clone)]
pub struct Scope {
    /// As the package writes it.
    pub name: String,
    pub tests: BTreeSet<String>,
    pub groups: BTreeSet<String>,
}

/// Which side of the time limit the times under a rule lie on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Below,
    Above,
}

impl Rule {
    /// On all tests. It bounds the time limit if it forbids `TLE`, or requires nothing else.
    pub(super) fn new(permitted: &[VerdictClass], required: &[VerdictClass]) -> Self {
        let bound = match required {
            [TLE] => Some(Bound::Above),
            _ => (!permitted.contains(&TLE)).then_some(Bound::Below),
        };
        let (permitted, required) = (permitted.into(), required.into());
        Self { scope: None, permitted, required, message: None, score: None, bound }
    }

    pub fn covers(&self, test: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.tests.contains(test))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        VerdictClass::of(verdict).is_some_and(|class| self.permitted.contains(&class))
    }

    pub fn permits_all(&self) -> bool {
        ANY.iter().all(|class| self.permitted.contains(class))
    }

    pub fn requires(&self, verdict: Verdict) -> bool {
        VerdictClass::of(verdict).is_some_and(|class| self.required.contains(&class))
    }
}

impl Submission {
    pub fn bounding(&self, bound: Bound) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.bound == Some(bound))
    }
}
