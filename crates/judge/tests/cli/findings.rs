//! The line of a bug. In each source here, that is the one with the word BUG.

use serde_json::Value;

use crate::support::{Workdir, need};

const CPP: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";

fn cpp(before: &str, body: &str) -> String {
    format!("{CPP}{before}\nint main() {{ int n; cin >> n;\n{body}\n}}\n")
}

fn lines(solution: &Value) -> Vec<u64> {
    let findings = solution["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["line"].as_u64().unwrap()).collect()
}

/// Each is a file's name, its source, and a part of the first finding's message.
#[track_caller]
fn expect_findings(options: &str, cases: &[(&str, String, &str)]) {
    let dir = Workdir::new();
    for (name, source, _) in cases {
        dir.write(format!("batch/{name}"), source);
    }
    let solutions = dir.solutions(&format!("test one batch {options}"));
    for (name, source, message) in cases {
        let solution = solutions.iter().find(|it| it["path"] == format!("batch/{name}")).unwrap();
        let (index, line) =
            source.lines().enumerate().find(|(_, line)| line.contains("BUG")).unwrap();
        let first = &solution["findings"][0];
        assert!(
            first["line"] == index + 1
                && first["source"] == line
                && first["file"] == solution["path"]
                && first["message"].as_str().unwrap().contains(message),
            "wanted line {} and {message:?}: {solution}",
            index + 1
        );
    }
}

#[test]
fn a_debug_build_names_the_line_in_cpp() {
    need!("cpp");
    let heap = "priority_queue<int> q; for (int i = 0; i < 200000; i++) q.push(i);";
    expect_findings(
        "--memory-limit 64",
        &[
            (
                "vector.cpp",
                cpp("", "vector<int> v(3); v.reserve(9);\ncout << v[n + 2]; // BUG"),
                "index 3 is out of bounds for a container of 3",
            ),
            (
                "overflow.cpp",
                cpp("", &format!("{heap}\ncout << (n + 1) * 2000000000; // BUG")),
                "2 * 2000000000 overflows int",
            ),
            (
                "stale.cpp",
                cpp("", "vector<int> v(1); int &r = v[0];\nv.resize(99);\ncout << r; // BUG"),
                "was freed",
            ),
            ("empty.cpp", cpp("", "stack<int> s;\ncout << s.top(); // BUG"), "empty container"),
            (
                "throws.cpp",
                cpp("", "map<int, int> m;\ncout << m.at(n); // BUG"),
                "throws std::out_of_range",
            ),
            (
                "endless.cpp",
                cpp(
                    "int f(int n) {\nreturn n ? max(f(n - 2), rand()) : 0; // BUG\n}",
                    "cout << f(n);",
                ),
                "recursion",
            ),
            (
                "return.cpp",
                cpp("int f(int n) { if (n > 3) return 1; } // BUG", "cout << f(n);"),
                "without returning",
            ),
        ],
    );
}

#[test]
fn warnings_and_a_debug_build_name_the_line_in_c() {
    need!("c");
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\nint a[4];\nint main(void) {{ int n; scanf(\"%d\", &n);\n{body}\n}}"
        )
    };
    expect_findings(
        "",
        &[
            (
                "bounds.c",
                c("printf(\"%d\", a[n + 3]); // BUG"),
                "index 4 is out of bounds for an array of 4",
            ),
            (
                "word.c",
                c("char word[4];\nsscanf(LONG, \"%s\", word); // BUG")
                    .replace("LONG", &format!("{:?}", "k".repeat(400))),
                "writes outside",
            ),
            ("zero.c", c("printf(\"%d\", 7 % (n - 1)); // BUG"), "divides by zero"),
            ("unset.c", c("int sum;\nprintf(\"%d\", sum); // BUG"), "sum is used, but never set"),
            (
                "format.c",
                c("printf(\"%d\", n * 1000000000000LL); // BUG"),
                "%d does not fit a long long int",
            ),
            (
                "array.c",
                c(
                    " int seen[99]; // BUG\nfor (int i = 0; i < n; i++) seen[i]++;\nprintf(\"%d\", seen[n * n - 1]);",
                ),
                "seen is never cleared",
            ),
        ],
    );
}

#[test]
fn rust_gets_overflow_checks_and_the_line_of_a_recursion() {
    need!("rust");
    let rust = |before: &str, body: &str| {
        format!("{before}\nfn main() {{ let n = std::env::args().count() as i32;\n{body}\n}}")
    };
    let endless = "fn f(n: i32) -> i32 {\nif n == 0 { 0 } else { std::hint::black_box(f(n - 2)) + 1 } // BUG\n}";
    expect_findings(
        "--memory-limit 64",
        &[
            (
                "panic.rs",
                rust("", "print!(\"{}\", vec![1][n as usize]); // BUG"),
                "the len is 1 but the index is 1",
            ),
            (
                "sum.rs",
                rust("", "print!(\"{}\", [n, i32::MAX].iter().sum::<i32>()); // BUG"),
                "add with overflow",
            ),
            ("endless.rs", rust(endless, "print!(\"{}\", f(n));"), "recursion"),
        ],
    );
}

#[test]
fn a_runtime_gives_the_innermost_own_frame_and_the_whole_message() {
    need!("java", "python", "javascript", "go", "pascal", "csharp");
    let java = "class A { static int f(String s) {\nreturn new java.util.Scanner(s).nextInt(); // BUG\n}\npublic static void main(String[] a) { f(\"x\"); } }";
    let go = "package main\nfunc f(a []int) int {\nreturn a[3] // BUG\n}\nfunc main() { println(f(nil)) }";
    let pascal = "var a: array[1..3] of longint; n: longint;\nbegin read(n);\nwriteln(a[n + 3]); { BUG }\nend.";
    let csharp = "class P { static void Main() { var a = new int[0];\nSystem.Console.WriteLine(a[1]); // BUG\n} }";
    expect_findings("--memory-limit 128 --time-limit 10", &[
        ("a b.java", java.into(), "java.util.InputMismatchException"),
        ("own.py", "def f():\n    raise ValueError('one\\ntwo')  # BUG\nf()".into(), "ValueError: one\ntwo"),
        ("library.py", "import json\njson.loads('[')  # BUG".into(), "JSONDecodeError: Expecting value"),
        ("endless.py", "import sys\nsys.setrecursionlimit(10**9)\ndef f(n):\n    return f(n + 1)  # BUG\nf(0)".into(), "recursion"),
        ("a.js", "function f(a) {\nreturn a.b.c; // BUG\n}\nf({});".into(), "TypeError: Cannot read properties"),
        ("a.go", go.into(), "index out of range [3] with length 0"),
        ("a.pas", pascal.into(), "out of its range"),
        ("a.cs", csharp.into(), "IndexOutOfRangeException"),
    ]);
}

/// It passes, but reads past an array on the input 9.
const LUCKY: &str = "#include <stdio.h>\nint a[9], b[9];\nint main(void) { int n; scanf(\"%d\", &n);\nvolatile int x = a[n];\nputs(\"ok\"); }";

#[test]
fn only_debug_looks_at_what_passes_and_it_changes_no_verdict() {
    need!("c", "python");
    let dir = Workdir::new();
    dir.write_test("one/2", "9\n", "ok\n").write("a.c", LUCKY);
    assert_eq!(lines(&dir.solutions("test one a.c")[0]), [0; 0]);
    dir.judge("test one a.c --debug")
        .expect(0, "\na.c:4: index 9 is out of bounds for an array of 9 elements (test 2)\n");
    dir.write("make.py", "import sys; print(sys.argv[1])").write("right.py", "print('ok')");
    let search =
        "stress one a.c --generator make.py --reference right.py --seed 5 --cases 5 --debug";
    dir.judge(search).expect(0, "(test seed-9)").expect(0, "on the input\n    9\n");
}

#[test]
fn a_right_program_has_no_findings() {
    need!("cpp");
    let idioms = "int depth(int n) { return n ? depth(n - 1) + 1 : 0; }\nint sign(int n) { if (n >= 0) return 1; if (n < 0) return -1; }";
    let body = "int best; for (int i = 0; i < n; i++) best = i; unsigned h = -1; h *= h; new int[5];\n\
        vector<int> v(3); char s[9]; sprintf(s, \"%d\", v.size()); if (depth(200000) + sign(best) + h) puts(\"ok\");";
    let solution = Workdir::new()
        .write("a.cpp", cpp(idioms, body))
        .solutions("test one a.cpp --debug")
        .remove(0);
    assert!(
        solution["verdict"] == "AC"
            && lines(&solution).is_empty()
            && solution["debug_note"].is_null(),
        "{solution}"
    );
}

#[test]
fn a_time_out_shows_what_was_printed_though_it_was_never_flushed() {
    need!("cpp", "python");
    let dir = Workdir::new();
    dir.write("one/1.ans", "1\n2\n3\n").write("a.py", "print(1)\nprint(2)\nwhile True: pass");
    dir.write(
        "a.cpp",
        cpp(
            "",
            "ios::sync_with_stdio(false); cout << \"1\\n2\\n\"; for (volatile int i = 0;; i = 0);",
        ),
    );
    for name in ["a.cpp", "a.py"] {
        let ended = dir.judge(&format!("test one {name} --time-limit 0.5"));
        ended.expect(1, "Printed by then: 2 lines, where the answer has 3\n    1| 1\n    2| 2\n");
    }
}

#[test]
fn a_finding_is_text_in_every_report() {
    need!("python");
    let dir = Workdir::new();
    dir.write("a.py", "raise KeyError('<b>')  # \x1b[2J").write("b.py", "print('ok')");
    let ended = dir.judge("test one a.py b.py --html r.html --junit r.xml --csv r.csv");
    for text in [ended.out, dir.read("r.html"), dir.read("r.xml"), dir.read("r.csv")] {
        assert!(text.contains("a.py:1: KeyError: ") && !text.contains('\x1b'), "{text}");
    }
    assert!(!dir.read("r.html").contains("'<b>'"));
}

#[test]
fn a_debug_build_that_fails_is_named_and_costs_no_verdict() {
    need!("c");
    let source =
        "#ifndef __OPTIMIZE__\n#error only optimised\n#endif\nint main(void) { return 3; }";
    Workdir::new()
        .write("a.c", source)
        .judge("test one a.c")
        .expect(1, "RE ")
        .expect(1, "no debug run to name a line");
}

#[test]
fn what_could_hide_or_mislead_a_finding_does_not() {
    need!("cpp", "csharp");
    let spam = "for (int i = 0; i < 99999; i++) cerr << \"step \" << i << endl;";
    let mixed = "#include <bits/stdc++.h>\nint main() { int a[9], n = 0, m = 0;\nstd::ios::sync_with_stdio(false); // BUG\nstd::cout << \"o\"; printf(\"k\"); fflush(stdout); a[0] = n; return a[m]; }";
    let arrays = "int main() {\n int a[9];\n int spare[9];\n int seen[9]; // BUG\n int n; scanf(\"%d\", &n); for (int i = 0; i < n; i++) a[i] = i, seen[a[i]]++;\n printf(\"%d\", seen[n * n - 1]); }";
    let endless = "class P { static int F(int n) {\nreturn F(n - 1) + 1; // BUG\n} static void Main() { F(3); } }";
    expect_findings(
        "--memory-limit 64",
        &[
            (
                "spam.cpp",
                cpp("", &format!("cout << (n + 1) * 2000000000; // BUG\n{spam}")),
                "overflows int",
            ),
            ("mixed.cpp", mixed.into(), "cout and printf no longer keep in step"),
            ("arrays.c", format!("#include <stdio.h>\n{arrays}"), "seen is never cleared"),
            ("end.cpp", cpp("", "vector<int> v(n);\nsort(&v[0], &v[n]); // BUG"), "write v.end()"),
            (
                "library.cpp",
                cpp(
                    "",
                    "vector<int> v{n, INT_MAX};\ncout << accumulate(v.begin(), v.end(), 0); // BUG",
                ),
                "in a call from here, at stl_numeric.h:",
            ),
            (
                "file.cpp",
                cpp(
                    "",
                    "\n#ifndef ONLINE_JUDGE\nfreopen(\"a.out\", \"w\", stdout);\n#endif\nfreopen(\"a.out\", \"w\", stdout); // BUG",
                ),
                "opens \"a.out\"",
            ),
            ("endless.cs", endless.into(), "recursion"),
        ],
    );
}

#[test]
fn a_sanitizer_that_names_no_line_is_not_taken_for_silence() {
    need!("c");
    let source = "#line 1 \"elsewhere.c\"\nint main(void) { return *(volatile int *)0; }";
    Workdir::new().write("a.c", source).judge("test one a.c").expect(1, "names no line");
}

#[cfg(target_os = "linux")]
#[test]
fn the_line_is_found_where_a_worker_cannot_supervise() {
    need!("c", "unshare");
    if Workdir::new().shell("unshare -Urm true").code == 0 {
        let source = "int main(void) {\nreturn *(volatile int *)0; // BUG\n}";
        crate::support::without_calls(&[libc::SYS_process_vm_readv], || {
            expect_findings("", &[("a.c", source.into(), "null pointer")])
        });
    }
}
