//! Links that leave a package.

use std::os::unix::fs::symlink;

use crate::support::{V2025, Workdir, c_main, need, package_with};

const SECRET: &str = "s3cr3t";

/// A package whose output validator includes a link to `target`, and says what `WORD` is there.
fn with_header_at(target: &str) -> Workdir {
    let dir = package_with(V2025, "", "ok");
    let validator = c_main("fputs(WORD, stderr); return getchar() == 'o' ? 42 : 43;");
    dir.write("p/output_validator/v.c", format!("#include \"shared.h\"\n{validator}"));
    dir.write("wrong.c", c_main(""));
    symlink(target, dir.path("p/output_validator/shared.h")).unwrap();
    dir
}

#[test]
fn a_link_matters_only_where_the_judge_reads() {
    need!("c");
    let dir = package_with("", "ok", "ok");
    dir.write("p/statement/problem.tex", "");
    symlink("../../one/1.ans", dir.path("p/statement/logo.png")).unwrap();
    symlink("../../../../one/1.ans", dir.path("p/data/secret/g/1.png")).unwrap();
    symlink("nowhere", dir.path("p/problem.pdf")).unwrap();
    dir.judge("verify p").expect(0, "1 AC");
    dir.write("b.c", SECRET);
    symlink("../../../b.c", dir.path("p/submissions/accepted/b.c")).unwrap();
    dir.judge("verify p").expect(0, "b.c is not used: a link").expect(0, "not checked: ");
    std::fs::remove_file(dir.path("p/problem.yaml")).unwrap();
    symlink("../one/1.ans", dir.path("p/problem.yaml")).unwrap();
    dir.judge("verify p").expect(2, "problem.yaml: a link that leads outside");
}

#[test]
fn a_header_or_a_validator_that_a_contest_shares_is_followed() {
    need!("c");
    let dir = with_header_at("../../common/shared.h");
    dir.write("contest.yaml", "").write("common/shared.h", "#define WORD \"advice\"");
    dir.judge("test p wrong.c").expect(1, "checker: advice");
    dir.write("common/check/v.c", c_main("puts(\"too odd\"); return 43;"))
        .write("p/input_validators/README.md", "");
    symlink("../../common/check", dir.path("p/input_validators/check")).unwrap();
    dir.judge("verify p").expect(1, "check rejects the input: too odd");
}

#[test]
fn no_link_brings_a_private_file_into_a_report() {
    need!("c");
    let defining = format!("#define WORD {SECRET:?}");
    let cases = [
        ("notes/key.txt", SECRET, 2, "a link that leads outside"),
        (".config/key.h", &defining, 2, "a link that leads outside"),
        ("notes/key.h", SECRET, 3, "the messages are not shown"),
        ("notes/key.h", &defining, 1, "its words are not shown"),
    ];
    for (file, text, code, message) in cases {
        let dir = with_header_at(&format!("../../{file}"));
        let ended = dir.write(file, text).judge("test p wrong.c --json -");
        ended.expect(code, message);
        assert!(!format!("{ended:?}").contains(SECRET), "{ended:?}");
    }
}

#[test]
fn another_problem_beside_a_package_does_not_make_a_contest() {
    need!("c");
    let dir = with_header_at("../../notes/key.h");
    dir.write("q/problem.yaml", "").write("notes/key.h", format!("#define WORD {SECRET:?}"));
    dir.judge("test p wrong.c").expect(1, "its words are not shown");
}

#[test]
fn no_link_that_is_used_is_passed_over() {
    need!("c");
    let dir = package_with(V2025, "ok", "ok");
    symlink("limit.txt", dir.write("p/limit.txt", "7").path("p/.timelimit")).unwrap();
    dir.judge("verify p").expect(0, "time limit        7 s");
    dir.write("p/data/secret/g/1.files/a.txt", "");
    symlink(dir.path("one/1.in"), dir.path("p/data/secret/g/1.files/map.png")).unwrap();
    dir.judge("verify p").expect(2, "map.png: a link that leads outside");
}
