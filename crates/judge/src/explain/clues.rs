//! What can be noticed about a failure on any problem.

use crate::evaluate::{Clue, Outcome, SolutionRunner};
use crate::sandbox::Refusal;
use crate::task::Test;
use crate::verdict::Verdict;

pub fn of(solution: &SolutionRunner, test: &Test, outcome: &Outcome) -> Vec<Clue> {
    [
        in_output(solution, test, outcome),
        refused(solution, outcome).or_else(|| withheld(solution, outcome)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn in_output(solution: &SolutionRunner, test: &Test, outcome: &Outcome) -> Option<Clue> {
    solution.checker.comparison(test)?;
    match (outcome.verdict(), &outcome.output[..]) {
        (Verdict::WA | Verdict::RE | Verdict::TLE, []) => {
            solution.info.named_input.clone().map(Clue::ReadsFile)
        }
        (Verdict::RE, output) if solution.check(test, output) == Ok(None) => {
            Some(Clue::OutputWasRight)
        }
        _ => None,
    }
}

fn refused(solution: &SolutionRunner, outcome: &Outcome) -> Option<Clue> {
    // Such a runtime tries the network by itself, to learn what kinds there are.
    let network_error = solution.info.language.network_error.as_ref();
    let only_probed = network_error.is_some_and(|error| !outcome.facts.stderr.contains(error));
    let refusal = match outcome.facts.refusal()? {
        Refusal::Network if only_probed => return None,
        Refusal::Write(path) => Refusal::Write(solution.info.renames.apply(path)),
        other => other.clone(),
    };
    Some(Clue::Refused(refusal))
}

fn withheld(solution: &SolutionRunner, outcome: &Outcome) -> Option<Clue> {
    let folder = solution.info.withheld.filter(|_| outcome.verdict() == Verdict::RE)?.to_owned();
    Some(Clue::Withheld { folder, variable: solution.info.language.search_path.clone()? })
}
