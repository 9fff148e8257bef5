//! The report files, with names and output that try to be more than text.

use serde_json::json;

use crate::classes::class;
use crate::support::{Ended, Workdir, c_main, gather_with, need};

const HOSTILE: &str = "=1+1<img src=x onerror=alert(1)>\x1b[2J\u{ffff}\n.c";

fn hostile_class() -> (Workdir, Ended) {
    let dir = class();
    dir.write("class/s3/main.c", gather_with("j < 8", "j < 7"));
    dir.write(HOSTILE, c_main(r#"puts("</pre><script>alert(1)</script>\x1b]0;x\a\xef\xbf\xbf]]>"); fputs("\x1b[31m\1", stderr);"#));
    let run = Ended::of(
        dir.command("test gather --json r.json --junit r.xml --csv r.csv --html r.html class")
            .arg(HOSTILE),
    );
    (dir, run)
}

#[test]
fn names_and_output_stay_text_in_every_format() {
    need!("c");
    let (dir, run) = hostile_class();
    let alone = Ended::of(dir.command("test gather").arg(HOSTILE));
    for text in [&run.out, &alone.out, &dir.read("r.xml"), &dir.read("r.csv"), &dir.read("r.html")]
    {
        assert!(
            !text.contains(['\x1b', '\x07', '\x01', '\u{ffff}']) && text.contains("\\u{1b}[2J"),
            "{text}"
        );
    }
    assert!(
        !["<script", "<img", "src=\"", "url(http"]
            .iter()
            .any(|markup| dir.read("r.html").contains(markup))
    );

    let sheet = dir.read("r.csv");
    let mut reader = csv::Reader::from_reader(sheet.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((&rows[4][0], &rows[4][2], &rows[4][4]), ("class/张伟/main.c", "WA", "100"));
    assert!(rows[5][0].starts_with("'=1+1"));
}

#[test]
fn junit_is_xml_with_a_failure_for_each_rejected_solution() {
    need!("c", "xmllint");
    let (dir, _) = hostile_class();
    Ended::of(&mut dir.command_of(
        "xmllint",
        "--xpath 'concat(count(//testsuite), \"/\", count(//failure), \"/\", /*/@failures)' r.xml",
    ))
    .expect(0, "6/5/5");
}

#[test]
fn the_page_fits_a_phone_and_runs_nothing() {
    need!("c", "chromium");
    let (dir, _) = hostile_class();
    let counts =
        "all('script, img'), all('article'), all('svg.board'), all('polyline') > 0, all('dt')";
    assert_eq!(dir.on_a_phone("r.html", counts), "true,0,5,4,true,2");
}

#[test]
fn the_json_keeps_its_documented_shape() {
    need!("c");
    let dir = Workdir::new();
    dir.write("wrong.c", c_main("puts(\"0\");")).write("t/004-levels.in", "1 2\n11\n");
    let mut report = dir.judge("test gather wrong.c --tests t --json -").json();
    for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(report["solutions"][0]["tests"][0][figure].take().is_number());
    }
    assert!(report["sandbox"].take().is_boolean());
    assert_eq!(report["solutions"][0]["failure"]["expected"], json!("-1\n"));
    insta::assert_snapshot!(format!("{report:#}"));
}
