//! What every measurement needs: a scratch folder, a stopwatch and a way to print a row.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use knight_gen::{Generator, Knobs, generator};
use tempfile::TempDir;

use crate::shell::{self, root, run};

pub struct Setup {
    binaries: PathBuf,
    scratch: TempDir,
    /// Fresh for each run, so that nothing is tuned to the inputs.
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Ours is at least this many times as fast.
    Faster(f64),
    /// Ours takes at most this many times as long.
    Within(f64),
}

pub type Timed<'a> = &'a dyn Fn() -> Result<()>;

/// The median time of each task. They take turns, so that a busy moment hits all alike.
pub fn in_turn<const N: usize>(rounds: usize, tasks: [Timed; N]) -> Result<[Duration; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (task, times) in tasks.iter().zip(&mut times) {
            let started = Instant::now();
            task()?;
            times.push(started.elapsed());
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable(rounds / 2).1))
}

pub fn row(work: &str, ours: Duration, against: &str, theirs: Duration, target: Target) {
    let shown = [ours, theirs].map(|time| format!("{time:.1?}"));
    print_row(work, against, shown, ours.div_duration_f64(theirs), target);
}

pub fn print_row(
    work: &str,
    against: &str,
    [ours, theirs]: [String; 2],
    ratio: f64,
    target: Target,
) {
    let (ratio, target, holds) = match target {
        Target::Faster(least) => {
            (format!("{:.2}× as fast", 1.0 / ratio), format!("≥ {least}"), 1.0 / ratio >= least)
        }
        Target::Within(most) => (format!("{ratio:.2}×"), format!("≤ {most}"), ratio <= most),
    };
    println!(
        "| {work} | {ours} | {against} | {theirs} | {ratio} | {target} | {} |",
        if holds { "yes" } else { "**no**" }
    );
}

pub fn is_installed(peer: &str) -> bool {
    let is_found = which::which(peer).is_ok();
    if !is_found {
        eprintln!("{peer} is not on PATH; its row is left out");
    }
    is_found
}

/// The program that `name` leads to, past any shim. It prints that if given `arguments`.
pub fn real_program(name: &str, arguments: [&str; 2]) -> Result<String> {
    Ok(shell::output(Command::new(name).args(arguments))?.trim().to_owned())
}

pub fn python() -> Result<String> {
    real_program("python3", ["-c", "import sys; print(sys.executable)"])
}

/// Without the flags for stack and heap, right programs that recurse deeply would crash.
pub fn java() -> Result<String> {
    let java = which::which("java")?.canonicalize()?;
    Ok(format!(
        "{} -XX:+UseSerialGC -XX:-UsePerfData -Xshare:auto -Xss256m -Xmx256m",
        java.display()
    ))
}

pub fn gather() -> &'static dyn Generator {
    generator("gather").expect("it is built in")
}

impl Setup {
    pub fn new(binaries: PathBuf) -> Result<Self> {
        let setup =
            Self { binaries, scratch: tempfile::tempdir()?, seed: rand::random::<u32>().into() };
        for folder in [
            "xtask/fixtures",
            "crates/judge/tests/solutions",
            "testdata/gather/submissions/accepted",
        ] {
            for entry in fs::read_dir(root().join(folder))? {
                let entry = entry?;
                fs::copy(entry.path(), setup.path(entry.file_name()))?;
            }
        }
        setup.run("gcc -O2 loop.c -o loop")?;
        Ok(setup)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn binary(&self, name: &str) -> PathBuf {
        self.binaries.join(name)
    }

    /// A command line to run quietly in the scratch folder. Our binaries go by their names.
    pub fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let program = match program {
            "solve" | "gen" | "judge" | "xtask" => self.binary(program),
            _ => program.strip_prefix("./").map_or(program.into(), |name| self.path(name)),
        };
        let mut command = shell::command(self.scratch.path(), program, arguments);
        command.env("XDG_CACHE_HOME", self.path("cache")).env_remove("LD_LIBRARY_PATH");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Result<()> {
        run(&mut self.command(line))
    }

    /// Writes `inputs` with their answers as the folder `name`, and returns the input files.
    pub fn write_tests(
        &self,
        name: &str,
        inputs: impl Iterator<Item = String>,
    ) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(self.path(name))?;
        let write = |(number, input): (usize, String)| {
            let path = self.path(format!("{name}/{number}.in"));
            fs::write(path.with_extension("out"), gather().problem().answer(input.as_bytes())?)?;
            fs::write(&path, input)?;
            Ok(path)
        };
        inputs.enumerate().map(write).collect()
    }

    /// The folder `small-COUNT`, of boards up to 8x8.
    pub fn small_tests(&self, count: u64) -> Result<Vec<PathBuf>> {
        let board = |index: u64| {
            let size = format!("{}x{}", 1 + index % 8, 1 + index / 8 % 8);
            let knobs = Knobs::default().with("size", size).with("density", "25%");
            gather().case(Some("random"), self.seed + index, &knobs)
        };
        self.write_tests(
            &format!("small-{count}"),
            (0..count).map(board).collect::<Result<Vec<_>>>()?.into_iter(),
        )
    }

    /// The floor under any judge: a C loop that starts `programs` on each of `inputs`.
    pub fn bare_loop(&self, programs: &str, inputs: &[PathBuf]) -> Result<()> {
        self.c_loop("null", programs, inputs)
    }

    /// The same with the output going to a pipe, for which a runtime may load more code.
    pub fn piped_loop(&self, programs: &str, inputs: &[PathBuf]) -> Result<()> {
        self.c_loop("pipe", programs, inputs)
    }

    fn c_loop(&self, output: &str, programs: &str, inputs: &[PathBuf]) -> Result<()> {
        let folder = inputs[0].with_file_name("");
        run(self
            .command(&format!("./loop {output} {} {} {programs}", folder.display(), inputs.len()))
            .stderr(Stdio::inherit()))
    }

    /// The peak resident memory of a command line in KiB, from GNU time.
    pub fn peak_kib(&self, line: &str, input: Stdio) -> Result<f64> {
        shell::run_to(self.under_time(line).stdin(input), &[0, 1])?;
        self.last_peak_kib()
    }

    /// A command line that leaves its peak for [`Self::last_peak_kib`].
    pub fn under_time(&self, line: &str) -> Command {
        let measured = self.command(line);
        let mut time = self.command("time --quiet --format %M --output peak");
        time.arg(measured.get_program()).args(measured.get_args());
        time
    }

    pub fn last_peak_kib(&self) -> Result<f64> {
        Ok(fs::read_to_string(self.path("peak"))?.trim().parse()?)
    }
}

pub fn mib(kib: f64) -> String {
    format!("{:.1} MiB", kib / 1024.0)
}
