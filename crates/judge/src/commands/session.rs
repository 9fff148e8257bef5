//! The start of every judging command: the problem, the tools and the tests.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{MultiProgress, ProgressBar};
use knight_gen::terminal::{progress, shown};

use crate::build::language::Languages;
use crate::build::{Source, Workshop};
use crate::cli::{Judging, Tools};
use crate::exit::{bad_call, refuse};
use crate::judging::{Court, Crew, Validators};
use crate::problem::{Overrides, Problem, Test};
use crate::report::{Command, Report};
use crate::sandbox::inherited_limits;

const SHOWN_FAULTS: usize = 10;

pub struct Session<'a> {
    judging: &'a Judging,
    problem: Problem,
    pub workshop: Workshop,
    bars: MultiProgress,
}

pub fn languages(tools: &Tools) -> Result<Languages> {
    Languages::load(tools.languages.as_deref(), &tools.flags).map_err(bad_call)
}

impl<'a> Session<'a> {
    /// `secrets` are the tests and solutions, which no program may read.
    pub fn open(name: &Path, judging: &'a Judging, secrets: &[PathBuf]) -> Result<Self> {
        let overrides = Overrides {
            time: judging.time_limit,
            memory_mib: judging.memory_limit,
            output_mib: judging.output_limit,
        };
        let problem = Problem::open(name, overrides).map_err(bad_call)?;
        let bars = MultiProgress::new();
        let screen = bars.clone();
        let announce = Box::new(move |news: &str| screen.suspend(|| eprintln!("{news}")));
        let secrets: Vec<&Path> = secrets.iter().map(PathBuf::as_path).chain([name]).collect();
        let workshop = Workshop::new(
            !judging.tools.no_sandbox,
            languages(&judging.tools)?,
            &secrets,
            announce,
        )?;
        Ok(Self { judging, problem, workshop, bars })
    }

    /// The court, and a report with nothing judged yet.
    pub fn convene(&self, command: Command) -> Result<(Court<'_>, Report)> {
        let Self { judging, problem, workshop, .. } = self;
        let mut report = Report::new(command, &problem.name, workshop.sandbox.contained);
        report.notes.clone_from(&problem.notes);
        if !workshop.cache.is_kept() {
            report
                .notes
                .push("the cache folder cannot be written, so builds are not kept".to_owned());
        }
        if let limits @ [_, ..] = &inherited_limits()[..] {
            report.notes.push(format!(
                "the judge's own hard limit on {} (see ulimit) binds programs too",
                limits.join(" and ")
            ));
        }
        if judging.exact && !problem.output_validators.is_empty() {
            report
                .notes
                .push("--exact compares bytes, so the output validator is not used".to_owned());
        }
        let jobs = judging
            .jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let court = Court {
            workshop,
            problem,
            validators: Validators::build(workshop, problem, &mut report.notes)?,
            crew: Crew::new(jobs),
            exact: judging.exact,
            shrinks: !judging.no_shrink,
        };
        Ok((court, report))
    }

    pub fn progress(&self, total: Option<usize>, unit: &str) -> ProgressBar {
        self.bars.add(progress(total.map(|total| total as u64), unit))
    }

    /// The solutions that `paths` name. What was passed over goes into `report`.
    pub fn solutions(&self, paths: &[PathBuf], report: &mut Report) -> Result<Vec<Source>> {
        super::discover::solutions(paths, &self.workshop.languages, &mut report.passed_over)
            .map_err(bad_call)
    }
}

/// The valid tests at `path`, or the problem's own. The faults of the others go into `report`.
pub fn valid_tests(court: &Court, path: Option<&Path>, report: &mut Report) -> Result<Vec<Test>> {
    let mut set = court.problem.tests(path).map_err(bad_call)?;
    court.workshop.sandbox.hide(&set.answer_files);
    if court.validators.judge_input() {
        let faults = court.crew.map(&set.tests, |test| court.validators.input_fault(test));
        let faults = faults.into_iter().collect::<Result<Vec<_>>>()?;
        let mut verdicts = faults.iter();
        set.tests.retain(|_| verdicts.next().is_some_and(Option::is_none));
        set.faults.extend(faults.into_iter().flatten());
    }
    report.test_names = set.tests.iter().map(|test| test.name.clone()).collect();
    report.notes.extend(set.notes);
    report.faults = set.faults;
    Ok(set.tests)
}

/// Refuses to judge anyone on faulty tests.
pub fn require_sound(report: &Report) -> Result<()> {
    if report.faults.is_empty() {
        return Ok(());
    }
    let mut faults: Vec<String> = report.faults.iter().take(SHOWN_FAULTS).cloned().collect();
    faults.extend(
        (report.faults.len() > SHOWN_FAULTS)
            .then(|| format!("and {} more", report.faults.len() - SHOWN_FAULTS)),
    );
    refuse!("the tests are at fault, so no solution was judged:\n  {}", faults.join("\n  "));
}

pub fn require_any(tests: &[Test], place: &Path) -> Result<()> {
    if tests.is_empty() {
        refuse!("found no tests in {}; they are pairs such as 1.in and 1.ans", shown(place));
    }
    Ok(())
}
