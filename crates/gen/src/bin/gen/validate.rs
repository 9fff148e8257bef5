//! `gen validate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use knight_core::{Mode, Problem, counted};
use knight_gen::support::files::{self, Links, MAX_TEST_MIB, Pair};
use knight_gen::support::terminal::shown;

/// The findings, a line for each bad file, and whether there were none.
pub fn validate(problem: &dyn Problem, paths: &[PathBuf]) -> Result<(String, bool)> {
    let (mut inputs, mut answers, mut faults, mut notes) = (0, 0, Vec::new(), String::new());
    for path in paths {
        let scratch;
        let mut place = path.clone();
        if files::is_archive(path) {
            scratch = tempfile::tempdir()?;
            place = files::unpack(path, scratch.path())?;
        }
        let found = files::find_tests(&place, Links::Anywhere)?;
        ensure!(!found.pairs.is_empty(), "{} holds no input files", shown(path));
        for pair in &found.pairs {
            inputs += 1;
            answers += usize::from(pair.answer.is_some());
            faults.extend(fault(problem, pair)?);
        }
        faults.extend(found.orphans.iter().map(|file| format!("{}: has no input", shown(file))));
        let unread = found.unplaced.iter().chain(&found.unused);
        notes.extend(
            unread.map(|file| {
                format!("note: {} is part of no test, and was not read\n", shown(file))
            }),
        );
    }
    let checked = format!("{} and {}", counted(inputs, "input"), counted(answers, "answer"));
    Ok(match faults.len() {
        0 => (format!("{notes}{checked}: all valid\n"), true),
        count => (format!("{notes}{}\n{checked}: {count} not valid\n", faults.join("\n")), false),
    })
}

fn fault(problem: &dyn Problem, pair: &Pair) -> Result<Option<String>> {
    let input = files::read_input(&pair.input)?;
    if let Err(error) = problem.canonical(&input, Mode::Strict) {
        return Ok(Some(format!("{}: {error}", shown(&pair.input))));
    }
    let Some(path) = &pair.answer else { return Ok(None) };
    let (given, right) = (files::read(path, MAX_TEST_MIB)?, problem.answer(&input)?);
    if given == right {
        return Ok(None);
    }
    let same = given.iter().zip(&right).take_while(|(a, b)| a == b).count();
    let start = given[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line = 1 + given[..start].iter().filter(|&&byte| byte == b'\n').count();
    let quote = |text: &[u8]| match text[start..].split_inclusive(|&byte| byte == b'\n').next() {
        Some(line) => format!("{:?}", String::from_utf8_lossy(&line[..line.len().min(60)])),
        None => "the end of the file".to_owned(),
    };
    let (column, found, expected) = (1 + same - start, quote(&given), quote(&right));
    Ok(Some(format!(
        "{}: line {line}, column {column}: found {found}, expected {expected}",
        shown(path)
    )))
}
