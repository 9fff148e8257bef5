//! A folder to work in, and the judge to run there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
/// Builds are shared between tests, as they are between a user's commands.
const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");

static DOCTOR: LazyLock<String> = LazyLock::new(|| {
    let doctor = Command::new(JUDGE).arg("doctor").env("XDG_CACHE_HOME", CACHE).output().unwrap();
    String::from_utf8(doctor.stdout).unwrap()
});

/// Whether this machine has a language, the `sandbox`, its `supervisor`, or another program.
pub fn has(need: &str) -> bool {
    match DOCTOR.lines().find(|line| line.starts_with(&format!("  {need} "))) {
        Some(line) => line.contains(" ok "),
        None if need == "sandbox" => DOCTOR.contains("Landlock ABI"),
        None if need == "supervisor" => DOCTOR.contains("user notification"),
        None => which::which(need).is_ok() || Path::new(JUDGE).with_file_name(need).is_file(),
    }
}

/// Whether a test can run here. If not it says so, or, in our CI, fails.
pub fn available(needs: &[&str]) -> bool {
    let Some(missing) = needs.iter().find(|need| !has(need)) else { return true };
    assert!(
        std::env::var_os("KNIGHT_JUDGE_NO_SKIPS").is_none(),
        "{missing} is missing:\n{}",
        *DOCTOR
    );
    // Past the test harness, which hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr()
        .write_all(format!("not run, for lack of {missing}: {test}\n").as_bytes())
        .unwrap();
    false
}

/// Leaves the test unless it can run here.
macro_rules! need {
    ($($need:expr),+) => {
        if !$crate::support::available(&[$($need),+]) {
            return;
        }
    };
}
pub(crate) use need;

/// A solution that `gen package` ships.
pub fn bundled(problem: &str, path: &str) -> String {
    let files = knight_gen::generator(problem).unwrap().assets().unwrap().files;
    files.into_iter().find(|(name, _)| name.ends_with(path)).unwrap().1
}

/// The right `gather` solution in C, with `old` replaced by `new`.
pub fn gather_with(old: &str, new: &str) -> String {
    let right = bundled("gather", "accepted/bfs.c");
    assert!(right.contains(old), "{old}");
    right.replace(old, new)
}

pub fn c_main(body: &str) -> String {
    format!(
        "#define _GNU_SOURCE\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main(void) {{ {body} return 0; }}\n"
    )
}

pub const V2025: &str = "problem_format_version: 2025-09\n";

/// A package `p` with one secret test, and an accepted solution that prints `output`.
pub fn package_with(metadata: &str, answer: &str, output: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("p/problem.yaml", metadata).write_test("p/data/secret/g/1", "1\n", answer);
    dir.write("p/submissions/accepted/a.c", c_main(&format!("puts({output:?});")));
    dir
}

/// A C program that reads a number `n`, and prints `expression`.
pub fn c_printing(expression: &str) -> String {
    c_main(&format!("int n; scanf(\"%d\", &n); printf(\"%d\\n\", {expression});"))
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Runs `work` as on a kernel where each of `calls` fails. That binds only a thread and its children.
#[cfg(target_os = "linux")]
pub fn without_calls(calls: &[libc::c_long], work: impl FnOnce() + Send) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let filter = SeccompFilter::new(
        calls.iter().map(|&call| (call, Vec::new())).collect(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filtered = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        work();
    };
    std::thread::scope(|scope| scope.spawn(filtered).join().unwrap());
}

pub struct Workdir(TempDir);

#[derive(Debug)]
pub struct Ended {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ended {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }

    /// Asserts the exit code, and that the output holds `text`.
    #[track_caller]
    pub fn expect(&self, code: i32, text: &str) -> &Self {
        assert!(
            self.code == code && (self.out.contains(text) || self.err.contains(text)),
            "wanted {code} and {text:?}, got {}:\n{}{}",
            self.code,
            self.out,
            self.err
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}", self.err))
    }

    /// Standard output without what differs between machines and runs.
    pub fn snapshot(&self, name: &str) {
        let filters = vec![
            (r"note: (no sandbox|the judge's own).*\n\n?", ""),
            (r" +[\d.]+ ms", " [time]"),
            (r" +[\d.]+ MiB", " [memory]"),
            (r" +slowest +memory", " slowest memory"),
            (" --no-sandbox", ""),
            (r"(CE +0/100) +", "$1 "),
        ];
        insta::with_settings!({ filters => filters, omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, self.out);
        });
    }
}

impl Workdir {
    /// With a problem `one`, whose only test has the input `1` and the answer `ok`.
    pub fn new() -> Self {
        let dir = Self(TempDir::new().unwrap());
        dir.write("one/1.in", "1\n").write("one/1.ans", "ok\n");
        dir
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// `name` is the path of both files, without the extension.
    pub fn write_test(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.write(format!("{name}.in"), input).write(format!("{name}.ans"), answer)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program` with the judge's environment, and `line` split as a shell would.
    pub fn command_of(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(line).unwrap()).current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", CACHE)
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("NO_COLOR", "1");
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.command_of(JUDGE, line);
        command.args((!has("sandbox") && !line.contains("--no-sandbox")).then_some("--no-sandbox"));
        command
    }

    /// Runs a shell line with our commands first on `PATH`.
    pub fn shell(&self, line: &str) -> Ended {
        let ours = Path::new(JUDGE).parent().unwrap().display();
        let path = format!("{ours}:{}", std::env::var("PATH").unwrap());
        Ended::of(self.command_of("sh", "-c").arg(line).env("PATH", path))
    }

    /// With the checkout's `testdata` in sight, as the manual has it.
    pub fn with_testdata() -> Self {
        let dir = Self::new();
        let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata");
        std::os::unix::fs::symlink(testdata, dir.path("testdata")).unwrap();
        dir
    }

    pub fn judge(&self, line: &str) -> Ended {
        Ended::of(&mut self.command(line))
    }

    /// Whether `page` fits a phone in Chromium, and then `values`, where `all` counts elements.
    pub fn on_a_phone(&self, page: &str, values: &str) -> String {
        let script = format!(
            "const d = this.contentDocument, all = s => d.querySelectorAll(s).length; \
             document.title = [d.documentElement.scrollWidth <= 360, {values}]"
        );
        self.write(
            "probe.html",
            format!("<iframe src={page} width=360 onload=\"{script}\"></iframe>"),
        );
        let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
            --disable-sync --allow-file-access-from-files --user-data-dir=profile --log-level=3 --timeout=60000 --dump-dom probe.html";
        // Chromium will not start as root with its own sandbox.
        let mut browser = self.command_of("chromium", flags);
        let run =
            Ended::of(browser.args(rustix::process::getuid().is_root().then_some("--no-sandbox")));
        let title = run.expect(0, "<title>").out.split("title>").nth(1).unwrap();
        title.trim_end_matches("</").to_owned()
    }

    /// The solutions of the JSON report.
    pub fn solutions(&self, line: &str) -> Vec<Value> {
        self.judge(&format!("{line} --json -")).json()["solutions"].as_array().unwrap().clone()
    }

    /// Judges each (file name, source, verdict, part of the report) on the problem `one`.
    #[track_caller]
    pub fn expect_verdicts(&self, options: &str, cases: &[(&str, String, &str, &str)]) {
        for (name, source, ..) in cases {
            self.write(Path::new("batch").join(name), source);
        }
        let solutions = self.solutions(&format!("test one batch {options}"));
        for (name, _, verdict, detail) in cases {
            let solution = solutions
                .iter()
                .find(|solution| solution["path"] == format!("batch/{name}"))
                .unwrap();
            let shown: String = solution.to_string().chars().take(3000).collect();
            assert!(
                solution["verdict"] == *verdict && solution.to_string().contains(detail),
                "wanted {verdict} and {detail:?}: {shown}"
            );
        }
    }
}
