//! `judge mutate`.

use serde_json::Value;

use crate::support::{Workdir, c_printing, need};

/// The task is the largest of some numbers. The one test has it first, and nothing below 1.
fn largest() -> Workdir {
    let dir = Workdir::new();
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 30)\nprint(n)\n\
                     print(*(random.randint(-50, 50) for _ in range(n)))\n";
    dir.write("make.py", generator).write_test("p/1", "2\n7 3\n", "7\n");
    dir
}

const SEARCH: &str = "--generator make.py --seed 1 --cases 32";
const IN_CPP: &str = "#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (n); i++)
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    rep(i, n) cin >> a[i];
    long long best = a[0];
    rep(i, n) { best = max(best, a[i]); }
    cout << best << endl;
}
";
const IN_C: &str = "#include <stdio.h>
int main(void) {
    int n, best = -1000000000, x;
    scanf(\"%d\", &n);
    while (n-- > 0 && scanf(\"%d\", &x)) if (x > best) best = x;
    printf(\"%d\\n\", best);
}
";
const IN_PYTHON: &str = "n = int(input())
a = list(map(int, input().split()))
best, i = a[0], 1
while i < n:
    best = max(best, a[i])
    i += 1
print(best)
";
const IN_JAVA: &str = "package some.where;
public class Largest {
    static final int LEAST = Integer.MIN_VALUE;
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int best = LEAST;
        for (int n = in.nextInt(); n > 0; n--) best = Math.max(best, in.nextInt());
        System.out.println(best);
    }
}
";

fn mutants(report: &Value) -> &[Value] {
    report["mutants"].as_array().unwrap()
}

fn with_outcome<'a>(report: &'a Value, outcome: &str) -> Vec<&'a Value> {
    mutants(report).iter().filter(|mutant| mutant["outcome"] == outcome).collect()
}

fn own_source(source: &str, mutant: &Value) -> String {
    let [line, column] = ["line", "column"].map(|key| mutant[key].as_u64().unwrap() as usize - 1);
    let start = source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
    let rest = source[start..].strip_prefix(mutant["original"].as_str().unwrap()).unwrap();
    [&source[..start], mutant["replacement"].as_str().unwrap(), rest].concat()
}

/// Holds each mutant to its own source, on the old test and on the saved ones.
fn finds_and_closes_holes(name: &str, source: &str, change: &str) {
    let dir = largest();
    dir.write(name, source);
    let run = dir.judge(&format!("mutate p {name} {SEARCH} --time-limit 0.5 --save new --json -"));
    let report = run.expect(1, &format!("{name}:")).json();
    let hole = with_outcome(&report, "hole").into_iter().find(|hole| hole["change"] == change);
    let input =
        hole.unwrap_or_else(|| panic!("{change} in {}", run.err))["input"].as_str().unwrap();
    assert!(input.split_whitespace().count() <= 4, "{input}");
    assert!((1..=20).contains(&report["added_tests"].as_array().unwrap().len()));

    for (number, mutant) in mutants(&report).iter().enumerate() {
        dir.write(format!("own/{number}/{name}"), own_source(source, mutant));
    }
    let [old, new] = ["p", "new"]
        .map(|tests| dir.solutions(&format!("test {tests} own --time-limit 0.5 --no-shrink")));
    assert!(old.len() >= 6 && old.len() == mutants(&report).len());
    for ((mutant, old), new) in mutants(&report).iter().zip(old).zip(new) {
        assert_eq!(mutant["outcome"] == "caught", old["verdict"] != "AC", "{mutant}");
        assert!(old["verdict"] != "CE" && (mutant["outcome"] != "hole" || new["verdict"] != "AC"));
    }
    dir.judge(&format!("test new {name}")).expect(0, "AC");
}

#[test]
fn holes_in_c_are_found_and_closed() {
    need!("c", "python");
    finds_and_closes_holes("a.c", IN_C, "`-1000000000` becomes `0`");
}

#[test]
fn holes_in_cpp_with_a_macro_for_loops_are_found_and_closed() {
    need!("cpp", "python");
    finds_and_closes_holes("a.cpp", IN_CPP, "`n` becomes `n - 1`");
}

#[test]
fn holes_in_python_are_found_and_closed() {
    need!("python");
    finds_and_closes_holes("a.py", IN_PYTHON, "`while` becomes `if`");
}

#[test]
fn holes_in_java_are_found_and_closed() {
    need!("java", "python");
    finds_and_closes_holes("Largest.java", IN_JAVA, "`Integer.MIN_VALUE` becomes `0`");
}

#[test]
fn a_run_repeats_and_its_saved_tests_leave_no_hole() {
    need!("python");
    let dir = largest();
    dir.write("a.py", IN_PYTHON).write_test("p/2", "2\n7 3\n", "7\n");
    let run = |options: &str| dir.judge(&format!("mutate p a.py {SEARCH} --json - {options}"));
    let first = run("--jobs 1 --html a.html --csv a.csv --junit a.xml").expect(1, "a.py:4").json();
    assert_eq!(first["redundant_tests"], serde_json::json!(["2"]));
    let endless = mutants(&first).iter().find(|it| it["change"] == "`i += 1` is left out").unwrap();
    assert!(endless["outcome"] == "caught" && endless["stopped"] == true);
    assert!(dir.read("a.html").contains("<pre class=\"hole\"><span>4</span>while i &#60; n:"));
    assert!(dir.read("a.csv").contains("a.py,4,dropped loop,`while` becomes `if`,hole,WA,"));
    assert!(dir.read("a.xml").contains("type=\"hole\""));

    assert_eq!(run("--jobs 3 --save p --csv a.csv").json()["mutants"], first["mutants"]);
    assert_eq!(dir.read("p/1.in"), "2\n7 3\n");
    run("").expect(0, "0 holes");
}

#[test]
fn a_mutant_that_is_never_shown_wrong_is_no_hole() {
    need!("c", "python");
    let dir = Workdir::new();
    // `n < 0` for `n <= 0` changes nothing, and `n <= 1` would show on 1, which is not valid.
    dir.write("p/problem.yaml", "").write_test("p/data/secret/1", "5\n", "5\n");
    dir.write("p/submissions/accepted/a.c", c_printing("n <= 0 ? 0 : n"));
    dir.write("p/submissions/accepted/a.rs", "");
    dir.write("p/input_validators/v.py", "exit(43 if input() == '1' else 42)");
    dir.write("make.py", "import random; print(random.randint(1, 10**5))");
    dir.write("invalid.py", "print(1)")
        .judge("mutate p --generator invalid.py --cases 2")
        .expect(2, "invalid input");
    let run = dir.judge("mutate p --generator make.py --seed 0 --cases 40 --json -");
    let report = run.expect(0, "invalid new inputs were left out").json();
    let undecided = with_outcome(&report, "undecided");
    assert!(undecided.iter().any(|it| it["change"] == "`<=` becomes `<`"));
    assert!(undecided.iter().any(|it| it["change"] == "`0` becomes `1`"));
    assert_eq!(report["passed_over"][0]["path"], "p/submissions/accepted/a.rs");
}

#[test]
fn a_program_that_cannot_share_is_built_for_each_mutant() {
    need!("c");
    let dir = Workdir::new();
    let source = "#include <stdio.h>\nint main(int count, char **words) {\n\
                  if (count > 1) return 3;\nputs(\"ok\");\n}\n";
    let report = dir.write("a.c", source).judge("mutate one a.c --json -").json();
    let caught = with_outcome(&report, "caught");
    assert!(caught.iter().any(|it| it["change"] == "`>` becomes `>=`"), "{report:#}");
    assert!(!caught.iter().any(|it| it["change"] == "`1` becomes `2`"));
}

#[test]
fn a_call_that_can_measure_nothing_says_why() {
    need!("python");
    let dir = largest();
    dir.write("a.py", IN_PYTHON).write("wrong.py", "print(3)").write("a.js", "");
    dir.judge("mutate p").expect(2, "has no accepted solution");
    dir.judge("mutate p a.js").expect(2, "only C, C++, Java and Python");
    dir.judge("mutate p wrong.py").expect(2, "cannot be mutated unless it passes");
    dir.judge(&format!("mutate p wrong.py a.py {SEARCH} --no-shrink"))
        .expect(2, "a.py:4: dropped loop");
    dir.judge("mutate p a.py --save new").expect(2, "give --generator FILE");
    dir.write("long.py", format!("print(7) #{}", " ".repeat(64 << 10)));
    dir.judge("mutate p long.py").expect(0, "long.py is over 64 KiB");
    dir.judge("mutate p a.py").expect(0, "no hole can be proved");
}

#[test]
fn an_input_on_which_right_solutions_disagree_proves_nothing() {
    need!("python");
    let dir = largest();
    dir.write("a.py", IN_PYTHON.replace("a[0], 1", "0, 0")).write("b.py", IN_PYTHON);
    let run = dir.judge(&format!("mutate p a.py b.py {SEARCH} --no-shrink --save new"));
    run.expect(1, "the right solutions disagree: b.py gets WA");
    run.expect(1, "the new answers are those of a.py");
    dir.judge("test new a.py b.py").expect(0, "2 AC");

    dir.write("negative.py", "print('1\\n-5')").write_test("q/1", "1\n-5\n", "-5\n");
    dir.judge("mutate p a.py --generator negative.py --reference b.py --cases 2")
        .expect(2, "a.py is not right");
    for command in ["mutate q b.py", "harden q b.py --tests q"] {
        dir.judge(&format!("{command} {SEARCH} --reference a.py"))
            .expect(2, "contradicts the answer of test 1");
    }
}

#[test]
fn without_a_validator_values_that_never_repeat_are_not_made_to() {
    need!("python");
    let dir = Workdir::new();
    dir.write("make.py", "from random import *; print(randint(1, 10**18), randint(1, 10**18))");
    dir.write("a.py", "a, b = map(int, input().split())\nprint(a < b)")
        .write_test("p/1", "1 2\n", "True\n");
    let report =
        dir.judge("mutate p a.py --generator make.py --seed 1 --cases 100 --json -").json();
    assert_eq!(with_outcome(&report, "undecided")[0]["change"], "`<` becomes `<=`");
}
