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
enum Task {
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
    let passed = match Task::parse() {
        Task::Stress(args) => Ok(stress::main(&args)),
        Task::Bench(args) => bench::main(&args).map(|()| true),
        Task::Packages { format } => packages::main(format.as_deref()).map(|()| true),
        Task::Toolchains(args) => toolchains::main(&args),
        Task::Install => install::main().map(|()| true),
        Task::Refresh => refresh::main().map(|()| true),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::from(3)
        }
    }
}
