//! A class of 100 solutions, a third of them wrong, with no build cached.

use std::fs;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::setup::{Setup, Target, gather, in_turn, is_installed, row};
use crate::shell::run_to;

/// How many there are of each source, how to build and run it without the judge, and where it
/// reads a level.
const KINDS: [(usize, &str, &str, &str, &str); 4] = [
    (60, "bfs.cpp", "g++ -O2 bfs.cpp -o program", "./program", "cell - '0'"),
    (15, "bfs.c", "gcc -O2 bfs.c -o program", "./program", "cell - '0'"),
    (15, "bfs.py", "true", "python3 bfs.py", "int(cell)"),
    (10, "Bfs.java", "javac Bfs.java", "java Bfs", "cells.charAt(start) - '0'"),
];
const SLIPS: [&str; 3] = [" + 1", " - 1", " + 99"];

/// `source` with its includes replaced by `bits/stdc++.h`.
pub fn with_all_headers(source: &str) -> String {
    let rest: String =
        source.split_inclusive('\n').filter(|line| !line.starts_with("#include")).collect();
    format!("#include <bits/stdc++.h>\n{rest}")
}

pub fn measure(setup: &Setup) -> Result<()> {
    if !is_installed("oj") {
        return Ok(());
    }
    setup.write_tests("suite", gather().default_suite().into_iter().map(|test| test.input))?;
    let mut students = Vec::new();
    for (count, name, build, run, level) in KINDS {
        let right = fs::read_to_string(setup.path(name))?;
        ensure!(right.contains(level), "{name} has changed");
        for index in 0..count {
            let slip = if index % 3 == 2 { SLIPS[index / 3 % 3] } else { "" };
            let mut source = right
                .replace(level, &format!("{level}{slip}"))
                .replace("total", &format!("total{index}"));
            // As 11 of 30 public C++ solutions do.
            if name == "bfs.cpp" && index * 11 % 30 < 11 {
                source = with_all_headers(&source);
            }
            let folder = setup.path(format!("class/{}", students.len()));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(name), source)?;
            students.push((folder, build, run));
        }
    }
    let ours = || {
        let mut judge = setup.command("judge test gather class --tests suite --jobs 2");
        run_to(judge.env("XDG_CACHE_HOME", setup.path("empty-cache")), &[1])
    };
    let theirs = || {
        rayon::ThreadPoolBuilder::new().num_threads(2).build()?.install(|| {
            students.par_iter().with_max_len(1).try_for_each(|(folder, build, run)| {
                run_to(setup.command(build).current_dir(folder), &[0])?;
                run_to(
                    setup
                        .command("oj test -d ../../suite -t 2 --mle 256 -c")
                        .arg(run)
                        .current_dir(folder),
                    &[0, 1],
                )
            })
        })
    };
    let [ours, theirs] = in_turn(1, [&ours, &theirs])?;
    row(
        "a class of 100, a third wrong, no build cached, two jobs",
        ours,
        "compilers and `oj test`",
        theirs,
        Target::Faster(4.0),
    );
    Ok(())
}
