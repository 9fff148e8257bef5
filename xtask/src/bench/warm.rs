//! Searches, validators and checkers in languages that are slow to start.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::judge::{build_static, oj_hack};
use super::setup::{Setup, Target, in_turn, is_installed, java, python, row};

const CASES: u64 = 1000;

pub fn measure(setup: &Setup) -> Result<()> {
    let (inputs, python) = (setup.small_tests(CASES)?, python()?);
    let stress = |programs: &str| {
        setup.run(&format!(
            "judge stress gather {programs} --seed {} --cases {CASES} --jobs 1",
            setup.seed
        ))
    };
    let against_loop = |work: &str, ours: &dyn Fn() -> Result<()>, programs: &str, least| {
        ours()?;
        let [floor] = in_turn(1, [&|| setup.piped_loop(programs, &inputs)])?;
        let [ours] = in_turn(5, [ours])?;
        row(work, ours, "C loop of `posix_spawn`", floor, Target::Faster(least));
        anyhow::Ok(ours)
    };

    let work =
        format!("`judge stress`, {CASES} tiny cases, generator, reference and solution in Python");
    let ours = against_loop(
        &work,
        &|| stress("bfs.py --generator generator.py --reference bfs.py"),
        &format!("{python} -S generator.py {{}} + {python} -S bfs.py + {python} -S bfs.py"),
        5.0,
    )?;
    if is_installed("oj") {
        let solution = format!("'{python} bfs.py'");
        let line =
            format!("oj g/i --hack-expected {solution} --hack {solution} '{python} generator.py'");
        row(
            "the same",
            ours,
            "`oj g/i --hack`",
            oj_hack(setup, &line, CASES)?,
            Target::Faster(10.0),
        );
    }

    setup.run("javac Bfs.java")?;
    let work = format!("`judge stress`, {CASES} tiny cases, a Java solution");
    against_loop(
        &work,
        &|| stress("Bfs.java --generator generator.cpp"),
        &format!("{} Bfs", java()?),
        15.0,
    )?;

    helpers(setup, &inputs, &python)
}

/// What a checker or a validator adds to a command, beside a loop that starts only that.
fn helpers(setup: &Setup, inputs: &[PathBuf], python: &str) -> Result<()> {
    build_static(setup)?;
    let folder = format!("small-{CASES}");
    let test = format!("judge test {folder} static --jobs 1");
    write_package(setup, "plain", inputs)?;
    write_package(setup, "validated", inputs)?;
    fs::copy(setup.path("validator.py"), setup.path("validated/input_validators/validator.py"))?;
    let rows = [
        (
            "a checker in Python adds to `judge test`",
            [format!("{test} --checker checker.py"), test],
            format!("checker.py {folder}/{{}}.in {folder}/{{}}.out {folder}/{{}}.out"),
        ),
        (
            "an input validator in Python adds to `judge verify`",
            ["validated", "plain"]
                .map(|package| format!("judge verify {package} --fresh --jobs 1")),
            "validator.py".to_owned(),
        ),
    ];
    for (what, [with, without], program) in rows {
        let [with, without] = in_turn(5, [&|| setup.run(&with), &|| setup.run(&without)])?;
        let [floor] =
            in_turn(1, [&|| setup.piped_loop(&format!("{python} -S {program}"), inputs)])?;
        let work = format!("what {what} on {CASES} small tests");
        row(
            &work,
            with.saturating_sub(without),
            "C loop of `posix_spawn`",
            floor,
            Target::Faster(5.0),
        );
    }
    Ok(())
}

fn write_package(setup: &Setup, name: &str, inputs: &[PathBuf]) -> Result<()> {
    let package = setup.path(name);
    for folder in ["data/secret", "input_validators", "submissions/accepted"] {
        fs::create_dir_all(package.join(folder))?;
    }
    fs::write(
        package.join("problem.yaml"),
        "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n",
    )?;
    fs::copy(setup.path("bfs.cpp"), package.join("submissions/accepted/bfs.cpp"))?;
    for (number, input) in inputs.iter().enumerate() {
        fs::copy(input, package.join(format!("data/secret/{number}.in")))?;
        fs::copy(input.with_extension("out"), package.join(format!("data/secret/{number}.ans")))?;
    }
    Ok(())
}
