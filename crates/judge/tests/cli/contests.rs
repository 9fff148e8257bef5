//! `judge verify` on several problems.

use serde_json::json;

use crate::support::{Workdir, c_printing, need};

fn contest() -> Workdir {
    let dir = Workdir::new();
    for (name, expression) in [("a", "n"), ("b", "n + 1")] {
        dir.write(format!("c/problems/{name}/problem.yaml"), "").write_test(
            &format!("c/problems/{name}/data/secret/1"),
            "1\n",
            "1\n",
        );
        dir.write(format!("c/problems/{name}/submissions/accepted/s.c"), c_printing(expression));
    }
    dir.write("c/.git/x/problem.yaml", "").write("c/problems/a/attachments/problem.yaml", "");
    dir
}

#[test]
fn a_contest_ends_with_a_table_of_its_problems() {
    need!("c");
    let dir = contest();
    let ended = dir.judge("verify c");
    let last: Vec<Vec<_>> = ended
        .expect(1, "== c/problems/b")
        .out
        .lines()
        .rev()
        .take(4)
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(last[0].join(" "), "2 problems: 1 ok, 1 failed; not checked: parts of 2 problems");
    assert_eq!(
        [&last[3][..2], &last[2][..2]],
        [["c/problems/a", "ok"], ["c/problems/b", "failed"]]
    );
    dir.write("c/problems/b/data/secret/1.ans", "2\n");
    dir.judge("verify c/problems/b c/problems/a").expect(0, "2 problems: 2 ok");
    dir.judge("verify c/problems/a nowhere").expect(2, "cannot read nowhere");
}

#[test]
fn a_problem_that_is_refused_stops_no_other_and_is_in_every_report() {
    need!("c");
    let dir = contest();
    dir.write("c/problems/b/problem.yaml", "type: <odd>")
        .write("c/problems/d/init.yml", "test_cases: []");
    for _ in 0..2 {
        dir.judge("verify c --json r.json --junit r.xml --csv r.csv --html r.html")
            .expect(2, "3 problems: 1 ok, 2 failed");
    }
    let report: serde_json::Value = serde_json::from_str(&dir.read("r.json")).unwrap();
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(
        json!(problems.iter().map(|problem| &problem["ok"]).collect::<Vec<_>>()),
        json!([true, false, false])
    );
    assert!(problems[2]["error"].as_str().unwrap().contains("a DMOJ problem"));
    assert_eq!(report["solutions"][0]["path"], "c/problems/a/submissions/accepted/s.c");
    assert!(
        dir.read("r.xml").contains("errors=\"2\"") && dir.read("r.csv").contains("s.c,C,AC,1,1,")
    );
    assert!(
        dir.read("r.html").contains("odd&#62; problems")
            && dir.read("r.html").contains("accepted/s.c")
    );
}

#[test]
fn a_contest_may_be_a_zip_or_hold_zips() {
    need!("c", "python");
    let dir = contest();
    dir.shell("cd c/problems && python3 -m zipfile -c b.zip b && rm -r b && cd ../.. && python3 -m zipfile -c c/notes.zip one && python3 -m zipfile -c c.zip c");
    for name in ["c", "c.zip"] {
        dir.judge(&format!("verify {name}")).expect(1, "2 problems: 1 ok, 1 failed");
    }
}

#[test]
fn a_deep_problem_is_found_and_a_link_out_of_the_contest_is_not_followed() {
    need!("c");
    let dir = contest();
    std::fs::create_dir_all(dir.path("finals/day2/open")).unwrap();
    std::fs::rename(dir.path("c/problems/a"), dir.path("finals/day2/open/a")).unwrap();
    std::os::unix::fs::symlink("../c/problems/b", dir.path("finals/b")).unwrap();
    dir.judge("verify finals")
        .expect(2, "b: a link that leads outside")
        .expect(2, "1 ok, 1 failed");
}
