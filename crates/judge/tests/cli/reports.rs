//! The report files, with names and output that try to be more than text.

use serde_json::json;

use crate::classes::class;
use crate::support::{Desk, Run, c_main, gather_with, need};

const HOSTILE: &str = "=1+1<img src=x onerror=alert(1)>\x1b[2J\u{ffff}\n.c";

fn hostile_class() -> (Desk, Run) {
    let desk = class();
    desk.write("class/s3/main.c", gather_with("j < 8", "j < 7"));
    desk.write(HOSTILE, c_main(r#"puts("</pre><script>alert(1)</script>\x1b]0;x\a\xef\xbf\xbf]]>"); fputs("\x1b[31m\1", stderr);"#));
    let run = Run::of(
        desk.command("test gather --json r.json --junit r.xml --csv r.csv --html r.html class")
            .arg(HOSTILE),
    );
    (desk, run)
}

#[test]
fn names_and_output_stay_text_in_every_format() {
    need!("c");
    let (desk, run) = hostile_class();
    let alone = Run::of(desk.command("test gather").arg(HOSTILE));
    for text in
        [&run.out, &alone.out, &desk.read("r.xml"), &desk.read("r.csv"), &desk.read("r.html")]
    {
        assert!(
            !text.contains(['\x1b', '\x07', '\x01', '\u{ffff}']) && text.contains("\\u{1b}[2J"),
            "{text}"
        );
    }
    assert!(
        !["<script", "<img", "src=\"", "url(http"]
            .iter()
            .any(|markup| desk.read("r.html").contains(markup))
    );

    let sheet = desk.read("r.csv");
    let mut reader = csv::Reader::from_reader(sheet.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((&rows[4][0], &rows[4][2], &rows[4][4]), ("class/张伟/main.c", "WA", "100"));
    assert!(rows[5][0].starts_with("'=1+1"));
}

#[test]
fn junit_is_xml_with_a_failure_for_each_rejected_solution() {
    need!("c", "xmllint");
    let (desk, _) = hostile_class();
    Run::of(&mut desk.command_of(
        "xmllint",
        "--xpath 'concat(count(//testsuite), \"/\", count(//failure), \"/\", /*/@failures)' r.xml",
    ))
    .expect(0, "6/5/5");
}

#[test]
fn the_page_fits_a_phone_and_runs_nothing() {
    need!("c", "chromium");
    let (desk, _) = hostile_class();
    let probe = "<iframe src=r.html width=360 onload=\"const d = this.contentDocument, all = s => d.querySelectorAll(s).length; \
        document.title = [d.documentElement.scrollWidth <= 360, all('script, img'), all('article'), all('svg.board'), all('polyline') > 0, all('dt')]\"></iframe>";
    desk.write("probe.html", probe);
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
        --disable-sync --allow-file-access-from-files --user-data-dir=profile --log-level=3 --timeout=60000 --dump-dom probe.html";
    // Chromium will not start as root with its own sandbox.
    let mut browser = desk.command_of("chromium", flags);
    Run::of(browser.args(rustix::process::getuid().is_root().then_some("--no-sandbox")))
        .expect(0, "<title>true,0,5,4,true,2</title>");
}

#[test]
fn the_json_keeps_its_documented_shape() {
    need!("c");
    let desk = Desk::new();
    desk.write("wrong.c", c_main("puts(\"0\");")).write("t/004-levels.in", "1 2\n11\n");
    let mut report = desk.judge("test gather wrong.c --tests t --json -").json();
    for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(report["solutions"][0]["tests"][0][figure].take().is_number());
    }
    assert!(report["sandbox"].take().is_boolean());
    assert_eq!(report["solutions"][0]["failure"]["expected"], json!("-1\n"));
    insta::assert_snapshot!(format!("{report:#}"));
}
