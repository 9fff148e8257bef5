//! The public schema, the one mapping to it, and each output format as a pure function of it.

mod class;
mod excerpt;
mod html;
mod junit;
mod mapping;
mod message;
mod mutants;
mod problems;
mod recognise;
mod schema;
mod spreadsheet;
pub mod terminal;
mod time_limit;
mod wording;

pub use class::{ClassResults, Explanation, Graded, LastMark, StudentEntry};
pub use html::{feedback, render as html};
pub use junit::render as junit;
pub use mapping::{Addition, Heading, Results, Role, Saved, Work};
pub use mutants::MutationResults;
pub use recognise::is_report;
pub use schema::{Report, SolutionEntry, TimeLimit};
pub use spreadsheet::{render as csv, sheet};
pub use time_limit::BoundingRun;

pub fn json(report: &Report) -> anyhow::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(report)? + "\n").into())
}

#[cfg(test)]
mod tests;
