//! Tests that are not held in memory, and runs that no longer count.

use std::fs;

use crate::support::{JUDGE, Workdir, c_main, need};

const COPY: &str = "static char block[1 << 16]; long length; while ((length = read(0, block, sizeof block)) > 0) write(1, block, length);";

#[test]
fn large_tests_are_judged_like_small_ones() {
    need!("c");
    let dir = Workdir::new();
    let text = "12 34\n".repeat(100_000);
    dir.write_test("p/1", &text.replace('\n', "\r\n"), &text).write_test(
        "p/2",
        &text[6..],
        &text[6..],
    );
    dir.write("copy.c", c_main(COPY))
        .judge("test p copy.c --exact --jobs 1")
        .expect(0, "passed 2 tests");
    dir.write_test("p/3", &text, &(text.clone() + "5\n"))
        .judge("test p copy.c")
        .expect(1, "100001");
    dir.write("q/1.in", "A1  b3\n".repeat(50_000)).write("q/2.in", "a1 b3\n".repeat(50_000));
    dir.write("table.c", c_main(r#"while (fgets((char[9]){0}, 9, stdin)) puts("To get from a1 to b3 takes 1 knight moves.");"#));
    dir.judge("test moves table.c --tests q").expect(0, "passed 2 tests");
}

#[test]
fn the_tests_need_not_fit_in_memory() {
    need!("c");
    let dir = Workdir::new();
    dir.write("p/0.in", "1 2 3 4\n".repeat(1 << 20)).write("a.c", c_main("puts(\"ok\");"));
    for number in 0..100 {
        dir.write(format!("p/{number}.ans"), "ok\n");
        fs::hard_link(dir.path("p/0.in"), dir.path(format!("p/{}.in", number + 1))).unwrap();
    }
    dir.write("p/100.ans", "ok\n").judge("test one a.c").expect(0, "AC");
    dir.shell(&format!("ulimit -d 400000; {JUDGE} test p a.c --jobs 2 --no-sandbox"))
        .expect(0, "passed 101 tests");
}

#[test]
fn one_job_runs_one_program_at_a_time_and_stops_one_that_is_needless() {
    need!("c");
    let dir = Workdir::new();
    let body = r#"int n; scanf("%d", &n);
        if (n == 9) { sleep(20); fclose(fopen(LOG "-late", "w")); }
        FILE *lock = fopen(LOG, "wx"); usleep(2000); remove(LOG);
        puts(lock && n != 8 ? "ok" : "no");"#;
    dir.write("a.c", c_main(&format!("\n#define LOG {:?}\n{body}", dir.path("log"))));
    for number in 0..10 {
        dir.write_test(&format!("p/{number}"), &format!("{number}\n"), "ok\n");
    }
    dir.judge("test p a.c --jobs 1 --no-sandbox --time-limit 30").expect(1, "fails test 8");
    assert!(!dir.path("log-late").exists());
}
