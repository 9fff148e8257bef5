//! Holds a package's submission to what is expected of it.

use super::{Measurement, Score};
use crate::task::{Bound, Limits, Overall, Rule, Submission, VerdictClass, is_within};
use crate::verdict::Verdict;

/// How a submission differs from what its package promises.
#[derive(Clone, Debug, PartialEq)]
pub enum Surprise {
    /// These, each once, on the tests of the named scope or on all.
    Verdicts {
        got: Vec<Verdict>,
        scope: Option<String>,
    },
    /// The tag in its source names others.
    NotAsTagged(Verdict),
    Score {
        got: f64,
        wanted: (f64, f64),
        group: Option<String>,
    },
    BestScore,
    /// The checker never said this.
    Message(String),
    /// It is too slow, but by less than this factor.
    Margin(f64),
}

/// Whether judging can stop at `run`. On a scoring problem, whether its group can.
pub fn is_settled_by(
    submission: &Submission,
    run: &Measurement,
    limits: Limits,
    is_scoring: bool,
) -> bool {
    let (rules, is_slow) = (&submission.rules, run.verdict == Verdict::TLE);
    if rules.iter().any(|rule| rule.covers(&run.test) && !rule.permits(run.verdict)) {
        return true;
    }
    let is_timed = submission.bounding(Bound::Above).any(|rule| rule.covers(&run.test));
    if run.verdict == Verdict::AC
        || (is_slow && is_timed && !run.is_past(limits.time, limits.margin))
    {
        return false;
    }
    // Each further time-out would cost seconds.
    let excuses_the_rest = submission.is_legacy || is_slow;
    let is_done = |rule: &Rule| {
        let has_required = rule.required.is_empty() || rule.requires(run.verdict);
        (excuses_the_rest || rule.permits_all())
            && has_required
            && rule.scope.is_none()
            && rule.message.is_none()
    };
    rules.iter().all(is_done) || (is_scoring && excuses_the_rest)
}

/// For a submission that does not build.
pub fn surprise_in_rejection(submission: &Submission) -> Option<Surprise> {
    let is_expected =
        matches!(&submission.overall, Some(Overall::Verdict(any)) if any.contains(&None));
    (!is_expected).then(|| Surprise::Verdicts { got: vec![Verdict::CE], scope: None })
}

pub fn surprise(
    submission: &Submission,
    runs: &[Measurement],
    score: Option<&Score>,
) -> Option<Surprise> {
    let first_failure = runs.iter().map(|run| run.verdict).find(|&verdict| verdict != Verdict::AC);
    let verdict = score.map(|score| score.verdict).or(first_failure).unwrap_or(Verdict::AC);
    let got = |verdict| Some(Surprise::Verdicts { got: vec![verdict], scope: None });
    match (&submission.overall, score) {
        (Some(Overall::Verdict(any)), _) if !any.contains(&VerdictClass::of(verdict)) => {
            return Some(Surprise::NotAsTagged(verdict));
        }
        (Some(Overall::PartialScore), Some(score)) if score.is_best() => {
            return Some(Surprise::BestScore);
        }
        (Some(Overall::PartialScore), Some(Score { total, .. }))
            if total.verdict != Verdict::AC && (total.score == 0.0 || submission.is_legacy) =>
        {
            return got(total.verdict);
        }
        _ => {}
    }
    // Where the checker scores each answer, no solution need reach the best score.
    let is_open_ended = runs.iter().any(|run| run.points.is_some());
    submission.rules.iter().find_map(|rule| {
        let mut runs: Vec<_> = runs.iter().filter(|run| rule.covers(&run.test)).collect();
        let is_graded_so = score.is_some_and(|score| match rule.required.is_empty() {
            true => {
                let verdict = if is_open_ended { score.total.verdict } else { score.verdict };
                verdict == Verdict::AC && rule.permits(Verdict::AC)
            }
            false => rule.requires(score.total.verdict),
        });
        if submission.is_legacy
            && let Some(last) = runs.iter().position(|run| rule.requires(run.verdict))
        {
            runs.truncate(last + 1);
        }
        let in_verdicts =
            in_verdicts(rule, &runs, verdict).filter(|_| !(submission.is_legacy && is_graded_so));
        let unsaid = rule
            .message
            .as_ref()
            .filter(|text| !runs.iter().any(|run| run.message.contains(*text)));
        in_verdicts.or_else(|| in_score(rule, score?)).or(unsaid.cloned().map(Surprise::Message))
    })
}

/// `overall` is the solution's verdict.
fn in_verdicts(rule: &Rule, runs: &[&Measurement], overall: Verdict) -> Option<Surprise> {
    let mut got: Vec<_> = runs.iter().map(|run| run.verdict).collect();
    if got.iter().all(|&verdict| verdict == Verdict::AC) && rule.scope.is_none() {
        // A grader may reject although no test fails.
        got.push(overall);
    }
    let has_required =
        rule.required.is_empty() || got.iter().any(|&verdict| rule.requires(verdict));
    if has_required && got.iter().all(|&verdict| rule.permits(verdict)) {
        return None;
    }
    got.sort_by_key(|&verdict| verdict as u8);
    got.dedup();
    if got.len() > 1 && rule.permits(Verdict::AC) {
        got.retain(|&verdict| verdict != Verdict::AC);
    }
    Some(Surprise::Verdicts { got, scope: rule.scope.as_ref().map(|scope| scope.name.clone()) })
}

fn in_score(rule: &Rule, score: &Score) -> Option<Surprise> {
    let wanted = rule.score?;
    let against = |got: f64, group| {
        (!is_within(got, wanted)).then_some(Surprise::Score { got, wanted, group })
    };
    let Some(scope) = &rule.scope else { return against(score.total.score, None) };
    let mut groups = score.groups.iter().filter(|group| scope.groups.contains(&group.name));
    groups.find_map(|group| {
        against(group.grade.map_or(0.0, |grade| grade.score), Some(group.name.clone()))
    })
}
