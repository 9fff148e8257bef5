//! Solutions as people write them, and languages as users set them up.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ended, Workdir, c_main, need, utf16};

#[test]
fn old_and_careless_cpp_builds_with_a_note() {
    need!("cpp");
    let visit = "#include <variant>\n#include <cstdio>\nusing namespace std;\nint visit[2];\nint main() { visit[0] = puts(\"ok\"); }";
    let gets = "#include <cstdio>\nint main() { char line[9]; gets(line); puts(\"ok\"); }";
    let int_max = "#include <cstdio>\nint y1 = INT_MAX;\nint main() { puts(\"ok\"); }";
    let newest = "#include <bit>\n#include <cstdio>\nint main() { if (std::popcount(ONLINE_JUDGE + 0u)) puts(\"ok\"); }";
    let link = "#include <bits/stdc++.h>\nint link[2];\nint main() { link[0] = puts(\"ok\"); }";
    let cases = [
        ("link.cpp", link.into(), "AC", "without <unistd.h>"),
        ("visit.cpp", visit.into(), "AC", "C++14 or older"),
        ("gets.cc", gets.into(), "AC", "only as C++11"),
        ("int_max.CPP", int_max.into(), "AC", "<climits>"),
        ("newest.cpp", newest.into(), "AC", "\"build_note\":null"),
    ];
    let dir = Workdir::new();
    dir.expect_verdicts("", &cases);
    dir.write("exact.toml", "[cpp]\nflags = ['-std=c++17']");
    dir.judge("test one batch/gets.cc --languages exact.toml").expect(1, "gets.cc:2:");
}

#[test]
fn a_precompiled_header_hides_no_macro() {
    need!("cpp");
    let checked = "#include <bits/stdc++.h>\nint main() { assert(false); puts(\"ok\"); }";
    let cases = [
        ("plain.cpp", checked.into(), "RE", "plain.cpp:2"),
        ("macro.cpp", format!("#define NDEBUG\n{checked}"), "AC", ""),
    ];
    Workdir::new().expect_verdicts("", &cases);
}

#[test]
fn java_builds_whatever_its_classes_are_called() {
    need!("java");
    let dir = Workdir::new();
    let main = "public static void main(String[] a) { System.out.println(\"马\".length() == 1 ? \"ok\" : \"no\"); }";
    dir.write(
        "a/第1题.java",
        format!("package 华为.od;\nclass Helper {{}}\npublic class 跳马 {{ {main} }}"),
    );
    dir.write("a/Main.java", format!("class Solution {{ {main} }}"));
    Ended::of(dir.command("test one a").env("LC_ALL", "C")).expect(0, "2 AC");
}

#[test]
fn sources_build_however_they_were_saved_and_named() {
    need!("c", "python", "rust");
    let dir = Workdir::new();
    let gbk_comment: &[u8] = b"\xcc\xf8\xc2\xed\r\n";
    dir.write(
        "my class/-o 'x'.c",
        utf16("int main() {\n return puts(\"ok\") < sqrt(0.0 * getchar()); }"),
    );
    dir.write("my class/@gbk.py", [b"# ", gbk_comment, b"print('ok')"].concat());
    dir.write(
        "my class/declared.py",
        b"# coding: gbk\n\xca\xc7 = 'ok'\n\xb7\xf1 = 'no'\nprint(\xca\xc7)",
    );
    dir.write(
        "my class/literal.c",
        b"int main() { return puts(sizeof \"\xce\xde\xb7\xa8\xb5\xbd\xb4\xef\" == 13 ? \"ok\" : \"no\") < 0; }",
    );
    dir.write(
        "my class/random.py",
        "\u{feff}import random\nif __name__ == '__main__':\n  random.seed(1); print('ok')",
    );
    dir.write(
        "my class/1 2.3.rs",
        [b"// ", gbk_comment, b"fn main() { println!(\"ok\") }"].concat(),
    );
    dir.judge("test one 'my class'").expect(0, "6 AC");
}

#[test]
fn a_source_in_another_encoding_prints_what_its_author_saw() {
    need!("c", "java", "python");
    let frames = [
        ("a.c", "#include <stdio.h>\nint main(void) { return puts(\"TEXT\") < 0; }"),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(\"TEXT\"); } }",
        ),
        ("a.py", "print('TEXT')"),
        ("stale.py", "# -*- coding: utf-8 -*-\nprint('TEXT')"),
    ];
    let texts = [
        (encoding_rs::GBK, "是"),
        (encoding_rs::SHIFT_JIS, "結果を表示します"),
        (encoding_rs::WINDOWS_1251, "Решения нет"),
    ];
    for (encoding, text) in texts {
        let dir = Workdir::new();
        for (name, frame) in frames {
            dir.write(format!("class/{name}"), encoding.encode(&frame.replace("TEXT", text)).0);
        }
        dir.write("class/converted.py", format!("# coding: gbk\nprint('{text}')"));
        dir.write("one/1.ans", text).judge("test one class").expect(0, "5 AC");
        dir.write("one/1.ans", encoding.encode(text).0).judge("test one class").expect(0, "5 AC");
    }
}

#[test]
fn a_source_and_its_tests_in_another_encoding_still_agree() {
    need!("c");
    let (dir, gbk) = (Workdir::new(), |text: &str| encoding_rs::GBK.encode(text).0.into_owned());
    let read = "char day[99]; scanf(\"%s\", day);";
    dir.write("one/1.in", gbk("星期一\n")).write("one/1.ans", "你好");
    dir.write(
        "a/words.c",
        gbk(&c_main(&format!("{read} if (!strcmp(day, \"星期一\")) puts(\"你好\");"))),
    );
    dir.write("a/bytes.c", gbk(&c_main(&format!("{read} if (strlen(day) == 6) puts(\"你好\");"))));
    dir.write("a/stray.c", [b"// caf\xe9\n", c_main("puts(\"你好\");").as_bytes()].concat());
    dir.judge("test one a").expect(0, "3 AC");
}

#[test]
fn a_slip_that_only_some_standards_share_does_not_end_the_fallbacks() {
    need!("cpp");
    let newer = "#include <cstdio>\nint main() { if (std::gcd(4, 6) == 2) puts(\"ok\"); }";
    Workdir::new()
        .expect_verdicts("", &[("a.cpp", newer.into(), "AC", "C++17, with standard headers")]);
}

#[test]
fn tools_are_found_behind_shims_and_links() {
    need!("java", "cpp");
    let dir = Workdir::new();
    let (javac, cpp) = (which::which("javac").unwrap(), which::which("g++").unwrap());
    dir.write("shims/javac", format!("#!/bin/sh\nexec {javac:?} \"$@\"\n"));
    fs::set_permissions(dir.path("shims/javac"), fs::Permissions::from_mode(0o755)).unwrap();
    std::os::unix::fs::symlink(cpp, dir.path("shims/g++")).unwrap();
    dir.write(
        "a/A.java",
        "class A { public static void main(String[] a) { System.out.println(\"ok\"); } }",
    )
    .write("a/a.cpp", "#include <iostream>\nint main() { std::cout << \"ok\"; }");
    let path = format!("{}:{}", dir.path("shims").display(), std::env::var("PATH").unwrap());
    Ended::of(dir.command("test one a").env("PATH", path)).expect(0, "2 AC");
}

#[test]
fn a_search_path_is_passed_on_unless_it_holds_secrets() {
    need!("sandbox", "python");
    let dir = Workdir::new();
    dir.write("lib/mine.py", "word = 'ok'").write("work/a.py", "import mine\nprint(mine.word)");
    Ended::of(dir.command("test one work").env("PYTHONPATH", "lib")).expect(0, "AC");
    dir.write("mine.py", "word = 'ok'");
    Ended::of(dir.command("test one work").env("PYTHONPATH", "."))
        .expect(1, "left out of PYTHONPATH");
}

#[test]
fn python_finds_the_users_packages() {
    need!("python");
    let dir = Workdir::new();
    let mut ask =
        dir.command_of("python3", "-c 'import site; print(site.getusersitepackages(), end=\"\")'");
    let site = Ended::of(ask.env("PYTHONUSERBASE", dir.path("base"))).out;
    dir.write(format!("{site}/installed.py"), "word = 'ok'")
        .write("work/a.py", "import installed\nprint(installed.word)");
    Ended::of(dir.command("test one work").env("PYTHONUSERBASE", dir.path("base"))).expect(0, "AC");
}

#[test]
fn users_add_languages_and_flags_but_solutions_cannot() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("puts(WORD);"));
    dir.judge("test one a.c").expect(1, "CE");
    dir.judge(r#"test one a.c --flags "c=-Wall '-DWORD=\"ok\"'""#).expect(0, "AC");
    dir.judge("test one a.c --flags basic=-O").expect(2, "none of c, cpp");

    let shell = "[shell]\nextensions = ['sh']\ntool = 'sh'\nrun = ['{tool}', '{dir}/{main}']\n";
    dir.write("class/a.sh", "echo ok")
        .write("class/languages.toml", shell)
        .write("languages.toml", shell);
    dir.judge("test one class").expect(2, "no source files");
    dir.write("config/knight-judge/languages.toml", utf16(shell));
    dir.judge("test one class").expect(0, "AC");
    dir.write("typo.toml", "[c]\nflag = []");
    dir.judge("test one a.c --languages typo.toml").expect(2, "unknown field `flag`");
}

#[test]
fn a_library_is_a_compile_error() {
    need!("go", "java");
    let cases = [
        ("a.go", "package leetcode".into(), "CE", "no main"),
        ("A.java", "class Solution {}".into(), "CE", "no main"),
    ];
    Workdir::new().expect_verdicts("", &cases);
}

#[test]
fn an_executable_is_judged_as_it_is() {
    let dir = Workdir::new();
    dir.write("program", "#!/bin/sh\necho ok\n");
    dir.judge("test one program").expect(2, "neither an executable nor a source file");
    fs::set_permissions(dir.path("program"), fs::Permissions::from_mode(0o755)).unwrap();
    dir.judge("test one program").expect(0, "AC");
}

#[test]
fn a_missing_or_broken_compiler_is_not_a_verdict() {
    let dir = Workdir::new();
    dir.write("a.c", c_main("")).write("missing.toml", "[c]\ntool = 'no-such-cc'");
    let run = dir.judge("test one a.c --languages missing.toml --json -");
    assert!(run.expect(3, "needs `no-such-cc`, which is not installed (apt install gcc)").json()["solutions"][0]["verdict"].is_null());
    dir.write(
        "broken.toml",
        "[c]\ntool = 'true'\nversion = []\nbuild = ['/bin/sh', '-c', 'echo no linker; exit 1']",
    );
    dir.judge("test one a.c --languages broken.toml")
        .expect(3, "even a trivial C program fails here: no linker");
}

#[test]
fn a_list_of_headers_that_comes_back_is_precompiled_and_adds_no_name() {
    need!("cpp");
    let dir = Workdir::new();
    let judge = |rest: &str| {
        dir.write("a.cpp", format!("#include <cstdio>\n#include <cassert>\n{rest}"));
        Ended::of(dir.command("test one a.cpp").env("XDG_CACHE_HOME", dir.path("cache")))
    };
    for edit in 0..4 {
        judge(&format!("int main() {{ puts(\"ok\"); }} // {edit}")).expect(0, "AC");
    }
    assert_eq!(dir.shell("find cache -name '*.gch'").out.lines().count(), 1);
    judge(
        "#define NDEBUG\n#include <cassert>\nint vector; int main() { assert(0); puts(\"ok\"); }",
    )
    .expect(0, "AC");
    judge("int main() { assert(0); }").expect(1, "a.cpp:3");
}
