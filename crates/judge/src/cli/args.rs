//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use knight_gen::package::StatedLimits;
use knight_gen::support::terminal::seconds;

use crate::task::{Choices, MAX_MEMORY_MIB, MAX_OUTPUT_MIB, built_in_names, tolerance, words};

/// Judges programs: contained, with failures shrunk and explained
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, help_template = HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

/// It fits 24 lines.
const HELP: &str = "{about}\n\n{usage-heading} {usage}, or --version\n\n{subcommands}{after-help}";

const EXAMPLES: &str = "Examples:
  judge test samples/ solution.cpp
  judge grade gather download.zip --out marks/
  judge stress moves Main.java
  judge verify my-package/

Exit codes: 0 accepted, 1 rejected, 2 a wrong call or input, 3 the judge itself failed.";

#[derive(Subcommand)]
pub enum Command {
    /// Judge solutions on a set of tests
    #[command(
        after_help = "Examples:\n  judge test gather solution.cpp\n  judge test gather solutions/ --html report.html\n  judge test samples/ a.py --tolerance 1e-6 --debug"
    )]
    Test(TestArgs),
    /// Look for a failing input among thousands of new ones
    #[command(
        after_help = "Examples:\n  judge stress gather solution.cpp --budget 60 --save found/\n  judge stress my-problem/ a.py --generator make.py --reference slow.py"
    )]
    Stress(StressArgs),
    /// Run a solution on standard input, contained, with no problem and no answer
    #[command(after_help = "Examples:\n  judge run a.cpp\n  judge run a.cpp --debug < 1.in")]
    Run(RunArgs),
    /// Make a folder for each problem that the Competitive Companion extension sends
    #[command(after_help = "Example:\n  judge receive --out round-912 --once")]
    Receive(ReceiveArgs),
    /// Mark a class, and write feedback for each student
    #[command(
        after_help = "Examples:\n  judge grade tests/ download.zip --out marks/\n  judge grade my-package/ download.zip --out marks/ --roster grades.csv"
    )]
    Grade(GradeArgs),
    /// Add tests that catch the wrong solutions which a set lets through
    #[command(
        after_help = "Examples:\n  judge harden tests/ wrong/ --generator make.py --reference right.cpp\n  judge harden my-package/ wrong/ --save new-tests/"
    )]
    Harden(HardenArgs),
    /// Put slips into right solutions, and show which of them the tests miss
    #[command(
        after_help = "Examples:\n  judge mutate my-package/ --html holes.html\n  judge mutate tests/ right.cpp --generator make.py --save tests/"
    )]
    Mutate(MutateArgs),
    /// Check packages: their data, and that each submission gets the verdict expected of it
    #[command(
        after_help = "Examples:\n  judge verify my-package/ --junit verify.xml\n  judge verify contest/"
    )]
    Verify(VerifyArgs),
    /// List the toolchains, the protections and the cache
    Doctor(ToolsArgs),
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

fn problem_help() -> String {
    format!("{}, or a folder or zip with a problem of your own", built_in_names())
}

const SOLUTIONS: &str = "Source files, executables, or folders to search for source files";
const DEBUG: &str = "Also run what passes in a debug build, to find bugs that luck hides";

#[derive(Args)]
pub struct TestArgs {
    #[arg(help = problem_help())]
    pub problem: PathBuf,
    #[arg(required = true, value_name = "SOLUTION", help = SOLUTIONS)]
    pub solutions: Vec<PathBuf>,
    /// A folder of tests, one input file, or - for standard input [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Go on after a solution's first failing test
    #[arg(long)]
    pub all: bool,
    /// Judge only part I of N of the solutions, from 1/N to N/N
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
    /// Keep each failing input in this folder, as an .in and .ans pair
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[arg(long, help = DEBUG)]
    pub debug: bool,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub reports: ReportsArgs,
}

#[derive(Args)]
pub struct StressArgs {
    #[arg(help = problem_help())]
    pub problem: PathBuf,
    /// A source file or an executable
    pub solution: PathBuf,
    /// Keep the failing case in this folder, as an .in and .ans pair
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[arg(long, help = DEBUG)]
    pub debug: bool,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// A source file or an executable
    pub solution: PathBuf,
    #[arg(long, help = DEBUG)]
    pub debug: bool,
    #[command(flatten)]
    pub limits: LimitsArgs,
    #[command(flatten)]
    pub tools: ToolsArgs,
}

#[derive(Args)]
pub struct ReceiveArgs {
    /// The folder to put the problems' folders in
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// [default: the first free one of those that the extension sends to]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Stop after one problem, or one contest
    #[arg(long)]
    pub once: bool,
}

#[derive(Args)]
pub struct GradeArgs {
    #[arg(help = problem_help())]
    pub problem: PathBuf,
    /// A zip or folder from Moodle, Canvas or GitHub Classroom, or with a folder or file for each student
    #[arg(value_name = "HAND-INS")]
    pub hand_ins: PathBuf,
    /// The folder for marks and feedback; grading into it again runs only what changed
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A folder of tests, all secret [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// The course's list of students, as CSV; it comes back with the marks
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The roster's column for the marks [default: the assignment's, or a new one]
    #[arg(long, value_name = "TITLE", requires = "roster")]
    pub column: Option<String>,
    /// Run every test, even for a program that times out on the five smallest
    #[arg(long)]
    pub all: bool,
    /// Run everything again, whatever is remembered
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    pub generator: GeneratorArgs,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct HardenArgs {
    #[arg(help = problem_help())]
    pub problem: PathBuf,
    #[arg(required = true, value_name = "SOLUTION", help = SOLUTIONS)]
    pub solutions: Vec<PathBuf>,
    /// The folder of tests to harden [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Add the new tests to this folder; no file in it is changed [default: that of the tests]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct MutateArgs {
    #[arg(help = problem_help())]
    pub problem: PathBuf,
    /// Right solutions in C, C++, Java or Python [default: the problem's accepted ones]
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// The folder of tests to measure [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Add tests that close the holes to this folder; no file in it is changed
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub reports: ReportsArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// The folder or zip of an ICPC or Polygon package, or the folder of a contest
    #[arg(required = true, value_name = "PACKAGE")]
    pub packages: Vec<PathBuf>,
    /// Run submissions and validators again, whatever is remembered
    #[arg(long)]
    pub fresh: bool,
    /// Go on after an expected time-out or an unexpected verdict
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub reports: ReportsArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = up_to::<usize>(u32::MAX))]
    pub cases: Option<usize>,
    /// Stop after this long, for each solution [default: 10, unless --cases is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
    /// [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub generator: GeneratorArgs,
}

#[derive(Args)]
pub struct GeneratorArgs {
    /// A program that prints an input for the seed in its first argument
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// Its further arguments; {seed} among them puts the seed there instead
    #[arg(long, value_name = "WORDS", value_parser = words, allow_hyphen_values = true)]
    pub generator_args: Option<Words>,
}

/// Under another name, so that clap takes it for one value.
type Words = Vec<String>;

#[derive(Args)]
#[command(next_help_heading = "Problem (these and the limits can stand in its judge.toml)")]
pub struct CheckArgs {
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "X", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Take Yes for YES
    #[arg(long)]
    pub ignore_case: bool,
    /// A program that gets the paths of input, output and answer, as testlib's do
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// A program that gets the input's path and talks with the solution, as testlib's do
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// A right solution, for inputs that have no answer [default: the problem's own]
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// The file that solutions read, in place of standard input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The file that solutions write, in place of standard output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
}

impl CheckArgs {
    pub fn choices(&self, judging: &JudgingArgs, generator: Option<&GeneratorArgs>) -> Choices {
        Choices {
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            reference: self.reference.clone(),
            generator: generator.and_then(|it| it.generator.clone()),
            generator_arguments: generator.and_then(|it| it.generator_args.clone()),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            ..judging.choices()
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// Programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = up_to::<usize>(1024))]
    pub jobs: Option<usize>,
    #[command(flatten)]
    pub limits: LimitsArgs,
    /// Compare outputs byte for byte
    #[arg(long)]
    pub exact: bool,
    /// Show a failing input as it was found
    #[arg(long)]
    pub no_shrink: bool,
    #[command(flatten)]
    pub tools: ToolsArgs,
    /// Write the report as JSON; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub json: Option<PathBuf>,
}

impl JudgingArgs {
    pub fn choices(&self) -> Choices {
        Choices { limits: self.limits.stated(), exact: self.exact, ..Choices::default() }
    }
}

#[derive(Args, Clone, Default)]
pub struct LimitsArgs {
    /// CPU time for one run, in every language
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Memory for one run
    #[arg(long, value_name = "MIB", value_parser = up_to::<u64>(MAX_MEMORY_MIB))]
    memory_limit: Option<u64>,
    /// Output for one run
    #[arg(long, value_name = "MIB", value_parser = up_to::<u64>(MAX_OUTPUT_MIB))]
    output_limit: Option<u64>,
}

impl LimitsArgs {
    pub fn stated(&self) -> StatedLimits {
        let Self { time_limit, memory_limit, output_limit } = *self;
        StatedLimits { time: time_limit, memory_mib: memory_limit, output_mib: output_limit }
    }
}

#[derive(Args, Clone, Default)]
pub struct ToolsArgs {
    /// Run programs with limits only; for programs that you trust
    #[arg(long)]
    pub no_sandbox: bool,
    /// A TOML file that adds or changes languages
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
    /// Add compiler flags for a language, such as 'cpp=-std=c++17 -Wall'
    #[arg(long, value_name = "LANGUAGE=FLAGS", value_parser = flags)]
    pub flags: Vec<(String, Vec<String>)>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportsArgs {
    /// Write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the report as a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

fn up_to<T: TryFrom<u64>>(most: u32) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=u64::from(most))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("expected I/N with I from 1 to N, such as 2/4")
}

fn flags(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let split =
        text.split_once('=').and_then(|(key, flags)| Some((key.to_owned(), shlex::split(flags)?)));
    split.ok_or("expected a language and its flags, such as 'cpp=-std=c++17 -Wall'")
}
