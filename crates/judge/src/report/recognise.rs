//! Tells our reports, from any release, from other files in the same formats.

use std::io::Read;

use super::spreadsheet::{MUTANTS_HEADER, header};

/// Each format shows what it is within this many bytes.
const START_BYTES: u64 = 64 << 10;

pub fn is_report(file: impl Read) -> bool {
    let mut start = Vec::new();
    if file.take(START_BYTES).read_to_end(&mut start).is_err() {
        return false;
    }
    let start = String::from_utf8_lossy(&start);
    let start = start.trim_start_matches('\u{feff}');
    is_json(start) || is_junit(start) || is_csv(start) || is_html(start)
}

fn is_json(start: &str) -> bool {
    let compact: String = start.split_whitespace().collect();
    let keys = ["command", "problem", "sandbox", "seed", "notes"];
    compact.starts_with(r#"{"schema":1,"#)
        && keys.iter().all(|key| compact.contains(&format!(",\"{key}\":")))
}

fn is_junit(start: &str) -> bool {
    let marks = [r#"<property name="sandbox" value="#, r#"<testsuite name="test data""#];
    start.starts_with("<?xml")
        && start.lines().nth(1).is_some_and(|line| line.starts_with("<testsuites name="))
        && start.lines().take(5).any(|line| marks.iter().any(|mark| line.contains(mark)))
}

/// A sheet with a column of the teacher's own is theirs.
fn is_csv(start: &str) -> bool {
    let whole_lines = &start[..start.rfind('\n').map_or(0, |end| end + 1)];
    let mut sheet = csv::Reader::from_reader(whole_lines.as_bytes());
    let ours = [(false, false), (false, true), (true, false), (true, true)]
        .map(|(scores, remembered)| header(scores, remembered));
    sheet
        .headers()
        .is_ok_and(|own| *own == MUTANTS_HEADER[..] || ours.iter().any(|header| own == header))
        && sheet.records().all(|row| row.is_ok())
}

fn is_html(start: &str) -> bool {
    let mut head = start.lines().take(8);
    start.starts_with("<!doctype html>")
        && head.any(|line| line.contains("Content-Security-Policy"))
        && head.any(|line| line.ends_with(": judge report</title>"))
}
