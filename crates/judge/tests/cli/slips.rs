//! The common slips, on a problem of one's own.

use crate::support::{Workdir, c_main, need};

#[test]
fn a_slip_gets_its_hint_and_a_running_time_is_not_taken_for_garbage() {
    need!("python");
    let dir = Workdir::new();
    let timed =
        |answer: &str| format!("import time\nprint({answer:?})\nprint('time:', time.time())");
    dir.write("one/1.ans", "YES 0.333333333 7\n").expect_verdicts(
        "",
        &[
            (
                "prompt.py",
                "input('Enter n: ')\nprint('YES 0.333333333 7')".into(),
                "WA",
                "extra-text",
            ),
            ("case.py", "print('Yes 0.333333333 7')".into(), "WA", "add --ignore-case"),
            ("digits.py", "print('YES 0.333333 7')".into(), "WA", "add --tolerance 1e-6"),
            ("order.py", "print('7 YES 0.333333333')".into(), "WA", "other-order"),
            ("timed.py", timed("YES 0.333333333 7"), "WA", "extra-text"),
            ("wrong.py", timed("NO"), "WA", r#""unsteady":false"#),
            ("other.py", timed("NO"), "WA", r#""hint":null"#),
        ],
    );
}

#[test]
fn a_leftover_freopen_is_named_whatever_it_leads_to() {
    need!("supervisor", "c");
    let reading =
        |rest: &str| c_main(&format!("freopen(\"in.txt\", \"r\", stdin); int n = 0; {rest}"));
    let named = r#"tries to read the file \"in.txt\""#;
    Workdir::new().expect_verdicts(
        "--time-limit 0.2",
        &[
            ("wrong.c", reading("scanf(\"%d\", &n); printf(\"%d\", n);"), "WA", named),
            ("crash.c", reading("scanf(\"%d\", &n); if (!n) abort();"), "RE", named),
            ("slow.c", reading("while (scanf(\"%d\", &n) != 1);"), "TLE", named),
            (
                "writes.c",
                c_main("freopen(\"a.out\", \"w\", stdout); puts(\"ok\");"),
                "WA",
                r#"writes the file \"a.out\""#,
            ),
        ],
    );
}

#[test]
fn a_file_that_plays_no_part_is_not_blamed() {
    need!("supervisor", "c");
    let dir = Workdir::new();
    dir.write(
        "a/guarded.c",
        c_main("\n#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\", \"r\", stdin);\n#endif\n"),
    );
    dir.write(
        "a/probing.c",
        c_main("if (fopen(\"in.txt\", \"r\")) freopen(\"in.txt\", \"r\", stdin); getchar();"),
    );
    let ended = dir.judge("test one a");
    assert!(!ended.expect(1, "2 WA").out.contains("in.txt"), "{}", ended.out);
}
