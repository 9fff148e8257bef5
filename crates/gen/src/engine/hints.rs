//! Finds the model of a mistake that a program behaves like.
//!
//! A wrong hint is worse than none. So a model must predict the program's output on the failure,
//! on further inputs that the model gets wrong, on those that tell it from its rivals, and on the
//! default suite, where any other mistake would show.

use std::collections::HashMap;

use super::spec::{Mistake, Prediction, ProblemSpec};
use super::suite;

/// How far into the stream to look for inputs that expose a model.
const DRAWS: u64 = 1500;
const EXPOSING_PROBES: usize = 16;
const NEARBY_STEPS: usize = 64;
const SUITE_PROBES: usize = 48;

/// What a program did with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Observed {
    /// It printed this and ended well.
    Output(Vec<u8>),
    /// It crashed.
    Crash,
    /// Anything else, such as a time-out. No model predicts it.
    Other,
}

impl Observed {
    fn matches<P: ProblemSpec>(&self, prediction: &Prediction) -> bool {
        let Self::Output(output) = self else {
            return *self == Self::Crash && prediction.is_none();
        };
        let output = String::from_utf8_lossy(output);
        match prediction {
            Some(text) => output.split_whitespace().eq(text.split_whitespace()),
            None => !P::is_plausible(&output),
        }
    }
}

/// A likely cause of a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The name of the mistake.
    pub name: String,
    /// A sentence with the program as its unspoken subject: "behaves as if ...".
    pub sentence: String,
}

pub(crate) fn diagnose<P: ProblemSpec>(
    spec: &P,
    failing: &P::Case,
    run: &mut dyn FnMut(&[u8]) -> Observed,
) -> Option<Hint> {
    let mut seen = HashMap::new();
    let mut program_prints = |input: String, prediction: &Prediction| {
        seen.entry(input).or_insert_with_key(|input| run(input.as_bytes())).matches::<P>(prediction)
    };
    let suite: Vec<P::Case> = suite::default(spec).into_iter().map(|pick| pick.case).collect();
    let light = || suite.iter().filter(|case| !P::is_heavy(case)).take(SUITE_PROBES);

    for dialect in spec.dialects() {
        let mut probes = [failing].into_iter().chain(light());
        if probes.all(|c| program_prints(dialect.reads.print(c), &Some(dialect.writes.answer(c)))) {
            return Some(Hint { name: dialect.name.to_owned(), sentence: dialect.sentence });
        }
    }

    let mut fits = |mistake: &Mistake<P::Case>, case: &P::Case| {
        program_prints(spec.print(case), &(mistake.predict)(case))
    };
    let exposes = |mistake: &Mistake<P::Case>, case: &P::Case| {
        (mistake.predict)(case) != Some(spec.answer(case))
    };
    let mut suspects = spec.mistakes();
    suspects.retain(|mistake| exposes(mistake, failing) && fits(mistake, failing));
    if suspects.is_empty() {
        return None;
    }
    let draws = (0..DRAWS).map(|index| suite::fresh::<P>(suite::DEFAULT_SEED, index).case);
    let mut pool: Vec<P::Case> = draws.chain(suite.iter().cloned()).collect();
    pool.sort_by_key(P::is_heavy);

    let culprit = suspects.iter().enumerate().find(|&(rank, suspect)| {
        let exposing = pool.iter().filter(|case| exposes(suspect, case)).take(EXPOSING_PROBES);
        let telling_apart = suspects[rank + 1..].iter().filter_map(|rival| {
            pool.iter().find(|case| (rival.predict)(case) != (suspect.predict)(case))
        });
        // A threshold that is not the model's shows just below the failure.
        let mut nearby =
            P::smaller(failing).take(NEARBY_STEPS).filter(|case| exposes(suspect, case)).take(4);
        nearby.all(|case| fits(suspect, &case))
            && exposing.chain(telling_apart).chain(light()).all(|case| fits(suspect, case))
    });
    culprit.map(|(_, mistake)| Hint {
        name: mistake.name.clone(),
        sentence: format!("behaves as if {}", mistake.as_if),
    })
}
