//! Time limits that come from a package's submissions, and the results that are remembered.

use serde_json::Value;

use crate::support::{Ended, V2025, Workdir, c_main, need, package_with};

/// A right solution that uses `seconds` of CPU time on any machine. `dir` makes it one of a kind,
/// so that no earlier test run is remembered.
fn taking(seconds: f64, dir: &Workdir) -> String {
    let body = format!("while (clock() < {seconds} * CLOCKS_PER_SEC); puts(\"ok\");");
    format!("// {:?}\n#include <time.h>\n{}", dir.path(""), c_main(&body))
}

fn timed_package(metadata: &str, submissions: &[(&str, f64)]) -> Workdir {
    let dir = package_with(metadata, "ok", "ok");
    for &(name, seconds) in submissions {
        dir.write(format!("p/submissions/{name}"), taking(seconds, &dir));
    }
    dir
}

fn remembered(dir: &Workdir, line: &str) -> Vec<Value> {
    dir.solutions(line).iter().map(|solution| solution["tests"][0]["remembered"].clone()).collect()
}

#[test]
fn each_format_infers_the_limit_by_its_own_rules() {
    need!("c");
    let tenths = format!("{V2025}limits: {{time_resolution: 0.4}}");
    let cases = [("", 2000), ("limits: {time_multiplier: 2}", 1000), (V2025, 1000), (&tenths, 800)];
    for (metadata, limit_ms) in cases {
        let dir = timed_package(metadata, &[("accepted/a.c", 0.25)]);
        let report = dir.write("s.c", c_main("")).judge("test p s.c --json -");
        assert_eq!(
            report.expect(1, "submissions set the time limit").json()["solutions"][0]["time_limit_ms"],
            limit_ms
        );
        assert_eq!(dir.solutions("test p s.c --time-limit 7")[0]["time_limit_ms"], 7000);
        assert_eq!(remembered(&dir, "verify p"), [true]);
        dir.write("p/submissions/accepted/a.c", taking(0.0, &dir));
        assert_eq!(
            dir.solutions("test p s.c --tests one")[0]["time_limit_ms"],
            if limit_ms == 800 { 400 } else { 1000 }
        );
    }
}

#[test]
fn only_in_2025_does_a_wrong_answer_bound_the_limit_unless_it_opts_out() {
    need!("c");
    let dir = timed_package(&format!("{V2025}limits: {{time_resolution: 0.4}}"), &[]);
    dir.write("p/submissions/wrong_answer/w.c", taking(0.25, &dir).replace("ok", "no"));
    dir.judge("verify p")
        .expect(0, "0.8 s (inferred)")
        .expect(0, "w.c may not time out, and sets the time limit");
    dir.write("p/submissions/submissions.yaml", "wrong_answer: {use_for_time_limit: false}");
    dir.judge("verify p").expect(0, "0.4 s (inferred)");
}

#[test]
fn verify_shows_the_nearest_submissions_and_holds_an_inferred_limit_to_its_margin() {
    need!("c");
    let limits = "time_resolution: 0.2, time_multipliers: {time_limit_to_tle: 3}";
    let submissions = [
        ("accepted/a.c", 0.05),
        ("time_limit_exceeded/near.c", 0.4),
        ("time_limit_exceeded/far.c", 9.0),
    ];
    let dir = timed_package(&format!("{V2025}limits: {{{limits}}}"), &submissions);
    let ended = dir.judge("verify p --json -");
    ended
        .expect(1, "unexpected: under 3 times the time limit")
        .expect(1, "slowest accepted  0.0")
        .expect(1, "fastest too slow  0.4");
    let limit = &ended.json()["time_limit"];
    assert_eq!(limit["ms"], 200);
    assert_eq!(limit["fastest_too_slow"]["path"], "p/submissions/time_limit_exceeded/near.c");
    dir.write("p/problem.yaml", format!("{V2025}limits: {{time_limit: 0.2, {limits}}}"));
    dir.judge("verify p")
        .expect(0, "lacks its safety margin here: p/submissions/time_limit_exceeded/near.c");
}

#[test]
fn a_result_is_remembered_until_something_that_it_depends_on_changes() {
    need!("c");
    let dir = timed_package(
        &format!("{V2025}limits: {{time_limit: 0.3}}"),
        &[("accepted/a.c", 0.0), ("time_limit_exceeded/t.c", 9.0)],
    );
    dir.write("p/submissions/wrong_answer/w.c", taking(0.0, &dir).replace("ok", "no"));
    assert_eq!(remembered(&dir, "verify p"), [false; 3]);
    assert_eq!(remembered(&dir, "verify p"), [true; 3]);
    assert_eq!(dir.solutions("verify p")[2]["failure"]["actual"], "no\n");
    dir.judge("verify p --csv r.csv").expect(0, "*1/1").expect(0, "* marks results remembered");
    assert!(dir.read("r.csv").ends_with(",true\r\n"));
    assert_eq!(remembered(&dir, "verify p --fresh"), [false; 3]);
    assert_eq!(remembered(&dir, "verify p --memory-limit 99"), [false; 3]);
    assert_eq!(remembered(&dir, "test p p/submissions/accepted/a.c"), [false]);

    dir.write("p/submissions/accepted/a.c", taking(0.01, &dir));
    assert_eq!(remembered(&dir, "verify p"), [false, true, true]);
    dir.write("p/data/secret/g/1.ans", "no").judge("verify p").expect(1, "2 unexpected verdicts");
    dir.write("p/data/secret/g/1.ans", "OK").judge("verify p").expect(0, "no unexpected verdict");
    dir.write("p/data/test_group.yaml", "output_validator_args: [case_sensitive]")
        .judge("verify p")
        .expect(1, "WA in accepted");
    dir.write("p/output_validator/v.c", c_main("return 42;"))
        .judge("verify p")
        .expect(1, "AC in wrong_answer");
    dir.write("p/output_validator/v.c", c_main("return 43;"))
        .judge("verify p")
        .expect(1, "WA in accepted");
}

#[test]
fn a_run_is_made_again_once_a_library_has_changed() {
    need!("python");
    let dir = package_with(&format!("{V2025}limits: {{time_limit: 5}}"), "ok", "ok");
    std::fs::remove_file(dir.path("p/submissions/accepted/a.c")).unwrap();
    dir.write("p/submissions/accepted/a.py", "import mine\nprint(mine.word)");
    for (word, code, tally) in [("no", 1, "1 WA"), ("ok", 0, "1 AC")] {
        dir.write("lib/mine.py", format!("word = '{word}'"));
        Ended::of(dir.command("verify p").env("PYTHONPATH", "lib")).expect(code, tally);
    }
}

#[test]
fn a_close_call_is_never_remembered() {
    need!("c");
    let submissions = [("accepted/a.c", 0.35), ("time_limit_exceeded/t.c", 0.55)];
    let dir = timed_package(&format!("{V2025}limits: {{time_limit: 0.5}}"), &submissions);
    for _ in 0..2 {
        assert_eq!(remembered(&dir, "verify p"), [false; 2]);
    }
    assert_eq!(remembered(&dir, "verify p --time-limit 0.7"), [true, false]);
}

#[test]
fn a_wide_margin_that_only_warns_is_checked_whole_on_request() {
    need!("c");
    let dir = package_with("limits: {time_safety_margin: 6}", "ok", "ok");
    dir.write("p/.timelimit", "0.1")
        .write("p/submissions/time_limit_exceeded/t.c", c_main("for (;;);"));
    let stopped_at = |options: &str| {
        let report = dir.judge(&format!("verify p --json - {options}")).json();
        (
            report["time_limit"]["fastest_too_slow"]["cpu_ms"].as_f64().unwrap() >= 600.0,
            report["notes"].to_string().contains("checked up to 2"),
        )
    };
    assert_eq!([stopped_at(""), stopped_at("--all")], [(false, true), (true, false)]);
}
