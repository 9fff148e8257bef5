//! How a testlib checker or interactor gives its verdict.

use super::{Check, Points, Reason};
use crate::run::Helper;
use crate::sandbox::{End, Facts};
use crate::task::is_same_score;

/// A wrong answer, a wrong format, more output than was read, and less.
const REJECTING_CODES: [i32; 4] = [1, 2, 4, 8];
const POINTS_CODE: i32 = 7;
/// How a line starts in the last words of Python, Java, Mono, Node.js, Go and Pascal, which crash
/// with the codes by which a checker rejects.
const CRASH_SIGNS: [&str; 7] = [
    "Traceback (most recent call last)",
    "Exception in thread \"",
    "Unhandled Exception:",
    "    at ",
    "goroutine ",
    "Runtime error ",
    "An unhandled exception occurred",
];

/// `None` if it failed. `full` are the points of a whole solution.
pub fn verdict(checker: &Helper, facts: &Facts, full: Option<f64>) -> Option<Check> {
    let (End::Exited(code), None) = (facts.end, facts.stopped) else { return None };
    let said = checker.shown(&facts.stderr).to_owned();
    let number_after = |start: &str| {
        let rest = facts.stderr.lines().rev().find_map(|line| line.strip_prefix(start))?;
        rest.split([' ', ')']).next()?.parse().ok().filter(|points: &f64| points.is_finite())
    };
    // `_pc(n)` ends with the code n, which may be any of the others.
    let partial = number_after("partially correct (");
    let points = match partial {
        Some(points) => points,
        None if code == 0 => return Some(Check::default()),
        None if code == POINTS_CODE => number_after("points ").or(number_after(""))?,
        None => {
            let has_crashed = facts
                .stderr
                .lines()
                .any(|line| CRASH_SIGNS.iter().any(|sign| line.starts_with(sign)));
            return (REJECTING_CODES.contains(&code) && !has_crashed)
                .then(|| Some(Reason::Rejected(said)).into());
        }
    };
    let is_whole = full.map_or(partial.is_none() && points > 0.0, |full| {
        points > full || is_same_score(points, full)
    });
    Some(Check {
        reason: (!is_whole).then_some(Reason::Partial(said)),
        points: Some(full.map_or(Points::Absolute(points), |full| {
            Points::Share((points / full).clamp(0.0, 1.0))
        })),
        message: String::new(),
    })
}
