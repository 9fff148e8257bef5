//! Problems whose output validator talks with the solution, or has it run again.

use crate::support::{Workdir, c_main, need};

/// Answers guesses at the number in the input, and allows ten.
const GUESSING: &str = r#"import sys
secret = int(open(sys.argv[1]).read())
def reject(why):
    open(sys.argv[3] + "judgemessage.txt", "w").write(why)
    sys.exit(43)
print(100, flush=True)
for _ in range(10):
    guess = sys.stdin.readline()
    if not guess:
        reject("no guess")
    PAUSE
    print("less" if secret < int(guess) else "more" if secret > int(guess) else "yes", flush=True)
    if int(guess) == secret:
        sys.exit(42)
reject("too many guesses")
"#;

const SEARCH: &str = r#"int low = 1, high; char said[9] = ""; scanf("%d", &high);
    while (*said != 'y') { int guess = (low + high) / 2; printf("%d\n", guess); fflush(stdout);
    if (scanf("%s", said) < 1) abort(); if (*said == 'l') high = guess - 1; else low = guess + 1; }"#;

fn guessing(pause: &str) -> Workdir {
    let dir = Workdir::new();
    std::fs::remove_dir_all(dir.path("one")).unwrap();
    dir.write("one/problem.yaml", "validation: custom interactive")
        .write("one/output_validators/guess.py", GUESSING.replace("PAUSE", pause))
        .write("one/data/secret/1.in", "37\n");
    dir
}

#[test]
fn blame_falls_on_the_side_that_fails_first() {
    need!("c", "python");
    let search = |old: &str, new: &str| c_main(&SEARCH.replace(old, new));
    let cases = [
        ("right.c", c_main(SEARCH), "AC", ""),
        ("talks_on.c", c_main(&format!("{SEARCH} usleep(99000); puts(\"bye\");")), "AC", ""),
        ("late_crash.c", c_main(&format!("{SEARCH} return 1;")), "RE", "exit code 1"),
        ("early_crash.c", c_main("abort();"), "RE", "SIGABRT"),
        ("closes.c", c_main("fclose(stdout); usleep(200000); return 1;"), "RE", "exit code 1"),
        ("leaves.c", c_main(""), "WA", "no guess"),
        ("crashes_when_left.c", search("(low + high) / 2", "low"), "WA", r#""> 10","< more""#),
        (
            "spins_when_left.c",
            c_main(r#"for (long i = 0; i < 1e10; i++) puts("1");"#),
            "WA",
            "too many guesses",
        ),
        ("spins.c", c_main("for (volatile long i = 0; i < 1e11; i = i + 1);"), "TLE", "CPU time"),
        ("sleeps.c", c_main("sleep(30);"), "TLE", "sleeps or waits"),
    ];
    guessing("").expect_verdicts("--time-limit 0.5 --jobs 1", &cases);
}

#[test]
#[cfg(target_os = "linux")]
fn a_deadlock_is_found_long_before_the_time_limit() {
    need!("c", "python", "java", "javascript");
    let java = "class A { public static void main(String[] a) { java.util.Scanner in = new java.util.Scanner(System.in); \
        in.next(); new java.io.PrintWriter(System.out).println(50); in.next(); } }";
    let cases = [
        ("a.c", c_main(&SEARCH.replace("fflush(stdout);", "")), "TLE", r#""dialogue":["< 100"]"#),
        (
            "a.py",
            "import sys\ninput()\nprint(50)\nsys.stdin.readline()".into(),
            "TLE",
            "flush the output",
        ),
        ("A.java", java.into(), "TLE", "flush the output"),
        ("a.js", "process.stdin.on('data', () => {});".into(), "TLE", "flush the output"),
    ];
    guessing("").expect_verdicts("--time-limit 300", &cases);
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_interactor_costs_the_solution_nothing_and_a_broken_one_gives_no_verdict() {
    need!("c", "python");
    let right = c_main(SEARCH);
    guessing("import time; time.sleep(0.4)")
        .expect_verdicts("--time-limit 0.1", &[("a.c", right.clone(), "AC", "")]);

    let dir = guessing("1 / 0");
    dir.write("a.c", right).judge("test one a.c").expect(3, "ZeroDivisionError");
    dir.judge("test one a.c --exact").expect(2, "nothing to compare");
    dir.judge("stress one a.c --generator a.c").expect(2, "give --reference FILE");
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_dialogue_is_too_slow_and_closed_output_is_seen() {
    need!("c", "python");
    let dir = guessing("");
    let patient =
        "import time\nfor _ in range(9000):\n    print(input(), flush=True)\n    time.sleep(0.005)";
    let asks = r#"do { puts("1"); fflush(stdout); } while (scanf("%*d") != EOF);"#;
    dir.write("one/output_validators/guess.py", patient);
    dir.expect_verdicts("--time-limit 0.1 --jobs 1", &[("asks.c", c_main(asks), "TLE", "")]);
    let drains =
        "import os, time\nfor _ in range(3000):\n    os.read(0, 4096)\n    time.sleep(0.015)";
    let floods = c_main(r#"for (long i = 0; i < 1e9; i++) puts("1");"#);
    dir.write("one/output_validators/guess.py", drains);
    dir.expect_verdicts(
        "--time-limit 0.2 --jobs 1",
        &[("floods.c", floods, "TLE", "sleeps or waits")],
    );

    dir.write("one/output_validators/guess.py", "import os\nos.close(1)\ninput()\nos._exit(42)");
    let reads_all = c_main(r#"while (getchar() != EOF); puts("done");"#);
    dir.expect_verdicts("", &[("reads_all.c", reads_all, "AC", "")]);
}

#[test]
fn each_pass_is_a_new_run_on_the_validators_next_input() {
    need!("sandbox", "python");
    let validator = r#"import os, sys
mode, said, kept = open(sys.argv[1]).read().split()[0], input(), sys.argv[3] + "kept"
if mode == "send" or "forever" in said:
    open(kept, "w").close()
    open(sys.argv[3] + "nextpass.in", "w").write("receive " + said)
    sys.exit(42 if "knight" not in said else 43)
sys.exit(42 if said == "knight" and os.path.exists(kept) else 43)
"#;
    let dir = Workdir::new();
    dir.write(
        "one/problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\nallow_file_writing: true",
    )
    .write("one/output_validator/v.py", validator)
    .write("one/data/secret/1.in", "send knight\n");
    let remembers = "import os\nmode, word = input().split()\n\
        if mode == 'send': open('note', 'w').write(word)\n\
        print('x' if mode == 'send' or not os.path.exists('note') else open('note').read())";
    let cases = [
        ("right.py", "print(input().split()[1][::-1])".into(), "AC", ""),
        ("plain.py", "print(input().split()[1])".into(), "WA", ""),
        ("remembers.py", remembers.into(), "WA", ""),
        ("second.py", "assert input()[0] == 's'\nprint('x')".into(), "RE", ""),
    ];
    dir.expect_verdicts("", &cases);
    dir.write("a.py", "print('forever')")
        .judge("test one a.py")
        .expect(3, "more passes than the 2");
}
