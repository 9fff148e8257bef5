//! Each verdict in each language, and the faults that users of other judges report.

use crate::support::{Workdir, c_main, need};

/// Statements for one language, and the program around them.
struct Statements {
    key: &'static str,
    extension: &'static str,
    /// `BODY` stands for the statements. `deep(n)` recurses n times and returns n.
    frame: &'static str,
    right: &'static str,
    deep: &'static str,
    spin: &'static str,
    sleep: &'static str,
    hog: &'static str,
    flood: &'static str,
    crash: &'static str,
}

fn every_verdict(language: Statements) {
    need!(language.key);
    let Statements { right, deep, spin, sleep, hog, flood, crash, .. } = language;
    let wrong = right.replace("ok", "no");
    let case = |(name, body, verdict, detail): (&str, &str, _, _)| {
        (
            format!("{name}.{}", language.extension),
            language.frame.replace("BODY", body),
            verdict,
            detail,
        )
    };
    let roomy = [
        ("right", right, "AC", ""),
        ("deep", deep, "AC", ""),
        ("wrong", &wrong, "WA", "wrong answer"),
        ("hog", hog, "MLE", "the limit is 256 MiB"),
        ("flood", flood, "OLE", "more than 1 MiB"),
        ("crash", crash, "RE", ""),
        ("my typo", "(((", "CE", "my typo"),
    ];
    let late = [
        ("spin", spin, "TLE", "more than 0.4 s of CPU"),
        ("sleep", sleep, "TLE", "sleeps or waits"),
    ];
    for (seconds, cases) in [(20.0, roomy.map(case).to_vec()), (0.4, late.map(case).to_vec())] {
        let cases: Vec<_> = cases
            .iter()
            .map(|(name, source, v, d)| (name.as_str(), source.clone(), *v, *d))
            .collect();
        Workdir::new().expect_verdicts(
            &format!("--time-limit {seconds} --memory-limit 256 --output-limit 1 --jobs 1"),
            &cases,
        );
    }
}

const C: Statements = Statements {
    key: "c",
    extension: "c",
    frame: "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
        int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }\n\
        int main(void) { BODY return 0; }",
    right: "puts(\"ok\");",
    deep: "if (deep(1000000) == 1000000) puts(\"ok\");",
    spin: "for (volatile long i = 0; i < 1e11; i = i + 1);",
    sleep: "sleep(30);",
    hog: "volatile char *p = (char *)malloc(400 << 20); for (int i = 0; i < 400 << 20; i += 4096) p[i] = 1; puts(\"ok\");",
    flood: "for (int i = 0; i < 1e7; i++) puts(\"ok\");",
    crash: "*(volatile int *)0 = 1;",
};

#[test]
fn c() {
    every_verdict(C);
}

#[test]
fn cpp() {
    let hog = "static char *volatile kept; kept = new char[1L << 46];";
    every_verdict(Statements { key: "cpp", extension: "cpp", hog, crash: "throw 1;", ..C });
}

#[test]
fn rust() {
    every_verdict(Statements {
        key: "rust",
        extension: "rs",
        frame: "use std::hint::black_box;\nfn deep(n: u32) -> u32 { let pad = black_box([1u32; 8]); if n == 0 { 0 } else { deep(n - 1) + black_box(&pad)[0] } }\nfn main() { BODY }",
        right: "println!(\"ok\");",
        deep: "if deep(1000000) == 1000000 { println!(\"ok\") }",
        spin: "for i in 0..100_000_000_000u64 { black_box(i); }",
        sleep: "std::thread::sleep(std::time::Duration::from_secs(30));",
        hog: "black_box(vec![1u8; 400 << 20]);",
        flood: "print!(\"{}\", \"ok\".repeat(1 << 20));",
        crash: "panic!();",
    });
}

#[test]
fn java() {
    every_verdict(Statements {
        key: "java",
        extension: "java",
        frame: "public class Main { static volatile long v; static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }\n\
            public static void main(String[] args) throws Exception { BODY } }",
        right: "System.out.println(\"ok\");",
        deep: "if (deep(1000000) == 1000000) System.out.println(\"ok\");",
        spin: "while (v < 1e11) v++;",
        sleep: "Thread.sleep(30000);",
        hog: "v = new byte[400 << 20].length;",
        flood: "System.out.print(\"ok\".repeat(1 << 20));",
        crash: "throw new Exception();",
    });
}

#[test]
fn python() {
    every_verdict(Statements {
        key: "python",
        extension: "py",
        frame: "import sys, time\nsys.setrecursionlimit(10**7)\ndef deep(n): return n and deep(n - 1) + 1\nBODY\n",
        right: "print('ok'); exit()",
        deep: "print('ok' * (deep(300000) == 300000))",
        spin: "for _ in range(10**10): pass",
        sleep: "time.sleep(30)",
        hog: "kept = b'x' * (400 << 20)",
        flood: "print('ok' * (1 << 20))",
        crash: "1 / 0",
    });
}

#[test]
fn javascript() {
    every_verdict(Statements {
        key: "javascript",
        extension: "js",
        frame: "const deep = (n) => n && deep(n - 1) + 1;\nBODY",
        right: "if (require('fs').readFileSync('/dev/stdin', 'utf8') === '1\\n') console.log('ok');",
        deep: "if (deep(1000000) === 1000000) console.log('ok');",
        spin: "for (let i = 0; i < 1e11; i++);",
        sleep: "setTimeout(() => {}, 30000);",
        hog: "const kept = []; for (let i = 0; i < 100; i++) kept.push(new Array(1 << 20).fill(1.5));",
        flood: "console.log('ok'.repeat(1 << 20));",
        crash: "null.field;",
    });
}

#[test]
fn go() {
    every_verdict(Statements {
        key: "go",
        extension: "go",
        frame: "package main\nimport (\"fmt\"; \"strings\"; \"time\")\nvar _, _, _ = fmt.Print, strings.Repeat, time.Sleep\nvar kept string\n\
            func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }\nfunc main() { BODY }",
        right: "fmt.Println(\"ok\")",
        deep: "if deep(1000000) == 1000000 { fmt.Println(\"ok\") }",
        spin: "for i := 0; i < 1e11; i++ {}",
        sleep: "time.Sleep(30 * time.Second)",
        hog: "kept = strings.Repeat(\"x\", 400<<20)",
        flood: "fmt.Print(strings.Repeat(\"ok\", 1<<20))",
        crash: "panic(1)",
    });
}

#[test]
fn pascal() {
    every_verdict(Statements {
        key: "pascal",
        extension: "pas",
        frame: "uses sysutils; var i, j: longint; p: pointer;\n\
            function deep(n: longint): longint; begin if n = 0 then deep := 0 else deep := deep(n - 1) + 1 end;\nbegin BODY end.",
        right: "writeln('ok')",
        deep: "if deep(1000000) = 1000000 then writeln('ok')",
        spin: "for i := 1 to 100000 do for j := 1 to 1000000 do",
        sleep: "sleep(30000)",
        hog: "getmem(p, 400 shl 20); fillchar(p^, 400 shl 20, 1)",
        flood: "for i := 1 to 10000000 do writeln('ok')",
        crash: "halt(3)",
    });
}

/// The packages in `testdata/` have the other four languages.
#[test]
fn one_search_for_each_knight_passes_in_time() {
    need!("java", "javascript", "go", "pascal");
    let solutions = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solutions");
    Workdir::new().judge(&format!("test gather {solutions:?}")).expect(0, "4 solutions: 4 AC");
}

#[test]
fn output_is_judged_as_people_expect() {
    need!("c");
    let threads = "void *run(void *a) { raise(SIGUSR1); return a; } unsigned long t; signal(SIGUSR1, SIG_IGN); alarm(9); \
        pthread_create(&t, 0, run, 0); pthread_join(t, 0); kill(getpid(), SIGUSR1); puts(\"ok\");";
    let cases = [
        ("crlf.c", c_main(r#"printf("ok \r\n\r\n");"#), "AC", ""),
        ("return.c", c_main(r#"puts("o\rk");"#), "WA", ""),
        (
            "erase.c",
            c_main(r#"write(1, "junk\n", 5); fputs("ok", fopen("/dev/stdout", "w"));"#),
            "WA",
            "junk",
        ),
        ("indent.c", c_main(r#"puts(" ok");"#), "WA", "only blanks differ"),
        (
            "debug.c",
            c_main(
                r#"static char junk[1 << 20]; for (int i = 0; i < 40; i++) fwrite(junk, 1, sizeof junk, stderr); puts("ok");"#,
            ),
            "AC",
            "",
        ),
        ("fast.c", c_main(r#"write(1, "ok", 2); _exit(0);"#), "AC", ""),
        (
            "by_name.c",
            c_main(
                r#"freopen("/dev/stdin", "r", stdin); freopen("/dev/stdout", "w", stdout); if (getchar() == '1') puts("ok");"#,
            ),
            "AC",
            "",
        ),
        ("threads.c", c_main(threads), "AC", ""),
        ("binary.c", c_main(r#"puts("\xff\xfe");"#), "WA", "\u{fffd}"),
        (
            "late_crash.c",
            c_main(r#"puts("ok"); fputs("last words", stderr); exit(7);"#),
            "RE",
            "exit code 7, though its output was right",
        ),
        (
            "last_words.c",
            c_main(r#"for (int i = 0; i < 99999; i++) fprintf(stderr, "%d\n", i); abort();"#),
            "RE",
            "99998\\n\"",
        ),
        (
            "named_file.c",
            c_main(r#"if (fopen("input.txt", "r")) puts("ok");"#),
            "WA",
            "tries to read the file",
        ),
        (
            "deaf_flood.c",
            c_main(r#"signal(SIGXFSZ, SIG_IGN); for (long i = 0; i < 1e10; i++) puts("ok");"#),
            "OLE",
            "16 MiB",
        ),
        (
            "endless.c",
            c_main("int f(volatile int n) { return n < 0 ? 0 : f(n + 1) + n; } return f(0);"),
            "MLE",
            "",
        ),
    ];
    Workdir::new().expect_verdicts("--time-limit 20 --memory-limit 64", &cases);

    let flood = c_main(
        r#"static char junk[1 << 16]; for (long i = 0; i < 1e7; i++) write(2, junk, sizeof junk);"#,
    );
    Workdir::new().expect_verdicts(
        "--time-limit 0.3 --output-limit 1",
        &[("flood.c", flood, "OLE", "flooded standard error")],
    );
    Workdir::new()
        .expect_verdicts("--exact", &[("crlf.c", cases[0].1.clone(), "WA", "only blanks differ")]);
}

#[test]
fn the_diff_marks_what_it_leaves_out() {
    need!("c");
    let dir = Workdir::new();
    dir.write(
        "a.c",
        c_main(r#"for (int i = 1; i <= 9; i++) printf("debug %d\n", i); puts("ok");"#),
    );
    dir.judge("test one a.c").expect(1, "debug 3\n  actual    ... and 6 more lines\n");
}

#[test]
fn the_judges_memory_is_not_the_programs() {
    need!("c");
    let dir = Workdir::new();
    dir.write("one/1.in", vec![b'1'; 100 << 20]).write("small.c", c_main("puts(\"ok\");"));
    dir.write("large.c", c_main("static volatile char p[60 << 20]; for (int i = 0; i < 60 << 20; i += 4096) p[i] = 1; puts(\"ok\");"));
    let solutions = dir.solutions("test one small.c large.c");
    let peak_mib =
        |index: usize| solutions[index]["tests"][0]["memory_kib"].as_u64().unwrap() >> 10;
    assert!(peak_mib(0) < 40 && (59..70).contains(&peak_mib(1)), "{solutions:?}");
}

#[test]
fn a_java_thread_that_runs_out_of_memory_is_not_a_wrong_answer() {
    need!("java");
    let source = "class A { public static void main(String[] a) { new Thread(() -> System.out.println(new long[1 << 26].length)).start(); } }";
    Workdir::new()
        .expect_verdicts("--memory-limit 64", &[("A.java", source.into(), "MLE", "ran out")]);
}

#[test]
fn a_long_stack_trace_does_not_hide_its_message() {
    need!("java", "javascript");
    let dir = Workdir::new();
    let deep = "class A { static int f(int n) { return n > 0 ? f(n - 1) + 1 : 1 / n; } public static void main(String[] a) { f(5000); } }";
    dir.write("A.java", deep).judge("test one A.java").expect(1, "ArithmeticException");
    dir.write("a.js", "null.field;")
        .judge("test one a.js")
        .expect(1, "TypeError")
        .expect(1, "a.js:1");
}

#[test]
fn java_starts_under_a_small_limit() {
    need!("java");
    let source = "class A { public static void main(String[] a) { System.out.println(\"ok\"); } }";
    Workdir::new().expect_verdicts("--memory-limit 16", &[("A.java", source.into(), "AC", "")]);
}

#[test]
fn a_close_call_in_company_is_run_again_alone() {
    need!("c");
    let dir = Workdir::new();
    // Slow only the first time, which it can know only outside the sandbox.
    let slow_once = format!(
        "if (!mkdir({:?}, 0700)) while (clock() < 650000); puts(\"ok\");",
        dir.path("seen")
    );
    dir.write("a.c", format!("#include <time.h>\n{}", c_main(&slow_once)));
    dir.judge("test one a.c --no-sandbox --time-limit 0.5 --jobs 2").expect(0, "AC");
    std::fs::remove_dir(dir.path("seen")).unwrap();
    dir.judge("test one a.c --no-sandbox --time-limit 0.5 --jobs 1").expect(1, "TLE");
}
