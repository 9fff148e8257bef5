//! Scoring problems in the ICPC formats.

use serde_json::{Value, json};

use crate::support::{V2025, Workdir, c_main, c_printing, need};

/// The answer is the input: 1 in the sample, 2 and 3 in the group `small`, and 10 and 11 in `wide`.
fn package(metadata: &str, settings: &[(&str, &str)]) -> Workdir {
    let dir = Workdir::new();
    dir.write("p/problem.yaml", format!("type: scoring\n{metadata}"))
        .write("p/submissions/accepted/a.c", c_printing("n"));
    for (folder, number) in [
        ("sample", 1),
        ("secret/small", 2),
        ("secret/small", 3),
        ("secret/wide", 10),
        ("secret/wide", 11),
    ] {
        dir.write_test(
            &format!("p/data/{folder}/{number}"),
            &format!("{number}\n"),
            &format!("{number}\n"),
        );
    }
    let file = if metadata.contains("2025") { "test_group.yaml" } else { "testdata.yaml" };
    for (folder, text) in settings {
        dir.write(format!("p/data/{folder}/{file}"), text);
    }
    dir
}

fn subtasks() -> Workdir {
    let groups = [
        ("secret/small", "max_score: 30"),
        ("secret/wide", "{max_score: 70, score_aggregation: sum, require_pass: secret/small}"),
    ];
    package(V2025, &groups)
}

fn olympiad() -> Workdir {
    package(
        "",
        &[
            (".", "{on_reject: continue, range: 0 100, grader_flags: ignore_sample}"),
            ("secret", "grader_flags: first_error accept_if_any_accepted"),
            ("secret/small", "{on_reject: break, accept_score: 30, grader_flags: min}"),
            ("secret/wide", "{on_reject: break, accept_score: 70, grader_flags: min}"),
        ],
    )
}

/// The verdict and the score of a solution that is wrong on the input `wrong`, and how many tests ran.
fn result(dir: &Workdir, wrong: i32, options: &str) -> Value {
    let solution = dir
        .write("s.c", c_printing(&format!("n + (n == {wrong})")))
        .solutions(&format!("test p s.c {options}"))
        .remove(0);
    json!([solution["verdict"], solution["score"], solution["cases"]])
}

/// An output validator that accepts, and writes `text` to `file`.
fn giving(file: &str, text: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(int n, char **a) {{ char m[999]; sprintf(m, \"%s{file}\", a[3]); fputs({text:?}, fopen(m, \"w\")); return 42; }}"
    )
}

#[test]
fn groups_score_by_their_aggregation_and_wait_for_those_they_require() {
    need!("c");
    let dir = subtasks();
    assert_eq!(result(&dir, 0, ""), json!(["AC", 100.0, 5]));
    assert_eq!(result(&dir, 1, ""), json!(["WA", 100.0, 5]));
    assert_eq!(dir.solutions("test p s.c")[0]["failure"]["test"], "sample/1");
    assert_eq!(result(&dir, 10, ""), json!(["WA", 65.0, 5]));
    assert_eq!(result(&dir, 2, "--all"), json!(["WA", 0.0, 5]));
    assert_eq!(result(&dir, 2, ""), json!(["WA", 0.0, 2]));
    let groups = json!([
        {"name": "sample", "verdict": "AC", "score": 0.0},
        {"name": "secret", "verdict": "WA", "score": 0.0},
        {"name": "secret/small", "verdict": "WA", "score": 0.0},
        {"name": "secret/wide", "verdict": null, "score": 0.0},
    ]);
    assert_eq!(dir.solutions("test p s.c")[0]["groups"], groups);
    assert_eq!(result(&dir, 0, "--tests p/data/sample"), json!(["AC", null, 1]));
    assert_eq!(result(&package(V2025, &[]), 3, ""), json!(["WA", 75.0, 5]));
}

#[test]
fn the_default_grader_follows_its_flags() {
    need!("c");
    let dir = olympiad();
    assert_eq!(result(&dir, 1, ""), json!(["AC", 100.0, 5]));
    assert_eq!(result(&dir, 2, ""), json!(["WA", 70.0, 4]));
    assert_eq!(result(&dir, 11, ""), json!(["WA", 30.0, 5]));
    assert_eq!(result(&package("", &[]), 3, ""), json!(["WA", 2.0, 3]));
    for (flags, score) in
        [("avg", 3.5), ("max", 4.0), ("min", 0.0), ("max sum always_accept", 16.0)]
    {
        let dir = package(
            "",
            &[(".", &format!("{{on_reject: continue, accept_score: 4, grader_flags: {flags}}}"))],
        );
        assert_eq!(result(&dir, 3, ""), json!(["WA", score, 5]), "{flags}");
    }
}

#[test]
fn an_output_validator_gives_scores_within_the_rules() {
    need!("c");
    let dir = package(V2025, &[("secret", "{max_score: 40, score_aggregation: min}")]);
    for (file, text, score) in
        [("score.txt", "12.5", 12.5), ("score_multiplier.txt", "0.25\n", 10.0)]
    {
        dir.write("p/output_validator/v.c", giving(file, text));
        assert_eq!(result(&dir, 0, ""), json!(["AC", score, 5]));
    }
    let faults = [
        ("{max_score: 40, score_aggregation: min}", "score.txt", "41", "not from 0 to 40"),
        ("max_score: 40", "score_multiplier.txt", "1.5", "not from 0 to 1"),
        ("max_score: 40", "score.txt", "many", "holds no number"),
        ("max_score: unbounded", "other.txt", "", "no score, though"),
        ("score_aggregation: pass-fail", "score.txt", "1", "is pass-fail"),
    ];
    for (settings, file, text, message) in faults {
        dir.write("p/data/secret/test_group.yaml", settings)
            .write("p/output_validator/v.c", giving(file, text));
        dir.judge("test p s.c").expect(3, message);
    }
    let dir = package("validation: custom score", &[]);
    dir.write("p/output_validators/v.c", giving("score.txt", "1.5"));
    assert_eq!(result(&dir, 0, ""), json!(["AC", 7.5, 5]));
}

#[test]
fn a_custom_grader_gets_its_members_results_and_its_flags() {
    need!("c");
    let dir =
        package("", &[("secret/wide", "{grading: custom, grader_flags: 7, on_reject: continue}")]);
    dir.judge("verify p").expect(2, "needs one program");
    let grader = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int n, char **a) { char v[9]; double s, all = 0; while (scanf("%s %lf", v, &s) == 2) all += *v == 'A' ? s : 0.5;
        printf("AC %f\n", all * atoi(a[1])); }"#;
    dir.write("p/graders/g.c", grader);
    assert_eq!(result(&dir, 10, ""), json!(["WA", 13.5, 5]));
    dir.write("p/graders/g.c", c_main("puts(\"WA 0\");"))
        .judge("test p p/submissions/accepted/a.c")
        .expect(1, "WA");
    dir.write("p/graders/g.c", c_main("puts(\"fine\");"))
        .judge("test p s.c")
        .expect(3, "must print a verdict and a score");
}

#[test]
fn settings_that_cannot_be_scored_are_refused() {
    let cases = [
        (V2025, "secret/wide", "max_score: 1", "tests that are in none"),
        (V2025, "secret", "require_pass: secret/wide", "no earlier group"),
        (V2025, "secret", "score_aggregation: avg", "score_aggregation cannot be"),
        ("", "secret", "grader_flags: median", "has no flag \"median\""),
        ("", "secret", "range: 100", "range cannot be"),
    ];
    for (metadata, folder, text, message) in cases {
        package(metadata, &[(folder, text)]).judge("verify p").expect(2, message);
    }
}

#[test]
fn verify_checks_the_expected_scores() {
    need!("c");
    let dir = subtasks();
    dir.write("p/submissions/some/s.c", c_printing("n % 11"));
    let cases = [
        ("{score: 65, secret/small: {score: [20, 30]}}", 0, "no unexpected verdict"),
        ("{score: [0, 60]}", 1, "the score 65, and not 0 to 60"),
        ("{secret/wide: {score: 70}}", 1, "the score 35 on secret/wide, and not 70"),
    ];
    for (rules, code, message) in cases {
        dir.write("p/submissions/submissions.yaml", format!("some: {rules}"))
            .judge("verify p")
            .expect(code, message);
    }
    let dir = olympiad();
    let cases = [
        ("n % 11", 0, "30/100"),
        ("n", 1, "the best score in partially_accepted"),
        ("0", 1, "WA in partially_accepted"),
    ];
    for (expression, code, message) in cases {
        dir.write("p/submissions/partially_accepted/s.c", c_printing(expression))
            .judge("verify p")
            .expect(code, message);
    }
    dir.write("p/submissions/accepted/b.c", c_printing("n % 11"))
        .judge("verify p")
        .expect(1, "WA in accepted");
}

#[test]
fn a_package_with_domjudges_score_tags_is_scored_as_there() {
    need!("c");
    let dir = package(
        "",
        &[
            (".", "on_reject: continue"),
            ("secret/small", "accept_score: 30"),
            ("secret/wide", "accept_score: 70"),
        ],
    );
    assert_eq!(result(&dir, 11, ""), json!(["WA", 131.0, 5]));
    for (score, code, message) in
        [(30, 0, "no unexpected verdict"), (131, 1, "the score 30, and not")]
    {
        let tags = format!("// @EXPECTED_RESULTS@: WRONG-ANSWER\n// @EXPECTED_SCORE@: {score}\n");
        dir.write("p/submissions/partial/s.c", tags + &c_printing("n % 11"))
            .judge("verify p")
            .expect(code, message);
    }
}

#[test]
fn scores_are_in_every_report() {
    need!("c");
    let dir = subtasks();
    dir.write("s.c", c_printing("n % 11"));
    for _ in 0..2 {
        dir.judge("test p s.c --csv r.csv --junit r.xml --html r.html")
            .expect(1, "score 65/100")
            .expect(1, "secret/wide   WA       35");
    }
    assert!(
        dir.read("r.csv").contains("hint,score,best_score\r\n")
            && dir.read("r.csv").ends_with(",65,100\r\n")
    );
    assert!(
        dir.read("r.xml").contains("name=\"score\" value=\"65\"")
            && dir.read("r.xml").contains("secret/wide\" value=\"35\"")
    );
    assert!(
        dir.read("r.html").contains(">65/100<") && dir.read("r.html").contains("Scores by groups")
    );
}

#[test]
fn an_ignored_sample_is_forgiven_also_where_no_best_score_is_stated() {
    need!("c");
    let dir = package("", &[(".", "{on_reject: continue, grader_flags: ignore_sample}")]);
    assert_eq!(result(&dir, 1, ""), json!(["AC", 4.0, 5]));
}

#[test]
fn a_group_that_must_pass_is_run_although_it_does_not_count() {
    need!("c");
    let dir = subtasks();
    dir.write("p/submissions/submissions.yaml", "wrong_answer: {secret/wide: {permitted: [AC]}}");
    dir.write("p/submissions/wrong_answer/w.c", c_printing("1"));
    dir.judge("verify p").expect(1, "WA on secret/wide in wrong_answer");
}

#[test]
fn a_legacy_partial_solution_must_be_accepted_by_the_grader() {
    need!("c");
    let dir = package("", &[(".", "range: 0 100")]);
    dir.write("p/submissions/partially_accepted/w.c", c_printing("n % 10"));
    dir.judge("verify p").expect(1, "WA in partially_accepted").expect(1, "a.c scores only 5/100");
}

#[test]
fn a_legacy_accepted_solution_may_fail_tests_only_where_the_checker_scores_it() {
    need!("c", "python");
    let dir = olympiad();
    dir.write("p/submissions/accepted/a.c", c_printing("n % 10"))
        .judge("verify p")
        .expect(1, "WA in accepted");
    let validator = r#"import sys
open(sys.argv[3] + "score.txt", "w").write("20")
sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)"#;
    dir.write("p/problem.yaml", "{type: scoring, validation: custom score}")
        .write("p/output_validators/v.py", validator);
    dir.judge("verify p").expect(0, "a.c scores only 20/100");
}

#[test]
fn a_score_out_of_range_or_a_crashing_grader_is_the_problems_fault() {
    need!("c");
    let dir = package("", &[("secret/small", "range: 0 1")]);
    dir.write("s.c", c_printing("n")).judge("test p s.c").expect(3, "score 2, outside its range");
    let dir = package("", &[(".", "grading: custom")]);
    dir.write("p/graders/g.c", c_main("puts(\"AC 1\"); return 3;"));
    dir.write("s.c", c_printing("n"))
        .judge("test p s.c")
        .expect(3, "the grader p/graders/g.c failed");
}
