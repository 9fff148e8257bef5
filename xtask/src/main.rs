//! The project's own chores: `cargo xtask --help` lists them.

mod refresh;
mod shell;
mod stress;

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
}

fn main() -> ExitCode {
    let passed = match Task::parse() {
        Task::Stress(args) => Ok(stress::main(&args)),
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
