//! How time and memory grow with size, and shrink with jobs.

use std::cell::Cell;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;

use super::setup::{Setup, Target, in_turn, is_installed, mib, print_row, row};
use crate::shell::run;

pub fn measure(setup: &Setup) -> Result<()> {
    let stress = |jobs: &str| run(setup.command("xtask stress").env("RAYON_NUM_THREADS", jobs));
    let [two, one] = in_turn(3, [&|| stress("2"), &|| stress("1")])?;
    row("`cargo xtask stress`, two jobs", two, "one job", one, Target::Faster(1.7));

    let sets = Cell::new(0);
    let set = |count: usize| {
        format!(
            "gen set gather --seed {} --count {count} --out set-{}",
            setup.seed,
            sets.replace(sets.get() + 1)
        )
    };
    let [suite] = in_turn(3, [&|| setup.run(&set(100))])?;
    row("`gen set`, a new suite", suite, "the limit", Duration::from_secs(1), Target::Within(1.0));
    if !is_installed("time") {
        return Ok(());
    }
    tenfold(setup, "`gen set --count 100000`", &set(100_000), &set(10_000))?;

    let right = fs::read_to_string(setup.path("bfs.c"))?;
    for (count, index) in
        [50, 500].into_iter().flat_map(|count| (0..count).map(move |index| (count, index)))
    {
        fs::create_dir_all(setup.path(format!("class-{count}")))?;
        let source = if index % 3 == 2 { right.replace("< level", "< 99") } else { right.clone() };
        fs::write(setup.path(format!("class-{count}/{index}.c")), source)?;
    }
    let judge = |count| {
        format!(
            "judge test gather class-{count} --json r.json --junit r.xml --csv r.csv --html r.html"
        )
    };
    setup.peak_kib(&judge(50), Stdio::null())?;
    tenfold(setup, "500 solutions with all four reports", &judge(500), &judge(50)).map(drop)
}

/// Each student has a program of their own, and a third of those are wrong.
pub fn grade(setup: &Setup) -> Result<()> {
    if !is_installed("time") {
        return Ok(());
    }
    let right = fs::read_to_string(setup.path("bfs.c"))?;
    for (count, index) in
        [30, 300].into_iter().flat_map(|count| (0..count).map(move |it| (count, it)))
    {
        let folder =
            setup.path(format!("hand-ins-{count}/Student {index}_{index}_assignsubmission_file"));
        let source = if index % 3 == 2 { right.replace("< level", "< 99") } else { right.clone() };
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join("main.c"),
            source.replace("total", &format!("total_{count}_{index}")),
        )?;
    }
    let grade = |count| format!("judge grade gather hand-ins-{count} --out marks-{count}");
    let [large, small] =
        tenfold(setup, "`judge grade`, 300 students, 100 tests", &grade(300), &grade(30))?;
    for (count, first) in [(300, large), (30, small)] {
        let [again] = in_turn(3, [&|| setup.run(&grade(count))])?;
        row(
            &format!("{count} students again, unchanged"),
            again,
            "the first time",
            first,
            Target::Within(0.05),
        );
    }
    Ok(())
}

/// Returns both times.
fn tenfold(setup: &Setup, work: &str, large: &str, small: &str) -> Result<[Duration; 2]> {
    let peaks = [Cell::new(0.0), Cell::new(0.0)];
    let measure =
        |line: &str, peak: &Cell<f64>| setup.peak_kib(line, Stdio::null()).map(|kib| peak.set(kib));
    let [large, small] =
        in_turn(1, [&|| measure(large, &peaks[0]), &|| measure(small, &peaks[1])])?;
    row(work, large, "a tenth of it", small, Target::Within(12.0));
    let peaks = peaks.map(Cell::into_inner);
    print_row(
        "its peak memory",
        "a tenth of it",
        peaks.map(mib),
        peaks[0] / peaks[1],
        Target::Within(12.0),
    );
    Ok([large, small])
}
