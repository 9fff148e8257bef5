//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use knight_core::Shape;
use knight_gen::files::MAX_TESTS;
use knight_gen::package::Format;
use knight_gen::{DEFAULT_SEED, GENERATORS, Generator, generator};

/// Makes and checks tests for the knight problems
#[derive(Parser)]
#[command(name = "gen", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "Examples:
  gen case gather --family tight --size 8x8 --seed 7
  gen set gather --out tests --seed 2027
  gen validate gather tests
  gen package gather --out gather.zip";

#[derive(Subcommand)]
pub enum Command {
    /// List the problems and their families
    List {
        /// List the models of mistakes instead
        #[arg(long)]
        mistakes: bool,
    },
    /// Print one input
    Case(Case),
    /// Write a set of NAME.in and NAME.ans pairs
    Set(Set),
    /// Check inputs strictly, and their answers against the reference
    Validate {
        #[arg(value_parser = problem())]
        problem: &'static dyn Generator,
        /// Input files, folders of tests, or - for standard input
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Write an ICPC problem package
    Package(Package),
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Case {
    #[arg(value_parser = problem())]
    pub problem: &'static dyn Generator,
    /// A family from `gen list` [default: one picked by the seed]
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The board's size, such as 8x12
    #[arg(long, value_name = "ROWSxCOLS", value_parser = size)]
    pub size: Option<Shape>,
    /// The share of squares with a knight, such as 0.25 or 25%
    #[arg(long, value_name = "SHARE", value_parser = per_mille)]
    pub density: Option<usize>,
    /// The knights' levels, such as 9 or 2-4
    #[arg(long, value_name = "LOW-HIGH", value_parser = levels)]
    pub levels: Option<RangeInclusive<u8>>,
    /// The number of lines, for moves
    #[arg(long, value_name = "N", value_parser = up_to(5000))]
    pub queries: Option<usize>,
}

#[derive(Args)]
pub struct Set {
    #[arg(value_parser = problem())]
    pub problem: &'static dyn Generator,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The default seed gives the suite that `judge test` uses
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// The number of tests [default: 100, or 20 for moves]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_TESTS))]
    pub count: Option<usize>,
    /// The extension of answer files
    #[arg(long, value_name = "EXT", default_value = "ans", value_parser = ["ans", "out"])]
    pub answer_ext: String,
    /// Threads to use; the set is the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = up_to(1024))]
    pub jobs: Option<usize>,
}

#[derive(Args)]
pub struct Package {
    #[arg(value_parser = problem())]
    pub problem: &'static dyn Generator,
    /// A new or empty folder, or a new .zip file
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The version of the package format
    #[arg(long, default_value = "2025-09")]
    pub format: Format,
    /// The seed of the secret tests
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

fn problem() -> impl TypedValueParser<Value = &'static dyn Generator> {
    PossibleValuesParser::new(GENERATORS.map(|generator| generator.problem().name()))
        .try_map(|name| generator(&name).ok_or("no such problem"))
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

/// One number, or two with one of `separators` between them, each from 1 to `most`.
fn two_numbers(text: &str, separators: &[char], most: u8) -> Option<(u8, u8)> {
    let (first, second) = text.split_once(separators).unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number(first).zip(number(second))
}

fn size(text: &str) -> Result<Shape, &'static str> {
    let sides = two_numbers(text, &['x', 'X', '×'], Shape::MAX_SIDE);
    sides
        .map(|(rows, cols)| Shape::new(rows, cols))
        .ok_or("expected sides of 1 to 25, such as 8x12")
}

fn levels(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let levels = two_numbers(text, &['-'], 9).map(|(low, high)| low..=high);
    levels.filter(|levels| !levels.is_empty()).ok_or("expected levels of 1 to 9, such as 9 or 2-4")
}

fn per_mille(text: &str) -> Result<usize, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1000.0), |percent| (percent, 10.0));
    let share = number.parse::<f64>().map(|number| (number * scale).round());
    let share = share.ok().filter(|share| (0.0..=1000.0).contains(share));
    share.map(|share| share as usize).ok_or("expected a share such as 0.25 or 25%")
}
