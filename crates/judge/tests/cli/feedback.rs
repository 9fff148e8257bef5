//! `judge grade`: what students get to see, and grading again.

use std::time::{Duration, Instant};

use crate::grading::{doubling, passing, summary};
use crate::support::{Ended, Workdir, c_main, c_printing, gather_with, need};

const SECRET: &str = "730419";

/// The task is to double a number. Its secret tests have [`SECRET`] in them, and one is tiny.
fn with_secrets() -> Workdir {
    let dir = Workdir::new();
    dir.write("p/problem.yaml", "").write_test("p/data/sample/1", "1\n", "2\n");
    dir.write_test("p/data/secret/big", &format!("{SECRET}0\n"), "14608380\n").write_test(
        "p/data/secret/tiny",
        "500\n",
        "1000\n",
    );
    dir.write("p/submissions/accepted/a.c", c_printing("2 * n"));
    dir.write(
        "in/Quincy.py",
        "n = int(input())\nif n >= 500:\n    raise ValueError(n)\nprint(2 * n)\n",
    );
    dir.write(
        "in/Rosalind.c",
        c_main("int n; scanf(\"%d\", &n); printf(\"Got %d: \", n); printf(\"%d\", 2 * n);"),
    );
    dir.write("in/Severin.c", "#include <stdio.h>\nint a[9];\nint main() {\nint n; scanf(\"%d\", &n);\na[n / 1000 * 1000] = 1;\nprintf(\"%d\", 2 * n + a[1]);\n}");
    dir
}

/// The three pages, each checked for what it must not hold.
fn pages(dir: &Workdir) -> [String; 3] {
    let names = ["Quincy", "Rosalind", "Severin"];
    names.map(|name| {
        let page = dir.read(&format!("out/feedback/{name}/feedback.html"));
        let others = names.into_iter().filter(|other| *other != name);
        for forbidden in others.chain([SECRET, "14608380", "<pre>500</pre>", "ValueError: 500\n"]) {
            assert!(!page.contains(forbidden), "{forbidden} in {page}");
        }
        page
    })
}

#[test]
fn a_secret_test_gives_a_verdict_and_a_line_and_no_more() {
    need!("c", "python");
    let dir = with_secrets();
    dir.judge("grade p in --out out").expect(0, "3 students");
    let [crash, prompt, overrun] = pages(&dir);
    assert!(crash.contains("Quincy.py:3: on a secret test") && !crash.contains("ValueError:"));
    assert!(
        prompt.contains("Test sample/1.")
            && prompt.contains("Hint: it prints the right answer with other text")
    );
    assert!(
        overrun.contains("Severin.c:5: on a secret test")
            && overrun.contains("RE</span> secret/big")
    );
    assert!(dir.read("out/report.html").contains(SECRET));

    // As a plain folder, all are secret.
    dir.judge("grade p/data in --out out").expect(0, "3 students");
    assert!(pages(&dir)[1].contains("fails only on secret tests"));
}

#[test]
fn a_new_input_is_shown_but_never_one_that_a_secret_test_has() {
    need!("c", "python");
    let dir = with_secrets();
    dir.write("make.py", "import random; print(random.randint(499, 503))");
    dir.judge("grade p in --out out --generator make.py").expect(0, "3 students");
    assert!(
        pages(&dir)[0].contains("none of the tests") && pages(&dir)[0].contains("<pre>501</pre>")
    );

    dir.write_test("p/data/secret/x", " 501\n", "1002\n")
        .judge("grade p in --out out --generator make.py")
        .expect(0, "");
    let [page, ..] = pages(&dir);
    assert!(page.contains("<pre>502</pre>"), "{page}");
}

#[test]
fn the_pages_fit_a_phone_and_run_nothing() {
    need!("c", "chromium");
    let dir = Workdir::new();
    let hostile = "<img src=x onerror=alert(1)>".to_owned() + &"W".repeat(40);
    for name in [&hostile, "b"] {
        dir.write(format!("in/{name}/<script>.c"), gather_with("< level", "< 99"));
    }
    dir.write("in/c.c", "#error <script>")
        .judge("grade gather in --out out")
        .expect(0, "same as b");
    let pages = [("report.html", "true,0,2,1,14"), ("feedback/b/feedback.html", "true,0,1,0,0")];
    for (page, wanted) in pages {
        let counts = "all('script, img'), all('article > .evidence svg.board'), all('dt'), Math.min(14, all('.chart tr'))";
        assert_eq!(dir.on_a_phone(&format!("out/{page}"), counts), wanted);
    }
}

#[test]
fn grading_again_runs_only_what_changed_and_keeps_what_was_edited() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).write("in/bo.c", passing(7)).write("in/cy.c", passing(1));
    dir.judge("grade p in --out out").expect(0, "3 students");

    // With no compiler, only what is remembered can give marks.
    let mut unchanged = dir.command("grade p in --out out");
    let run = Ended::of(unchanged.env("PATH", "").env("XDG_CACHE_HOME", dir.path("empty")));
    assert!(!run.expect(0, "median 70").out.contains("moved"));

    let run = Ended::of(dir.command("grade p in --out out --fresh").env("PATH", ""));
    run.expect(3, "3 not marked");
    dir.judge("grade p in --out out").expect(0, "ann: from no mark to 100");

    let edited = dir.read("out/marks.csv").replace(",70,", ",75,");
    dir.write("out/marks.csv", &edited).write("out/feedback/bo/feedback.html", "See me.");
    assert!(!dir.judge("grade p in --out out").expect(0, "").out.contains("is kept"));
    std::fs::remove_file(dir.path("in/cy.c")).unwrap();
    dir.write("in/di.c", passing(2)).write("p/10.ans", "0\n");
    let run = dir.judge("grade p in --out out");
    run.expect(
        0,
        "Marks that moved\n  ann: from 100 to 90\n  bo: from 70 to 80\n  di: from no mark to 30\n  cy: from 10 to no mark\n",
    );
    run.expect(0, "out/marks.csv is not as the judge wrote it, so it is kept; the new one is out/newer/marks.csv");
    assert_eq!(
        [dir.read("out/marks.csv"), dir.read("out/feedback/bo/feedback.html")],
        [edited, "See me.".into()]
    );
    assert!(
        dir.read("out/newer/marks.csv").contains("bo,,80,")
            && !dir.path("out/feedback/cy").exists()
    );

    std::fs::remove_file(dir.path("out/marks.csv")).unwrap();
    dir.judge("grade p in --out out").expect(0, "");
    assert!(
        summary(&dir, &["score"]) == ["90", "80", "30"]
            && !dir.path("out/newer/marks.csv").exists()
    );
}

#[test]
fn a_mark_follows_a_new_compiler_library_or_header() {
    need!("c", "python");
    let dir = doubling();
    let mut ask = dir.command_of("python3", "-c 'import site; print(end=site.USER_SITE)'");
    let site = Ended::of(ask.env("PYTHONUSERBASE", dir.path("base"))).out;
    for module in ["installed", "mine"] {
        dir.write(
            format!("in/{module}.py"),
            format!("import {module}_k\nprint({module}_k.K * int(input()))"),
        );
    }
    dir.write("in/header.c", format!("#include <k.h>\n{}", c_printing("K * n")));
    dir.write("lib/mine_k.py", "K = 3").write("lib/k.h", "#define K 3");
    dir.write("in/shell.sh", "").write("tool", "old");
    dir.write(
        "languages.toml",
        "[sh]\nextensions = ['sh']\nversion = ['/bin/cat', 'TOOL']\nlocate = ['/bin/cat', 'TOOL']\ntool = 'sh'\n\
         run = ['{tool}', '-c', '[ {1} = new ] && read n && echo $((2 * n))']"
            .replace("TOOL", dir.path("tool").to_str().unwrap()),
    );
    let marks = || {
        let mut grade = dir.command("grade p in --out out --languages languages.toml");
        grade.env("PYTHONUSERBASE", dir.path("base")).env("PYTHONPATH", "lib").env("CPATH", "lib");
        Ended::of(&mut grade).expect(0, "4 students");
        summary(&dir, &["score"])
    };
    assert_eq!(marks(), ["0"; 4]);
    dir.write(format!("{site}/installed_k.py"), "K = 2");
    assert_eq!(marks(), ["0", "100", "0", "0"]);
    dir.write("lib/mine_k.py", "K = 2").write("lib/k.h", "#define K 2").write("tool", "new");
    assert_eq!(marks(), ["100"; 4]);
}

#[test]
fn a_roster_with_outdated_marks_goes_with_a_note() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).write("list.csv", "name\nann\n");
    dir.judge("grade p in --out out --roster list.csv").expect(0, "out/roster.csv");
    dir.judge("grade p in --out out").expect(0, "roster.csv had earlier marks and is removed");
}

#[test]
fn the_marks_of_another_problem_are_replaced_only_on_request() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).judge("grade p in --out out").expect(0, "median 100");
    dir.judge("grade one in --out out").expect(2, "holds the marks of another problem");
    assert_eq!(summary(&dir, &["score"]), ["100"]);
    std::fs::rename(dir.path("p"), dir.path("moved")).unwrap();
    dir.write("moved/1.ans", "0").judge("grade moved in --out out").expect(0, "from 100 to 90");
    dir.judge("grade one in --out out --fresh").expect(0, "from 90 to 0");
    dir.write("one/1.ans", "2").judge("grade one in --out out").expect(0, "from 0 to 100");
}

#[test]
fn a_mark_of_the_roster_gives_way_only_to_a_program_and_with_a_note() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).write("in/bo.c", passing(7)).write("in/cy.pdf", "");
    dir.write("list.csv", "name,week 1\nann,100\nbo,90\ncy,80\n");
    dir.judge("grade p in --out out --roster list.csv --column 'week 1'")
        .expect(0, "replaces marks that the roster had: bo from 90 to 70.00\n");
    assert!(dir.read("out/roster.csv").ends_with("bo,70.00\r\ncy,80\r\n"));
}

#[test]
fn a_program_that_times_out_on_the_smallest_tests_is_spared_the_rest() {
    need!("c");
    let dir = doubling();
    dir.write("p/10.in", "1010\n\n\n");
    dir.write("in/ann.c", c_main("int n; scanf(\"%d\", &n); while (n < 1010) {} puts(\"2020\");"));
    dir.judge("grade p in --out out --time-limit 0.1").expect(0, "5 smallest tests");
    assert_eq!(summary(&dir, &["verdict", "score"]), ["TLE|0"]);
    dir.judge("grade p in --out out --time-limit 0.1 --all").expect(0, "ann: from 0 to 10");
}

#[test]
fn an_interrupted_run_keeps_what_is_finished() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).write("in/bo.c", c_main("sleep(20);"));
    let mut judge = dir.command("grade p in --out out --jobs 1 --time-limit 20").spawn().unwrap();
    let started = Instant::now();
    while !dir.path("out/sources/bo").exists() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(20));
    }
    let id = rustix::process::Pid::from_child(&judge);
    rustix::process::kill_process(id, rustix::process::Signal::INT).unwrap();
    assert!(judge.wait().unwrap().code() == Some(130) && !dir.path("out/marks.csv").exists());

    dir.write("in/bo.pdf", "");
    std::fs::remove_file(dir.path("in/bo.c")).unwrap();
    let mut again = dir.command("grade p in --out out --time-limit 20");
    Ended::of(again.env("PATH", "")).expect(0, "1 pass every test");
}
