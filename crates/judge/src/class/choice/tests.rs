use std::fs;

use tempfile::TempDir;

use super::*;
use crate::build::cache::Cache;
use crate::class::download::HandIn;

const MAIN: &str = "int main() {}";

/// The name of the chosen file, the plain names of all that builds with it, and those of its rivals.
fn chosen(files: &[(&str, &str)]) -> String {
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path().join("hand-in");
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    fs::write(scratch.path().join("none.toml"), "").unwrap();
    let languages = Languages::load(Some(&scratch.path().join("none.toml")), &[]).unwrap();
    let hand_in = HandIn { label: Default::default(), parts: vec![(folder, String::new())] };
    let cache = Cache::at(scratch.path().join("cache")).unwrap();
    let own = OwnFiles::of(&hand_in, &languages, &cache).unwrap();
    let Some(program) = choose(&own, "Sums", &languages) else { return String::new() };
    let files: Vec<_> = program.files.iter().map(|(name, _)| name.display().to_string()).collect();
    format!("{} | {} | {}", program.name, files.join(" "), program.rivals.join(", "))
}

#[test]
fn each_step_of_the_rule_outweighs_the_later_ones() {
    let long = "int main() { return 0; }";
    let cases = [
        (("test.c", MAIN), ("main.c", "// int main() {}\nint f;"), "test.c | test.c main.c | "),
        (("test.py", "input()"), ("main.py", "print(1)"), "test.py | test.py | main.py"),
        (("z.c", MAIN), ("tests/main.c", long), "z.c | z.c | tests/main.c"),
        (("z.c", MAIN), ("a_brute.c", long), "z.c | z.c | a_brute.c"),
        (("run.py", "import main"), ("main.py", "x = 1 + 2"), "run.py | run.py main.py | "),
        (("z/sums.c", MAIN), ("main.c", long), "z/sums.c | z/sums.c | main.c"),
        (("z/Solution.c", MAIN), ("a.c", long), "z/Solution.c | z/Solution.c | a.c"),
        (("z.c", MAIN), ("a/a.c", long), "z.c | z.c | a/a.c"),
        (
            ("z.c", long),
            ("a.c", "int main() {} // long, but only for a comment"),
            "z.c | z.c | a.c",
        ),
        (("a.c", MAIN), ("b.c", MAIN), "a.c | a.c | b.c"),
    ];
    for (one, other, wanted) in cases {
        assert_eq!(chosen(&[one, other]), wanted);
    }
}

#[test]
fn the_last_version_of_a_file_counts_under_its_plain_name() {
    let versions = ["main.c", "main (2).c", "main(1).c", "main - Copy.c"].map(|name| (name, MAIN));
    assert!(chosen(&versions).starts_with("main (2).c | main.c | "));
    assert_eq!(chosen(&versions).matches(", ").count(), 2);
    assert_eq!(chosen(&[("a - Copy.c", MAIN), ("a.c", MAIN)]), "a.c | a.c | a - Copy.c");
    assert_eq!(chosen(&[("a.c.txt", MAIN), ("a.c (1).txt", MAIN)]), "a.c (1).txt | a.c | a.c.txt");
    assert_eq!(chosen(&[("a-1.c", MAIN), ("a(2027).c", "")]), "a-1.c | a-1.c a(2027).c | ");
}

#[test]
fn leftovers_and_other_files_are_no_program() {
    let names =
        ["a.c~", "a.c.bak", "tempCodeRunnerFile.c", "CMakeFiles/id.c", ".idea/a.c", "a.h", "a.txt"];
    assert_eq!(chosen(&names.map(|name| (name, MAIN))), "");
}

#[test]
fn a_program_gets_the_files_that_it_needs_and_no_others() {
    let cases: [(&[_], _); 6] = [
        (
            &[
                ("v2/main.c", "#include \"u.h\"\nint main() {}"),
                ("v2/u.c", ""),
                ("v2/u.h", ""),
                ("u.c", ""),
                ("w.h", ""),
            ],
            "v2/main.c | v2/main.c v2/u.c v2/u.h | ",
        ),
        (&[("main.c", MAIN), ("a.py", "1"), ("test_u.c", "")], "main.c | main.c | a.py"),
        (
            &[
                ("A.java", "class A { void main() { B.f(); } }"),
                ("B.java", "class B { void main() { f(1, 2, 3); } }"),
            ],
            "A.java | A.java B.java | ",
        ),
        (
            &[
                ("a.py", "from p.u import f"),
                ("p/__init__.py", ""),
                ("p/u.py", "import v"),
                ("v.py", ""),
                ("w.py", ""),
            ],
            "a.py | a.py p/__init__.py p/u.py v.py | ",
        ),
        (
            &[("a.py", "1"), ("test_a.py", "import a"), ("b/c.py", "2")],
            "a.py | a.py | b/c.py, test_a.py",
        ),
        (
            &[
                ("src/main.rs", "mod u; fn main() {}"),
                ("src/u/mod.rs", "mod v;"),
                ("src/u/v.rs", ""),
                ("src/w.rs", ""),
            ],
            "src/main.rs | src/main.rs src/u/mod.rs src/u/v.rs | ",
        ),
    ];
    for (files, wanted) in cases {
        assert_eq!(chosen(files), wanted);
    }
}
