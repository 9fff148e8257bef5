//! The report as CSV: a row for each solution, or for each mutant.

use anyhow::Result;
use knight_gen::support::terminal::printable;

use super::mutants::MutantEntry;
use super::schema::{Report, SolutionEntry};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const HEADER: [&str; 8] =
    ["solution", "language", "verdict", "passed", "tests", "slowest_ms", "memory_kib", "hint"];
pub const MUTANTS_HEADER: [&str; 7] =
    ["file", "line", "slip", "change", "outcome", "verdict", "test"];

/// The last columns are there only if some row has use for them.
pub fn header(has_scores: bool, has_remembered: bool) -> Vec<&'static str> {
    let scores = if has_scores { &["score", "best_score"][..] } else { &[] };
    [&HEADER, scores, has_remembered.then_some("remembered").as_slice()].concat()
}

pub fn new_sheet() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(BYTE_ORDER_MARK.into())
}

fn of_mutants(mutants: &[MutantEntry]) -> Result<Vec<u8>> {
    let mut sheet = new_sheet();
    sheet.write_record(MUTANTS_HEADER)?;
    for it @ MutantEntry { line, slip, verdict, .. } in mutants {
        let texts = [&it.file, &it.change, it.test.as_deref().unwrap_or_default()];
        let [file, change, test] = texts.map(|text| as_text(printable(text)));
        sheet.serialize((file, line, slip, change, it.label(), verdict, test))?;
    }
    Ok(sheet.into_inner()?)
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    if let Some(results) = &report.mutation {
        return of_mutants(&results.mutants);
    }
    let mut sheet = new_sheet();
    let (has_scores, has_remembered) =
        (report.has_scores(), report.solutions.iter().any(SolutionEntry::is_remembered));
    sheet.write_record(header(has_scores, has_remembered))?;
    for part in report.parts() {
        for solution in &part.solutions {
            let texts = [solution.name(), solution.language_name(), solution.label()].map(as_text);
            let numbers = (
                solution.passed,
                part.test_names.len(),
                solution.slowest_ms(),
                solution.peak_kib(),
            );
            let scores =
                [solution.score, solution.best_score].map(|score| score.map(|it| it.to_string()));
            let scores = if has_scores { &scores[..] } else { &[] };
            let remembered = has_remembered.then(|| solution.is_remembered());
            sheet.serialize((
                texts,
                numbers,
                as_text(solution.gist()),
                scores,
                remembered.as_slice(),
            ))?;
        }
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
