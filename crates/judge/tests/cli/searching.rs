//! `judge stress` and `judge harden`, shrinking and hints.

use crate::support::{Workdir, bundled, c_main, gather_with, need};

#[test]
fn a_failure_comes_back_small_with_its_reason() {
    need!("rust");
    let dir = Workdir::new();
    dir.write("wrong.rs", bundled("gather", "ignores_levels.rs"))
        .write("right.rs", bundled("gather", "bfs.rs"));
    dir.judge("test gather wrong.rs").expect(1, "WA").snapshot("shrunk");
    dir.judge("test gather right.rs").expect(0, "AC").snapshot("accepted");
    dir.judge("test gather-spaced right.rs").expect(1, "judge it as `gather`");
    assert_eq!(dir.solutions("test gather wrong.rs --no-shrink")[0]["failure"]["shrunk"], false);
}

#[test]
fn hints_name_the_mistake_or_keep_silent() {
    need!("c");
    let dir = Workdir::new();
    let cases = [
        ("< level", "<= level", Some("level-plus-one")),
        ("j < 8", "j < 7", Some("no-2-down-1-right")),
        ("best < 0 ? impossible", "best < 0 ? 1 << 30", Some("impossible-unhandled")),
        ("impossible = -1", "impossible = 0", Some("other-wording")),
        ("< level", "< level + (level == 1)", None),
        ("best < 0 ? impossible : best", "best == 17 ? 16 : best", None),
    ];
    for (old, new, mistake) in cases {
        dir.write("a.c", gather_with(old, new));
        let failure = &dir.solutions("test gather a.c")[0]["failure"];
        assert!(failure.is_object() && failure["mistake"].as_str() == mistake, "{new}: {failure}");
    }
}

#[test]
fn the_hint_for_another_wording_names_the_one_that_fits() {
    need!("python");
    let dir = Workdir::new();
    // It needs the spaces, and prints -1.
    let needs_spaces = "import io, sys\ntext = sys.stdin.read()\nhead, row = text.splitlines()[:2]\n\
        assert len(row.split()) == int(head.split()[1])\nsys.stdin = io.StringIO(text)\n";
    dir.write("a.py", needs_spaces.to_owned() + &bundled("gather", "accepted/bfs.py"));
    for problem in ["gather", "gather-spaced"] {
        dir.judge(&format!("test {problem} a.py")).expect(1, "judge it as `gather-spaced-neg`");
    }
    dir.judge("test gather-spaced-neg a.py").expect(0, "passed 100 tests");
}

#[test]
fn a_program_that_changes_its_answer_is_reported_as_such() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("printf(\"%d\\n\", 9999 + getpid());"));
    dir.judge("test gather a.c").expect(1, "does not always do the same");
}

#[test]
fn stress_finds_the_same_case_with_any_jobs_and_saves_it() {
    need!("c");
    let dir = Workdir::new();
    dir.write(
        "a.c",
        gather_with("best < 0 ? impossible : best", "best == 23 && knights % 2 ? 0 : best"),
    );
    let [one, three] = [1, 3].map(|jobs| {
        dir.solutions(&format!(
            "stress gather a.c --seed 5 --cases 9000 --no-shrink --jobs {jobs} --save found"
        ))
        .remove(0)
    });
    assert_eq!(
        (&one["verdict"], &one["cases"], &one["failure"]),
        (&"WA".into(), &three["cases"], &three["failure"])
    );
    assert_eq!(
        [dir.read("found/stress-001.in"), dir.read("found/stress-002.ans")],
        [one["failure"]["input"].as_str().unwrap(), "23\n"]
    );

    let repeat = one["repeat"].as_str().unwrap().strip_prefix("judge ").unwrap();
    assert_eq!(dir.solutions(repeat)[0]["failure"], one["failure"]);
    dir.judge("stress gather a.c --seed 5 --cases 9000 --save a.c/found").expect(3, "Repeat with");
    dir.write("right.c", bundled("gather", "accepted/bfs.c"));
    dir.judge("stress gather right.c --cases 300 --seed 1")
        .expect(0, "no failure in 300 cases with seed 1");
    dir.judge("stress gather right.c --budget 0.2").expect(0, "no failure in");
}

#[test]
fn a_bug_in_kept_state_shrinks_to_two_queries() {
    need!("python");
    let dir = Workdir::new();
    dir.write("a.py", bundled("moves", "remembers_offsets.py"));
    dir.judge("stress moves a.py --seed 1").expect(1, "WA").snapshot("kept_state");
}

#[test]
fn own_problems_are_stressed_with_a_generator_and_a_reference() {
    need!("c");
    let dir = Workdir::new();
    dir.write("size.h", "#define MOST 5000\n");
    dir.write("make.c", "#include \"size.h\"\nint main(int n, char **a) { printf(\"%d\\n\", (MOST - 1) >> atoi(a[1]) % 12); }");
    let halve = |rounding: &str| {
        c_main(&format!("int n; scanf(\"%d\", &n); printf(\"%d\\n\", (n {rounding}) / 2);"))
    };
    dir.write("right.c", halve(""))
        .write("wrong.c", halve("+ 1"))
        .write("crash.c", c_main("abort();"));
    let programs = "--generator make.c --reference right.c --seed 0";
    assert_eq!(
        dir.solutions(&format!("stress one wrong.c {programs}"))[0]["failure"]["input"],
        "9\n"
    );
    assert_eq!(
        dir.solutions(&format!("stress one wrong.c {programs} --no-shrink"))[0]["failure"]["input"],
        "4999\n"
    );
    dir.judge("stress one wrong.c").expect(2, "needs --generator");
    dir.judge("stress one wrong.c --generator make.c").expect(2, "give --reference");
    dir.judge("stress one wrong.c --generator make.c --reference crash.c")
        .expect(2, "the reference failed");
    dir.judge(&format!("stress gather wrong.c {programs}"))
        .expect(2, "the generator failed with seed 0: line 1");
}

#[test]
fn harden_adds_few_tests_and_changes_none() {
    need!("c");
    let dir = Workdir::new();
    let sample = "3 5\n47.48\n4744.\n7....\n";
    dir.write("tests/harden-001.in", sample).write("tests/harden-001.out", "17\n");
    dir.write("pile/right.c", bundled("gather", "accepted/bfs.c"))
        .write("pile/caught.c", c_main("puts(\"0\");"));
    dir.write("pile/unlimited.c", gather_with("< level", "< 99"))
        .write("pile/one_more.c", gather_with("< level", "<= level"));
    dir.judge("harden gather pile --tests tests --cases 400 --seed 1")
        .expect(0, "Added 1 test")
        .snapshot("harden");
    assert_eq!(dir.read("tests/harden-001.in"), sample);
    assert!(dir.path("tests/harden-002.out").exists());
    dir.judge("test gather pile --tests tests").expect(1, "4 solutions: 1 AC, 3 WA");
}
