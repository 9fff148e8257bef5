//! What `judge verify` checks beside the submissions' verdicts.

use crate::support::{V2025, Workdir, c_main, need, package_with};

/// Its validator takes one digit and a line end.
fn validated_package() -> Workdir {
    let dir = package_with(V2025, "ok\n", "ok");
    dir.write("p/input_validators/digit.ctd", "INT(0, 9) NEWLINE");
    dir
}

#[test]
fn the_last_line_names_what_was_not_checked() {
    need!("c");
    let listed =
        "data: {secret: {data: [g: {data: {1: a.py, big: {generate: a.py, count: 2}}}, ~: a.py]}}";
    let parts = [
        ("data/invalid_answer/1.in", "", "data/invalid_answer"),
        ("generators/generators.yaml", listed, "3 absent tests that generators.yaml names"),
        ("generators/generators.yaml", "[", "generators.yaml"),
        ("input_validators/grammar.viva", "", "1 input validator"),
        ("submissions/accepted/a.hs", "", "1 submission"),
        ("submissions/other/a.c", "", "some of what is expected of the submissions"),
    ];
    for (file, text, name) in parts {
        let ended = validated_package().write(format!("p/{file}"), text).judge("verify p");
        assert!(ended.out.ends_with(&format!("; not checked: {name}\n")), "{}", ended.out);
    }
    assert!(
        package_with(V2025, "ok", "ok")
            .judge("verify p")
            .out
            .ends_with("not checked: the inputs\n")
    );
    let dir = validated_package();
    let ended = dir.write("p/submissions/accepted/a.out", "\x7fELF").judge("verify p");
    assert!(ended.expect(0, "has no statement").out.ends_with("1 AC; no unexpected verdict\n"));
}

#[test]
fn verify_takes_the_real_bytes_and_test_forgives_them() {
    need!("c");
    for (file, saved, message) in [
        ("1.in", "1\r\n", "line ends or encoding"),
        ("1.in", "\u{feff}1\n", "line ends or encoding"),
        ("1.ans", "\u{feff}ok\n", "1.ans has CR line ends, a byte-order mark"),
    ] {
        let dir = validated_package();
        dir.write(format!("p/data/secret/g/{file}"), saved);
        dir.judge("verify p").expect(1, message);
        dir.judge("test p p/submissions/accepted/a.c").expect(0, "AC");
    }
}

#[test]
fn a_checktestdata_validator_gets_the_constants_and_is_blamed_for_its_own_faults() {
    need!("c");
    let dir = package_with(&format!("{V2025}constants: {{most: 0}}"), "ok", "ok");
    dir.write("p/input_validators/v.ctd", "INT(0, {{most}}) NEWLINE");
    dir.judge("verify p")
        .expect(1, "v.ctd rejects the input: line 1, column 1: expected a number from 0 to 0");
    dir.write("p/input_validators/v.ctd", "INT(0, n)")
        .judge("verify p")
        .expect(3, "n has no value");
    dir.write("p/input_validators/v.ctd", "INT(0")
        .judge("verify p")
        .expect(3, "line 1: expected ,");
}

#[test]
fn an_invalid_sample_is_named_once() {
    need!("c");
    let dir = validated_package();
    dir.write("p/data/sample/1.in", "22\n").write("p/data/sample/1.ans", "ok\n");
    assert_eq!(dir.judge("verify p --json -").json()["faults"].as_array().map(Vec::len), Some(1));
}

#[test]
fn the_validators_are_held_to_the_tests_that_the_package_has_for_them() {
    need!("c");
    let cases = [
        ("invalid_input/1.in", "10\n", "9\n", "1.in: no input validator rejects it"),
        ("invalid_output/1.out", "no", "OK", "1.out: the output validator must reject it"),
        ("invalid_output/1.in", "2\n", "22\n", "digit.ctd rejects the input"),
        ("valid_output/1.out", "OK", "no", "1.out: the output validator rejects it"),
        ("sample/1.out", "OK", "no", "sample/1.out: the output validator rejects it"),
    ];
    for (file, good, bad, message) in cases {
        let dir = validated_package();
        for (folder, output) in [("invalid_output", "x"), ("valid_output", "ok"), ("sample", "ok")]
        {
            dir.write_test(&format!("p/data/{folder}/1"), "1\n", "ok\n")
                .write(format!("p/data/{folder}/1.out"), output);
        }
        dir.write(format!("p/data/{file}"), good)
            .judge("verify p")
            .expect(0, "no unexpected verdict\n");
        dir.write(format!("p/data/{file}"), bad).judge("verify p").expect(1, message);
    }
    let dir = validated_package();
    dir.write("p/data/invalid_input/1.in", "9\n").write("p/input_validators/v.viva", "");
    dir.judge("verify p").expect(0, "1 input validator, 1 invalid input\n");
}

#[test]
fn group_settings_come_from_generators_yaml_until_they_are_generated() {
    need!("c");
    let dir = package_with(V2025, "1.0", "1.05");
    dir.judge("verify p").expect(1, "1 WA");
    dir.write(
        "p/generators/generators.yaml",
        "test_group.yaml: {output_validator_args: [float_tolerance, 0.1]}",
    );
    dir.judge("verify p").expect(0, "1 AC");

    let group = |name: &str, tolerance: &str| {
        format!(
            "{name}: {{test_group.yaml: {{output_validator_args: [float_tolerance, {tolerance}]}}}}"
        )
    };
    let groups = [group("g1", "0.1"), group("g2", "1e-6")].join(", ");
    dir.write("p/generators/generators.yaml", format!("data: {{secret: {{data: {{{groups}}}}}}}"));
    for (from, to, code) in [("g", "g1", 0), ("g1", "01-g1", 0), ("01-g1", "g2", 1)] {
        std::fs::rename(
            dir.path(format!("p/data/secret/{from}")),
            dir.path(format!("p/data/secret/{to}")),
        )
        .unwrap();
        dir.judge("verify p").expect(code, "1 solution");
    }
}

#[test]
fn rules_hold_for_single_tests_and_for_messages() {
    need!("c");
    let dir = package_with(V2025, "", "1");
    let echoes = r#"#include <stdio.h>
        int main(int n, char **a) { char m[999]; sprintf(m, "%sjudgemessage.txt", a[3]);
        int same = getchar() == getc(fopen(a[1], "r")); fputs(same ? "same" : "other", fopen(m, "w")); return 43 - same; }"#;
    dir.write("p/output_validator/v.c", echoes).write_test("p/data/secret/2-hard", "2\n", "");
    dir.write("p/submissions/accepted/a.c", c_main("putchar(getchar());"))
        .write("p/submissions/mixed/one.c", c_main("puts(\"1\");"));
    let cases = [
        (
            "{secret/g: {permitted: [AC]}, 'secret/*-{hard,huge}': {required: [WA], message: other}}",
            0,
            "no unexpected",
        ),
        ("{secret/*-hard: {permitted: [AC]}}", 1, "unexpected: WA on secret/*-hard in mixed"),
        ("{secret/g: {required: [WA]}}", 1, "unexpected: AC on secret/g in mixed"),
        ("{secret/g: {message: other}}", 1, "never says \"other\""),
        (
            "{required: [WA], secret/none: {permitted: [AC]}}",
            0,
            "neither a key of the format nor a test",
        ),
    ];
    for (rules, code, message) in cases {
        dir.write("p/submissions/submissions.yaml", format!("mixed/*.c: {rules}"))
            .judge("verify p")
            .expect(code, message);
    }
}

#[test]
fn domjudge_tags_and_the_code_limit_are_checked() {
    need!("c");
    let dir = package_with("limits: {code: 1, validation_time: 5}", "ok", "ok");
    let tagged = |tags: &str| format!("// @EXPECTED_RESULTS@: {tags}\n{}", c_main("abort();"));
    dir.write("p/submissions/mixed/a.c", tagged("CORRECT, RUN-ERROR"));
    dir.judge("verify p")
        .expect(0, "1 AC, 1 RE")
        .expect(0, "own limits in place of validation_time");
    dir.write("p/submissions/mixed/a.c", tagged("TIMELIMIT"))
        .judge("verify p")
        .expect(1, "unexpected: RE, which its @EXPECTED_RESULTS@");
    dir.write("long.c", c_main(&";".repeat(1024)))
        .judge("test p long.c")
        .expect(1, "limit of 1 KiB");
}

#[test]
fn what_plays_no_part_is_named() {
    need!("c");
    let dir = package_with(V2025, "ok", "ok");
    let settings = "{output_validator_arg: [x], max_score: 3, input_validator_args: {none: [x]}}";
    dir.write("p/data/secret/test_group.yaml", settings)
        .write("p/submissions/submissions.yaml", "{accepted/b.c: {}, accepted: {score: 3}}")
        .write("p/submissions/loose.c", "")
        .write("p/submissions/accepted/a (old).c", "")
        .write("p/data/invalid_output/1.in", "1\n")
        .write("p/data/invalid_output/1.out", "no\n");
    let ended = dir.judge("verify p");
    for remark in [
        "unknown key \"output_validator_arg\"",
        "max_score is not used",
        "\"none\", which is no input validator",
        "\"accepted/b.c\" matches no submission",
        "has a score, and the problem has none",
        "loose.c is in a folder that names no verdict",
        "a (old).c is ignored for its name",
        "data/invalid_output",
    ] {
        ended.expect(0, remark);
    }
}

#[test]
fn the_last_line_names_tests_that_a_time_out_left_unchecked() {
    need!("c");
    let dir = package_with(&format!("{V2025}limits: {{time_limit: 0.1}}"), "ok", "ok");
    dir.write_test("p/data/secret/g/2", "2\n", "ok");
    let slow_then_wrong = c_main("if (getchar() == '1') for (;;);");
    dir.write("p/submissions/time_limit_exceeded/t.c", slow_then_wrong);
    dir.judge("verify p").expect(0, "later tests of 1 submission (--all runs them)");
    dir.judge("verify p --all").expect(1, "1 unexpected verdict");
}

#[test]
fn an_entry_point_that_is_no_file_gives_no_verdict() {
    need!("c", "python");
    let dir = package_with(V2025, "ok", "ok");
    dir.write("p/submissions/submissions.yaml", "accepted/d: {entrypoint: none.py}");
    dir.write("p/submissions/accepted/d/a.py", "")
        .judge("verify p")
        .expect(2, "\"none.py\" is none");
}
