//! `gen`: makes and checks tests.

mod cli;
mod validate;
mod write;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use knight_gen::GENERATORS;

fn list(mistakes: bool) -> String {
    let mut text = String::new();
    for generator in GENERATORS {
        let rows: Vec<(String, String)> = match mistakes {
            true => {
                generator.mistakes().into_iter().map(|(n, s)| (n, format!("as if {s}"))).collect()
            }
            false => generator.families().into_iter().map(|(n, s)| (n.into(), s.into())).collect(),
        };
        let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        text += &format!("{}\n", generator.problem().name());
        text.extend(rows.iter().map(|(name, about)| format!("  {name:width$}  {about}\n")));
    }
    text
}

fn case(args: cli::CaseArgs) -> Result<String> {
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    if args.seed.is_none() && io::stderr().is_terminal() {
        eprintln!("gen: --seed {seed}");
    }
    args.problem.case(args.family.as_deref(), seed, &args.knobs.0)
}

fn run(command: Command) -> Result<ExitCode> {
    let (text, valid) = match command {
        Command::List { mistakes } => (list(mistakes), true),
        Command::Case(args) => (case(args)?, true),
        Command::Set(args) => (write::set(&args)?, true),
        Command::Package(args) => (write::package(&args)?, true),
        Command::Validate { problem, paths } => validate::validate(problem.problem(), &paths)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gen", &mut script);
            (String::from_utf8(script)?, true)
        }
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!valid))),
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("gen: {error:#}");
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        ExitCode::from(match kind {
            Some(ErrorKind::Interrupted) => 130,
            None | Some(ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied) => 2,
            // As from a damaged zip.
            Some(ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof) => 2,
            Some(_) => 3,
        })
    })
}
