//! Polygon packages. Their programs answer as testlib's do, with a small header in its place.

use serde_json::json;

use crate::support::{Workdir, c_main, c_printing, need};

const HEADER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int number_in(const char *path) { int n = -1; fscanf(fopen(path, "r"), "%d", &n); return n; }
static int quit(int code, const char *words) { fputs(words, stderr); return code; }"#;
const SAME_PARITY: &str =
    r#"return (number_in(a[2]) - number_in(a[3])) % 2 ? quit(1, "wrong answer parity") : 0;"#;

fn program(body: &str) -> String {
    format!("#include \"lib.h\"\nint main(int n, char **a) {{ {body} }}")
}

/// The parts of `problem.xml` that the tests change.
#[derive(Default)]
struct Descriptor<'a> {
    judging: &'a str,
    tests: &'a str,
    groups: &'a str,
    resources: &'a str,
    assets: &'a str,
    solutions: &'a str,
}

/// Any number as even or odd as the input answers it. The first test is there, with the input 4.
fn package(
    Descriptor { judging, tests, groups, resources, assets, solutions }: Descriptor,
) -> Workdir {
    let dir = Workdir::new();
    let text = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
        <problem><judging {judging}><testset name="tests">
          <time-limit>500</time-limit><memory-limit>67108864</memory-limit>
          <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
          <tests><test method="manual" sample="true"/>{tests}</tests><groups>{groups}</groups>
        </testset></judging>
        <files><resources><file path="files/lib.h" type="h.g++"/><file path="files/olymp.sty"/>{resources}</resources>
          <executables><executable><source path="files/gen.c"/></executable></executables></files>
        <assets>{assets}<checker type="testlib"><source path="files/check.c"/></checker>
          <validators><validator><source path="files/val.c"/></validator></validators>
          <solutions><solution tag="main"><source path="solutions/main.c"/></solution>{solutions}</solutions>
        </assets></problem>"#
    );
    dir.write("p/problem.xml", text.replace('\n', "\r\n"))
        .write("p/files/lib.h", HEADER)
        .write("p/tests/01", "4\r\n");
    dir.write("p/files/check.c", program(SAME_PARITY))
        .write("p/files/gen.c", program("puts(a[1]);"));
    dir.write("p/files/val.c", program(r#"int x; scanf("%d", &x); return x < (n > 4 && *a[4] == 's' ? 10 : 100) && getchar() == '\n' ? 0 : quit(3, "FAIL too large");"#));
    dir.write("p/solutions/main.c", c_printing("n"));
    dir
}

fn tagged(tag: &str, file: &str) -> String {
    format!(r#"<solution tag="{tag}"><source path="solutions/{file}"/></solution>"#)
}

#[test]
fn absent_tests_and_answers_are_made_and_the_checker_decides() {
    need!("c");
    let dir = package(Descriptor {
        tests: r#"<test cmd="gen 7" method="generated"/>"#,
        ..Default::default()
    });
    dir.write("p/tests/02.a", "0")
        .write("right.c", c_printing("n + 2"))
        .write("wrong.c", c_printing("0"));
    let solution = dir.solutions("test p right.c").remove(0);
    assert_eq!(
        json!([
            solution["verdict"],
            solution["cases"],
            solution["time_limit_ms"],
            solution["memory_limit_mib"]
        ]),
        json!(["AC", 2, 500, 64])
    );
    dir.judge("test p wrong.c").expect(1, "fails test 02").expect(1, "wrong answer parity");
    assert!(!dir.path("p/tests/02").exists() && !dir.path("p/tests/01.a").exists());

    dir.write("p/files/gen.c", program("puts(\"100\");"))
        .judge("verify p")
        .expect(1, "02: p/files/val.c rejects the input: FAIL too large");
    dir.write("p/files/gen.c", program("abort();"))
        .judge("verify p")
        .expect(3, "the generator p/files/gen.c 7 failed");
    dir.write("p/tests/02", "8\n").write("p/solutions/main.c", c_main("abort();"));
    dir.judge("test p right.c")
        .expect(3, "the answers come from p/solutions/main.c: the reference failed on case 01");
    dir.write("p/tests/01.a", "4")
        .write("p/files/check.c", program("return quit(3, \"FAIL bad answer\");"));
    dir.judge("test p right.c")
        .expect(3, "failed on 01: it ended with exit code 3: FAIL bad answer");
}

#[test]
fn one_call_of_a_generator_may_write_several_tests() {
    need!("c");
    let dir = package(Descriptor {
        tests: r#"<test cmd="gen" from-file="2"/><test cmd="gen" from-file="3"/>"#,
        ..Default::default()
    });
    dir.write(
        "p/files/gen.c",
        program(r#"fputs("6\n", fopen("2", "w")); fputs("9\n", fopen("03", "w"));"#),
    );
    assert_eq!(
        dir.write("s.c", c_printing("0")).solutions("test p s.c")[0]["failure"]["input"],
        "9\n"
    );
}

#[test]
fn verify_holds_each_solution_to_its_tag() {
    need!("c");
    let solutions = [
        tagged("wrong-answer", "w.c"),
        tagged("time-limit-exceeded-or-accepted", "old.c"),
        tagged("rejected", "r.c"),
        tagged("do-not-run", "x.c"),
    ]
    .concat();
    let dir = package(Descriptor { solutions: &solutions, ..Default::default() });
    dir.write("p/solutions/w.c", c_printing("1")).write("p/solutions/r.c", c_main("abort();"));
    dir.write(
        "p/solutions/old.c",
        program(r#"char s[99]; sprintf(s, "%I64d", 4LL); puts(*s == '4' ? s : "1");"#),
    );
    dir.judge("verify p").expect(0, "2 AC, 1 WA, 1 RE; no unexpected verdict\n");
    dir.write("p/solutions/w.c", c_main("abort();"))
        .judge("verify p")
        .expect(1, "unexpected: RE in wrong-answer");
}

#[test]
fn the_validator_and_the_checker_are_held_to_their_own_tests() {
    need!("c");
    let dir = package(Descriptor::default());
    let of_validator = r#"<testset><input-path-pattern>v/%d</input-path-pattern><tests><test verdict="invalid" testset="tests" group="small"/></tests></testset></validator>"#;
    let of_checker = r#"<testset><input-path-pattern>v/%d</input-path-pattern><output-path-pattern>v/%d.o</output-path-pattern>
        <answer-path-pattern>v/%d.a</answer-path-pattern><tests><test verdict="ok"/></tests></testset></checker>"#;
    dir.write(
        "p/problem.xml",
        dir.read("p/problem.xml")
            .replace("</validator>", of_validator)
            .replace("</checker>", of_checker),
    );
    dir.write("p/v/1", "50\n")
        .write("p/v/1.o", "2")
        .write("p/v/1.a", "4")
        .judge("verify p")
        .expect(0, "1 AC");
    dir.write("p/v/1", "5\n").write("p/v/1.o", "3");
    dir.judge("verify p")
        .expect(1, "v/1: no input validator rejects it")
        .expect(1, "1.o: the output validator rejects it");
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    need!("c");
    let dir = package(Descriptor {
        judging: r#"input-file="in.txt" output-file="out.txt""#,
        ..Default::default()
    });
    let with_files = |print: &str| {
        c_main(&format!(
            r#"int n; fscanf(fopen("in.txt", "r"), "%d", &n); puts("1"); FILE *f = fopen("out.txt", "w"); {print}"#
        ))
    };
    dir.write("p/solutions/main.c", with_files(r#"fprintf(f, "%d", n);"#))
        .judge("verify p")
        .expect(0, "1 AC");
    dir.write("s.c", c_printing("4"))
        .judge("test p s.c")
        .expect(1, "it must read in.txt and write out.txt");
    dir.write("s.c", with_files(r#"for (int i = 0; i < 1 << 21; i++) putc(' ', f);"#))
        .judge("test p s.c --output-limit 1")
        .expect(1, "OLE");
}

#[test]
fn the_checker_reads_what_the_interactor_wrote_down() {
    need!("c");
    let dir = package(Descriptor {
        assets: r#"<interactor><source path="files/talk.c"/></interactor>"#,
        ..Default::default()
    });
    let talks = r#"int x; printf("%d\n", number_in(a[1])); fflush(stdout);
        if (scanf("%d", &x) != 1 || x < 0) return quit(2, "wrong output format"); fprintf(fopen(a[2], "w"), "%d", x);"#;
    dir.write("p/files/talk.c", program(talks)).judge("verify p").expect(0, "1 AC");
    dir.write("s.c", c_printing("n + 1"))
        .judge("test p s.c")
        .expect(1, "wrong answer parity")
        .expect(1, "> 5");
    dir.write("s.c", c_printing("-2")).judge("test p s.c").expect(1, "wrong output format");
    dir.write("s.c", c_main("abort();")).judge("test p s.c").expect(1, "RE");
}

#[test]
fn groups_score_by_their_policy_and_their_dependencies() {
    need!("c");
    let test = |number: i32, group: &str| {
        format!(r#"<test cmd="gen {number}" group="{group}" points="10.0"/>"#)
    };
    let tests = [test(20, "wide"), test(21, "wide"), test(2, "small"), test(3, "small")].concat();
    let groups = r#"<group name="small" points="30.0" points-policy="complete-group"/>
        <group name="wide" points-policy="each-test"><dependencies><dependency group="small"/></dependencies></group>"#;
    let dir = package(Descriptor { tests: &tests, groups, ..Default::default() });
    let result = |expression: &str| {
        let solution = dir.write("s.c", c_printing(expression)).solutions("test p s.c").remove(0);
        json!([
            solution["verdict"],
            solution["score"],
            solution["best_score"],
            solution["groups"][1]["verdict"]
        ])
    };
    assert_eq!(result("n"), json!(["AC", 50.0, 50.0, "AC"]));
    assert_eq!(result("n + (n == 20)"), json!(["WA", 40.0, 50.0, "WA"]));
    assert_eq!(result("n + (n == 3)"), json!(["WA", 0.0, 50.0, null]));
    dir.write(
        "p/files/check.c",
        program(r#"return number_in(a[2]) == number_in(a[3]) ? 0 : quit(7, "points 2.5");"#),
    );
    assert_eq!(result("n + (n > 10)"), json!(["WA", 35.0, 50.0, "WA"]));
    assert_eq!(result("n + (n == 2)"), json!(["WA", 7.5, 50.0, null]));
}

#[test]
fn a_grader_is_built_into_every_solution() {
    need!("c");
    let resources = r#"<file path="files/grader.c" for-types="c.*"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#;
    let dir = package(Descriptor { resources, ..Default::default() });
    dir.write("p/files/grader.c", format!("int solve(int);\n{}", c_printing("solve(n)")));
    dir.write("p/solutions/main.c", "int solve(int n) { return n; }")
        .write("s.c", "int solve(int n) { return 1; }");
    dir.judge("test p p/solutions/main.c s.c").expect(1, "1 AC, 1 WA");
}

#[test]
fn a_descriptor_that_cannot_be_followed_is_refused() {
    let cases = [
        ("tests/%02d<", "../one/%d.in<", "leads outside the package"),
        ("files/check.c", "/etc/check.c", "leads outside the package"),
        ("<judging ", "<judging output-file=\"../x\" ", "not the name of a file"),
        ("<judging ", "<judging run-count=\"2\" ", "twice"),
        ("</tests>", "<test method=\"manual\"/></tests>", "02 is absent"),
        ("</tests>", "<test cmd=\"other 1\"/></tests>", "no generator \"other\""),
        (">500<", ">soon<", "time-limit is \"soon\""),
        ("</problem>", "", "p/problem.xml: "),
    ];
    for (old, new, message) in cases {
        let dir = package(Descriptor::default());
        dir.write("p/problem.xml", dir.read("p/problem.xml").replacen(old, new, 1))
            .judge("verify p")
            .expect(2, message);
    }
}

#[test]
fn a_partly_right_answer_fails_where_a_test_has_no_points() {
    need!("c");
    let dir = package(Descriptor::default());
    dir.write("p/files/check.c", program(r#"return quit(50, "partially correct (50) half");"#));
    dir.judge("test p p/solutions/main.c").expect(1, "only some of the points");
}

#[test]
fn a_generator_gets_its_arguments_as_they_are_written() {
    need!("c");
    let tests = r#"<test cmd="gen.exe #.\ &quot;a b&quot;"/>"#;
    let dir = package(Descriptor { tests, ..Default::default() });
    let body = r##"puts(n == 3 && !strcmp(a[1], "#.\\") && !strcmp(a[2], "a b") ? "1" : "100");"##;
    dir.write("p/files/gen.c", program(body)).judge("verify p").expect(0, "2/2");
}

#[test]
fn a_damaged_descriptor_is_named_and_its_tests_are_not_judged_as_plain_ones() {
    let dir = package(Descriptor::default());
    dir.write("p/problem.xml", "<problem").write("p/tests/01.a", "4\n");
    dir.judge("test p p/solutions/main.c").expect(2, "p/problem.xml: ");
}
