//! `gen` as its users call it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use insta_cmd::assert_cmd_snapshot;
use tempfile::TempDir;

fn run(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gen"));
    command.args(line.split(' ')).current_dir(folder);
    command
}

fn code(folder: &TempDir, line: &str) -> Option<i32> {
    run(folder, line).output().unwrap().status.code()
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[test]
fn lists_and_cases() {
    let folder = &TempDir::new().unwrap();
    assert_cmd_snapshot!("list", run(folder, "list"));
    assert_cmd_snapshot!(
        "knobs",
        run(folder, "case gather-spaced --seed 1 --size 4x5 --density 25% --levels 8-9")
    );
    assert_cmd_snapshot!("queries", run(folder, "case moves --seed 1 --family echo --queries 4"));
    assert_cmd_snapshot!("ignored_knob", run(folder, "case gather --family full --size 3"));
    assert_cmd_snapshot!("unknown_family", run(folder, "case moves --family tight"));
}

#[test]
fn a_set_is_the_same_with_any_jobs_and_never_overwrites() {
    let folder = &TempDir::new().unwrap();
    assert_cmd_snapshot!(
        "set",
        run(folder, "set gather --out a --seed 9 --count 1200 --answer-ext out --jobs 3")
    );
    let first = contents(&folder.path().join("a"));
    assert_eq!(first.len(), 2401);
    assert_eq!(first["0002-sample.out"], b"17\n");

    let manifest: serde_json::Value = serde_json::from_slice(&first["manifest.json"]).unwrap();
    let again =
        manifest["command"].as_str().unwrap().replace("gen ", "").replace("DIR", "b --jobs 1");
    fs::create_dir(folder.path().join("b")).unwrap();
    assert_eq!(code(folder, &again), Some(0));
    assert!(contents(&folder.path().join("b")) == first);

    for line in ["set moves --out a", "package moves --out a", "set moves --out a/manifest.json"] {
        assert_eq!(code(folder, line), Some(2));
    }
    assert!(contents(&folder.path().join("a")) == first);
    assert_eq!(code(folder, "validate gather a"), Some(0));
}

#[cfg(unix)]
#[test]
fn an_interrupted_set_leaves_nothing() {
    let folder = &TempDir::new().unwrap();
    let mut child = run(folder, "set gather --out a --count 200000")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while fs::read_dir(folder).unwrap().count() == 0 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn validate_names_each_damaged_file() {
    let folder = &TempDir::new().unwrap();
    let files = [
        ("1.in", "1 2\n11\n"),
        ("1.ans", "-1\n"),
        ("2.in", "1 2\r\n11\r\n"),
        ("3.in", "1 2\n11"),
        ("4.in", "2 2\n11\n.0\n"),
        ("5.in", "1 2\n11\n"),
        ("5.ans", "-2\n"),
        ("6.ans", "0\n"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    assert_cmd_snapshot!("damaged", run(folder, "validate gather ."));
    assert_eq!(
        ["gather 1.in", "gather 5.in", "moves 1.in", "gather none.in"]
            .map(|rest| code(folder, &format!("validate {rest}"))),
        [0, 1, 1, 2].map(Some)
    );
}

#[test]
fn a_zip_holds_the_package() {
    let folder = &TempDir::new().unwrap();
    for (name, format, file) in [
        ("a.zip", "2025-09", "a/statement/problem.zh.tex"),
        ("b.zip", "legacy", "problem_statement/problem.en.tex"),
    ] {
        let line = format!("package gather-spaced --out {name} --format {format}");
        assert_eq!([code(folder, &line), code(folder, &line)], [Some(0), Some(2)]);
        let mut archive =
            zip::ZipArchive::new(fs::File::open(folder.path().join(name)).unwrap()).unwrap();
        let statement = std::io::read_to_string(archive.by_name(file).unwrap()).unwrap();
        assert!(statement.contains("$0$") && !statement.contains("$-1$"));
    }
}
