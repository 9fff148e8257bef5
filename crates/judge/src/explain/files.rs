//! A program that opens a file of its own, as with a leftover `freopen`, in place of a standard stream.

use super::findings;
use crate::build::{OwnSource, ProgramInfo, named_input};
use crate::evaluate::{Clue, Finding, Outcome};
use crate::task::Test;

/// Each clue with the line that names its file.
pub fn of(program: &ProgramInfo, test: &Test, outcome: &Outcome) -> Vec<(Clue, Finding)> {
    let (folder, facts) = (&test.settings.working_folder, &outcome.facts);
    let missed = match &facts.calls {
        Some(calls) => calls.missed.clone(),
        None if folder.files.is_empty() && folder.input_file.is_none() => {
            program.sources.iter().filter_map(|source| named_input(&source.text)).collect()
        }
        None => Vec::new(),
    };
    let written = facts.calls.as_ref().map_or(&[][..], |calls| &calls.written);
    let named = |paths: &[String], what: &str| {
        paths.iter().find_map(|path| {
            let (source, line) = line_naming(path, &program.sources)?;
            Some((
                path.clone(),
                findings::at(source, line, format!("this opens {path:?}, {what}"), Some(test))?,
            ))
        })
    };

    let mut found = Vec::new();
    // Many programs look for a file first, and do well without.
    if facts.left_input_unread {
        let read = named(&missed, "which is not there");
        found.extend(read.map(|(path, finding)| (Clue::ReadsFile(path), finding)));
    }
    if outcome.output.is_empty() {
        let others: Vec<_> = written
            .iter()
            .filter(|path| Some(*path) != folder.output_file.as_ref())
            .cloned()
            .collect();
        let wrote = named(&others, "which the judge does not read");
        found.extend(wrote.map(|(path, finding)| (Clue::WritesFile(path), finding)));
    }
    found
}

/// A line that is no comment, with the file's name or, as in `TASK ".in"`, with its extension.
fn line_naming<'a>(path: &str, sources: &'a [OwnSource]) -> Option<(&'a OwnSource, usize)> {
    let name = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?;
    let extension = name.rfind('.').map(|dot| format!("\"{}\"", &name[dot..]));
    let spellings = [Some(format!("{name}\"")), Some(format!("{name}'")), extension];
    let is_comment =
        |line: &str| ["//", "# "].iter().any(|mark| line.trim_start().starts_with(mark));
    sources.iter().find_map(|source| {
        let (mut depth, mut named) = (0, Vec::new());
        for (number, line) in (1..).zip(source.text.lines()) {
            depth += i32::from(line.trim_start().starts_with("#if"));
            depth -= i32::from(line.trim_start().starts_with("#endif"));
            if !is_comment(line) && spellings.iter().flatten().any(|it| line.contains(it)) {
                named.push((depth, number));
            }
        }
        // One under `#ifndef ONLINE_JUDGE` was not built.
        Some((source, named.into_iter().min()?.1))
    })
}
