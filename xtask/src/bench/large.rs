//! Tests of 10 MB, beside a pipe to `cmp`.

use std::fs;
use std::process::Stdio;

use anyhow::Result;

use super::setup::{Setup, Target, in_turn, mib, print_row, row};

const TESTS: usize = 20;
const BYTES: usize = 10_000_000;
const MOST_KIB: f64 = 100.0 * 1024.0;

pub fn measure(setup: &Setup) -> Result<()> {
    setup.run("gcc -O2 -static copy.c -o copy")?;
    setup.run("gcc -O2 -static halves.c -o halves")?;
    let numbers: Vec<u32> =
        (0..BYTES / 10).map(|_| rand::random_range(100_000_000..1_000_000_000)).collect();
    let text = |count: usize, line: &dyn Fn(u32) -> String| {
        numbers[..count].iter().map(|&number| line(number)).collect::<String>()
    };

    let input = text(numbers.len(), &|number| format!("{number}\n"));
    write_tests(setup, TESTS, [&input; 3])?;
    for way in ["", "--exact", "--ignore-case", "--tolerance 1e-6", PACKAGE] {
        against_cmp(setup, "copy", "a program that copies", way)?;
    }
    for count in [TESTS, 25 * TESTS] {
        write_tests(setup, count, [&input; 3])?;
        let peak = setup.peak_kib("judge test large/data/secret copy --jobs 1", Stdio::null())?;
        let work = format!("peak memory on {count} such tests");
        print_row(
            &work,
            "the limit",
            [mib(peak), mib(MOST_KIB)],
            peak / MOST_KIB,
            Target::Within(1.0),
        );
    }

    // Here no line of the output is the answer's, byte for byte.
    let count = numbers.len() / 2;
    let halves = |decimals: usize, end: &str| {
        text(count, &|number| format!("{:.decimals$}{end}", f64::from(number) / 2.001))
    };
    let (input, output) = (text(count, &|number| format!("{number}\n")), halves(8, " \n"));
    for (way, decimals) in [("", 8), (PACKAGE, 8), ("--tolerance 1e-6", 10)] {
        write_tests(setup, TESTS, [&input, &halves(decimals, "\n"), &output])?;
        against_cmp(setup, "halves", "`printf` of lines that all differ harmlessly", way)?;
    }
    Ok(())
}

const PACKAGE: &str = "as an ICPC package";

fn against_cmp(setup: &Setup, program: &str, what: &str, way: &str) -> Result<()> {
    let (problem, shown) = match way {
        "" => ("large/data/secret".to_owned(), "by lines".to_owned()),
        PACKAGE => ("large".to_owned(), way.to_owned()),
        _ => (format!("large/data/secret {way}"), format!("`{way}`")),
    };
    let judge = || setup.run(&format!("judge test {problem} {program} --jobs 1"));
    let each = format!("./{program} < $input | cmp - ${{input%in}}printed || exit 1");
    let floor =
        || setup.run(&format!("sh -c 'for input in large/data/secret/*.in; do {each}; done'"));
    let [ours, floor] = in_turn(5, [&judge, &floor])?;
    row(
        &format!("{TESTS} tests of 10 MB, {what}, {shown}"),
        ours,
        "a pipe to `cmp`",
        floor,
        Target::Within(1.3),
    );
    Ok(())
}

/// The package `large`, whose tests all have this input and answer, and what the program prints.
fn write_tests(setup: &Setup, count: usize, [input, answer, output]: [&String; 3]) -> Result<()> {
    let (package, tests) = (setup.path("large"), setup.path("large/data/secret"));
    if package.exists() {
        fs::remove_dir_all(&package)?;
    }
    fs::create_dir_all(&tests)?;
    fs::write(
        package.join("problem.yaml"),
        "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n",
    )?;
    for number in 0..count {
        for (extension, text) in [("in", input), ("ans", answer), ("printed", output)] {
            let path = |number| tests.join(format!("{number}.{extension}"));
            // Past the first ones, links spare the disk.
            if number < TESTS {
                fs::write(path(number), text)?
            } else {
                fs::hard_link(path(0), path(number))?
            }
        }
    }
    Ok(())
}
