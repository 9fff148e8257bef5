//! The files that `judge grade` writes for a whole class.

use std::io::Cursor;

use knight_gen::support::files::{read, write_zip};
use knight_gen::support::terminal::{printable, spelled};

use crate::class::{Filled, OutFolder, Roster, Student};
use crate::error::Result;
use crate::report::{self, ClassResults, Report};
use crate::task::TestSet;

const MARKS: &str = "marks.csv";
const ROSTER: &str = "roster.csv";
const PAGE: &str = "report.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
const MAX_PAGE_MIB: u64 = 64;

pub struct ClassFiles<'a> {
    pub out: OutFolder,
    pub students: &'a [Student],
}

impl ClassFiles<'_> {
    /// Returns a note on the marks of the roster's own that an import would replace.
    pub fn write_roster(
        &self,
        roster: &Roster,
        column: Option<usize>,
        problem: &str,
        class: &mut ClassResults,
    ) -> Result<Option<String>> {
        let Filled { rows, title, replaced } =
            roster.with_marks(column, problem, &class.roster_marks(), class.best_score);
        self.out.write(ROSTER, &report::sheet(&rows, roster.delimiter)?)?;
        let purpose = format!("the roster to import, with marks under \"{}\"", printable(&title));
        class.files.push((self.out.path(ROSTER), purpose));
        let note = format!("{ROSTER} replaces marks that the roster had: {}", replaced.join("; "));
        Ok((!replaced.is_empty()).then_some(note))
    }

    /// The zip holds the pages as they are on disk, with the teacher's edits.
    pub fn write_feedback(&self, class: &mut ClassResults, tests: &TestSet) -> Result<()> {
        let Self { out, students } = self;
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
        out.write(FEEDBACK_ZIP, zip.get_ref())?;
        class
            .files
            .push((out.path(FEEDBACK_ZIP), "a page for each student, also in feedback/".into()));
        Ok(())
    }

    pub fn write_report(&self, report: &mut Report) -> Result<()> {
        self.out.write(MARKS, &report::csv(report)?)?;
        self.out.write(PAGE, &report::html(report)?)?;
        if let Some(class) = &mut report.class {
            class.files.insert(0, (self.out.path(MARKS), "the marks".into()));
            class
                .files
                .push((self.out.path(PAGE), "your own page, which shows secret tests".into()));
        }
        Ok(())
    }

    /// Removes what is out of date, and notes what a teacher might miss.
    pub fn finish(self, report: &mut Report) -> Result<()> {
        let roster = self.out.path(ROSTER);
        let had_roster = roster.exists();
        for (edited, newer) in self.out.finish()? {
            report.note_kept_file(&edited, &newer);
        }
        if had_roster && !roster.exists() {
            let path = spelled(&roster);
            report
                .note(format!("{path} had earlier marks and is removed; --roster writes it again"));
        }
        Ok(())
    }
}
