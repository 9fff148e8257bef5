//! Searches, validators and checkers in languages that are slow to start.

use std::fs;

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

    build_static(setup)?;
    let folder = format!("small-{CASES}");
    against_loop(
        &format!("`judge test`, {CASES} small tests, a checker in Python"),
        &|| setup.run(&format!("judge test {folder} static --checker checker.py --jobs 1")),
        &format!(
            "./static + {python} -S checker.py {folder}/{{}}.in {folder}/{{}}.out {folder}/{{}}.out"
        ),
        5.0,
    )?;

    write_package(setup, &inputs)?;
    against_loop(
        &format!("`judge verify --fresh`, {CASES} small tests, an input validator in Python"),
        &|| setup.run("judge verify validated --fresh --jobs 1"),
        &format!("{python} -S validator.py + ./static"),
        5.0,
    )?;
    Ok(())
}

fn write_package(setup: &Setup, inputs: &[std::path::PathBuf]) -> Result<()> {
    let package = setup.path("validated");
    for folder in ["data/secret", "input_validators", "submissions/accepted"] {
        fs::create_dir_all(package.join(folder))?;
    }
    fs::write(
        package.join("problem.yaml"),
        "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n",
    )?;
    fs::copy(setup.path("validator.py"), package.join("input_validators/validator.py"))?;
    fs::copy(setup.path("bfs.cpp"), package.join("submissions/accepted/bfs.cpp"))?;
    for (number, input) in inputs.iter().enumerate() {
        fs::copy(input, package.join(format!("data/secret/{number}.in")))?;
        fs::copy(input.with_extension("out"), package.join(format!("data/secret/{number}.ans")))?;
    }
    Ok(())
}
