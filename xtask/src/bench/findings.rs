//! How soon the line of a bug follows the verdict.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::class::with_all_headers;
use super::setup::{Setup, Target, row};

const ROUNDS: usize = 7;
const BUG: &str = "static int late = std::vector<int>(2).at(2);";

pub fn measure(setup: &Setup) -> Result<()> {
    let tests = setup.small_tests(3)?;
    let folder = tests[0].with_file_name("");
    let own_headers = fs::read_to_string(setup.path("bfs.cpp"))?;
    let sources =
        [("`bits/stdc++.h`", with_all_headers(&own_headers)), ("single headers", own_headers)];
    for (headers, source) in sources {
        let mut times: [Vec<Duration>; 3] = Default::default();
        // The first round precompiles the headers.
        for round in 0..=ROUNDS {
            fs::write(setup.path("bug.cpp"), format!("{source}{BUG}\nint edits = {round};\n"))?;
            let [verdict, line] = until_verdict_and_line(setup, &folder.display().to_string())?;
            let started = Instant::now();
            setup.run("g++ -O2 bug.cpp -o bug")?;
            if round > 0 {
                for (times, time) in times.iter_mut().zip([verdict, line, started.elapsed()]) {
                    times.push(time);
                }
            }
        }
        let [verdict, line, compiler] =
            times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        if headers.contains("bits") {
            row(
                &format!("edit to verdict: C++ with {headers} that crashes"),
                verdict,
                "`g++ -O2` alone",
                compiler,
                Target::Within(0.5),
            );
        }
        row(
            &format!("from that verdict to the line of the bug, with {headers}"),
            line,
            "`g++ -O2` alone",
            compiler,
            Target::Within(1.0),
        );
    }
    Ok(())
}

/// The time to the verdict, and from there to the first finding.
fn until_verdict_and_line(setup: &Setup, folder: &str) -> Result<[Duration; 2]> {
    let started = Instant::now();
    let mut judge =
        setup.command("judge test").args([folder, "bug.cpp"]).stdout(Stdio::piped()).spawn()?;
    let mut times = Vec::new();
    for line in judge.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines()) {
        if line?.starts_with(["RE ", "bug.cpp:"][times.len().min(1)]) {
            times.push(started.elapsed());
        }
    }
    judge.wait()?;
    ensure!(times.len() >= 2, "the judge named no line");
    Ok([times[0], times[1] - times[0]])
}
