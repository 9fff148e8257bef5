//! Each program in `tests/idioms` must print under the judge what it prints in a shell, built in
//! the usual way and with its output going to a pipe. `cargo xtask toolchains` runs these tests
//! with other compilers first on `PATH`.

use std::fs::{self, File};
use std::path::Path;

use crate::support::{Ended, Workdir, need};

const INPUT: &str = "5\n3 1 4 1 5\nknight\n";

/// `build` and `run` are shell lines. In them `$0` is the source, and `$1` is what follows
/// `plainly:` on its first line.
fn prints_the_same(extensions: &[&str], build: &str, run: &str) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/idioms");
    let mut sources: Vec<_> =
        fs::read_dir(corpus).unwrap().map(|file| file.unwrap().path()).collect();
    sources.retain(|source| extensions.iter().any(|own| source.extension().unwrap() == *own));
    assert!(!sources.is_empty());

    for source in sources {
        let text = fs::read_to_string(&source).unwrap();
        let own = text.lines().next().unwrap().split_once("plainly: ");
        let words = own.map_or("", |(_, words)| words.trim_end_matches([' ', '*', '/', '}']));
        let (dir, name) = (Workdir::new(), source.file_name().unwrap());
        dir.write(name, &text).write("p/1.in", INPUT).write("p/2.in", INPUT);

        let mut shell = dir.command_of("sh", "-c");
        shell.arg(format!("ulimit -S -s 8192; {{ {build}; }} >&2 && {run}")).arg(name).arg(words);
        let plain = Ended::of(
            shell.env("LC_ALL", "C.UTF-8").stdin(File::open(dir.path("p/1.in")).unwrap()),
        );
        assert!(plain.code == 0 && !plain.out.is_empty(), "{name:?} fails in a shell: {plain:?}");

        dir.write("p/1.ans", &plain.out).write("p/2.ans", &plain.out);
        Ended::of(dir.command("test p --exact --time-limit 20 --jobs 1").arg(name)).expect(0, "AC");
    }
}

#[test]
fn c() {
    need!("sandbox", "c");
    prints_the_same(&["c"], "gcc -O2 $1 $0 -lm", "./a.out");
}

#[test]
fn cpp() {
    need!("sandbox", "cpp");
    prints_the_same(&["cpp"], "g++ -O2 -pthread $1 $0", "./a.out");
}

#[test]
fn rust() {
    need!("sandbox", "rust");
    prints_the_same(&["rs"], "rustc -O $0 -o a.out", "./a.out");
}

#[test]
fn java() {
    need!("sandbox", "java");
    prints_the_same(&["java"], "javac $0", "java ${1:-${0%.java}}");
}

#[test]
fn python() {
    need!("sandbox", "python");
    prints_the_same(&["py"], "true", "python3 $0");
}

#[test]
fn javascript() {
    need!("sandbox", "javascript");
    prints_the_same(&["js", "mjs"], "true", "node $0");
}

#[test]
fn go() {
    need!("sandbox", "go");
    prints_the_same(&["go"], "go build -o a.out $0", "./a.out");
}

#[test]
fn pascal() {
    need!("sandbox", "pascal");
    prints_the_same(&["pas", "dpr"], "fpc -O2 $1 -oa.out $0", "./a.out");
}
