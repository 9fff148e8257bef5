//! How time and memory grow when a command gets ten times its usual work.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::setup::{Setup, Target, in_turn, is_installed, mib, print_row, row};

pub fn measure(setup: &Setup) -> Result<()> {
    if !is_installed("time") {
        return Ok(());
    }
    [set, solutions, grade, contest, mutate, run, receive].iter().try_for_each(|rows| rows(setup))
}

/// Prints the rows for `size` against a tenth of it, and returns both times.
fn compare(work: &str, size: u64, peak_kib: impl Fn(u64) -> Result<f64>) -> Result<[Duration; 2]> {
    let peaks = [Cell::new(0.0), Cell::new(0.0)];
    let measure = |size, peak: &Cell<f64>| peak_kib(size).map(|kib| peak.set(kib));
    let [large, small] =
        in_turn(1, [&|| measure(size, &peaks[0]), &|| measure(size / 10, &peaks[1])])?;
    row(work, large, "a tenth of it", small, Target::Within(12.0));
    let peaks = peaks.map(Cell::into_inner);
    let ratio = peaks[0] / peaks[1];
    print_row("its peak memory", "a tenth of it", peaks.map(mib), ratio, Target::Within(12.0));
    Ok([large, small])
}

/// Both sizes, each with the numbers of its items.
fn items(size: u64) -> impl Iterator<Item = (u64, u64)> {
    [size / 10, size].into_iter().flat_map(|count| (0..count).map(move |index| (count, index)))
}

/// Every third is wrong.
fn solution(setup: &Setup, index: u64) -> Result<String> {
    let right = fs::read_to_string(setup.path("bfs.c"))?;
    Ok(if index % 3 == 2 { right.replace("< level", "< 99") } else { right })
}

fn write(setup: &Setup, name: &str, text: &str) -> Result<()> {
    let path = setup.path(name);
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, text)?)
}

fn set(setup: &Setup) -> Result<()> {
    let set = |count| {
        let line = format!("gen set gather --seed {} --count {count} --out {count}", setup.seed);
        setup.peak_kib(&line, Stdio::null())
    };
    compare("`gen set --count 100000`", 100_000, set).map(drop)
}

fn solutions(setup: &Setup) -> Result<()> {
    for (count, index) in items(500) {
        write(setup, &format!("class-{count}/{index}.c"), &solution(setup, index)?)?;
    }
    let judge = |count| {
        let reports = "--json r.json --junit r.xml --csv r.csv --html r.html";
        setup.peak_kib(&format!("judge test gather class-{count} {reports}"), Stdio::null())
    };
    judge(50)?;
    compare("500 solutions with all four reports", 500, judge).map(drop)
}

/// Each student has a program of their own.
fn grade(setup: &Setup) -> Result<()> {
    for (count, index) in items(300) {
        write(
            setup,
            &format!("hand-ins-{count}/Student {index}_{index}_assignsubmission_file/main.c"),
            &solution(setup, index)?.replace("total", &format!("total_{count}_{index}")),
        )?;
    }
    let grade = |count| format!("judge grade gather hand-ins-{count} --out marks-{count}");
    let [large, small] = compare("`judge grade`, 300 students, 100 tests", 300, |count| {
        setup.peak_kib(&grade(count), Stdio::null())
    })?;
    for (count, first) in [(300, large), (30, small)] {
        let [again] = in_turn(3, [&|| setup.run(&grade(count))])?;
        let work = format!("{count} students again, unchanged");
        row(&work, again, "the first time", first, Target::Within(0.05));
    }
    Ok(())
}

/// Each problem has tests and a submission of its own.
fn contest(setup: &Setup) -> Result<()> {
    let copy = fs::read_to_string(setup.path("copy.c"))?;
    for (count, index) in items(100) {
        let write = |name: &str, text: &str| {
            write(setup, &format!("contest-{count}/p{index}/{name}"), text)
        };
        write("problem.yaml", "name: Copy\n")?;
        write("submissions/accepted/copy.c", &format!("{copy}int own_{count}_{index};\n"))?;
        for (test, extension) in (0..50).flat_map(|test| [(test, "in"), (test, "ans")]) {
            write(&format!("data/secret/{test}.{extension}"), &format!("{index} {test}\n"))?;
        }
    }
    let verify = |count| setup.peak_kib(&format!("judge verify contest-{count}"), Stdio::null());
    compare("`judge verify`, 100 problems of 50 tests", 100, verify).map(drop)
}

fn mutate(setup: &Setup) -> Result<()> {
    let source = fs::read_to_string(setup.path("sixty_lines.cpp"))?;
    for count in [100, 1000] {
        setup.small_tests(count)?;
        write(setup, &format!("{count}.cpp"), &format!("{source}// {count}\n"))?;
    }
    // It precompiles the header.
    setup.run("judge test gather sixty_lines.cpp --tests small-100")?;
    let mutate = |count| {
        let options = format!("--tests small-{count} --cases 1 --no-shrink");
        setup.peak_kib(&format!("judge mutate gather {count}.cpp {options}"), Stdio::null())
    };
    compare("`judge mutate`, 60 lines, 1000 small tests", 1000, mutate).map(drop)
}

fn run(setup: &Setup) -> Result<()> {
    for megabytes in [10, 100] {
        write(setup, &format!("{megabytes}.txt"), &"123456789\n".repeat(megabytes * 100_000))?;
    }
    setup.run("judge run copy.c")?;
    let run = |megabytes| {
        let input = File::open(setup.path(format!("{megabytes}.txt")))?;
        setup.peak_kib("judge run copy.c", input.into())
    };
    compare("`judge run`, a program that copies 100 MB", 100, run).map(drop)
}

fn receive(setup: &Setup) -> Result<()> {
    let receive = |count| {
        let line = format!("judge receive --once --port 0 --out received-{count}");
        let mut judge = setup.under_time(&line).stderr(Stdio::piped()).spawn()?;
        let mut greeting = String::new();
        BufReader::new(judge.stderr.as_mut().context("no pipe")?).read_line(&mut greeting)?;
        let address = greeting.split(' ').nth(2).context("no address")?.trim_end_matches('.');
        for index in 0..count {
            let tests = vec![json!({ "input": "1 2\n", "output": "3\n" }); 3];
            let batch = json!({ "id": "contest", "size": count });
            let problem = json!({ "name": format!("p{index}"), "tests": tests, "batch": batch });
            post(address, &problem.to_string())?;
        }
        ensure!(judge.wait()?.success(), "{line} failed");
        setup.last_peak_kib()
    };
    compare("`judge receive`, 130 problems", 130, receive).map(drop)
}

fn post(address: &str, body: &str) -> Result<()> {
    let mut stream = TcpStream::connect(address)?;
    let headers = format!("Host: {address}\r\nContent-Type: application/json\r\nConnection: close");
    let length = body.len();
    let request = format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}");
    stream.write_all(request.as_bytes())?;
    let response = io::read_to_string(stream)?;
    ensure!(response.starts_with("HTTP/1.1 200"), "{response}");
    Ok(())
}
