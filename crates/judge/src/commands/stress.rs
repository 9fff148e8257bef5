//! `judge stress`.

use std::time::Duration;

use anyhow::Result;
use knight_gen::terminal::shown;

use super::save::save;
use super::session::Session;
use crate::cli::{self, Search};
use crate::exit::refuse;
use crate::judging::{Cases, Court, Hunt};
use crate::report::{AddedTest, Command, Report};

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

impl Search {
    pub(super) fn prepare<'a>(
        &self,
        court: &Court<'a>,
        report: &mut Report,
    ) -> Result<(Hunt, Cases<'a>)> {
        // Generators often read their seed into a 32-bit integer.
        let seed = self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000));
        report.seed = Some(seed);
        let budget = self.budget.or(self.cases.is_none().then_some(DEFAULT_BUDGET));
        let cases = Cases::new(
            court.workshop,
            court.problem,
            self.generator.as_deref(),
            self.reference.as_deref(),
        )?;
        Ok((Hunt { seed, cases: self.cases, budget }, cases))
    }
}

pub fn run(args: &cli::Stress) -> Result<Report> {
    let secrets = [std::slice::from_ref(&args.solution), args.search.reference.as_slice()].concat();
    let session = Session::open(&args.problem, &args.judging, &secrets)?;
    let (court, mut report) = session.convene(Command::Stress)?;
    let sources = session.solutions(&secrets[..1], &mut report)?;
    if let Some(folder) = args.save.as_ref().filter(|folder| folder.exists() && !folder.is_dir()) {
        refuse!("--save needs a folder, and {} is not one", shown(folder));
    }
    let (hunt, cases) = args.search.prepare(&court, &mut report)?;

    let bar = session.progress(hunt.cases.map(|cases| cases * sources.len()), "cases");
    for source in &sources {
        let (mut solution, failing) = court.hear(source, |trial, solution| {
            trial.conclude(hunt.run(&trial, &cases, &|| bar.inc(1))?, &cases, solution)
        });
        if let Some(test) = failing.flatten() {
            solution.repeat = Some(repeat_command(hunt.seed, solution.cases));
            if let Some(folder) = &args.save {
                match save(folder, "stress", "ans", &test) {
                    Ok(path) => report
                        .added_tests
                        .push(AddedTest { path, catches: vec![solution.path.clone()] }),
                    Err(error) => report.fail(&error),
                }
            }
        }
        report.solutions.push(solution);
    }
    Ok(report)
}

/// This very command, with the seed and the number of cases that reach the same find.
fn repeat_command(seed: u64, cases: usize) -> String {
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut command = vec!["judge".to_owned()];
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').unzip();
        if !["--seed", "--cases", "--budget", "--save", "--json"].contains(&flag.unwrap_or(&word)) {
            command.push(shlex::try_quote(&word).map_or(word.clone(), Into::into));
        } else if value.is_none() {
            words.next();
        }
    }
    let options_end = command.iter().position(|word| word == "--").unwrap_or(command.len());
    command.insert(options_end, format!("--seed {seed} --cases {cases}"));
    command.join(" ")
}
