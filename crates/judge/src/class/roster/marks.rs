//! A roster with marks filled in, ready to import.

use anyhow::{Context, Result, ensure};
use knight_gen::support::terminal::printable;

use super::{FIRST_NAMES, IDS, LAST_NAMES, NAMES, Roster, final_number, number};
use crate::class::naming::System;

/// In Canvas.
const EXCUSED: &str = "EX";

#[derive(Clone, Copy)]
pub enum Mark {
    Earned(f64),
    /// It gives way to whatever the teacher has put there.
    NoProgram,
}

pub struct Filled {
    pub rows: Vec<Vec<String>>,
    /// Of the column with the marks.
    pub title: String,
    /// In words, each mark that the roster had and that is now another.
    pub replaced: Vec<String>,
}

impl Roster {
    /// Canvas ends the title of an assignment with its number in brackets.
    fn canvas_column(&self, problem: &str) -> Option<usize> {
        let titles = self.rows[0].iter().enumerate();
        let assignments = titles.filter(|(_, title)| {
            title.strip_suffix(')').is_some_and(|it| !final_number(it).is_empty())
        });
        let assignments: Vec<_> = assignments.collect();
        let only = |is_wanted: &dyn Fn(usize, &str) -> bool| {
            let mut wanted = assignments.iter().filter(|(column, title)| is_wanted(*column, title));
            wanted.next().filter(|_| wanted.next().is_none()).map(|(column, _)| *column)
        };
        let is_blank = |column: usize| {
            self.members.iter().all(|it| self.rows[it.row][column].trim().is_empty())
        };
        let is_named = |title: &str| {
            title
                .split(|it: char| !it.is_alphanumeric())
                .any(|word| word.eq_ignore_ascii_case(problem))
        };
        only(&|_, title| problem.len() > 1 && is_named(title))
            .or_else(|| only(&|column, _| is_blank(column)))
    }

    /// Where marks go: the column with the `wanted` title, or the one that the system means.
    /// `None` for a new one.
    pub fn marks_column(&self, wanted: Option<&str>, problem: &str) -> Result<Option<usize>> {
        let Some(wanted) = wanted else {
            let of_system = match self.system {
                // A scale takes words, and no number.
                System::Moodle if self.column(&["scale"]).is_none() => self.moodle_grade_column(),
                System::Canvas => self.canvas_column(problem),
                _ => None,
            };
            // The roster may be one that we gave back.
            let is_ours = |column: &usize| *column > 0 && self.rows[0][*column] == problem;
            return Ok(Some(self.rows[0].len() - 1).filter(is_ours).or(of_system));
        };
        let is_wanted = |title: &String| {
            title == wanted || title.rsplit_once(" (").is_some_and(|(own, _)| own == wanted)
        };
        let column = self.rows[0].iter().position(is_wanted);
        let is_for_matching = [&NAMES[..], &FIRST_NAMES, &LAST_NAMES, &IDS]
            .concat()
            .contains(&&*wanted.to_lowercase());
        ensure!(!is_for_matching, "--column \"{}\" would overwrite who is who", printable(wanted));
        column
            .map(Some)
            .with_context(|| format!("the roster has no column \"{}\"", printable(wanted)))
    }

    /// With each member's mark, if there is one, in `column` or a new one called `problem`.
    /// Scores out of `best` are scaled to the points that it gives.
    pub fn with_marks(
        &self,
        column: Option<usize>,
        problem: &str,
        marks: &[Option<Mark>],
        best: Option<f64>,
    ) -> Filled {
        let (mut rows, mut replaced) = (self.rows.clone(), Vec::new());
        let points_row = rows.iter().position(|row| row[0].trim() == "Points Possible");
        let column = column.unwrap_or_else(|| {
            rows.iter_mut().for_each(|row| row.push(String::new()));
            let last = rows[0].len() - 1;
            rows[0][last] = problem.to_owned();
            if let (Some(row), Some(best)) = (points_row, best) {
                rows[row][last] = best.to_string();
            }
            last
        });
        for (member, mark) in self.members.iter().zip(marks) {
            let present = rows[member.row][column].trim();
            let score = match mark {
                Some(Mark::Earned(score)) if present != EXCUSED => *score,
                Some(Mark::NoProgram) if present.is_empty() => 0.0,
                _ => continue,
            };
            let points = match self.system {
                System::Moodle => rows[member.row]
                    .get(self.column(&["maximum grade"]).unwrap_or(column + 1))
                    .filter(|_| Some(column) == self.moodle_grade_column()),
                _ => points_row.map(|row| &rows[row][column]),
            };
            let scale = points.and_then(|it| number(it)).zip(best).filter(|&(_, best)| best > 0.0);
            let mark = score * scale.map_or(1.0, |(points, best)| points / best);
            let point =
                if points.is_some_and(|it| it.rfind(',') > it.rfind('.')) { "," } else { "." };
            let mark = format!("{mark:.2}").replace('.', point);
            if !present.is_empty() && number(present) != number(&mark) {
                let name = if member.name.is_empty() { &member.id } else { &member.name };
                replaced.push(format!("{name} from {present} to {mark}"));
            }
            rows[member.row][column] = mark;
        }
        let title = rows[0][column].clone();
        Filled { rows, title, replaced }
    }
}
