//! `judge`: source → built program → run facts → verdict → one report → each output format.

#[cfg(not(unix))]
compile_error!("judge needs a Unix system; on Windows, use WSL");

mod build;
mod cli;
mod commands;
mod compare;
mod exit;
mod judging;
mod problem;
mod report;
mod sandbox;
mod verdict;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use exit::Exit;

fn main() -> ExitCode {
    let ended = match std::env::args_os().next().is_some_and(|name| name == sandbox::worker::NAME) {
        true => sandbox::worker::main().map(|()| Exit::Done),
        false => commands::run(cli::Cli::parse().command),
    };
    let exit = ended.unwrap_or_else(|error| {
        let lines: Vec<_> =
            format!("{error:#}").lines().map(knight_gen::terminal::printable).collect();
        let _ = writeln!(std::io::stderr(), "judge: {}", lines.join("\n"));
        Exit::of(&error)
    });
    ExitCode::from(exit as u8)
}
