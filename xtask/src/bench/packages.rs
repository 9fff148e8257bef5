//! `judge` on problem packages.

use std::fs;
use std::io::pipe;

use anyhow::{Result, ensure};

use super::setup::{Setup, Target, in_turn, is_installed, row};
use crate::shell::run_to;

const ROUND_TRIPS: u32 = 200_000;

pub fn measure(setup: &Setup) -> Result<()> {
    verify(setup)?;
    dialogue(setup)
}

/// Against the peers that take only packages, on one with 1,000 small tests and two submissions.
fn verify(setup: &Setup) -> Result<()> {
    let peers = [
        ("legacy", "verifyproblem", "verifyproblem . -p submissions -j 1"),
        ("2025-09", "bt", "bt run --no-bar --no-generate -j 1"),
    ];
    for (format, peer, line) in peers.into_iter().filter(|(_, peer, _)| is_installed(peer)) {
        let root = setup.path(peer);
        setup.run(&format!("gen package gather --out {peer} --format {format}"))?;
        for part in ["data/secret", "submissions"] {
            fs::remove_dir_all(root.join(part))?;
        }
        fs::create_dir_all(root.join("submissions/accepted"))?;
        for source in ["bfs.c", "bfs.cpp"] {
            fs::copy(setup.path(source), root.join("submissions/accepted").join(source))?;
        }
        for input in setup.small_tests(1000)? {
            fs::rename(input.with_extension("out"), input.with_extension("ans"))?;
        }
        fs::rename(setup.path("small-1000"), root.join("data/secret"))?;

        let ours = || setup.run(&format!("judge verify {peer} --jobs 1 --fresh"));
        let theirs = || run_to(setup.command(line).current_dir(&root), &[0, 1]);
        let [ours, theirs] = in_turn(1, [&ours, &theirs])?;
        let work = format!("`judge verify`, a {format} package of 1000 small tests");
        row(&work, ours, &format!("`{peer}`"), theirs, Target::Faster(2.0));

        let changed = root.join("submissions/accepted/bfs.c");
        fs::write(&changed, fs::read_to_string(&changed)? + &format!("int changed_for_{peer};\n"))?;
        let [again] = in_turn(1, [&|| setup.run(&format!("judge verify {peer} --jobs 1"))])?;
        row(
            "the same with one submission changed",
            again,
            &format!("`{peer}`"),
            theirs,
            Target::Faster(10.0),
        );
    }
    Ok(())
}

fn dialogue(setup: &Setup) -> Result<()> {
    for folder in ["talk/data/secret", "talk/output_validator"] {
        fs::create_dir_all(setup.path(folder))?;
    }
    let metadata = "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 30}\n";
    fs::write(setup.path("talk/problem.yaml"), metadata)?;
    fs::write(setup.path("talk/data/secret/1.in"), format!("{ROUND_TRIPS}\n"))?;
    fs::copy(setup.path("asker.c"), setup.path("talk/output_validator/asker.c"))?;
    for program in ["asker", "echo"] {
        setup.run(&format!("gcc -O2 -static {program}.c -o {program}"))?;
    }
    let bare = || {
        let ((questions, ask), (replies, reply)) = (pipe()?, pipe()?);
        let mut echo = setup.command("./echo").stdin(questions).stdout(reply).spawn()?;
        run_to(setup.command("./asker talk/data/secret/1.in").stdin(replies).stdout(ask), &[42])?;
        ensure!(echo.wait()?.success(), "echo failed");
        Ok(())
    };
    let [ours, floor] = in_turn(5, [&|| setup.run("judge test talk echo.c"), &bare])?;
    row(
        &format!("an interactive test of {ROUND_TRIPS} round trips"),
        ours,
        "bare pipes",
        floor,
        Target::Within(1.5),
    );
    Ok(())
}
