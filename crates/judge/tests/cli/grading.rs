//! `judge grade`: hand-ins as they come, rosters and marks.

use std::collections::BTreeMap;
use std::io::Cursor;

use crate::support::{Workdir, c_printing, need};

pub type Row = BTreeMap<String, String>;

/// The problem `p` doubles a number. Its ten tests have 1001 to 1010.
pub fn doubling() -> Workdir {
    let dir = Workdir::new();
    for number in 1..=10 {
        dir.write_test(
            &format!("p/{number}"),
            &format!("{}\n", 1000 + number),
            &format!("{}\n", 2000 + 2 * number),
        );
    }
    dir
}

/// Right on so many of those tests.
pub fn passing(count: u32) -> String {
    c_printing(&format!("n <= {} ? 2 * n : 0", 1000 + count))
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let files = files.iter().map(|(name, bytes)| Ok((name.to_string(), bytes)));
    knight_gen::support::files::write_zip(&mut bytes, files).unwrap();
    bytes.into_inner()
}

pub fn marks(dir: &Workdir) -> Vec<Row> {
    let sheet = dir.read("out/marks.csv");
    csv::Reader::from_reader(sheet.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Each row's `columns`, with bars between them.
pub fn summary(dir: &Workdir, columns: &[&str]) -> Vec<String> {
    let line =
        |row: &Row| columns.iter().map(|&column| &*row[column]).collect::<Vec<_>>().join("|");
    marks(dir).iter().map(line).collect()
}

/// A zip as Chinese Windows makes it: `name` is in GBK, and nothing says so.
fn zipped_in_gbk(name: &str, bytes: &[u8]) -> Vec<u8> {
    let gbk = encoding_rs::GBK.encode(name).0;
    let blank = "#".repeat(gbk.len());
    let mut zip = zipped(&[(&blank, bytes)]);
    for start in Vec::from_iter(memchr::memmem::find_iter(&zip, &blank)) {
        zip[start..][..gbk.len()].copy_from_slice(&gbk);
    }
    zip
}

#[test]
fn a_moodle_download_gives_one_row_for_each_student() {
    need!("c", "cpp", "java", "python");
    let dir = doubling();
    let (right, seven) = (passing(10), passing(7));
    let project = zipped(&[
        ("hw/src/main.cpp", b"#include <iostream>\n#include \"twice.h\"\n#include \"id.cpp\"\nint main() { int n; std::cin >> n; std::cout << id(twice(n)); }"),
        ("hw/include/twice.h", b"int twice(int);"),
        ("hw/src/twice.cpp", b"int twice(int n) { return 2 * n; }"),
        ("hw/src/id.cpp", b"int id(int n) { return n; }"),
        ("hw/cmake-build-debug/CMakeFiles/CMakeCXXCompilerId.cpp", b"int main() {}"),
        ("__MACOSX/hw/._main.cpp", b"junk"),
    ]);
    let files: [(&str, &[u8]); 16] = [
        ("Ann Lee_1/main.c", seven.as_bytes()),
        ("Ann Lee_1/main (1).c", right.as_bytes()),
        ("Ann Lee_2/main.c.txt", seven.as_bytes()),
        ("Ann Lee_1/notes.c", b"this is no program"),
        ("Bo_3/hw.zip", &project),
        ("张伟_4/作业.zip", &zipped_in_gbk("作业/程序.c", format!("// mine\n{}", seven.replace("; ", ";\n")).as_bytes())),
        ("Cy_5/App (1).java", b"package hw; public class App { public static void main(String[] a) { System.out.println(Util.twice()); } }"),
        ("Cy_5/Util.java", b"package hw; class Util { static int twice() { return 2 * new java.util.Scanner(System.in).nextInt(); } public static void main(String[] a) {} }"),
        ("Di_6/run.py", b"from lib.twice import twice\nprint(twice(int(input())))"),
        ("Di_6/lib/twice.py", b"def twice(n): return 2 * n"),
        ("=Ed_7/report.pdf", b"%PDF"),
        ("=Ed_7/work.ipynb", b"{}"),
        ("Flo_8/.DS_Store", b""),
        ("Gus_9/main.c", b"int main( {"),
        ("Hal_10/work.rar", b"Rar!"),
        ("Ida_11/work.zip", b"PK broken"),
    ];
    let named =
        files.map(|(name, bytes)| (name.replacen('/', "_assignsubmission_file_/", 1), bytes));
    dir.write("all.zip", zipped(&named.each_ref().map(|(name, bytes)| (&**name, *bytes))));
    let worksheet = "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\r\n\
        \"Participant 2\",\"Ann Lee\",\"Submitted for grading - 1 hour late\",,20.00,-\r\n\
        \"Participant 7\",=Ed,\"Submitted for grading\",,20.00,-\r\n\
        \"Participant 10\",Hal,\"Submitted for grading\",,20.00,-\r\n\
        \"Participant 12\",Jo,\"No submission\",,20.00,-\r\n";
    dir.write("roster.csv", worksheet);

    dir.judge("grade p all.zip --out out").expect(0, "11 students");
    let wanted = [
        "'=Ed|7|0|||no source file that the judge knows, only report.pdf, work.ipynb",
        "Ann Lee|1|100|main (1).c||main (1).c was judged, and not main.c",
        "Ann Lee|2|70|main.c.txt||",
        "Bo|3|100|hw/hw/src/main.cpp||",
        "Cy|5|100|App (1).java||",
        "Di|6|100|run.py||",
        "Flo|8|0|||the hand-in is empty",
        "Gus|9|0|main.c||",
        "Hal|10||||work.rar is no zip, so it was not opened",
        "Ida|11||||work.zip cannot be unpacked: invalid Zip archive: Could not find EOCD",
        "张伟|4|70|作业/作业/程序.c||",
    ];
    let columns = ["student", "id", "score", "program", "late", "remarks"];
    assert_eq!(summary(&dir, &columns), wanted);
    assert_eq!(summary(&dir, &["same_as"]).concat(), "张伟Ann Lee");
    assert!(dir.read("out/sources/Di_6_assignsubmission_file_/lib-twice.py").starts_with("def"));

    dir.judge("grade p all.zip --out out --roster roster.csv")
        .expect(0, "12 students")
        .expect(0, "8 not on the roster");
    let rows = summary(&dir, &columns);
    assert_eq!(
        [&rows[0], &rows[3]],
        ["Ann Lee|2|70|main.c.txt|late|", "Jo|12|0|||nothing was handed in"]
    );
    assert!(rows.contains(&"Di|6|100|run.py||matches nobody on the roster".to_owned()));
    let filled = dir.read("out/roster.csv");
    for row in [
        "late,14.00,20.00,-",
        "7,'=Ed,Submitted for grading,0.00",
        "Hal,Submitted for grading,,20",
        "Jo,No submission,0.00",
    ] {
        assert!(filled.contains(row), "{row}: {filled}");
    }
    knight_gen::support::files::extract(&dir.path("out/feedback.zip"), &dir.path("back"), 9)
        .unwrap();
    assert_eq!(std::fs::read_dir(dir.path("back")).unwrap().count(), 12);
    assert!(dir.read("back/Ann Lee_2_assignsubmission_file_/feedback.html").contains("70/100"));
}

#[test]
fn canvas_files_are_joined_by_student_and_the_gradebook_comes_back() {
    need!("c");
    let dir = doubling();
    dir.write(
        "in/leeann_LATE_11_501_main-1.c",
        format!("#include \"k.h\"\n{}", c_printing("K * n")),
    );
    dir.write("in/leeann_LATE_11_502_k-2.h", "#define K 2").write("in/wubo_12_503_a.c", passing(3));
    dir.write("in/xucy_13_text.html", "<p>soon</p>");
    let book = "Student,ID,Section,Quiz (7),Lab (8)\n    Points Possible,,,5,10\n\"Lee, Ann\",11,A,4,\n\"Wu, Bo\",12,A,,\n";
    dir.write("book.csv", book)
        .judge("grade p in --out out --roster book.csv")
        .expect(0, "under \"Lab (8)\"");
    let wanted = ["leeann|11|100|late|Lee, Ann", "wubo|12|30||Wu, Bo", "xucy|13|||"];
    assert_eq!(summary(&dir, &["student", "id", "score", "late", "roster_name"]), wanted);
    assert!(
        dir.read("out/roster.csv")
            .ends_with("\"Lee, Ann\",11,A,4,10.00\r\n\"Wu, Bo\",12,A,,3.00\r\n")
    );
    dir.judge("grade p in --out out --roster book.csv --column Quiz")
        .expect(0, "under \"Quiz (7)\"");
    dir.judge("grade p in --out out --roster book.csv --column ID").expect(2, "who is who");
    dir.judge("grade p in --out out --roster book.csv --column Exam")
        .expect(2, "no column \"Exam\"");
}

#[test]
fn repositories_and_plain_names_are_matched_to_a_roster() {
    need!("c");
    let dir = doubling();
    dir.write("hw-1-submissions/hw-1-ann-l/main.c", passing(10))
        .write("hw-1-submissions/hw-1-bo/README.md", "");
    dir.write("github.csv", "identifier,github_username,github_id,name\ns1,Ann-L,5,Ann\ns2,,,\n");
    dir.judge("grade p hw-1-submissions --out out --roster github.csv").expect(0, "3 students");
    assert_eq!(summary(&dir, &["student", "id", "score"]), ["ann-l|s1|100", "s2|s2|0", "bo|bo|0"]);

    dir.write("in/2027001_张伟.c", passing(1))
        .write("in/2027001_张伟.pdf", "")
        .write("in/作业李娜/a.c", passing(2));
    dir.write("in/lee ann.zip", zipped(&[("a.c", passing(3).as_bytes())]))
        .write("in/Bo.c", passing(4));
    let list = "学号,姓名\n2027001,张伟\n2027002,李娜\n2027003,Ann Lee\n2027004,Bo\n2027005,Bo\n";
    dir.write("in/list.csv", encoding_rs::GBK.encode(&format!("{list}2027006,欧阳明月\n")).0)
        .write("in/README.md", "");
    dir.judge("grade p in --out in/out --roster in/list.csv").expect(0, "README.md: not a hand-in");
    dir.judge("grade p in --out out --roster in/list.csv").expect(0, "no sure owner may be theirs");
    let wanted = [
        "2027001_张伟|2027001|10",
        "作业李娜|2027002|20",
        "lee ann|2027003|30",
        "Bo|2027004|",
        "Bo|2027005|",
        "欧阳明月|2027006|0",
        "Bo||40",
    ];
    assert_eq!(summary(&dir, &["student", "id", "score"]), wanted);
}

#[test]
fn a_lone_student_is_not_taken_for_a_class() {
    need!("c");
    let dir = doubling();
    for (name, student) in
        [("ann/main.c", "ann"), ("all/ann/a.c", "ann"), ("Ann_1_assignsubmission_file/a.c", "Ann")]
    {
        dir.write("in.zip", zipped(&[(name, passing(10).as_bytes())]))
            .judge("grade p in.zip --out out")
            .expect(0, "");
        assert_eq!(summary(&dir, &["student", "score"]), [format!("{student}|100")]);
    }
}

#[test]
fn a_missing_compiler_leaves_the_mark_empty() {
    need!("c");
    let dir = doubling();
    dir.write("in/ann.c", passing(10)).write("in/bo.pas", "begin end.");
    dir.write("none.toml", "[pascal]\ntool = \"no-such-compiler\"");
    dir.judge("grade p in --out out --languages none.toml").expect(3, "1 not marked");
    assert_eq!(summary(&dir, &["student", "score"]), ["ann|100", "bo|"]);
    assert!(dir.read("out/feedback/bo/feedback.html").contains("not been marked"));
}

#[test]
fn groups_give_the_mark_where_the_problem_has_them() {
    need!("c");
    let dir = Workdir::new();
    dir.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 1\n",
    );
    dir.write("p/data/secret/test_group.yaml", "max_score: 50");
    for (group, score, numbers) in [("a", 20, [1001, 1002]), ("b", 30, [1003, 1004])] {
        dir.write(format!("p/data/secret/{group}/test_group.yaml"), format!("max_score: {score}"));
        for number in numbers {
            dir.write_test(
                &format!("p/data/secret/{group}/{number}"),
                &format!("{number}\n"),
                &format!("{}\n", 2 * number),
            );
        }
    }
    dir.write("in/ann.c", passing(3)).judge("grade p in --out out").expect(0, "20/50");
    assert_eq!(summary(&dir, &["score", "best_score", "passed"]), ["20|50|3"]);

    dir.write("min/problem.yaml", "type: scoring\ngrading:\n  objective: min").write_test(
        "min/data/secret/1",
        "",
        "",
    );
    dir.judge("grade min in --out out").expect(2, "a lower score is better");
}

#[test]
fn a_wrong_call_is_refused_before_anything_is_written() {
    let dir = doubling();
    dir.write("in/a.c", "")
        .write("bad.zip", "PK")
        .write("list.csv", "a,b\n1,2\n")
        .write("none/.keep", "");
    dir.judge("grade p in/a.c --out out").expect(2, "neither a folder nor a zip");
    dir.judge("grade p bad.zip --out out").expect(2, "cannot unpack bad.zip");
    dir.judge("grade p none --out out").expect(2, "found no hand-ins");
    dir.judge("grade p in --out in").expect(2, "other than that of the hand-ins");
    dir.judge("grade p in --out out --roster list.csv").expect(2, "must name a column");
    assert!(!dir.path("out").exists());
}

#[test]
fn two_students_are_never_joined_and_doubt_gives_no_zero() {
    need!("python");
    let dir = doubling();
    let names = [
        "2027002_Ann Lee",
        "2027002_Bo Wu",
        "Cy Marie Xu",
        "Cy Xu",
        "张伟明",
        "Jose\u{301} Garci\u{301}a hw",
        "0027007",
        "2027008_Di",
        "2027008_Di_v2",
    ];
    for name in names {
        dir.write(format!("in/{name}.py"), "print(2 * int(input()))");
    }
    let list = "No,Student ID,Name\n1,2027001,Ann Lee\n2,2027002,Bo Wu\n3,2027003,Cy Xu\n4,2027004,张伟\n\
                5,2027005,José García\n6,27007,Ed\n7,2027008,Di\n";
    dir.write("list.csv", list).judge("grade p in --out out").expect(0, "8 students");
    let run = dir.judge("grade p in --out out --roster list.csv");
    assert!(!run.expect(0, "by a part of its name").out.contains("moved"));
    let wanted = [
        "Ann Lee|Ann Lee|",
        "2027002_Bo Wu|Bo Wu|100",
        "Cy Xu|Cy Xu|100",
        "张伟|张伟|",
        "Jose\u{301} Garci\u{301}a hw|José García|100",
        "0027007|Ed|100",
        "2027008_Di|Di|100",
        "2027002_Ann Lee||100",
        "Cy Marie Xu||100",
        "张伟明||100",
    ];
    assert_eq!(summary(&dir, &["student", "roster_name", "score"]), wanted);
}

#[test]
fn projects_build_as_they_did_at_home_or_get_no_mark() {
    need!("c", "cpp", "python", "rust");
    let dir = doubling();
    let main = |include: &str| format!("#include {include}\n{}", c_printing("twice(n)"));
    for (name, include, header) in
        [("angle", "<t.h>", "include/t.h"), ("windows", "\"Lib\\T.h\"", "lib/t.h")]
    {
        dir.write(format!("in/{name}/src/main.cpp"), main(include)).write(
            format!("in/{name}/{header}"),
            format!("{} int twice(int);", if name == "angle" { "extern \"C\"" } else { "" }),
        );
        dir.write(format!("in/{name}/t.c"), "int twice(int n) { return 2 * n; }");
    }
    dir.write("in/again/hw.zip", zipped(&[("a.c", passing(1).as_bytes())]));
    dir.write("in/again/hw (1).zip", zipped(&[("b.c", passing(9).as_bytes())]));
    dir.write("in/brackets/a.py", "from lib import (\n  t,\n)\nprint(t.K * int(input()))")
        .write("in/brackets/lib/t.py", "K = 2");
    dir.write("in/cargo/src/main.rs", "fn main() { hw::run() }")
        .write("in/cargo/src/lib.rs", "pub fn run() {}");
    dir.write("in/closed/gen.py", "print(1)")
        .write("in/closed/hw.rar", "")
        .write("in/ruby/main.rb", "")
        .write("in/ruby/gen.py", "print(1)");
    dir.write("in/twice/main.c", format!("int twice(int);\n{}", c_printing("twice(n)")));
    for helper in ["in/twice/t.c", "in/twice/t2.c"] {
        dir.write(helper, "int twice(int n) { return 2 * n; }");
    }
    dir.judge("grade p in --out out").expect(0, "4 not marked");
    let wanted = [
        "again|90",
        "angle|100",
        "brackets|100",
        "cargo|",
        "closed|",
        "ruby|",
        "twice|",
        "windows|100",
    ];
    assert_eq!(summary(&dir, &["student", "score"]), wanted);
}
