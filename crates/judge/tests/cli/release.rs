//! What a release promised. `tests/release-0.1.0` holds files as that release wrote them, with most
//! tests and submissions of the packages left out. They must never be written anew.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Ended, Workdir, need};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release-0.1.0");

fn with_stored_files() -> Workdir {
    let dir = Workdir::with_testdata();
    assert_eq!(Ended::of(dir.command_of("cp", "-R").args([&format!("{STORED}/."), "."])).code, 0);
    dir
}

#[test]
fn a_stored_set_opens_and_its_manifest_makes_it_again() {
    need!("c", "gen");
    let dir = with_stored_files();
    dir.shell("gen validate gather set").expect(0, "5 inputs and 5 answers: all valid");
    let run = dir.judge("test gather legacy/submissions/accepted --tests set");
    assert!(!run.expect(0, "passed 5 tests").out.contains("manifest"));

    let manifest: Value = serde_json::from_str(&dir.read("set/manifest.json")).unwrap();
    let again = manifest["command"].as_str().unwrap();
    dir.shell(&format!("{again} && diff -r -x manifest.json set DIR")).expect(0, "Wrote 5 tests");
}

#[test]
fn stored_packages_open_with_their_built_in_problem() {
    need!("c", "rust");
    let dir = with_stored_files();
    dir.write("return.c", crate::support::gather_with("\"%d\\n\"", "\"\\r%d\\n\""));
    for package in ["legacy", "2025-09"] {
        let report = dir.judge(&format!("verify {package} --json -"));
        let report = report.expect(0, "1 AC, 1 WA; no unexpected verdict").json();
        assert_eq!(report["test_names"].as_array().unwrap().len(), 4);
        assert_eq!(report["solutions"][1]["failure"]["mistake"], "levels-ignored");
        assert_eq!(report["solutions"][0]["time_limit_ms"], 1000);
        dir.judge(&format!("test {package} return.c")).expect(1, "WA");
    }
}

/// Asserts that `new` has every field of `old`, with the same value unless that is a measurement.
fn assert_keeps(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (name, value) in fields {
                let kept = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
                assert_keeps(value, kept, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), new.as_array().map(Vec::len), "{place}");
            for (old, new) in items.iter().zip(new.as_array().unwrap()) {
                assert_keeps(old, new, place);
            }
        }
        _ if ["cpu_ms", "wall_ms", "memory_kib"].iter().any(|name| place.ends_with(name)) => {
            assert!(new.is_number(), "{place}");
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

#[test]
fn stored_reports_are_known_and_the_json_keeps_every_field() {
    need!("sandbox", "c", "rust");
    let dir = with_stored_files();
    let json = || serde_json::from_str::<Value>(&dir.read("reports/report.json")).unwrap();
    let old = json();
    dir.judge(
        "test legacy legacy/submissions --json reports/report.json --junit reports/report.xml \
         --csv reports/report.csv --html reports/report.html",
    )
    .expect(1, "1 AC, 1 WA");
    assert_ne!(old, json());
    assert_keeps(&old, &json(), "report");
}

/// The stored file repeats every built-in row of its release, and adds a language.
#[test]
fn stored_settings_build_and_run_every_language() {
    need!("c", "cpp", "rust", "java", "python", "javascript", "go", "pascal");
    let dir = with_stored_files();
    let others = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/solutions");
    let line = format!("test gather testdata/gather/submissions/accepted {others:?} --tests set");
    dir.judge(&format!("{line} --languages languages.toml")).expect(0, "9 solutions: 9 AC");
    dir.write("own/a.sh", "echo ok").write("own/a.py", "print('ok'); exit()");
    dir.judge("test one own --languages languages.toml").expect(0, "2 AC");
}

#[test]
fn stored_settings_still_turn_static_linking_off() {
    need!("c");
    let dir = Workdir::new();
    let source = "#include <stdio.h>\n#include <sys/auxv.h>\nint main(void) { puts(getauxval(AT_BASE) ? \"ok\" : \"static\"); }";
    dir.write("a.c", source).write("own.toml", "[c]\noptional_flags = []");
    dir.judge("test one a.c --languages own.toml").expect(0, "AC");
}

#[test]
fn the_commands_of_the_releases_manual_end_as_they_did() {
    need!("sandbox", "c", "cpp", "python", "rust", "gen", "solve");
    let manual = fs::read_to_string(format!("{STORED}/manual.txt")).unwrap();
    let pages: Vec<_> = manual.split("\n\n").skip(1).collect();
    assert_eq!(pages.len(), 5);
    for page in pages {
        let dir = Workdir::with_testdata();
        for (code, command) in page.lines().map(|line| line.split_once(' ').unwrap()) {
            let run = dir.shell(command);
            assert_eq!(run.code.to_string(), code, "{command}: {run:?}");
        }
    }
}
