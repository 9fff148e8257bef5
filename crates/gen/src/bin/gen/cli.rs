//! The command line.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
use knight_gen::package::Format;
use knight_gen::support::files::MAX_TESTS;
use knight_gen::{DEFAULT_SEED, GENERATORS, Generator, Knob, Knobs, generator};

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
    Case(CaseArgs),
    /// Write a set of NAME.in and NAME.ans pairs
    Set(SetArgs),
    /// Check inputs strictly, and their answers against the reference
    Validate {
        #[arg(value_parser = problem())]
        problem: &'static dyn Generator,
        /// Input files, folders of tests, or - for standard input
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Write an ICPC problem package
    Package(PackageArgs),
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct CaseArgs {
    #[arg(value_parser = problem())]
    pub problem: &'static dyn Generator,
    /// A family from `gen list` [default: one picked by the seed]
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub knobs: KnobArgs,
}

#[derive(Args)]
pub struct SetArgs {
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
    #[arg(long, short, value_name = "N", value_parser = up_to(1024))]
    pub jobs: Option<usize>,
}

#[derive(Args)]
pub struct PackageArgs {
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

/// The options that the problems' families bring.
pub struct KnobArgs(pub Knobs);

fn all_knobs() -> impl Iterator<Item = &'static Knob> {
    let mut seen = HashSet::new();
    let knobs = GENERATORS.into_iter().rev().flat_map(Generator::knobs);
    knobs.filter(move |knob| seen.insert(knob.name))
}

impl Args for KnobArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(all_knobs().map(|knob| {
            let option = Arg::new(knob.name).long(knob.name).value_name(knob.value_name);
            option.help(knob.help).value_parser((knob.parser)())
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for KnobArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given =
            all_knobs().filter_map(|knob| Some((knob, matches.get_raw(knob.name)?.next()?)));
        let set =
            |knobs: Knobs, (knob, value): (&Knob, &OsStr)| knobs.with(knob.name, value.display());
        Ok(Self(given.fold(Knobs::default(), set)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
