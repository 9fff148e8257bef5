//! `judge grade`.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::slice::from_ref;

use knight_gen::support::files::{is_archive, read, unpack_whole, write_zip};
use knight_gen::support::terminal::{printable, shown, spelled};

use super::args::GradeArgs;
use super::grade_student::{Keys, StudentGrader};
use super::session::Session;
use crate::class::{Download, Mark, Marker, OutFolder, Roster, Student, students};
use crate::error::{Error, Result, refuse};
use crate::report::{self, ClassResults, LastMark, Report, Results, Work};
use crate::task::TestSet;

const MARKS: &str = "marks.csv";
const ROSTER: &str = "roster.csv";
const PAGE: &str = "report.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
/// The key of the last marks that were written.
const LAST_MARKS: &str = "marks";
/// The key of a number that all kept results depend on.
const SERIES: &str = "series";
const MAX_PAGE_MIB: u64 = 64;

pub fn run(args: &GradeArgs) -> Result<Report> {
    let roster = args.roster.as_deref().map(Roster::read).transpose().map_err(Error::bad_call)?;
    let problem = own_name(&args.problem);
    let column = roster.as_ref().map(|it| it.marks_column(args.column.as_deref(), &problem));
    let column = column.transpose().map_err(Error::bad_call)?.flatten();
    if !args.hand_ins.is_dir() && !is_archive(&args.hand_ins) {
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
    let series = match out.recall(SERIES).filter(|_| !args.fresh) {
        Some(series) => series,
        None => {
            let series: u64 = rand::random();
            out.keep(SERIES, &series)?;
            series
        }
    };
    let marker = Marker::new(&evaluator, &tests, scoring, args.all, session.shrinks(), series);
    let options = format!(
        "{:?}",
        (series, args.all, session.shrinks(), session.is_contained(), &task.generator_arguments)
    );
    let grader = StudentGrader {
        session: &session,
        evaluator: &evaluator,
        marker: &marker,
        tests: &tests,
        out: &out,
        problem: &problem,
        keys: Keys::new(&evaluator, &tests, &options)?,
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
    heading
        .notes
        .extend(marker.search_error().map(|error| format!("students get no new inputs: {error}")));
    write_feedback(&out, &class, &students, &tests)?;
    class.files = vec![(out.path(MARKS), "the marks".to_owned())];
    if let Some(roster) = &roster {
        let mark = |(student, score): (&Student, Option<f64>)| {
            score.map(|it| {
                if student.hand_in.is_some() { Mark::Earned(it) } else { Mark::NothingHandedIn }
            })
        };
        let marks: Vec<_> = students.iter().zip(class.scores()).map(mark).collect();
        let (rows, title) = roster.with_marks(column, &problem, &marks, best);
        out.write(ROSTER, &report::sheet(&rows, roster.delimiter)?)?;
        class.files.push((
            out.path(ROSTER),
            format!("the roster to import, with marks under \"{}\"", printable(&title)),
        ));
    }
    class.files.extend([
        (out.path(FEEDBACK_ZIP), "a page for each student, also in feedback/".to_owned()),
        (out.path(PAGE), "your own page, which shows secret tests".to_owned()),
    ]);
    let marks = class.last_marks();
    let work = Work::Grade { class };
    let mut report = Report::from(Results {
        heading,
        work,
        tests: &tests,
        passed_over: &passed_over,
        solutions: Vec::new(),
    });
    out.write(MARKS, &report::csv(&report)?)?;
    out.write(PAGE, &report::html(&report)?)?;
    if last.as_ref() != Some(&marks) {
        out.keep(LAST_MARKS, &marks)?;
    }
    let old_roster = Some(out.path(ROSTER)).filter(|path| roster.is_none() && path.exists());
    for (edited, newer) in out.finish()? {
        report.note_kept_file(&edited, &newer);
    }
    if let Some(path) = old_roster.filter(|path| !path.exists()) {
        let path = spelled(&path);
        report.note(format!("{path} had earlier marks and is removed; --roster writes it again"));
    }
    Ok(report)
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

/// The zip holds the pages as they are on disk, with the teacher's edits.
fn write_feedback(
    out: &OutFolder,
    class: &ClassResults,
    students: &[Student],
    tests: &TestSet,
) -> Result<()> {
    let names: Vec<_> =
        students.iter().map(|student| format!("{}/feedback.html", student.folder)).collect();
    let test_names: Vec<_> = tests.tests.iter().map(|test| test.name.clone()).collect();
    for (number, name) in names.iter().enumerate() {
        out.write(&format!("feedback/{name}"), &report::feedback(class, number, &test_names)?)?;
    }
    let pages = names.into_iter().map(|name| {
        Ok((name.clone(), read(&out.path(&format!("feedback/{name}")), MAX_PAGE_MIB)?))
    });
    let mut zip = Cursor::new(Vec::new());
    write_zip(&mut zip, pages)?;
    Ok(out.write(FEEDBACK_ZIP, zip.get_ref())?)
}
