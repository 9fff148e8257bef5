//! The packages that `gen` writes, read back.

use knight_core::Mode;
use knight_gen::package::{self, Format};

use crate::support::{Ended, Workdir, c_main, gather_with, need};

fn exported(problem: &str, format: Format) -> Workdir {
    let (dir, generator) = (Workdir::new(), knight_gen::generator(problem).unwrap());
    package::write(
        &dir.path("p"),
        &package::files(generator, &generator.default_suite(), format).unwrap(),
    )
    .unwrap();
    dir
}

#[test]
fn our_packages_read_back_as_the_built_in_problem() {
    need!("c");
    for format in [Format::Legacy, Format::V2025] {
        let dir = exported("gather", format);
        dir.write("a.c", gather_with("< level", "< 99"));
        let [built_in, read_back] =
            ["gather", "p"].map(|problem| dir.solutions(&format!("test {problem} a.c")).remove(0));
        for field in [
            "/verdict",
            "/cases",
            "/time_limit_ms",
            "/memory_limit_mib",
            "/failure/input",
            "/failure/hint",
        ] {
            assert_eq!(
                built_in.pointer(field).unwrap(),
                read_back.pointer(field).unwrap(),
                "{field}"
            );
        }
        dir.write("p/data/sample/001-sample.ans", "1\n");
        dir.judge("verify p").expect(1, "the reference says \"0\"");
    }
}

#[test]
fn shrinking_in_a_package_obeys_its_validators_with_the_groups_arguments() {
    need!("c");
    let dir = exported("gather", Format::V2025);
    let rows_at_least = "int main(int n, char **a) { int rows; scanf(\"%d\", &rows); return rows >= (n > 1 ? atoi(a[1]) : 1) ? 42 : 43; }";
    dir.write("p/input_validators/rows.c", rows_at_least)
        .write("p/data/sample/tall/test_group.yaml", "input_validator_args: [6]")
        .write("p/data/sample/tall/1.in", "7 3\n...\n...\n...\n...\n...\n...\n.11\n")
        .write("a.c", gather_with("< level", "< 99"));
    let failure = dir.solutions("test p a.c").remove(0)["failure"].take();
    assert_eq!(failure["test"], "sample/tall/1");
    assert!(failure["input"].as_str().unwrap().starts_with("6 "), "{failure}");
}

/// `text` with each byte in turn removed, doubled or replaced, and with bytes added at the end.
fn damaged(text: &str) -> Vec<Vec<u8>> {
    let text = text.as_bytes();
    let replacements = |at: usize| {
        [
            &b""[..],
            b" ",
            b"\n",
            b"\r\n",
            b"\r",
            b"0",
            b"9",
            b"\t",
            b"i",
            &[text[at % text.len()]; 2],
        ]
        .map(<[u8]>::to_vec)
    };
    (0..=text.len())
        .flat_map(|at| {
            replacements(at)
                .map(|new| [&text[..at], &new, &text[text.len().min(at + 1)..]].concat())
        })
        .collect()
}

#[test]
fn the_packaged_validators_agree_with_ours_on_damaged_files() {
    need!("cpp");
    let exit_code = |dir: &Workdir, line: &str, input: &[u8]| {
        let input = std::fs::File::open(dir.write("input", input).path("input")).unwrap();
        Ended::of(dir.command_of(dir.path("validator"), line).stdin(input)).code
    };
    for (problem, valid) in [
        ("moves", "a1 h8\nb2 b2\n"),
        ("gather", "2 3\n.19\n2..\n"),
        ("gather-spaced", "2 2\n. 1\n9 .\n"),
        ("gather-spaced-neg", "1 2\n. 1\n"),
    ] {
        let (dir, ours) =
            (exported(problem, Format::V2025), knight_core::problem(problem).unwrap());
        assert_eq!(
            Ended::of(&mut dir.command_of("g++", "p/input_validators/input.cpp -o validator")).code,
            0
        );
        for input in damaged(valid).into_iter().chain([Vec::new()]) {
            let wanted = if ours.canonical(&input, Mode::Strict).is_ok() { 42 } else { 43 };
            assert_eq!(exit_code(&dir, "", &input), wanted, "{problem}: {}", input.escape_ascii());
        }
    }

    let dir = exported("moves", Format::V2025);
    assert_eq!(
        Ended::of(&mut dir.command_of("g++", "p/output_validator/compare.cpp -o validator")).code,
        0
    );
    let outputs = damaged("a b\n\n1\n");
    for (number, output) in outputs.iter().enumerate() {
        dir.write(format!("echoes/{number}.in"), output.escape_ascii().to_string())
            .write(format!("echoes/{number}.ans"), "a b\n\n1\n");
    }
    dir.write("echo.c", c_main(r#"for (int c; (c = getchar()) > 0;) putchar(c != '\\' ? c : (c = getchar()) == 'n' ? 10 : c == 'r' ? 13 : 9);"#));
    let solution = dir.solutions("test echoes echo.c --all").remove(0);
    for (number, output) in outputs.iter().enumerate() {
        let wanted = if solution["tests"][number]["verdict"] == "AC" { 42 } else { 43 };
        assert_eq!(
            exit_code(&dir, "input echoes/0.ans ./", output),
            wanted,
            "{}",
            output.escape_ascii()
        );
    }
}

#[test]
fn verify_holds_an_exported_package_to_its_real_bytes() {
    need!("c");
    let dir = exported("gather", Format::V2025);
    let input = dir.read("p/data/sample/001-sample.in");
    dir.write("p/data/sample/001-sample.in", input.replace('\n', "\r\n"));
    dir.judge("verify p").expect(1, "001-sample.in has CR line ends");
    dir.judge("test p p/submissions/accepted/bfs.c").expect(0, "passed 100 tests");
}
