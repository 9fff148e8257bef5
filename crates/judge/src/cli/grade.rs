//! `judge grade`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::slice::from_ref;

use knight_gen::support::files::{is_archive, metadata, unpack_whole};
use knight_gen::support::terminal::{printable, shown, spelled};

use super::args::GradeArgs;
use super::grade_files::ClassFiles;
use super::grade_student::{Keys, StudentGrader};
use super::session::Session;
use crate::class::{Download, Marker, OutFolder, Roster, students};
use crate::error::{Error, Result, refuse};
use crate::report::{ClassResults, LastMark, Report, Results, Work};
use crate::run::quoted_start;
use crate::task::TestSet;

/// The key of the last marks that were written.
const LAST_MARKS: &str = "marks";
/// The key of a number that all kept results depend on.
const SERIES: &str = "series";
/// The key of the problem's place, with the digests of its tests.
const PROBLEM: &str = "problem";

pub fn run(args: &GradeArgs) -> Result<Report> {
    let roster = args.roster.as_deref().map(Roster::read).transpose().map_err(Error::bad_call)?;
    let problem = own_name(&args.problem);
    let column = roster.as_ref().map(|it| it.marks_column(args.column.as_deref(), &problem));
    let column = column.transpose().map_err(Error::bad_call)?.flatten();
    if !metadata(&args.hand_ins).map_err(Error::bad_call)?.is_dir() && !is_archive(&args.hand_ins) {
        refuse!("{} is neither a folder nor a zip of hand-ins", shown(&args.hand_ins));
    }
    let choices = args.check.choices(&args.judging, Some(&args.generator));
    let secrets = [
        from_ref(&args.hand_ins),
        from_ref(&args.out),
        args.tests.as_slice(),
        args.roster.as_slice(),
    ];
    let (session, task) = Session::on_problem(&args.problem, &choices, &args.judging, &secrets)?;
    let Download { hand_ins, passed_over } = download(args, &session, &task.chosen_programs)?;
    let students = students(hand_ins, roster.as_ref());
    let mut evaluator = session.evaluator(&task)?;
    let tests = session.tests_to_judge(&mut evaluator, &args.problem, args.tests.as_deref())?;

    let scoring = task.scoring.as_ref().filter(|_| args.tests.is_none());
    if scoring.is_some_and(|scoring| scoring.minimises) {
        refuse!(
            "on this problem a lower score is better, so scores are no marks; `judge test --csv` lists them"
        );
    }
    let out = OutFolder::open(&args.out).map_err(Error::bad_call)?;
    let series = series(&out, args.fresh)?;
    let marker = Marker::new(&evaluator, &tests, scoring, args.all, session.shrinks(), series);
    let options = format!(
        "{:?}",
        (series, args.all, session.shrinks(), session.is_contained(), &task.generator_arguments)
    );
    let keys = Keys::new(&evaluator, &tests, &options)?;
    check_same_problem(&out, args, &tests)?;
    // The user's own programs must work, even if no student needs them yet.
    let checked = keys.of_all();
    if task.case_generator.is_some() && out.recall::<()>(&checked).is_none() {
        marker.new_inputs()?;
        out.keep(&checked, &())?;
    }
    let grader = StudentGrader {
        session: &session,
        evaluator: &evaluator,
        marker: &marker,
        tests: &tests,
        out: &out,
        problem: &problem,
        keys,
    };
    let bar = session.progress(Some(students.len()), "students");
    bar.tick();
    let entries = evaluator.pool.map(&students, |student| {
        let entry = grader.grade(student);
        bar.inc(1);
        entry
    });
    bar.finish_and_clear();
    // What is finished has been kept, and the earlier marks stand.
    let entries = entries.into_iter().collect::<Result<Vec<_>>>()?;

    let best = marker.best_score();
    let last: Option<Vec<LastMark>> = out.recall(LAST_MARKS);
    let mut class = ClassResults::new(entries, &problem, best, roster.is_some(), last.as_deref());
    let mut heading = session.heading(&evaluator);
    heading.notes.extend(
        marker
            .search_error()
            .map(|error| format!("students get no new inputs{}", quoted_start(&error.to_string()))),
    );
    let files = ClassFiles { out, students: &students };
    if let Some(roster) = &roster {
        heading.notes.extend(files.write_roster(roster, column, &problem, &mut class)?);
    }
    files.write_feedback(&mut class, &tests)?;
    let marks = class.last_marks();
    let work = Work::Grade { class };
    let mut report = Report::from(Results {
        heading,
        work,
        tests: &tests,
        passed_over: &passed_over,
        solutions: Vec::new(),
    });
    files.write_report(&mut report)?;
    if last.as_ref() != Some(&marks) {
        files.out.keep(LAST_MARKS, &marks)?;
    }
    files.finish(&mut report)?;
    Ok(report)
}

fn series(out: &OutFolder, is_new: bool) -> Result<u64> {
    if let Some(series) = out.recall(SERIES).filter(|_| !is_new) {
        return Ok(series);
    }
    let series = rand::random();
    out.keep(SERIES, &series)?;
    Ok(series)
}

/// Using last week's folder again is an easy slip. A problem that has moved still has some of its tests.
fn check_same_problem(out: &OutFolder, args: &GradeArgs, tests: &TestSet) -> Result<()> {
    let place = spelled(&args.problem.canonicalize().unwrap_or(args.problem.clone()));
    let digests = tests.tests.iter().map(|test| test.digest().map(String::from));
    let own = (place, digests.collect::<anyhow::Result<BTreeSet<_>>>()?);
    // A package and its `data` are one problem.
    let is_here =
        |other: &str| Path::new(other).starts_with(&own.0) || Path::new(&own.0).starts_with(other);
    match out.recall::<(String, BTreeSet<String>)>(PROBLEM) {
        Some(earlier) if earlier == own => Ok(()),
        Some((other, its)) if !args.fresh && !is_here(&other) && its.is_disjoint(&own.1) => {
            refuse!(
                "{} holds the marks of another problem, {}: name a new folder, or replace them with --fresh",
                shown(&args.out),
                printable(&other)
            )
        }
        _ => Ok(out.keep(PROBLEM, &own)?),
    }
}

/// Without its folders, which are the teacher's business.
fn own_name(problem: &Path) -> String {
    let whole = problem.canonicalize().unwrap_or(problem.to_owned());
    let name = if whole.is_file() { whole.file_stem() } else { whole.file_name() };
    spelled(name.unwrap_or_default().as_ref())
}

fn download(args: &GradeArgs, session: &Session, programs: &[PathBuf]) -> Result<Download> {
    let root = match is_archive(&args.hand_ins) {
        true => unpack_whole(&args.hand_ins, &session.builder.cache.temporary()?.keep())
            .map_err(Error::bad_call)?,
        false => args.hand_ins.clone(),
    };
    if root.canonicalize().ok() == args.out.canonicalize().ok() {
        refuse!("--out needs a folder other than that of the hand-ins");
    }
    let ours = [&args.out, &args.problem]
        .into_iter()
        .chain(&args.tests)
        .chain(&args.roster)
        .chain(programs);
    let ours: Vec<_> = ours.map(PathBuf::as_path).collect();
    let download =
        Download::read(&root, &ours, &session.builder.languages).map_err(Error::bad_call)?;
    if download.hand_ins.is_empty() {
        refuse!("found no hand-ins in {}", shown(&args.hand_ins));
    }
    Ok(download)
}
