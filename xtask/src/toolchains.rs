//! `cargo xtask toolchains`: the idiom corpus under other people's compilers.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::shell::{command, output, root, run};

/// A set of tools that comes first on `PATH`.
struct ToolSet {
    name: &'static str,
    origin: Origin,
    /// The tool whose version is shown, and the idiom tests to run.
    tool: &'static str,
    tests: &'static str,
}

enum Origin {
    /// Packages from conda-forge. One without a version is the newest.
    Conda(&'static str),
    /// Links named `gcc` and `g++` to these installed programs.
    Links([&'static str; 2]),
}

const C: &str = "idioms::c idioms::cpp";

const TOOLCHAINS: [ToolSet; 7] = [
    ToolSet { name: "old-gcc", origin: Origin::Conda("gxx=9"), tool: "g++", tests: C },
    ToolSet { name: "new-gcc", origin: Origin::Conda("gxx"), tool: "g++", tests: C },
    ToolSet { name: "clang", origin: Origin::Links(["clang", "clang++"]), tool: "g++", tests: C },
    ToolSet {
        name: "old-jdk",
        origin: Origin::Conda("openjdk=8"),
        tool: "javac",
        tests: "idioms::java",
    },
    ToolSet {
        name: "new-jdk",
        origin: Origin::Conda("openjdk"),
        tool: "javac",
        tests: "idioms::java",
    },
    ToolSet {
        name: "old-python",
        origin: Origin::Conda("python=3.8"),
        tool: "python3",
        tests: "idioms::python",
    },
    ToolSet {
        name: "new-python",
        origin: Origin::Conda("python"),
        tool: "python3",
        tests: "idioms::python",
    },
];

#[derive(clap::Args)]
pub struct Args {
    /// The toolchains to try [default: all]
    #[arg(value_parser = TOOLCHAINS.map(|toolchain| toolchain.name))]
    names: Vec<String>,
}

pub fn main(args: &Args) -> Result<bool> {
    let is_wanted = |name: &str| args.names.is_empty() || args.names.iter().any(|own| own == name);
    let (mut table, mut all_passed) = (String::new(), true);
    for toolchain in TOOLCHAINS.iter().filter(|toolchain| is_wanted(toolchain.name)) {
        let bin =
            toolchain.install().with_context(|| format!("cannot install {}", toolchain.name))?;
        let passed = toolchain.passes(&bin)?;
        let state = if passed { "passed" } else { "FAILED" };
        table += &format!("{:<11} {state}  {}\n", toolchain.name, toolchain.version(&bin)?);
        all_passed &= passed;
    }
    print!("{table}");
    Ok(all_passed)
}

impl ToolSet {
    /// Installs it under `target/` unless it is there, and returns the folder of its programs.
    fn install(&self) -> Result<PathBuf> {
        let prefix = root().join("target/toolchains").join(self.name);
        let bin = prefix.join("bin");
        if bin.join(self.tool).exists() {
            return Ok(bin);
        }
        match self.origin {
            Origin::Conda(packages) => {
                let conda = which::which("micromamba").or_else(|_| which::which("conda"));
                let conda = conda.context("that needs micromamba or conda")?;
                let options = "create --quiet --yes --override-channels --channel conda-forge";
                run(command(root(), conda, &format!("{options} {packages} --prefix")).arg(&prefix))?;
            }
            Origin::Links(programs) => {
                fs::create_dir_all(&bin)?;
                for (program, name) in programs.into_iter().zip(["gcc", "g++"]) {
                    let program =
                        which::which(program).with_context(|| format!("that needs {program}"))?;
                    run(command(&bin, "ln", "-sf").arg(program).arg(name))?;
                }
            }
        }
        ensure!(bin.join(self.tool).exists(), "it has no {}", self.tool);
        Ok(bin)
    }

    fn passes(&self, bin: &Path) -> Result<bool> {
        // Built first, so that the judge itself is not linked with these tools.
        let build = "test --quiet --locked --package knight-judge --test cli --no-run --message-format json";
        let messages = output(&mut command(root(), "cargo", build))?;
        let messages = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let mut tests = messages.filter(|message| message["target"]["name"] == "cli");
        let binary = tests.find_map(|message| Some(message["executable"].as_str()?.to_owned()));

        let usual = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&usual)))?;
        let mut tests = command(
            root(),
            binary.context("cargo built no tests")?,
            &format!("--exact {}", self.tests),
        );
        Ok(tests.env("PATH", path).env("KNIGHT_JUDGE_NO_SKIPS", "1").status()?.success())
    }

    fn version(&self, bin: &Path) -> Result<String> {
        let option = if self.tool == "javac" { "-version" } else { "--version" };
        let said = command(root(), bin.join(self.tool), option).output()?;
        let text = String::from_utf8([said.stdout, said.stderr].concat())?;
        Ok(text.lines().next().unwrap_or_default().to_owned())
    }
}
