//! The project's own chores: `cargo xtask --help` lists them.

mod bench;
mod install;
mod packages;
mod refresh;
mod shell;
mod stress;
mod toolchains;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(
    name = "cargo xtask",
    bin_name = "cargo xtask",
    about = "Checks and chores of knight-judge"
)]
enum Chore {
    /// Check the reference solvers against a Floyd–Warshall oracle
    Stress(stress::Args),
    /// Search for the default suites anew and write testdata/ again
    Refresh,
    /// Time every command beside its floor, and beside the peers that are on PATH
    Bench(bench::Args),
    /// Check exported packages with verifyproblem and bt, which must be on PATH
    Packages {
        /// [default: both]
        #[arg(value_parser = ["legacy", "2025-09"])]
        format: Option<String>,
    },
    /// Take the idiom corpus through old and new compilers, installed under target/
    Toolchains(toolchains::Args),
    /// Install the last commit from git and from packaged crates, and try the commands
    Install,
}

fn main() -> ExitCode {
    let passed = match Chore::parse() {
        Chore::Stress(args) => Ok(stress::main(&args)),
        Chore::Bench(args) => bench::main(&args).map(|()| true),
        Chore::Packages { format } => packages::main(format.as_deref()).map(|()| true),
        Chore::Toolchains(args) => toolchains::main(&args),
        Chore::Install => install::main().map(|()| true),
        Chore::Refresh => refresh::main().map(|()| true),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::from(3)
        }
    }
}
