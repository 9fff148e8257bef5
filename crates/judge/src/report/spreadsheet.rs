//! The report as CSV: a row for each solution.

use anyhow::Result;

use super::schema::Report;

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
pub const HEADER: [&str; 8] =
    ["solution", "language", "verdict", "passed", "tests", "slowest_ms", "memory_kib", "hint"];

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    sheet.write_record(HEADER)?;
    for solution in &report.solutions {
        let texts = [solution.name(), solution.language_name(), solution.label()].map(as_text);
        let numbers =
            (solution.passed, report.test_names.len(), solution.slowest_ms(), solution.peak_kib());
        sheet.serialize((texts, numbers, as_text(solution.gist())))?;
    }
    Ok(sheet.into_inner()?)
}

/// Keeps a spreadsheet from taking a cell for a formula, also one that splits cells at `;`.
fn as_text(cell: String) -> String {
    let guard =
        |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{part}"),
            false => part.to_owned(),
        };
    cell.split(';').map(guard).collect::<Vec<_>>().join(";")
}
