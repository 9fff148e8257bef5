//! `solve` as a process.

use std::fs::{self, File};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use knight_core::moves::{self, Query};
use rand::seq::IndexedRandom;

use super::setup::{Setup, Target, in_turn, is_installed, mib, print_row, row};
use crate::shell::{root, run};

const LINES: usize = 10_000_000;

pub fn moves(setup: &Setup) -> Result<()> {
    let all: Vec<Query> = Query::all().collect();
    let queries: Vec<Query> =
        (0..LINES).filter_map(|_| all.choose(&mut rand::rng()).copied()).collect();
    let input = moves::print(&queries);
    fs::write(setup.path("crlf"), input.replace('\n', "\r\n"))?;
    fs::write(setup.path("lf"), input)?;
    setup.run("gcc -O2 table.c -o table")?;

    for sink in ["/dev/null", "a file", "a pipe"] {
        let solve = |line: &str, input: &str| {
            let mut command = setup.command(line);
            command.stdin(File::open(setup.path(input))?);
            match sink {
                "/dev/null" => run(&mut command),
                "a file" => {
                    let answers = tempfile::tempfile_in(setup.path(""))?;
                    run(command.stdout(answers.try_clone()?))?;
                    ensure!(
                        answers.metadata()?.len() == 43 * LINES as u64,
                        "{line} printed too little"
                    );
                    Ok(())
                }
                _ => {
                    let mut child = command.stdout(Stdio::piped()).spawn()?;
                    run(setup.command("cat").stdin(child.stdout.take().context("it was piped")?))?;
                    Ok(child.wait().map(drop)?)
                }
            }
        };
        let [lf, crlf, floor] = in_turn(
            9,
            [&|| solve("solve moves", "lf"), &|| solve("solve moves", "crlf"), &|| {
                solve("./table", "lf")
            }],
        )?;
        row(
            &format!("`solve moves`, 10 million lines to {sink}"),
            lf,
            "unchecked C table",
            floor,
            Target::Faster(1.0),
        );
        row("the same with CRLF", crlf, "ours with LF", lf, Target::Within(2.0));
    }
    if is_installed("time") {
        let (peak, limit) =
            (setup.peak_kib("solve moves", File::open(setup.path("lf"))?.into())?, 16384.0);
        print_row(
            "`solve moves`, peak memory",
            "the limit",
            [peak, limit].map(mib),
            peak / limit,
            Target::Within(1.0),
        );
    }
    Ok(())
}

pub fn start_up(setup: &Setup) -> Result<()> {
    fs::write(setup.path("empty.rs"), "fn main() {}")?;
    setup.run("rustc -O -C strip=symbols empty.rs")?;
    for (name, input) in
        [("the sample", "sample/002-sample.in"), ("the full board", "secret/100-full.in")]
    {
        let input = fs::read_to_string(root().join("testdata/gather/data").join(input))?;
        let inputs = setup.write_tests("start", std::iter::repeat_n(input, 20))?;
        let solve = format!("{} gather", setup.binary("solve").display());
        let [ours, floor] = in_turn(
            101,
            [&|| setup.bare_loop(&solve, &inputs), &|| setup.bare_loop("./empty", &inputs)],
        )?;
        row(
            &format!("`solve gather`, whole process, {name}"),
            ours / 20,
            "empty Rust program",
            floor / 20,
            Target::Within(1.2),
        );
    }
    Ok(())
}
