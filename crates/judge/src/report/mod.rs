//! The one report value, and each output format as a pure function of it.

pub mod excerpt;
mod html;
mod junit;
mod model;
mod recognise;
mod spreadsheet;
mod terminal;
mod wording;

pub use html::render as html;
pub use junit::render as junit;
pub use model::{AddedTest, Command, Expectation, Failure, PassedOver, Report, Solution, TestRun};
pub use recognise::is_report;
pub use spreadsheet::render as csv;
pub use terminal::render as terminal;

pub fn json(report: &Report) -> anyhow::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(report)? + "\n").into())
}
