//! What can be noticed about a failure on any problem.

use crate::evaluate::{Clue, Outcome, Reason, SolutionRunner};
use crate::run::WorkingFolder;
use crate::sandbox::Refusal;
use crate::task::Test;
use crate::verdict::Verdict;

pub fn of(
    solution: &SolutionRunner,
    test: &Test,
    outcome: &Outcome,
    opened: Vec<Clue>,
) -> Vec<Clue> {
    let is_slow = matches!(outcome.check.reason, Some(Reason::CpuTime { .. }));
    let others = [
        in_output(solution, test, outcome),
        refused(solution, test, outcome).or_else(|| withheld(solution, outcome)),
        solution.info.not_in_contest_form.clone().filter(|_| is_slow).map(Clue::NotInContestForm),
    ];
    about_files(test, outcome, opened).into_iter().chain(others.into_iter().flatten()).collect()
}

fn in_output(solution: &SolutionRunner, test: &Test, outcome: &Outcome) -> Option<Clue> {
    solution.checker.comparison(test)?;
    let is_right = |output| solution.check(test, output).is_ok_and(|check| check.reason.is_none());
    (outcome.verdict() == Verdict::RE && !outcome.output.is_empty() && is_right(&outcome.output))
        .then_some(Clue::OutputWasRight)
}

/// `opened` are the clues about the files that it opened in place of the standard streams.
fn about_files(test: &Test, outcome: &Outcome, opened: Vec<Clue>) -> Vec<Clue> {
    let WorkingFolder { input_file, output_file, .. } = &test.settings.working_folder;
    let is_silent =
        outcome.output.is_empty() && matches!(outcome.verdict(), Verdict::WA | Verdict::RE);
    if input_file.is_none() && output_file.is_none() {
        opened
    } else if is_silent || !opened.is_empty() {
        vec![Clue::NamedFiles { input: input_file.clone(), output: output_file.clone() }]
    } else {
        Vec::new()
    }
}

fn refused(solution: &SolutionRunner, test: &Test, outcome: &Outcome) -> Option<Clue> {
    // Such a runtime tries the network by itself, to learn what kinds there are.
    let network_error = solution.info.language.network_error.as_ref();
    let only_probed = network_error.is_some_and(|error| !outcome.facts.stderr.contains(error));
    let refusal = match outcome.facts.refusal()? {
        Refusal::Network if only_probed => return None,
        Refusal::Write(path) if test.settings.working_folder.is_read_only => {
            return Some(Clue::MayNotWrite(path.rsplit('/').next().unwrap_or(path).to_owned()));
        }
        Refusal::Write(path) => Refusal::Write(solution.info.renames.apply(path)),
        other => other.clone(),
    };
    Some(Clue::Refused(refusal))
}

fn withheld(solution: &SolutionRunner, outcome: &Outcome) -> Option<Clue> {
    let folder = solution.info.withheld.filter(|_| outcome.verdict() == Verdict::RE)?.to_owned();
    Some(Clue::Withheld { folder, variable: solution.info.language.search_path.clone()? })
}
