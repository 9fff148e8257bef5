//! The files that a package's programs are built from, start from, and find beside them.

use crate::support::{V2025, c_main, need, package_with};

fn printing_file(name: &str) -> String {
    c_main(&format!(
        "FILE *f = fopen({name:?}, \"r\"); for (int c; (c = getc(f)) > 0;) putchar(c);"
    ))
}

#[test]
fn included_files_join_every_solution_and_replace_its_own() {
    need!("c", "python");
    let dir = package_with(&format!("{V2025}constants: {{word: ok}}"), "ok", "");
    dir.write("p/include/c/driver.c", c_main("extern char *word; puts(word);"))
        .write("p/submissions/accepted/a.c", "char *word = \"ok\";")
        .write("p/include/default/word.txt", "{{word}}")
        .write("p/submissions/accepted/b/main.py", "print(open('word.txt').read())")
        .write("p/submissions/accepted/b/word.txt", "no");
    dir.judge("verify p").expect(0, "2 AC");
    dir.write("p/include/python3/__main__.py", "import mine\nprint(mine.word)")
        .write("mine.py", "word = 'ok'");
    dir.judge("test p mine.py p/submissions/accepted/a.c").expect(0, "2 AC");
}

#[test]
fn a_tests_files_are_there_for_that_test_alone() {
    need!("c");
    for metadata in [V2025, ""] {
        let dir = package_with(metadata, "first", "");
        dir.write("p/data/secret/g/1.files/deep/map.in", "first")
            .write("p/submissions/accepted/a.c", printing_file("deep/map.in"));
        dir.write_test("p/data/secret/g/2", "", "second")
            .write("p/data/secret/g/2.files/deep/map.in", "second");
        dir.write(
            "p/input_validators/v.c",
            c_main("return fopen(\"deep/map.in\", \"r\") ? 42 : 43;"),
        );
        dir.judge("verify p").expect(0, "2/2");
        dir.write_test("p/data/secret/g/3", "", "second")
            .judge("verify p")
            .expect(1, "3: p/input_validators/v.c rejects");
    }
}

#[test]
fn a_program_finds_its_own_files() {
    need!("c");
    let dir = package_with("validation: custom", "", "ok");
    let reads_code =
        c_main("int code; fscanf(fopen(\"code.txt\", \"r\"), \"%d\", &code); return code;");
    for folder in ["input_validators/v", "output_validators/v"] {
        dir.write(format!("p/{folder}/v.c"), &reads_code)
            .write(format!("p/{folder}/code.txt"), "42");
    }
    dir.write("p/input_validators/script/run", "#!/bin/sh\ncat > copy && exec ./inner")
        .write("p/input_validators/script/inner", "#!/bin/sh\nexit 42");
    dir.write("p/input_validators/limit.h", "#define CODE 42")
        .write("p/input_validators/w.c", "#include \"limit.h\"\nint main() { return CODE; }");
    dir.write("p/submissions/accepted/b/b.c", printing_file("table"))
        .write("p/submissions/accepted/b/table", "ok");
    dir.judge("verify p").expect(0, "2 AC; no unexpected verdict\n");
}

#[test]
fn a_solution_writes_files_only_where_the_problem_allows_it() {
    need!("c", "sandbox");
    let writes = c_main(
        "if (fopen(\"left\", \"r\")) return 1; fputs(\"\", fopen(\"left\", \"w\")); fflush(stdout); puts(fopen(\"left\", \"r\") ? \"ok\" : \"no\");",
    );
    for (metadata, code, message) in [
        (format!("{V2025}allow_file_writing: true"), 0, "passed 2 tests"),
        (String::new(), 0, "passed 2 tests"),
        (V2025.to_owned(), 1, "fails test secret/g/1"),
    ] {
        let dir = package_with(&metadata, "ok", "ok");
        dir.write_test("p/data/secret/g/2", "", "ok").write("a.c", &writes);
        dir.judge("test p a.c --jobs 1").expect(code, message);
    }
}

#[test]
fn a_submission_starts_where_the_package_says() {
    need!("c", "java", "python");
    let dir = package_with(V2025, "ok", "ok");
    for (class, word) in [("Aid", "ok"), ("Main", "no")] {
        let source = format!(
            "public class {class} {{ public static void main(String[] a) {{ System.out.println({word:?}); }} }}"
        );
        dir.write(format!("p/submissions/accepted/java/{class}.java"), &source);
        dir.write(format!("p/submissions/wrong_answer/java/{class}.java"), &source);
        dir.write(
            format!("p/submissions/accepted/python/{}.py", class.to_lowercase()),
            format!("print({word:?})"),
        );
    }
    dir.write("p/submissions/accepted/odd.txt", "print('ok')").write(
        "p/submissions/submissions.yaml",
        "accepted/java: {entrypoint: Aid}\naccepted/python: {entrypoint: aid.py}\naccepted/odd.txt: {language: python3}",
    );
    dir.judge("verify p").expect(0, "4 AC, 1 WA; no unexpected");
    dir.judge("test p p/submissions/accepted/python")
        .expect(0, "AC  p/submissions/accepted/python ");
}

#[test]
fn only_the_entry_point_starts_whatever_is_named_like_it_or_was_built_before() {
    need!("c", "java", "python", "rust");
    let dir = package_with(V2025, "ok", "ok");
    let java = |class: &str, word: &str| {
        format!(
            "public class {class} {{ public static void main(String[] a) {{ System.out.println(\"{word}\"); }} }}"
        )
    };
    let files = [
        ("java/Main.java", java("Main", "no")),
        ("java/MyMain.java", java("MyMain", "ok")),
        ("python/lib/main.py", "print('no')".to_owned()),
        ("python/main.py", "print('ok')".to_owned()),
        ("rust/a.rs", "fn main() { println!(\"no\") }".to_owned()),
        ("rust/b.rs", "fn main() { println!(\"ok\") }".to_owned()),
    ];
    for (name, text) in files {
        dir.write(format!("p/submissions/accepted/{name}"), text);
    }
    for (entry, code, tally) in [("a.rs", 1, "3 AC, 1 WA"), ("b.rs", 0, "4 AC")] {
        let settings = format!(
            "accepted/java: {{entrypoint: MyMain.java}}\naccepted/rust: {{entrypoint: {entry}}}"
        );
        dir.write("p/submissions/submissions.yaml", settings).judge("verify p").expect(code, tally);
    }
}
