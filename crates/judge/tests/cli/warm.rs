//! What users see of warm runs: nothing.

use serde_json::Value;

use crate::support::{Workdir, need};

const SEARCH: &str = "--generator seed.py --reference right.py --seed 0 --cases 200 --no-shrink";
/// A server has imported this module, and a fresh process has not.
const IS_WARM: &str = "import sys\nwarm = 'resource' in sys.modules\nn = int(input())\n";

fn with_programs() -> Workdir {
    let dir = Workdir::new();
    dir.write("seed.py", "import sys\nprint(sys.argv[1])").write("right.py", "print(input())");
    dir
}

fn found(dir: &Workdir, line: &str) -> [Value; 3] {
    let solution = dir.solutions(line).remove(0);
    ["/verdict", "/cases", "/failure/input"]
        .map(|part| solution.pointer(part).cloned().unwrap_or_default())
}

fn failure(verdict: &str, seed: usize) -> [Value; 3] {
    [verdict.into(), (seed + 1).into(), format!("{seed}\n").into()]
}

#[test]
fn a_seed_finds_the_same_with_any_jobs() {
    need!("python", "java");
    let dir = with_programs();
    dir.write("a.py", "n = int(input())\nprint(n // (n % 50 != 37))");
    dir.write(
        "A.java",
        "class A { static int runs; public static void main(String[] a) {
            int n = new java.util.Scanner(System.in).nextInt();
            System.out.println(n > 40 && ++runs == 1 ? 0 : n); System.exit(0); } }",
    );
    for options in ["--jobs 1", "--jobs 3", "--jobs 2 --no-sandbox"] {
        assert_eq!(found(&dir, &format!("stress one a.py {SEARCH} {options}")), failure("RE", 37));
        assert_eq!(
            found(&dir, &format!("stress one A.java {SEARCH} {options}")),
            failure("WA", 41)
        );
    }
}

#[test]
fn what_only_a_warm_run_does_is_never_shown() {
    need!("python");
    let dir = with_programs();
    dir.write("odd.py", format!("{IS_WARM}print(n + (warm and n == 9 or n == 30))"));
    assert_eq!(found(&dir, &format!("stress one odd.py {SEARCH}")), failure("WA", 30));
    dir.write("right.py", format!("{IS_WARM}print(n + (warm and n == 7))"));
    assert_eq!(found(&dir, &format!("stress one odd.py {SEARCH}")), failure("WA", 30));
}

#[test]
fn a_sample_that_differs_undoes_the_warm_runs_before_it() {
    need!("python");
    let dir = with_programs();
    dir.write("sly.py", format!("{IS_WARM}print(n + (n >= 9 and not warm))"));
    assert_eq!(found(&dir, &format!("stress one sly.py {SEARCH}")), failure("WA", 9));
    for number in 0..40 {
        dir.write_test(&format!("p/{number}"), &format!("{number}\n"), &format!("{number}\n"));
    }
    assert_eq!(found(&dir, "test p sly.py"), failure("WA", 9));
}

#[test]
fn a_checker_in_python_starts_each_test_with_its_own_files() {
    need!("python");
    let dir = Workdir::new();
    let checker =
        "import os, sys\nassert not os.listdir(sys.argv[3]) and os.path.samefile('.', sys.argv[3])
open('judgemessage.txt', 'a').write('saw ' + open(sys.argv[1]).read())
sys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)";
    dir.write("p/problem.yaml", "validation: custom\nlimits: {time_limit: 5}")
        .write("p/output_validators/c.py", checker);
    for number in 0..20 {
        let text = format!("{}\n", "7".repeat(20 - number));
        dir.write_test(&format!("p/data/secret/{number:02}"), &text, &text);
    }
    dir.write("a.py", "print(input())").write("b.py", "print(input().ljust(3, '0'))");
    dir.judge("test p a.py").expect(0, "passed 20 tests");
    dir.judge("test p b.py").expect(1, "checker: saw 77.");
}

#[test]
fn a_servers_first_run_has_no_more_time_than_another() {
    need!("python");
    let dir = with_programs();
    dir.write("a.py", "import time\nn = int(input())\ntime.sleep(1.5 * (n == 2))\nprint(n)");
    assert_eq!(
        found(&dir, &format!("stress one a.py {SEARCH} --jobs 1 --time-limit 0.3")),
        failure("TLE", 2)
    );
}
