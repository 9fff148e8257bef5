//! The commands, each of which makes one report.

mod discover;
mod doctor;
mod harden;
mod outputs;
mod save;
mod session;
mod stress;
mod test;
mod verify;

use anyhow::Result;
use clap::CommandFactory;

use crate::cli::{Cli, Command, Reports};
use crate::exit::Exit;
use outputs::Outputs;

pub fn run(command: Command) -> Result<Exit> {
    let none = Reports::default();
    match &command {
        Command::Test(args) => {
            Outputs::new(&args.judging, &args.reports)?.publish(&test::run(args)?)
        }
        Command::Stress(args) => Outputs::new(&args.judging, &none)?.publish(&stress::run(args)?),
        Command::Harden(args) => Outputs::new(&args.judging, &none)?.publish(&harden::run(args)?),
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
