//! Kills, interruptions and a hostile machine: no wrong verdict, hang, leftover or lost file.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Ended, JUDGE, Workdir, c_main, need};

/// Polls `probe` for up to a minute.
fn eventually<T>(what: &str, probe: impl Fn() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = probe() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("waited in vain for {what}")
}

/// The `/proc` folders of live processes that work in this dir's own cache and go by `name`.
fn processes(dir: &Workdir, name: &str) -> Vec<PathBuf> {
    let is_ours = |process: &PathBuf| {
        fs::read_link(process.join("cwd")).is_ok_and(|folder| {
            folder.starts_with(dir.path("cache").canonicalize().unwrap_or(dir.path("cache")))
        }) && fs::read_to_string(process.join("comm")).is_ok_and(|own| own.trim() == name)
    };
    fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()).filter(is_ours).collect()
}

fn own_cache(dir: &Workdir, mut command: Command) -> Command {
    command.env("XDG_CACHE_HOME", dir.path("cache"));
    command
}

fn start(dir: &Workdir, line: &str) -> Child {
    own_cache(dir, dir.command(line)).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

/// A program that shows up as `napping` for `seconds`, then answers.
fn napper(seconds: u32) -> String {
    c_main(&format!("prctl(15, \"napping\"); sleep({seconds}); puts(\"ok\");"))
}

#[test]
fn nothing_outlives_a_killed_judge() {
    need!("c");
    let slow_compiler = "[slow]\nextensions = ['slow']\nbuild = ['/bin/sh', '-c', 'sleep 100; true']\nrun = ['/bin/true']";
    for (solution, name) in [("a.c", "napping"), ("a.slow", "sleep")] {
        let dir = Workdir::new();
        dir.write("a.c", napper(100)).write("a.slow", "").write("slow.toml", slow_compiler);
        let mut judge =
            start(&dir, &format!("test one {solution} --time-limit 99 --languages slow.toml"));
        eventually("the program", || processes(&dir, name).pop());
        judge.kill().unwrap();
        judge.wait().unwrap();
        eventually("its end", || processes(&dir, name).is_empty().then_some(()));
    }
}

#[test]
fn ctrl_c_reports_what_was_finished() {
    need!("c");
    let dir = Workdir::new();
    dir.write("class/a.c", napper(0).replace("napping", "quick"))
        .write("class/b.c", napper(100))
        .write("class/c.c", napper(100));
    dir.judge("test one class/a.c --csv marks.csv").expect(0, "AC");
    let complete = dir.read("marks.csv");
    let line = "test one class --time-limit 99 --jobs 1 --json report.json --csv marks.csv";
    let judge = start(&dir, line);
    eventually("the second program", || processes(&dir, "napping").pop());
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let output = judge.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8(output.stdout).unwrap().contains("3 solutions: 1 AC, 2 not judged"));
    assert!(dir.read("report.json").contains("\"reason\": \"interrupted\""));
    assert_eq!(dir.read("marks.csv"), complete);
    assert_eq!(processes(&dir, "napping"), [] as [PathBuf; 0]);
}

#[test]
fn a_killed_worker_changes_no_verdict() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", napper(2));
    let mut judge = start(&dir, "test one a.c --time-limit 20 --jobs 1");
    let status = fs::read_to_string(
        eventually("the program", || processes(&dir, "napping").pop()).join("status"),
    )
    .unwrap();
    let worker = status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok());
    kill_process(worker.and_then(Pid::from_raw).unwrap(), Signal::KILL).unwrap();
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_program_killed_from_outside_is_run_again() {
    need!("supervisor", "c");
    let dir = Workdir::new();
    let mut judge = start(dir.write("a.c", napper(2)), "test one a.c --time-limit 20 --jobs 1");
    let program = eventually("the program", || processes(&dir, "napping").pop());
    let pid = program.file_name().unwrap().to_str().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_child_does_not_outlive_its_verdict_even_without_the_sandbox() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("prctl(15, \"napping\"); if (!fork()) sleep(100); else puts(\"ok\");"));
    assert!(start(&dir, "test one a.c --no-sandbox").wait().unwrap().success());
    eventually("the child's end", || processes(&dir, "napping").is_empty().then_some(()));
}

#[test]
fn the_cache_survives_two_judges_damage_and_absence() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", napper(0));
    for mut judge in [(); 2].map(|()| start(&dir, "test one a.c")) {
        assert!(judge.wait().unwrap().success());
    }
    for victim in ["program", "seal.json"] {
        let files = walkdir::WalkDir::new(dir.path("cache"))
            .into_iter()
            .flatten()
            .filter(|file| file.file_name() == victim);
        assert!(files.map(|file| fs::write(file.path(), "#!/bin/false").unwrap()).count() > 0);
        Ended::of(&mut own_cache(&dir, dir.command("test one a.c"))).expect(0, "AC");
    }
    Ended::of(dir.command("test one a.c").env("XDG_CACHE_HOME", "/dev/null/cache"))
        .expect(0, "builds are not kept");
}

#[test]
fn too_few_file_descriptors_are_never_the_contestants_fault() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("a.c", napper(0));
    let codes = [8, 12, 14, 16, 18, 20, 22, 24, 28, 64].map(|limit| {
        let line = format!("-c 'ulimit -n {limit}; exec \"$0\" test one a.c' {JUDGE}");
        Ended::of(&mut own_cache(&dir, dir.command_of("sh", &line))).code
    });
    assert!(
        codes.iter().all(|code| [0, 3].contains(code)) && codes[0] == 3 && codes[9] == 0,
        "{codes:?}"
    );
}
