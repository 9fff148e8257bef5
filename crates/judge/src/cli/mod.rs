//! The command line. Each judging command has a short file, and ends in one report.

mod args;
mod discover;
mod doctor;
mod grade;
mod grade_files;
mod grade_student;
mod harden;
mod mutate;
mod outputs;
mod receive;
mod repeat;
mod run;
mod save;
mod session;
mod stress;
mod test;
mod verify;
mod verify_package;

use std::io::Write;
use std::process::ExitCode;

use args::{Cli, Command, ReportsArgs};
use clap::{CommandFactory, FromArgMatches};
use knight_gen::support::terminal::printable;
use outputs::Outputs;
use repeat::Repeat;

use crate::error::{Exit, Result};
use crate::sandbox::worker;

pub fn main() -> ExitCode {
    let ended = match std::env::args_os().next().is_some_and(|name| name == worker::NAME) {
        true => worker::main().map(|()| Exit::Done).map_err(Into::into),
        false => run(),
    };
    let exit = match ended {
        Ok(exit) => exit,
        Err(error) => {
            let lines: Vec<_> = error.to_string().lines().map(printable).collect();
            let _ = writeln!(std::io::stderr(), "judge: {}", lines.join("\n"));
            error.exit()
        }
    };
    ExitCode::from(exit as u8)
}

fn run() -> Result<Exit> {
    let matches = Cli::command().get_matches();
    let none = ReportsArgs::default();
    match &Cli::from_arg_matches(&matches)?.command {
        Command::Test(args) => {
            let outputs = Outputs::new(&args.judging, &args.reports)?;
            outputs.publish(&test::run(args, &outputs)?)
        }
        Command::Stress(args) => {
            let outputs = Outputs::new(&args.judging, &none)?;
            outputs.publish(&stress::run(args, &Repeat::of(&matches), &outputs)?)
        }
        Command::Run(args) => run::run(args),
        Command::Receive(args) => receive::run(args),
        Command::Grade(args) => Outputs::new(&args.judging, &none)?.publish(&grade::run(args)?),
        Command::Harden(args) => Outputs::new(&args.judging, &none)?.publish(&harden::run(args)?),
        Command::Mutate(args) => {
            Outputs::new(&args.judging, &args.reports)?.publish(&mutate::run(args)?)
        }
        Command::Verify(args) => {
            Outputs::new(&args.judging, &args.reports)?.publish(&verify::run(args)?)
        }
        Command::Doctor(tools) => doctor::run(tools),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "judge", &mut script);
            outputs::write_all(std::io::stdout(), &script).map(|()| Exit::Done)
        }
    }
}
