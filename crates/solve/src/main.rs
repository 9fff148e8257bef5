//! `solve`: standard input to standard output.

use std::io::{self, BufReader, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::{env, fs};

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use encoding_rs_io::DecodeReaderBytesBuilder;
use knight_core::{Error, InputKind, Options, PROBLEMS, problem, solve_any};

/// Answers a knight problem from standard input
#[derive(Parser, Default)]
#[command(name = "solve", version, after_help = EXAMPLES)]
struct Cli {
    /// Without it, input that starts with a letter is `moves`, and with a digit `gather`
    #[arg(value_parser = PossibleValuesParser::new(PROBLEMS.map(|problem| problem.name())))]
    problem: Option<String>,
    /// Show the routes that prove each answer, or the knights that cannot meet
    #[arg(long)]
    explain: bool,
    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
}

const EXAMPLES: &str = "Examples:
  echo 'a1 h8' | solve moves
  solve gather --explain < board.in";

/// Setting up clap takes longer than solving a board, so a call without flags skips it.
fn arguments() -> Cli {
    let mut words = env::args_os().skip(1).map(|word| word.into_string().unwrap_or_default());
    match (words.next(), words.next()) {
        (name, None) if name.as_deref().is_none_or(|name| problem(name).is_some()) => {
            Cli { problem: name, ..Cli::default() }
        }
        _ => Cli::parse(),
    }
}

fn run(cli: Cli) -> Result<(), Error> {
    let mut output = io::stdout().lock();
    if let Some(shell) = cli.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "solve", &mut script);
        return Ok(output.write_all(&script)?);
    }
    let source = match fs::metadata("/dev/stdin") {
        Ok(metadata) if metadata.is_file() => InputKind::File,
        _ if io::stdin().is_terminal() => InputKind::Terminal,
        _ => InputKind::Pipe,
    };
    let options = Options { explain: cli.explain, source };
    let text =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(io::stdin());
    let mut input = BufReader::with_capacity(1 << 16, text);
    match cli.problem.as_deref().and_then(problem) {
        Some(problem) => problem.solve(&mut input, &mut output, options),
        None => solve_any(&mut input, &mut output, options),
    }
}

fn main() -> ExitCode {
    match run(arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Write(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "solve: {error}");
            ExitCode::from(if matches!(error, Error::Write(_)) { 3 } else { 2 })
        }
    }
}
