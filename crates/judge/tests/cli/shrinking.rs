//! Shrinking on problems of one's own, and new inputs from a package's tests.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{V2025, Workdir, c_main, need};

/// An input is a count and that many numbers. The wrong solution fails where one is less than the last.
const RIGHT: &str = r#"puts("ok");"#;
const WRONG: &str = r#"int n, last = 0, a, falls = 0; scanf("%d", &n); while (n--) { scanf("%d", &a); falls |= a < last; last = a; } puts(falls ? "no" : "ok");"#;
const VALIDATOR: &str = "import re, sys\ntext = sys.stdin.read()\nassert re.fullmatch(r'\\d+\\n\\d+( \\d+)*\\n', text)\nn, *a = map(int, text.split())\nassert n == len(a) >= int((sys.argv + [1])[1])\nsys.exit(42)";

fn with_solutions() -> Workdir {
    let dir = Workdir::new();
    dir.write("right.c", c_main(RIGHT)).write("wrong.c", c_main(WRONG));
    dir
}

fn stress(dir: &Workdir, generator: &str, options: &str) -> Value {
    dir.judge(&format!(
        "stress one wrong.c --reference right.c --generator {generator} --seed 5 {options} --json -"
    ))
    .json()
}

fn input(report: &Value) -> &str {
    report["solutions"][0]["failure"]["input"].as_str().unwrap_or_else(|| panic!("{report}"))
}

/// It prints what `plainly` does for the seed 5, and its failure shrinks to two numbers.
fn shrinks(dir: &Workdir, generator: &str, plainly: &str) {
    assert_eq!(
        input(&stress(dir, generator, "--no-shrink")),
        dir.shell(&format!("{plainly} 5")).out,
        "{generator}"
    );
    let report = stress(dir, generator, "");
    assert_eq!(input(&report).split_whitespace().count(), 3, "{generator}: {}", input(&report));
}

#[test]
fn the_draws_of_a_python_generator_shrink() {
    need!("c", "python");
    let dir = with_solutions();
    let generators = [
        "import random, sys\nrandom.seed(int(sys.argv[1]))\nn = random.randint(1, 900)\nprint(n, *[random.choice([random.randrange(99), random.getrandbits(7), int(random.uniform(0, 99))]) for _ in range(n)])",
        "from random import *\nimport sys\nown = Random(sys.argv[1])\nseed(own.getrandbits(99))\na = choices(sample(range(999), 9), k=1 + int(own.random() * 900))\nshuffle(a)\nif __name__ == '__main__':\n    print(len(a), *a)",
    ];
    for generator in generators {
        shrinks(dir.write("g.py", generator), "g.py", "python3 g.py");
    }
}

#[test]
fn values_that_are_distinct_by_luck_stay_distinct() {
    need!("c", "python");
    let dir = with_solutions();
    dir.write("wrong.c", c_main(""));
    dir.write("g.py", "from random import *\nprint(*(randint(1, 10**18) for _ in range(5)))");
    let report = stress(&dir, "g.py", "");
    let values: BTreeSet<u64> =
        input(&report).split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(values.len() == 5 && values.last() < Some(&20), "{values:?}");
}

#[test]
fn the_draws_of_a_c_generator_shrink_alike_with_any_jobs() {
    need!("c");
    let dir = with_solutions();
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { srand(atoi(v[1])); int n = 1 + rand() % 900;
        printf(\"%d\", n); while (n--) printf(\" %d\", rand() % 999); }";
    shrinks(dir.write("g.c", generator), "g.c", "gcc g.c && ./a.out");
    assert_eq!(input(&stress(&dir, "g.c", "--jobs 1")), input(&stress(&dir, "g.c", "--jobs 4")));
}

#[test]
fn the_draws_of_a_cpp_generator_shrink() {
    need!("c", "cpp");
    let dir = with_solutions();
    let generator = "#include <algorithm>\n#include <iostream>\n#include <random>\nusing namespace std;\nmt19937_64 wide;
        long long rand(long long a, long long b) { return uniform_int_distribution<long long>(a, b)(wide); }
        int main(int, char **v) { ios::sync_with_stdio(false); wide.seed(atoi(v[1])); std::mt19937 rng(atoi(v[1]));
        vector<int> a(rand(1, 900)); for (int &x : a) x = rng() % 50 + rand(0, 9) + uniform_real_distribution<>(0, 9)(rng);
        shuffle(a.begin(), a.end(), rng); cout << a.size(); for (int x : a) cout << ' ' << x; }";
    shrinks(dir.write("g.cpp", generator), "g.cpp", "g++ g.cpp && ./a.out");

    // The part of testlib's interface that the hooks rest on.
    let testlib = "#define _TESTLIB_H_\n#include <cstdio>\nclass random_t;\nclass random_t { public:\n  unsigned seed;
  int next(int n) { return (seed = seed * 69069 + 1) / 99 % n; }\n  int next(int a, int b) { return a + next(b - a + 1); } } rnd;";
    let generator = "#include \"testlib.h\"\nint main(int, char **v) { rnd.seed = *v[1]; int n = rnd.next(1, 900);
        printf(\"%d\", n); while (n--) printf(\" %d\", rnd.next(0, 999)); }";
    shrinks(
        dir.write("t/testlib.h", testlib).write("t/g.cpp", generator),
        "t/g.cpp",
        "g++ t/g.cpp && ./a.out",
    );
}

#[test]
fn a_generator_that_ignores_its_seed_is_made_repeatable() {
    need!("c", "python");
    let dir = with_solutions();
    dir.write(
        "g.py",
        "import random, time\nrandom.seed(time.time())\nprint(30, *random.sample(range(999), 30))",
    );
    dir.write(
        "g.c",
        c_main(
            r#"srand(getpid()); printf("30"); for (int i = 0; i < 30; i++) printf(" %d", rand());"#,
        ),
    );
    dir.write("fixed.c", c_main(r#"srand(1); printf("2 5 %d", rand() % 1000);"#));
    for generator in ["g.py", "g.c", "fixed.c"] {
        let [one, again] = [(); 2].map(|()| stress(&dir, generator, "--no-shrink --cases 5000"));
        assert_eq!(input(&one), input(&again), "{generator}");
    }
}

#[test]
fn another_generator_gets_more_seeds_and_no_edits() {
    need!("c", "python");
    let dir = with_solutions();
    let report = stress(
        dir.write("g.py", "import sys\nn = 9 - int(sys.argv[1]) % 4\nprint(n, *range(n, 0, -1))"),
        "g.py",
        "",
    );
    assert_eq!(input(&report), "6 6 5 4 3 2 1\n");
    assert!(report["notes"].to_string().contains("more seeds"));
}

fn package(numbers: &str) -> Workdir {
    let dir = with_solutions();
    dir.write("p/problem.yaml", format!("{V2025}limits: {{time_limit: 2}}"))
        .write("p/input_validators/v.py", VALIDATOR);
    dir.write_test("p/data/secret/g/1", &format!("8\n{numbers}\n"), "ok\n")
        .write("p/submissions/accepted/a.c", c_main(RIGHT));
    dir
}

#[test]
fn a_packages_test_shrinks_as_far_as_its_group_allows() {
    need!("c", "python");
    let dir = package("3 14 15 92 65 35 89 79");
    dir.judge("test p wrong.c").expect(1, "Input (shrunk)\n  2\n  1 0\n");
    dir.write("p/data/secret/g/test_group.yaml", "input_validator_args: ['4']");
    dir.judge("test p wrong.c").expect(1, "Input (shrunk)\n  4\n");
    dir.write("p/input_validators/v.py", "raise SystemExit(42)");
    dir.judge("test p wrong.c").expect(1, "Input\n  8\n");
    dir.judge("stress p wrong.c").expect(2, "needs --generator");
}

#[test]
fn a_package_without_a_generator_has_its_tests_edited() {
    need!("c", "python");
    let dir = package("3 14 15 35 65 79 89 92");
    dir.judge("test p wrong.c").expect(0, "AC");
    dir.judge("stress p wrong.c --seed 1")
        .expect(1, "Input (shrunk)\n  2\n")
        .expect(1, "edits of the problem's tests");
    dir.judge("stress p right.c --seed 1 --cases 30").expect(0, "no failure in 30 cases");
    dir.judge("harden p wrong.c --tests p/data/secret/g --seed 1").expect(0, "harden-001.in");
    dir.judge("test p wrong.c --no-shrink").expect(1, "Input\n  2\n");
}

#[test]
fn shrinking_goes_through_an_interactor() {
    need!("c", "python");
    let dir = package("3 14 15 92 65 35 89 79");
    let interactor = r#"FILE *input = fopen(v[1], "r"); for (int c; (c = getc(input)) != EOF;) putchar(c); fflush(stdout);
        return getchar() == 'o' ? 42 : 43;"#;
    dir.write(
        "p/output_validator/i.c",
        c_main(interactor).replace("main(void)", "main(int count, char **v)"),
    );
    dir.write("p/problem.yaml", format!("{V2025}type: interactive\nlimits: {{time_limit: 2}}"));
    dir.judge("test p wrong.c").expect(1, "Input (shrunk)\n  2\n  1 0\n");
}

#[test]
fn draws_that_cannot_be_changed_alone_are_left_to_more_seeds() {
    need!("c", "python");
    let dir = with_solutions();
    let start = "from random import *\nimport sys\nseed(sys.argv[1])\n";
    dir.write("twice.py", format!("{start}n = randint(9, 30)\ndef half():\n    seed(n)\n    return choices(range(999), k=n)\nprint(2 * n, *half(), *half())"));
    let report = stress(&dir, "twice.py", "");
    let numbers: Vec<_> = input(&report).split_whitespace().skip(1).collect();
    assert!(numbers.len() == 18 && numbers[..9] == numbers[9..], "{numbers:?}");

    dir.write(
        "late.py",
        format!(
            "{start}pool = choices(range(999), k=20001)\nn = randint(1, 20)\nprint(n, *pool[:n])"
        ),
    );
    assert!(input(&stress(&dir, "late.py", "")).split_whitespace().count() < 8);
}

#[test]
fn an_edit_on_which_right_solutions_disagree_is_dropped() {
    need!("c", "python");
    let dir = package("3 14 15 92 65 35 89 79");
    dir.write(
        "p/submissions/accepted/b.c",
        c_main(r#"int n; scanf("%d", &n); puts(n < 3 ? "?" : "ok");"#),
    );
    dir.judge("test p wrong.c").expect(1, "Input (shrunk)\n  3\n");
    dir.write("alike.c", c_main(r#"int n; scanf("%d", &n); puts(n < 3 ? "!" : "ok");"#));
    dir.judge("stress p alike.c --seed 1 --cases 40").expect(0, "AC");
    dir.judge("stress p p/submissions/accepted/b.c --seed 1 --cases 40").expect(1, "WA");
}
