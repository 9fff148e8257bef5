//! A solution that comes with its problem, and the verdicts that are expected of it.

use serde::Deserialize;

use crate::build::SourceTree;
use crate::verdict::Verdict;

/// The four verdicts that the package format knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are their names in the format")]
pub(super) enum VerdictClass {
    AC,
    WA,
    TLE,
    RTE,
}
use VerdictClass::*;

impl VerdictClass {
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::AC => Some(AC),
            Verdict::WA => Some(WA),
            Verdict::TLE => Some(TLE),
            Verdict::RE | Verdict::MLE | Verdict::OLE => Some(RTE),
            Verdict::CE => None,
        }
    }
}

/// Every test's verdict must be permitted, and at least one must be required.
#[derive(Clone)]
pub(super) struct Expected {
    pub permitted: Vec<VerdictClass>,
    pub required: Vec<VerdictClass>,
}

pub struct Submission {
    pub source: SourceTree,
    /// The name of its folder under `submissions/`.
    pub folder: String,
    pub(super) rules: Vec<Expected>,
    /// Whether what comes after its first wrong answer does not count.
    pub(super) ends_at_wrong_answer: bool,
}

impl Submission {
    fn permits(&self, verdict: Verdict) -> bool {
        VerdictClass::of(verdict)
            .is_some_and(|class| self.rules.iter().all(|rule| rule.permitted.contains(&class)))
    }

    fn is_required(rule: &Expected, verdict: Verdict) -> bool {
        VerdictClass::of(verdict).is_some_and(|class| rule.required.contains(&class))
    }

    fn ends_at(&self, verdict: Verdict) -> bool {
        self.ends_at_wrong_answer && verdict == Verdict::WA
    }

    /// Whether judging can stop at `verdict`: it is not permitted, or it is the time-out that
    /// was required, and each further one would cost seconds.
    pub fn is_settled_by(&self, verdict: Verdict) -> bool {
        !self.permits(verdict)
            || self.ends_at(verdict)
            || (verdict == Verdict::TLE
                && self.rules.iter().all(|rule| Self::is_required(rule, verdict)))
    }

    pub fn is_met_by(&self, verdicts: &[Verdict]) -> bool {
        let mut parts = verdicts.split_inclusive(|&verdict| self.ends_at(verdict));
        let verdicts = parts.next().unwrap_or_default();
        verdicts.iter().all(|&verdict| self.permits(verdict))
            && self
                .rules
                .iter()
                .all(|rule| verdicts.iter().any(|&verdict| Self::is_required(rule, verdict)))
    }
}
