//! Runs the `console` blocks of the docs. Each line shown under a command must be in its output.

use std::fs;
use std::path::Path;

use crate::support::{Workdir, need};

/// Without spacing, times or memory figures.
fn essence(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_figure = |index: usize| {
        words.get(index + 1).is_some_and(|unit| unit.starts_with("ms") || unit.starts_with("MiB"))
    };
    words
        .iter()
        .enumerate()
        .filter(|&(index, _)| !is_figure(index))
        .map(|(_, word)| *word)
        .collect()
}

#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    need!("sandbox", "c", "cpp", "python", "rust", "gen", "solve");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in docs.chain(["README.md", "README.zh.md"].map(|name| root.join(name))) {
        let dir = Workdir::with_testdata();
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```console").skip(1).filter_map(|rest| rest.split("```").next()) {
            for step in block.split("\n$ ").skip(1) {
                // A line that starts with `> ` goes on with the command, as in a shell.
                let step = step.replace("\n> ", "\0");
                let (command, shown) = step.split_once('\n').unwrap_or((&step, ""));
                let command = command.replace('\0', "\n");
                let command = command.replace("cargo run --release --bin judge --", "judge");
                let run = dir.shell(&command);
                let printed: Vec<String> =
                    run.out.lines().chain(run.err.lines()).map(essence).collect();
                let missing = shown
                    .lines()
                    .find(|line| !["", "..."].contains(line) && !printed.contains(&essence(line)));
                let allowed = if shown.is_empty() { 0 } else { 1 };
                assert!(
                    run.code <= allowed && missing.is_none(),
                    "{page:?}: `{command}` lacks {missing:?}:\n{}{}",
                    run.out,
                    run.err
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "only {commands} commands were found");
}
