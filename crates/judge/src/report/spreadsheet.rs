//! The report as CSV: a row for each solution, mutant or student.

use anyhow::Result;
use knight_gen::support::terminal::printable;

use super::class::{ClassResults, StudentEntry, mark};
use super::mutants::MutantEntry;
use super::schema::{Report, SolutionEntry};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const HEADER: [&str; 8] =
    ["solution", "language", "verdict", "passed", "tests", "slowest_ms", "memory_kib", "hint"];
const STUDENTS_HEADER: [&str; 14] = [
    "student",
    "id",
    "score",
    "best_score",
    "verdict",
    "passed",
    "tests",
    "late",
    "program",
    "language",
    "same_as",
    "remarks",
    "hint",
    "roster_name",
];
pub const MUTANTS_HEADER: [&str; 7] =
    ["file", "line", "slip", "change", "outcome", "verdict", "test"];

/// The last columns are there only if some row has use for them.
pub fn header(has_scores: bool, has_remembered: bool) -> Vec<&'static str> {
    let scores = if has_scores { &["score", "best_score"][..] } else { &[] };
    [&HEADER, scores, has_remembered.then_some("remembered").as_slice()].concat()
}

/// `rows`, with the titles first, as a sheet in which all but numbers stay text.
pub fn sheet(rows: &[Vec<String>], delimiter: u8) -> Result<Vec<u8>> {
    let mut sheet = new_sheet(delimiter);
    let guarded = |(title, cell): (&String, &String)| {
        // Moodle writes a dash for no date, and shows the teacher's comments as they come back.
        let is_number =
            cell.strip_prefix('-').unwrap_or(cell).bytes().all(|it| b"0123456789.,".contains(&it));
        if is_number || title == "Feedback comments" { cell.clone() } else { as_text(cell.clone()) }
    };
    for row in rows {
        sheet.write_record(rows[0].iter().zip(row).map(guarded))?;
    }
    Ok(sheet.into_inner()?)
}

fn of_students(class: &ClassResults, tests: usize) -> Result<Vec<u8>> {
    let row = |it: &StudentEntry| {
        let ran = it.verdict.is_some();
        let cells = [
            it.student.clone(),
            it.id.clone(),
            mark(it.score),
            mark(class.best_score),
            it.label(),
            if ran { it.passed().to_string() } else { String::new() },
            tests.to_string(),
            if it.late { "late" } else { "" }.to_owned(),
            it.program.clone().unwrap_or_default(),
            it.language.clone().unwrap_or_default(),
            it.same_as.join(", "),
            it.all_remarks().join("; "),
            it.hint.clone().unwrap_or_default(),
            it.roster_name.clone(),
        ];
        cells.map(|cell| printable(&cell)).to_vec()
    };
    let rows = [STUDENTS_HEADER.map(String::from).to_vec()]
        .into_iter()
        .chain(class.students.iter().map(row));
    sheet(&rows.collect::<Vec<_>>(), b',')
}

fn new_sheet(delimiter: u8) -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .from_writer(BYTE_ORDER_MARK.into())
}

fn of_mutants(mutants: &[MutantEntry]) -> Result<Vec<u8>> {
    let mut sheet = new_sheet(b',');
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
    if let Some(class) = &report.class {
        return of_students(class, report.test_names.len());
    }
    let mut sheet = new_sheet(b',');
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
    let guard = |part: &str| match part
        .trim_start_matches([' ', '"', '\t', '\r', '\n'])
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    cell.split(';').map(guard).collect::<Vec<_>>().join(";")
}
