//! The holes that `mutate` proved, and its counts.

use std::collections::HashSet;

use knight_core::counted;

use super::table::table;
use super::{LIST_LINES, section, tone};
use crate::report::{MutationResults, Report, excerpt};

const SHOWN_HOLES: usize = 10;

pub fn parts(report: &Report, results: &MutationResults) -> Vec<String> {
    if results.searches.is_empty() {
        return Vec::new();
    }
    // Holes on one line, or with one input, mostly show the same gap.
    let (mut lines, mut inputs) = (HashSet::new(), HashSet::new());
    let mut holes: Vec<_> = results.holes().collect();
    holes.sort_by_cached_key(|(mutant, hole)| {
        (!inputs.insert(&hole.input), !lines.insert((&mutant.file, mutant.line)))
    });
    let others = holes.split_off(holes.len().min(SHOWN_HOLES)).len();
    holes.sort_by_key(|(mutant, _)| (&mutant.file, mutant.line));
    let mut parts: Vec<_> = holes
        .iter()
        .map(|(mutant, hole)| {
            let input = excerpt::head(&hole.input, LIST_LINES).into_iter();
            let code = format!("{:>3}| {}", mutant.line, mutant.changed_line);
            let evidence = [code, hole.sentence(mutant.verdict)].into_iter();
            section(&mutant.heading(), evidence.chain(input.map(|line| format!("  {line}"))))
        })
        .collect();
    if others > 0 {
        parts.push(format!(
            "... and {}; --html and --json list all\n",
            counted(others, "more hole")
        ));
    }
    let rows = results.rows().into_iter().map(|(cells, is_good)| (cells, tone(is_good)));
    parts.push(table(&MutationResults::COLUMNS, MutationResults::HOLES, rows.collect()));
    parts.extend(report.redundancy().map(|sentence| {
        format!("{sentence}: {}\n", excerpt::line(&results.redundant_tests.join(", ")))
    }));
    parts.extend(report.additions().map(|sentence| sentence + "\n"));
    let seed = report.seed.map_or(String::new(), |seed| format!("; the seed was {seed}"));
    parts.push(format!("{}{seed}\n", results.tally()));
    parts
}
