//! A plain folder as a full problem, by options and by `judge.toml`.

use crate::support::{Workdir, need, utf16};

const PARITY: &str = "import sys\nown, right = (int(open(path).read()) for path in sys.argv[2:4])\nsys.exit((own - right) % 2)";
/// The solution is told a number, and must say its double.
const ASKER: &str = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != 2 * n)";

/// Doubling, with a generator, a right solution, and one that is wrong from 10 on.
fn doubling() -> Workdir {
    let dir = Workdir::new();
    dir.write_test("p/1", "2\n", "4\n").write("make.py", "import sys; print(sys.argv[1])");
    dir.write("right.py", "print(2 * int(input()))")
        .write("wrong.py", "n = int(input()); print(2 * n + n // 10)");
    dir
}

#[test]
fn a_tolerance_and_the_case_can_be_chosen_and_an_option_goes_before_the_file() {
    need!("python");
    let dir = Workdir::new();
    dir.write("one/1.ans", "YES 0.3333333\n").write("a.py", "print('yes 0.3333')");
    dir.judge("test one a.py --tolerance 1e-4").expect(1, "WA");
    dir.judge("test one a.py --tolerance 1e-4 --ignore-case").expect(0, "AC");
    dir.write(
        "one/judge.toml",
        utf16("tolerance = 1e-4\nignore-case = true\ntime_limit = 3\nmemory_limit = 99\n"),
    );
    let solution = dir.solutions("test one a.py --memory-limit 88").remove(0);
    assert!(
        solution["verdict"] == "AC"
            && solution["time_limit_ms"] == 3000
            && solution["memory_limit_mib"] == 88
    );
    dir.judge("test one a.py --tolerance 1e-6").expect(1, "past the tolerance");
    dir.judge("test one a.py --tolerance 1 --checker a.py").expect(2, "cannot both decide");
}

#[test]
fn a_bad_settings_file_is_refused_with_the_cause() {
    let dir = Workdir::new();
    dir.write("a.py", "");
    for (text, cause) in [
        ("tolerence = 1e-6", "unknown field `tolerence`"),
        ("time_limit = 0", "time_limit: expected seconds"),
        ("tolerance = -1", "tolerance: expected"),
        ("checker = '../a.py'", "outside the problem's folder"),
        ("checker = 'none.py'", "cannot read one/none.py"),
        ("input_file = '../in'", "without a folder"),
        ("interactive = true", "give --interactor"),
    ] {
        dir.write("one/judge.toml", text)
            .judge("test one a.py")
            .expect(2, cause)
            .expect(2, "judge.toml");
    }
    dir.write("one/judge.toml", "checker = 'check.c'").write("one/check.c", "#include \"key.h\"");
    std::os::unix::fs::symlink("../a.py", dir.path("one/key.h")).unwrap();
    dir.judge("test one a.py").expect(2, "key.h: a link that leads outside");
}

#[test]
fn a_checker_decides_in_every_command_and_its_crash_is_no_verdict() {
    need!("python");
    let dir = doubling();
    dir.write("p/check.py", PARITY).write("p/even.py", "print(0)");
    dir.judge("test p p/even.py --checker p/check.py").expect(0, "AC");
    dir.write("p/judge.toml", "checker = 'check.py'");
    dir.judge("test p p").expect(0, "check.py: one of the problem's programs");
    let search = "--generator make.py --reference right.py --seed 8 --cases 4 --no-shrink";
    dir.judge(&format!("stress p p/even.py {search}")).expect(0, "no failure in 4 cases");
    dir.judge(&format!("harden p wrong.py --tests p {search}")).expect(0, "Added 1 test");
    dir.write("word.py", "print('x')").judge("test p word.py").expect(3, "ValueError");
}

#[test]
fn an_interactor_needs_no_answers_and_no_reference() {
    need!("python");
    let dir = doubling();
    dir.write("q/1.in", "3\n").write("ask.py", ASKER);
    dir.judge("test q wrong.py --interactor ask.py").expect(0, "AC");
    let search = "--interactor ask.py --generator make.py --seed 9 --cases 3 --no-shrink";
    dir.judge(&format!("stress q wrong.py {search}")).expect(1, "< 10\n  > 21\n");
    dir.judge(&format!("harden q wrong.py --tests q {search}")).expect(0, "Added 1 test");
    dir.judge("test q wrong.py --interactor ask.py").expect(1, "fails test harden-001");
}

#[test]
fn a_reference_answers_bare_inputs_and_a_failure_can_be_saved() {
    need!("python");
    let dir = doubling();
    dir.write("p/2.in", "10\n")
        .judge("test p wrong.py")
        .expect(2, "--reference FILE can answer it");
    dir.judge("test p wrong.py --reference right.py --save kept")
        .expect(1, "Saved as kept/failed-001.in");
    assert_eq!([dir.read("kept/failed-001.in"), dir.read("kept/failed-001.ans")], ["10\n", "20\n"]);
    assert!(!dir.path("p/2.ans").exists());
}

#[test]
fn a_chosen_program_that_does_not_build_is_a_wrong_call() {
    need!("python");
    let dir = doubling();
    dir.write("broken.py", "print(").write("class/ann.py", "print(4)");
    for options in [
        "--checker broken.py --generator make.py --reference right.py",
        "--interactor broken.py --generator make.py",
        "--generator broken.py --reference right.py",
        "--generator make.py --reference broken.py",
    ] {
        dir.judge(&format!("stress p right.py {options}")).expect(2, "cannot build broken.py");
        dir.judge(&format!("grade p class --out marks {options}"))
            .expect(2, "cannot build broken.py");
    }
}

#[test]
fn nothing_is_saved_or_judged_by_a_reference_that_contradicts_a_test() {
    need!("python");
    let dir = doubling();
    let contradicts = "the reference contradicts the answer of test 1";
    dir.write("off.py", "print(2 * int(input()) + 1)").write("class/ann.py", "print(0)");
    let programs = "--generator make.py --reference off.py";
    dir.judge(&format!("stress p right.py {programs}")).expect(1, contradicts);
    dir.judge(&format!("stress p right.py {programs} --save p")).expect(2, contradicts);
    dir.judge(&format!("harden p right.py {programs}")).expect(2, contradicts);
    dir.judge(&format!("grade p class --out marks {programs}")).expect(2, contradicts);
    dir.write("p/2.in", "10\n").judge("test p right.py --reference off.py").expect(2, contradicts);
    assert_eq!(dir.path("p").read_dir().unwrap().count(), 3);
}

#[test]
fn harden_takes_the_problems_own_tests_and_adds_only_to_a_plain_folder_unasked() {
    need!("python");
    let dir = doubling();
    let search = "wrong.py --generator make.py --reference right.py --seed 8 --cases 4";
    dir.write_test("q/data/secret/1", "1\n", "2\n");
    dir.judge(&format!("harden q {search}")).expect(2, "with --save DIR");
    for place in ["--save q", "--tests q", "--save q/data"] {
        dir.judge(&format!("harden q {search} {place}")).expect(2, "name q/data/secret");
    }
    dir.judge(&format!("harden q {search} --save new")).expect(0, "new/harden-001.in");
    dir.judge(&format!("harden p {search}")).expect(0, "p/harden-001.in");
    dir.judge(&format!("harden p {search}")).expect(0, "Already rejected");
}

#[test]
fn a_missing_path_gets_the_same_words_everywhere() {
    let dir = doubling();
    for line in [
        "test p nowhere",
        "test p right.py --tests nowhere",
        "test p right.py --checker nowhere",
        "stress p right.py --generator nowhere",
        "harden p right.py --tests nowhere",
        "grade p nowhere --out marks",
        "verify nowhere",
        "run nowhere",
    ] {
        dir.judge(line).expect(2, "cannot read nowhere");
    }
}

#[test]
fn a_generator_that_ignores_its_seed_is_named() {
    need!("python");
    let dir = doubling();
    let search = "stress p right.py --reference right.py --cases 5 --generator";
    dir.write("same.py", "print(1)").judge(&format!("{search} same.py")).expect(0, "same input");
    assert!(!dir.judge(&format!("{search} make.py")).expect(0, "AC").out.contains("same input"));
}

#[test]
fn named_files_hold_for_solutions_and_a_reference_may_use_either() {
    need!("python");
    let dir = doubling();
    dir.write("files.py", "print(2 * int(open('a.in').read()), file=open('a.out', 'w'))");
    dir.write("p/judge.toml", "input_file = 'a.in'\noutput_file = 'a.out'").write("p/2.in", "7\n");
    for reference in ["right.py", "files.py"] {
        dir.judge(&format!("test p files.py --reference {reference}")).expect(0, "passed 2 tests");
    }
    dir.judge("test p right.py --reference right.py").expect(1, "must read a.in and write a.out");
}

#[test]
fn a_generator_gets_its_arguments_after_the_seed_or_around_it() {
    need!("python");
    let dir = doubling();
    dir.write("make.py", "import sys; print(''.join(sys.argv[1:]).replace('-s', ''))");
    let input = |words: &str| {
        let line = format!(
            "stress p wrong.py --generator make.py --reference right.py --seed 7 --no-shrink --generator-args '{words}'"
        );
        dir.solutions(&line).remove(0)["failure"]["input"].clone()
    };
    assert_eq!([input("1 2"), input("-s 1 {seed}")], ["712\n", "17\n"]);
}

#[test]
fn a_problem_yaml_beside_flat_tests_hides_nothing() {
    need!("python");
    let dir = doubling();
    dir.write("p/problem.yaml", "limits: {time_limit: 3}\nvalidator_flags: float_tolerance 0.1");
    dir.write("p/judge.toml", "memory_limit = 77").write("near.py", "print(4.01)");
    let solution = dir.solutions("test p near.py").remove(0);
    assert!(
        solution["verdict"] == "AC"
            && solution["time_limit_ms"] == 3000
            && solution["memory_limit_mib"] == 77,
        "{solution}"
    );
}

#[test]
fn a_problem_yaml_loosens_nothing_unasked_and_its_missing_checker_can_be_given() {
    need!("python");
    let dir = Workdir::new();
    dir.write("one/problem.yaml", "name: One").write("upper.py", "print('OK')");
    dir.judge("test one upper.py").expect(1, "WA");
    dir.write("one/problem.yaml", "validator_flags: case_sensitive")
        .write("one/1.ans", "1000000007");
    dir.write("a.py", "print(1000000009)").judge("test one a.py --tolerance 1e-6").expect(1, "WA");
    dir.write("one/problem.yaml", "validation: custom").write("check.py", PARITY);
    dir.judge("test one a.py").expect(2, "but there is none");
    dir.judge("test one a.py --checker check.py").expect(0, "AC");
    dir.write("one/problem.yaml", "validation: custom interactive");
    dir.judge("test one a.py --checker check.py").expect(2, "but there is none");
}

#[test]
fn a_checker_that_crashes_or_lacks_its_answer_gives_no_verdict_in_any_language() {
    need!("python", "javascript", "go", "pascal");
    let dir = doubling();
    for (name, source) in [
        ("c.js", "null.a"),
        ("c.go", "package main\nfunc main() { panic(1) }"),
        ("c.pas", "var f: text; begin assign(f, 'none'); reset(f) end."),
    ] {
        dir.write(name, source)
            .judge(&format!("test p right.py --checker {name}"))
            .expect(3, "failed on 1");
    }
    dir.write("q/1.in", "3\n").write("ask.py", ASKER).write("check.py", PARITY);
    dir.judge("test q right.py --interactor ask.py --checker check.py").expect(2, "no answer file");
}
