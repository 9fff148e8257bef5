//! How a package in the ICPC format is read.

use std::os::unix::fs::symlink;

use crate::support::{V2025, Workdir, c_main, gather_with, need, package_with, utf16};

#[test]
fn validator_flags_come_from_each_level() {
    need!("c");
    let dir = package_with("validator_flags: case_sensitive\n", "Yes 1.0\n", "Yes\n1.05");
    dir.judge("verify p").expect(1, "unexpected: WA in accepted").expect(1, "no input validator");
    dir.write("p/data/2.in", "").judge("verify p").expect(1, "such as p/data/2.in, are not run");
    package_with("memory: 64", "", "").judge("verify p").expect(0, "unknown key \"memory\"");
    package_with("limits: {timelimit: 1}", "", "")
        .judge("verify p")
        .expect(0, "unknown key \"timelimit\"");
    dir.write("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 0.1\n");
    dir.judge("verify p").expect(0, "no unexpected verdict");

    let dir = package_with(
        &format!("{V2025}constants: {{eps: 0.1}}\nlimits: {{time_limit: 1.5, memory: 99}}"),
        "yes 1.0\n",
        "YES 1.05",
    );
    dir.write(
        "p/data/secret/test_group.yaml",
        utf16("output_validator_args: [float_tolerance, {{eps}}]\n"),
    );
    let solution = &dir.solutions("verify p")[0];
    assert_eq!([&solution["time_limit_ms"], &solution["memory_limit_mib"]], [1500, 99]);
    assert_eq!(solution["verdict"], "AC");
    dir.write("p/data/secret/g/1.yaml", "output_validator_args: []\n");
    dir.judge("verify p").expect(1, "WA");
    dir.write("p/data/secret/g/1.yaml", "output_validator_args: [ignore_all]\n");
    dir.judge("verify p").expect(2, "1.yaml: the default output validator has no flag");
}

#[test]
fn arguments_and_constants_arrive_as_they_were_written() {
    need!("c");
    let constants =
        "constants: {k: {value: 2, tex: two}, word: NO, big: 1_000}\nallow_file_writing: no";
    let dir =
        package_with(&format!("{V2025}{constants}"), "n y 010 1.50 1e9 2 2 two NO NO 1000", "");
    dir.write("p/data/secret/test_group.yaml", "args: [n, y, 010, 1.50, 1e9]").write(
        "p/submissions/accepted/a.c",
        r#"#include <stdio.h>
        int main(int n, char **a) { while (*++a) puts(*a);
        puts("{{k}} {{k.value}} {{k.tex}} {{word}} {{word.value}} {{big}}"); }"#,
    );
    dir.judge("verify p").expect(0, "1 AC");
}

#[test]
fn a_legacy_wrong_answer_counts_only_up_to_its_first_failure() {
    need!("c");
    let dir = package_with("", "ok\n", "ok");
    dir.write("p/data/secret/g/2.in", "2\n").write("p/data/secret/g/2.ans", "ok\n");
    dir.write("p/submissions/wrong_answer/a.c", c_main("if (getchar() == '2') abort();"));
    dir.judge("verify p").expect(0, "no unexpected verdict");
    dir.judge("verify p --all").expect(0, "no unexpected verdict");
    dir.write("p/submissions/wrong_answer/a.c", c_main("if (getchar() == '1') abort();"));
    dir.judge("verify p").expect(1, "unexpected: RE in wrong_answer");
}

#[test]
fn python_2_is_never_run_as_python_3() {
    need!("c", "python");
    let dir = package_with("", "0", "0");
    dir.write("p/submissions/accepted/old.py", "#!/usr/bin/env python2.7\nprint(1 / 2)");
    dir.write("p/submissions/accepted/new.py", "#!/usr/bin/python3\nprint(1 // 2) # not python2");
    dir.write("p/submissions/accepted/older.py", "print 1 / 2");
    dir.judge("verify p").expect(0, "2 AC, 2 skipped").expect(0, "asks for Python 2");
}

#[test]
fn verify_holds_each_submission_to_its_folder() {
    need!("c");
    let dir = package_with(&format!("{V2025}limits: {{memory: 32, output: 1}}"), "ok\n", "ok");
    dir.write("p/data/secret/g/2.in", "2\n").write("p/data/secret/g/2.ans", "ok\n");
    dir.write(
        "p/submissions/run_time_error/memory.c",
        c_main("static volatile char p[1 << 26]; for (int i = 0; i < 1 << 26; i++) p[i] = 1;"),
    );
    dir.write(
        "p/submissions/run_time_error/output.c",
        c_main("for (int i = 0; i < 1e6; i++) puts(\"ok\");"),
    );
    dir.write("p/submissions/accepted/exotic.hs", "")
        .write("p/submissions/accepted/parts/word.c", "char *word = \"ok\";");
    dir.write("p/submissions/accepted/parts/main.c", c_main("extern char *word; puts(word);"));
    dir.judge("verify p --junit r.xml").expect(0, "2 AC, 1 MLE, 1 OLE, 1 skipped");
    assert!(dir.read("r.xml").contains("failures=\"0\"") && dir.read("r.xml").contains("<skipped"));

    dir.write("p/submissions/wrong_answer/mixed.c", c_main("if (getchar() == '2') abort();"));
    dir.judge("verify p").expect(1, "unexpected: WA and RE in wrong_answer");
    dir.write("p/submissions/submissions.yaml", "wrong_answer:\n  permitted: [AC, WA, RTE]\n");
    dir.judge("verify p").expect(0, "no unexpected verdict");
    dir.write("p/submissions/wrong_answer/passes.c", c_main("puts(\"ok\");"));
    dir.judge("verify p").expect(1, "unexpected: AC in wrong_answer");
}

#[test]
fn custom_validators_are_built_contained_and_never_blamed_on_the_contestant() {
    need!("c");
    let checker = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(int n, char **a) {{ char m[999]; sprintf(m, \"%sjudgemessage.txt\", a[3]); {body} }}"
        )
    };
    let compares = checker(
        "if (getchar() == getc(fopen(a[1], \"r\")) && *a[4] == 'x') return 42; fputs(\"no echo\", fopen(m, \"w\")); return 43;",
    );
    let dir = package_with("validation: custom\nvalidator_flags: x\n", "unused\n", "1");
    dir.judge("verify p").expect(2, "but there is none");
    dir.write("p/output_validators/v/v.c", &compares).write("wrong.c", c_main("puts(\"2\");"));
    dir.judge("verify p").expect(0, "1 AC");
    dir.judge("test p wrong.c").expect(1, "rejected by the checker: no echo");
    dir.write("p/output_validators/v/build", "#!/bin/sh\nset -e\ncc v.c -o run\nchmod +x run\n");
    dir.judge("verify p").expect(0, "1 AC");
    dir.write("p/output_validators/v/v.c", checker("return 0;"));
    dir.judge("verify p").expect(3, "failed on secret/g/1: it ended with exit code 0");

    need!("sandbox");
    let dir = package_with(V2025, "", "1");
    dir.write(
        "p/output_validator/v.c",
        checker(&format!("return fopen({:?}, \"r\") ? 43 : 42;", dir.path("one/1.ans"))),
    );
    dir.judge("verify p").expect(0, "1 AC");
    dir.judge("verify p --no-sandbox").expect(1, "1 WA");
}

#[test]
fn a_group_can_choose_one_of_several_output_validators() {
    need!("c");
    let dir = package_with("validation: custom", "", "1");
    dir.write("p/output_validators/first.c", c_main("return 43;")).write(
        "p/output_validators/second.c",
        "int main(int n, char **a) { return n == 5 && *a[4] == 'x' ? 42 : 1; }",
    );
    dir.judge("verify p").expect(1, "1 WA");
    dir.write("p/data/testdata.yaml", "output_validator_flags: {name: second, flags: x}");
    dir.judge("verify p").expect(0, "1 AC");
}

#[test]
fn input_validators_get_their_arguments() {
    need!("c");
    let dir = package_with(V2025, "ok\n", "ok");
    dir.write(
        "p/input_validators/digit.c",
        "int main(int n, char **a) { puts(\"too big\"); return getchar() <= *a[1] ? 42 : 43; }",
    );
    dir.write("p/input_validators/grammar.viva", "")
        .write("p/data/test_group.yaml", "input_validator_args: {digit: [5]}\n");
    dir.judge("verify p").expect(0, "an input validator is not run");
    dir.write("p/data/secret/g/1.in", "7\n");
    dir.judge("verify p").expect(1, "digit.c rejects the input: too big");
    dir.judge("test p p/submissions").expect(2, "the tests are at fault");
}

#[test]
fn what_is_not_supported_or_leads_outside_is_refused() {
    let refusals = [
        ("type: submit-answer", "submit-answer problems are not"),
        ("validation: custom interactive", "but there is none"),
        ("problem_format_version: 2031-01", "\"2031-01\" is not supported"),
        ("limits: {memory: lots}", "limits.memory"),
        ("limits: {time_multiplier: 0}", "multiplier"),
        ("limits: [", "problem.yaml"),
    ];
    for (metadata, reason) in refusals {
        package_with(metadata, "", "").judge("verify p").expect(2, reason);
    }
    package_with("", "", "")
        .write("p/static_validator/v.c", "")
        .judge("verify p")
        .expect(2, "static validators");
    package_with("", "", "")
        .write("p/domjudge-problem.ini", "special_compare = 'float'")
        .judge("verify p")
        .expect(2, "special_compare names \"float\"");
    let dir = package_with("", "", "");
    symlink("../../../one", dir.path("p/data/secret/out")).unwrap();
    dir.judge("verify p").expect(2, "a link that leads outside");
}

#[test]
fn no_test_of_a_package_is_dropped_in_silence() {
    need!("c");
    for (input, answer) in [
        ("secret/2.IN", "secret/2.ANS"),
        ("Secret/2.in", "Secret/2.ans"),
        ("secret/2.in.txt", "secret/2.ans.txt"),
    ] {
        let dir = package_with("", "ok", "ok");
        dir.write(format!("p/data/{input}"), "").write(format!("p/data/{answer}"), "no");
        dir.judge("verify p").expect(1, "unexpected: WA in accepted");
    }
    let dir = package_with("", "ok", "ok");
    dir.write("p/tests/2.IN", "").judge("verify p").expect(0, "such as p/tests/2.IN, are not run");
    dir.write("p/data/validation/3.in", "").write("p/data/secret/g/1.out", "no");
    dir.judge("verify p").expect(0, "validation/3.in, are not run").expect(0, "1.out is not used");
    dir.write("p/data/secret/2.inn", "").write("p/data/secret/2.ans", "no");
    dir.judge("verify p").expect(2, "2.ans has no input");
}

#[test]
fn a_zip_opens_wherever_a_folder_does() {
    need!("c", "gen");
    let dir = Workdir::new();
    dir.write("a.c", gather_with("< level", "< 99"));
    for (format, inner) in [("legacy", "legacy.zip"), ("2025-09", "2025-09.zip/2025-09")] {
        dir.shell(&format!("gen package gather --out {format}.zip --format {format}"))
            .expect(0, "Wrote");
        let report = dir.judge(&format!("test {format}.zip a.c --json -")).json();
        assert_eq!(report["problem"], format!("{format}.zip"));
        assert_eq!(report["solutions"][0]["failure"]["mistake"], "levels-ignored");
        dir.judge(&format!("test gather a.c --tests {format}.zip"))
            .expect(1, "fails test data/secret/016-apart");
        dir.shell(&format!("gen validate gather {format}.zip"))
            .expect(0, "100 inputs and 100 answers");
        dir.judge(&format!("test one {format}.zip --shard 1/99 --json -"))
            .expect(1, &format!("\"path\": \"{inner}/"));
    }
    dir.write("broken.zip", "PK").judge("verify broken.zip").expect(2, "cannot unpack broken.zip");
}

#[test]
fn a_layout_that_is_not_read_is_named_and_never_judged_as_plain_tests() {
    let cases = [
        ("init.yml", "archive: tests.zip", "p is a DMOJ problem, which"),
        ("info.toml", "[[tests]]", "p is a Library Checker problem"),
        ("problems/a/problem.yaml", "", "name one, such as p/problems/a"),
        ("a/init.yml", "test_cases: []", "as a contest does"),
    ];
    for (file, text, message) in cases {
        let dir = Workdir::new();
        dir.write("a.c", "")
            .write("p/1.in", "")
            .write("p/1.ans", "")
            .write(format!("p/{file}"), text);
        assert_eq!(dir.judge("test p a.c").expect(2, message).err.lines().count(), 1);
    }
}
