//! `judge` on one solution.

use std::cell::Cell;
use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::setup::{
    Setup, Target, gather, in_turn, is_installed, java, print_row, python, real_program, row,
};

/// The binary that the judge itself would build from `bfs.cpp`.
pub fn build_static(setup: &Setup) -> Result<()> {
    setup.run("g++ -O2 -static bfs.cpp -o static")
}

pub fn test(setup: &Setup) -> Result<()> {
    build_static(setup)?;
    for count in [1000, 10_000] {
        let inputs = setup.small_tests(count)?;
        let judge = |jobs: u32| {
            setup.run(&format!("judge test gather static --tests small-{count} --jobs {jobs}"))
        };
        let rounds = if count == 1000 { 9 } else { 3 };
        let [one, two, floor] = in_turn(
            rounds,
            [&|| judge(1), &|| judge(2), &|| setup.bare_loop("./static", &inputs)],
        )?;
        let work = format!("`judge test`, {count} small tests");
        row(&work, one, "C loop of `posix_spawn`", floor, Target::Within(1.3));
        row(&format!("{work}, two jobs"), two, "one job", one, Target::Faster(1.7));
        if is_installed("oj") {
            let [oj] = in_turn(
                1,
                [&|| setup.run(&format!("oj test -c ./static -d small-{count} -t 1 --mle 256"))],
            )?;
            row(&work, one, "`oj test`", oj, Target::Faster(7.0));
        }
    }
    Ok(())
}

pub fn stress(setup: &Setup) -> Result<()> {
    const CASES: u64 = 3000;
    build_static(setup)?;
    let inputs = setup.write_tests(
        "stream",
        (0..CASES).map(|index| gather().stress_case(setup.seed, index).input),
    )?;
    let judge = |options: &str| {
        setup.run(&format!(
            "judge stress gather bfs.cpp --seed {} --cases {CASES} {options}",
            setup.seed
        ))
    };
    let programs = "--jobs 1 --generator generator.cpp --reference bfs.cpp";
    judge(programs)?;
    let [one, two, floor, own] = in_turn(
        3,
        [
            &|| judge("--jobs 1"),
            &|| judge("--jobs 2"),
            &|| setup.bare_loop("./static", &inputs),
            &|| judge(programs),
        ],
    )?;
    let work = format!("`judge stress`, {CASES} cases from C++ source");
    row(&work, one, "C loop of `posix_spawn`", floor, Target::Within(1.4));
    row(&format!("{work}, two jobs"), two, "one job", one, Target::Faster(1.7));

    setup.run("g++ -O2 bfs.cpp -o dynamic")?;
    setup.run("g++ -O2 generator.cpp -o generator")?;
    fs::copy(setup.path("bfs.cpp"), setup.path("reference.cpp"))?;
    let peers = [
        (
            "oj",
            "`oj g/i --hack`",
            "oj g/i --hack-expected ./dynamic --hack ./dynamic ./generator".to_owned(),
        ),
        (
            "qt",
            "`qt cmp`",
            format!("qt cmp -t bfs.cpp -c reference.cpp -g generator.cpp --test-cases {CASES}"),
        ),
    ];
    for (_, name, line) in peers.iter().filter(|(peer, ..)| is_installed(peer)) {
        let theirs = if line.starts_with("oj") {
            oj_hack(setup, line, CASES)?
        } else {
            in_turn(1, [&|| setup.run(line)])?[0]
        };
        row(&work, one, name, theirs, Target::Faster(3.0));
        row(
            "the same with a generator and a reference program",
            own,
            name,
            theirs,
            Target::Faster(1.0),
        );
    }
    Ok(())
}

/// `oj` ends only on a failure, so it is stopped once it has announced `cases` attempts.
pub fn oj_hack(setup: &Setup, line: &str, cases: u64) -> Result<Duration> {
    use std::io::BufRead;
    let (reader, writer) = std::io::pipe()?;
    let started = std::time::Instant::now();
    let mut child = setup.command(line).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let lines = std::io::BufReader::new(reader).lines().map_while(Result::ok);
    let seen = lines.filter(|line| line.contains("generate input")).take(cases as usize).count();
    let elapsed = started.elapsed();
    child.kill()?;
    child.wait()?;
    anyhow::ensure!(seen as u64 == cases, "oj stopped after {seen} cases");
    Ok(elapsed)
}

pub fn edit(setup: &Setup) -> Result<()> {
    let edits = Cell::new(0);
    let source = super::class::with_all_headers(&fs::read_to_string(setup.path("bfs.cpp"))?);
    let judge = || setup.run("judge test gather edited.cpp");
    let edit_and_judge = || {
        fs::write(
            setup.path("edited.cpp"),
            format!("{source}int edits = {};\n", edits.replace(edits.get() + 1)),
        )?;
        judge()
    };
    edit_and_judge()?;
    let [edited, compiler] =
        in_turn(7, [&edit_and_judge, &|| setup.run("g++ -O2 edited.cpp -o edited")])?;
    row(
        "edit to verdict: C++ with `bits/stdc++.h`, default suite",
        edited,
        "`g++ -O2` alone",
        compiler,
        Target::Within(0.5),
    );

    build_static(setup)?;
    let inputs =
        setup.write_tests("suite", gather().default_suite().into_iter().map(|test| test.input))?;
    let unchanged = || setup.run("judge test gather edited.cpp --jobs 1");
    let [unchanged, runs] = in_turn(9, [&unchanged, &|| setup.bare_loop("./static", &inputs)])?;
    let allowed = runs + Duration::from_millis(100);
    let shown = [format!("{unchanged:.1?}"), format!("{runs:.1?} + 100ms")];
    print_row(
        "the same file unchanged",
        "the runs themselves",
        shown,
        unchanged.div_duration_f64(allowed),
        Target::Within(1.0),
    );

    let started = std::time::Instant::now();
    std::hint::black_box(gather().default_suite());
    row(
        "the default suite, built in memory",
        started.elapsed(),
        "the limit",
        Duration::from_millis(20),
        Target::Within(1.0),
    );
    Ok(())
}

pub fn runtimes(setup: &Setup) -> Result<()> {
    let inputs = setup.small_tests(200)?;
    setup.run("javac Bfs.java")?;
    let node = real_program("node", ["-p", "process.execPath"])?;
    let floors = [
        ("Python", "bfs.py", format!("{} -I -S bfs.py", python()?)),
        ("Java", "Bfs.java", format!("{} Bfs", java()?)),
        (
            "JavaScript",
            "bfs.js",
            format!("{node} --stack-size=262144 --max-old-space-size=256 bfs.js"),
        ),
    ];
    for (language, source, floor) in floors {
        let judge = || setup.run(&format!("judge test gather {source} --tests small-200 --jobs 1"));
        let [ours, floor] = in_turn(3, [&judge, &|| setup.piped_loop(&floor, &inputs)])?;
        row(
            &format!("`judge test`, {language}, 200 small tests"),
            ours,
            "bare loop",
            floor,
            Target::Within(1.1),
        );
    }
    Ok(())
}
