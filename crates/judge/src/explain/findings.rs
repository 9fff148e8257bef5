//! From what a run or a build said to places in the author's source.

use super::sentences::{self, Certainty};
use super::traces::{self, Trace};
use crate::build::{OwnSource, ProgramInfo};
use crate::evaluate::Finding;
use crate::task::Test;

/// Of a run's reports these first ones count, and the last, which may have ended it.
const FIRST_REPORTS: usize = 2;

pub struct Seen {
    pub finding: Finding,
    pub is_stack_overflow: bool,
}

/// `line` counts from 1.
pub fn at(
    source: &OwnSource,
    line: usize,
    message: String,
    test: Option<&Test>,
) -> Option<Finding> {
    Some(Finding {
        path: source.path.clone(),
        line,
        source: source.text.lines().nth(line.checked_sub(1)?)?.to_owned(),
        message,
        test: test.map(|test| test.name.clone()),
        input: None,
    })
}

fn worded(trace: &Trace, test: Option<&Test>) -> Option<(Finding, Certainty)> {
    let (message, certainty) = sentences::of(trace)?;
    let mut finding = at(trace.source, trace.line, message, test)?;
    finding.message = sentences::for_line(finding.message, &finding.source);
    Some((finding, certainty))
}

pub fn of_run(program: &ProgramInfo, test: &Test, stderr: &str) -> Vec<Seen> {
    let mut all: Vec<Seen> = Vec::new();
    for trace in traces::of_run(stderr, &program.sources) {
        if let Some((finding, _)) = worded(&trace, Some(test))
            && all.iter().all(|seen| {
                (&seen.finding.path, seen.finding.line) != (&finding.path, finding.line)
            })
        {
            all.push(Seen { finding, is_stack_overflow: trace.is_stack_overflow });
        }
    }
    if all.len() > FIRST_REPORTS {
        all.drain(FIRST_REPORTS..all.len() - 1);
    }
    all
}

/// The warnings that are at least as sure as `least`, the surest first.
pub fn of_build(program: &ProgramInfo, least: Certainty) -> Vec<Finding> {
    let traces = traces::of_build(&program.warnings, &program.sources);
    let mut all = Vec::new();
    for trace in &traces {
        let Some((finding, certainty)) = worded(trace, None) else { continue };
        let declaration = trace.declared.zip(sentences::of_declaration(trace));
        let declaration =
            declaration.and_then(|((source, line), message)| at(source, line, message, None));
        all.extend([finding].into_iter().chain(declaration).map(|finding| (finding, certainty)));
    }
    all.retain(|(_, certainty)| *certainty <= least);
    all.sort_by_key(|(_, certainty)| *certainty);
    all.into_iter().map(|(finding, _)| finding).collect()
}
