//! The public schema, the one mapping to it, and each output format as a pure function of it.

mod excerpt;
mod html;
mod junit;
mod mapping;
mod message;
mod recognise;
mod schema;
mod spreadsheet;
mod terminal;
mod wording;

pub use html::render as html;
pub use junit::render as junit;
pub use mapping::{Addition, Heading, Results, Role, Saved, Work};
pub use recognise::is_report;
pub use schema::{Report, SolutionEntry};
pub use spreadsheet::render as csv;
pub use terminal::render as terminal;

pub fn json(report: &Report) -> anyhow::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(report)? + "\n").into())
}

#[cfg(test)]
mod tests;
