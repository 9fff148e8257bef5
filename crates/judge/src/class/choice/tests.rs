use std::fs;

use tempfile::TempDir;

use super::*;
use crate::build::cache::Cache;
use crate::class::download::HandIn;

const MAIN: &str = "int main() {}";

/// What `look` sees in the program that is chosen from `files`.
fn with_program<T>(files: &[(&str, &str)], look: impl Fn(ChosenProgram) -> T) -> Option<T> {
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
    choose(&own, "Sums", &languages).map(look)
}

/// The name of the chosen file, the plain names of all that builds with it, and those of its rivals.
fn chosen(files: &[(&str, &str)]) -> String {
    let describe = |program: ChosenProgram| {
        let files: Vec<_> =
            program.files.iter().map(|(name, _)| name.display().to_string()).collect();
        format!("{} | {} | {}", program.name, files.join(" "), program.rivals.join(", "))
    };
    with_program(files, describe).unwrap_or_default()
}

/// Whether the attempts to build `files` are of the `wanted` names and texts.
fn is_built_as(files: &[(&str, &str)], wanted: &[&[(&str, &str)]]) -> bool {
    let is_so = |program: ChosenProgram| {
        let tree = |files: &&[(&str, &str)]| {
            let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
            SourceTree::of_files("".as_ref(), program.language, files).digest().unwrap()
        };
        program.attempts.iter().map(|it| it.digest().unwrap()).eq(wanted.iter().map(tree))
    };
    with_program(files, is_so).unwrap()
}

#[test]
fn includes_become_exact_and_a_second_attempt_leaves_out_what_is_not_named() {
    let files =
        [("p/src/a.c", "#include <U.h>\nint main() {}"), ("p/include/u.h", ""), ("p/v.c", "")];
    let (main, header) =
        (("src/a.c", "#include \"../include/u.h\"\nint main() {}"), ("include/u.h", ""));
    assert!(is_built_as(&files, &[&[main, header, ("v.c", "")], &[main, header]]));
    let python = [("a.py", "#include \"B.py\"\r\nimport b"), ("b.py", "")];
    assert!(is_built_as(&python, &[&python]));
}

#[test]
fn c_is_built_into_cpp_with_the_linkage_that_is_declared() {
    for (declared, linkage) in [("extern \"C\" int f();", "C"), ("int f();", "C++")] {
        let (main, c) = (
            format!("{declared} {MAIN}"),
            format!("extern \"{linkage}\" {{\n#line 1\nint f;\n}}\n"),
        );
        let wanted: [&[_]; 2] = [&[("a.cpp", &*main), ("f.c.cpp", &*c)], &[("a.cpp", &*main)]];
        assert!(is_built_as(&[("a.cpp", &main), ("f.c", "int f;")], &wanted));
    }
    let included = [("a.cpp", "#include \"f.c\"\nint main() {}"), ("f.c", "")];
    assert!(is_built_as(&included, &[&included]));
}

#[test]
fn only_a_source_that_is_neither_a_program_nor_side_work_is_a_missing_helper() {
    let cases = [
        ("lib.rs", "", true),
        ("b.rs", "fn main() {}", false),
        ("tests.rs", "", false),
        ("b.h", "", false),
    ];
    for (name, text, is_missing) in cases {
        let files = [("main.rs", "fn main() {}"), (name, text)];
        assert_eq!(with_program(&files, |it| it.leaves_out_helpers), Some(is_missing), "{name}");
    }
}

#[test]
fn a_file_is_used_only_by_another_that_imports_it() {
    let cases = [
        ([("a.py", "import a, sys"), ("b.py", "1")], "a.py | a.py | b.py"),
        ([("a.pas", "var u: word;"), ("u.pas", "unit u;")], "a.pas | a.pas | "),
        ([("a.rs", "fn main() { u() }"), ("u.rs", "")], "a.rs | a.rs | "),
    ];
    for (files, wanted) in cases {
        assert_eq!(chosen(&files), wanted);
    }
}

#[test]
fn each_language_has_its_own_way_to_start_and_to_name_a_file() {
    let cases: [(&[_], _); 7] = [
        (
            &[("a.cs", "class A { void Main() {} }"), ("b.cs", "class Longer { int more; }")],
            "a.cs | a.cs b.cs | ",
        ),
        (&[("a.cs", "f();"), ("b.cs", "class Longer { int more; }")], "a.cs | a.cs b.cs | "),
        (
            &[("a.pas", "uses u;"), ("u.pas", "Unit u;"), ("v.pas", "unit v; interface")],
            "a.pas | a.pas u.pas | ",
        ),
        (
            &[("a.js", "require('./my-u')"), ("my-u.js", "1"), ("a.py", "")],
            "a.js | a.js my-u.js | ",
        ),
        (&[("a.go", "func main() { w() }"), ("u.go", ""), ("z/w.go", "")], "a.go | a.go u.go | "),
        (
            &[
                ("Main.java", "class B { void main() {} }"),
                ("B.java", "class B { void main() {} }"),
            ],
            "Main.java | Main.java | B.java",
        ),
        (
            &[
                ("ATest.java", "class T { void main() { f(1); } }"),
                ("z.kt", "fun main() {}"),
                ("main.kt", "fun main() {}"),
            ],
            "main.kt | main.kt | ATest.java, z.kt",
        ),
    ];
    for (files, wanted) in cases {
        assert_eq!(chosen(files), wanted);
    }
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
fn a_higher_version_in_the_name_goes_before_more_code() {
    let longer = "int unused; int main() {}";
    assert!(
        chosen(&[("a_v9.c", longer), ("a_V10.c", MAIN), ("a.c", longer)]).starts_with("a_V10.c")
    );
    assert!(chosen(&[("div1.c", longer), ("div2.c", MAIN)]).starts_with("div1.c"));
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
