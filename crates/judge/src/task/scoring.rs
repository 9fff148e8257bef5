//! How the results of tests make a score. Every format's rules come down to these.

use crate::build::SourceTree;

pub struct Scoring {
    /// Holds every test. Its score is the solution's.
    pub root: Group,
    /// The best score that there is, if the problem says.
    pub best: Option<f64>,
    /// A lower score is better.
    pub minimises: bool,
    pub custom_grader: Option<SourceTree>,
}

#[derive(Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    /// What comes after a member that fails does not count.
    pub stops_at_failure: bool,
    /// Earlier groups. Unless they are all accepted, this one is not run and scores nothing.
    pub requires: Vec<String>,
    pub grader: Grader,
    /// The least and the most that it can score, if that is known.
    pub range: Option<(f64, f64)>,
}

#[derive(Debug)]
pub enum Member {
    Test { name: String, worth: Worth },
    Group(Group),
}

/// What a test scores, and what its checker may say about that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worth {
    /// Nothing, whatever the checker says.
    Nothing,
    /// This much if accepted. The checker must give no score.
    Fixed(f64),
    /// This much if accepted, or the lower score that the checker gives.
    AtMost(f64),
    /// The checker's score, or else one of these. Without `accepted`, the checker must give one.
    ByChecker { accepted: Option<f64>, rejected: f64 },
}

/// Makes one result of those of a group's members.
#[derive(Debug)]
pub enum Grader {
    Default(DefaultGrader),
    /// [`Scoring::custom_grader`], with these arguments.
    Custom(Vec<String>),
}

impl Default for Grader {
    fn default() -> Self {
        Self::Default(DefaultGrader::default())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultGrader {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    pub accepts_if_any_is_accepted: bool,
    /// The group `sample` is run, but does not count.
    pub ignores_sample: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum VerdictMode {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// This much if all members are accepted.
    AllOrNothing(f64),
}

impl Grader {
    /// One that accepts only if all members are accepted.
    pub(super) fn taking(score: ScoreMode) -> Self {
        Self::Default(DefaultGrader { score, ..DefaultGrader::default() })
    }
}

impl Group {
    /// Those within it at any depth, each before its own.
    pub fn inner_groups(&self) -> Vec<&Self> {
        let mut groups = Vec::new();
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.push(group);
                groups.extend(group.inner_groups());
            }
        }
        groups
    }
}

/// Whether two scores are the same but for rounding.
pub fn is_same_score(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-6 * one.abs().min(other.abs()).max(1.0)
}

pub fn is_within(score: f64, (least, most): (f64, f64)) -> bool {
    (least..=most).contains(&score) || is_same_score(score, least) || is_same_score(score, most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_forgiven_in_proportion_and_at_both_ends() {
        assert!(is_same_score(1e6, 1e6 + 0.5) && !is_same_score(1.0, 1.00001));
        let are_within = [-1e-7, 100.00001, -1e-5, 100.001].map(|it| is_within(it, (0.0, 100.0)));
        assert_eq!(are_within, [true, true, false, false]);
    }
}
