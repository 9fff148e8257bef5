//! `judge mutate` against a build for each mutant, which also shows whether the two agree.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;

use super::setup::{Setup, Target, in_turn, print_row, row};
use crate::shell::run_to;

const COMMAND: &str = "judge mutate gather --tests small-100 --jobs 2 --json mutants.json";

pub fn measure(setup: &Setup) -> Result<()> {
    let tests = setup.small_tests(100)?;
    let source = fs::read_to_string(setup.path("sixty_lines.cpp"))?;
    // It precompiles the header. After that, each run gets a source that no cache holds.
    setup.run("judge test gather sixty_lines.cpp --tests small-100")?;
    let mutate = |name: &str, options: &str| {
        fs::write(setup.path(name), format!("{source}// {name}\n"))?;
        run_to(setup.command(COMMAND).arg(name).args(options.split_whitespace()), &[0, 1])
    };
    let agreed = Mutex::new(Vec::new());
    let each_alone = || {
        let report: Value = serde_json::from_slice(&fs::read(setup.path("mutants.json"))?)?;
        let mutants = report["mutants"].as_array().context("the report has no mutants")?;
        rayon::ThreadPoolBuilder::new().num_threads(2).build()?.install(|| {
            mutants.par_iter().enumerate().with_max_len(1).try_for_each(|(number, mutant)| {
                let own = applied(&source, mutant).context("a mutant lacks its change")?;
                let is_caught = is_caught_alone(setup, number, &own, &tests)?;
                agreed.lock().unwrap().push(is_caught == (mutant["outcome"] == "caught"));
                Ok(())
            })
        })
    };
    let [ours, theirs, whole] = in_turn(
        1,
        [&|| mutate("first.cpp", "--cases 1 --no-shrink"), &each_alone, &|| {
            mutate("second.cpp", "")
        }],
    )?;
    let agreed = agreed.into_inner()?;
    let work =
        format!("`judge mutate`, {} mutants of 60 lines, 100 small tests, two jobs", agreed.len());
    row(&work, ours, "`g++ -O2` and the tests for each", theirs, Target::Faster(10.0));
    let differing = agreed.iter().filter(|agrees| !**agrees).count();
    let counts = [differing, agreed.len()].map(|count| count.to_string());
    let share = differing as f64 / agreed.len() as f64;
    print_row(
        "mutants that only one of the two catches",
        "all",
        counts,
        share,
        Target::Within(0.05),
    );
    row(
        "the same with the default search",
        whole,
        "the limit",
        Duration::from_secs(30),
        Target::Within(1.0),
    );
    Ok(())
}

/// The own source of a mutant in the report.
fn applied(source: &str, mutant: &Value) -> Option<String> {
    let [line, column] = ["line", "column"].map(|key| Some(mutant[key].as_u64()? as usize - 1));
    let start = source.split_inclusive('\n').take(line?).map(str::len).sum::<usize>() + column?;
    let rest = source[start..].strip_prefix(mutant["original"].as_str()?)?;
    Some([&source[..start], mutant["replacement"].as_str()?, rest].concat())
}

fn is_caught_alone(setup: &Setup, number: usize, source: &str, tests: &[PathBuf]) -> Result<bool> {
    fs::write(setup.path(format!("m{number}.cpp")), source)?;
    setup.run(&format!("g++ -O2 m{number}.cpp -o m{number}"))?;
    for test in tests {
        let mut mutant = setup.command(&format!("timeout -s KILL 0.2 ./m{number}"));
        let ended = mutant.stdin(fs::File::open(test)?).stdout(Stdio::piped()).output()?;
        if !ended.status.success() || ended.stdout != fs::read(test.with_extension("out"))? {
            return Ok(true);
        }
    }
    Ok(false)
}
