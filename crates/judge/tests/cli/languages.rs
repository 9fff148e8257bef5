//! Kotlin, C# and PyPy.

use crate::support::{V2025, Workdir, need, package_with};

const NAMES_ITS_PYTHON: &str = "import sys\nprint(sys.implementation.name)";

#[test]
fn kotlin_starts_from_its_main_function() {
    need!("kotlin");
    let source = "package a.b\nfun depth(n: Int): Int = if (n == 0) 0 else 1 + depth(n - 1)\nfun main() { if (depth(1000000 * readLine()!!.toInt()) > 0) println(\"ok\") }";
    Workdir::new().expect_verdicts("", &[("1-deep.kt", source.into(), "AC", "Kotlin")]);
}

#[test]
fn csharp_gets_each_verdict_that_its_runtime_could_hide() {
    need!("csharp");
    let main = |body: &str| {
        format!("using System; using System.Linq; class P {{ static void Main() {{ {body} }} }}")
    };
    let threaded = "new System.Threading.Thread(() => Console.WriteLine(System.Numerics.BigInteger.One == new[] { 1 }.Sum() ? \"ok\" : \"no\")).Start();";
    let hoards = "var all = new System.Collections.ArrayList(); for (int i = 0; i < 300; i++) all.Add(new string('x', 1 << 19));";
    let cases = [
        ("right.cs", main(threaded), "AC", "C#"),
        ("null.cs", main("int[] none = null; none[0] = 1;"), "RE", "NullReferenceException"),
        ("hoards.cs", main(hoards), "MLE", ""),
        ("slip.cs", main("x"), "CE", "slip.cs(1,"),
    ];
    Workdir::new().expect_verdicts("--memory-limit 64", &cases);
}

#[test]
fn only_a_packages_own_submissions_run_on_pypy_and_only_if_they_can() {
    need!("c", "python", "pypy");
    let dir = package_with(V2025, "pypy", "pypy");
    dir.write("p/submissions/accepted/b.py", NAMES_ITS_PYTHON).write("mine.py", NAMES_ITS_PYTHON);
    dir.write(
        "p/submissions/wrong_answer/lacks.py",
        format!("try: import no_such_module\nexcept ImportError: pass\n{NAMES_ITS_PYTHON}"),
    );
    let languages: Vec<_> =
        dir.judge("verify p --json -").expect(0, "no unexpected").json()["solutions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["language"].clone())
            .collect();
    assert_eq!(languages, ["C", "PyPy", "Python"]);
    dir.judge("test p p/submissions/accepted/b.py").expect(0, "(PyPy)");
    dir.judge("test p mine.py").expect(1, "cpython");
    dir.write("own.toml", "[python]\ntool = 'python3'")
        .judge("verify p --languages own.toml")
        .expect(1, "cpython");
    dir.write("own.toml", "[python]\ntool = 'pypy3'")
        .judge("test p mine.py --languages own.toml")
        .expect(0, "AC");
}

#[test]
fn a_time_out_for_want_of_pypy_says_so() {
    need!("c", "python");
    let dir = package_with(&format!("{V2025}limits: {{time_limit: 0.1}}"), "ok", "ok");
    let slow = "import time\nwhile time.process_time() < 5: pass";
    dir.write("p/submissions/accepted/b.py", slow)
        .write("mine.py", slow)
        .write("none.toml", "[pypy]\ntool = 'no-such-pypy'");
    dir.judge("verify p --languages none.toml")
        .expect(1, "the limit may be set for PyPy, which is not installed");
    dir.judge("test p mine.py").expect(1, "the limit may be set for PyPy, which `tool`");
    assert!(!dir.judge("test one mine.py --time-limit 0.1").out.contains("PyPy"));
}

#[test]
fn settings_that_define_one_of_these_languages_whole_get_none_of_its_built_in_keys() {
    let dir = Workdir::new();
    dir.write("own.toml", "[kotlin]\nextensions = ['kt']\nrun = ['/bin/sh', '{dir}/{main}']")
        .write("a.kt", "echo ok");
    dir.judge("test one a.kt --languages own.toml").expect(0, "AC");
}
