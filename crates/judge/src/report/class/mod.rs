//! The part of a report that `grade` adds: its schema, the mapping to that, and its words.

mod graded;
mod moved;

use std::collections::HashMap;
use std::path::PathBuf;

pub use graded::{Explanation, Graded};
use knight_core::counted;
use knight_gen::support::terminal::printable;
use moved::moved_marks;
pub use moved::{LastMark, MovedMark};
use serde::Serialize;

use super::schema::GroupEntry;
use crate::class::{Mark, Student};
use crate::error::{Error, Exit};
use crate::verdict::Verdict;

const NAMED_COPIES: usize = 10;
const LOOSE_MATCH: &str = "matched to the roster by a part of its name";

#[derive(Serialize)]
pub struct ClassResults {
    pub best_score: Option<f64>,
    pub(in crate::report) students: Vec<StudentEntry>,
    pub(in crate::report) moved_marks: Vec<MovedMark>,
    /// The problem's name, as students may see it.
    #[serde(skip)]
    pub(in crate::report) title: String,
    /// What was written, and what each is for.
    #[serde(skip)]
    pub files: Vec<(PathBuf, String)>,
}

#[derive(Default, Serialize)]
pub struct StudentEntry {
    pub(in crate::report) student: String,
    pub(in crate::report) id: String,
    pub(in crate::report) roster_name: String,
    /// `None` without a roster.
    pub(in crate::report) in_roster: Option<bool>,
    pub(in crate::report) late: bool,
    pub(in crate::report) score: Option<f64>,
    pub(in crate::report) verdict: Option<Verdict>,
    /// Why nothing was judged.
    pub reason: Option<String>,
    pub program: Option<String>,
    pub language: Option<String>,
    pub remarks: Vec<String>,
    /// The first of the other students with the same program.
    pub(in crate::report) same_as: Vec<String>,
    /// For each test, unless it was not run.
    pub(in crate::report) verdicts: Vec<Option<Verdict>>,
    pub(in crate::report) groups: Vec<GroupEntry>,
    pub(in crate::report) hint: Option<String>,
    #[serde(skip)]
    pub(in crate::report) explanation: Explanation,
    #[serde(skip)]
    pub fingerprint: Option<String>,
    /// Members of a group are no copies of each other.
    #[serde(skip)]
    team: String,
    /// What stays the same from one run to the next: the hand-in's name, and the place on the roster.
    #[serde(skip)]
    keys: Vec<String>,
    #[serde(skip)]
    pub(in crate::report) trouble: Option<Exit>,
}

impl StudentEntry {
    pub fn of(student: &Student) -> Self {
        let of_member =
            student.member.map(|_| format!("member {} {}", student.id, student.roster_name));
        let of_hand_in =
            student.hand_in.as_ref().map(|it| format!("hand-in {} {}", it.label.id, it.label.name));
        Self {
            student: student.name.clone(),
            id: student.id.clone(),
            roster_name: student.roster_name.clone(),
            in_roster: Some(student.member.is_some()),
            late: student.is_late,
            team: student.team().to_owned(),
            keys: of_member.into_iter().chain(of_hand_in).collect(),
            remarks: student
                .is_loosely_matched
                .then(|| LOOSE_MATCH.to_owned())
                .into_iter()
                .collect(),
            ..Self::default()
        }
    }

    /// For a `reason` of the student's own making.
    pub fn give_nothing(&mut self, reason: String) {
        (self.score, self.reason) = (Some(0.0), Some(reason));
    }

    pub fn leave_unmarked(&mut self, error: Error) {
        (self.trouble, self.reason) = (Some(error.exit()), Some(error.to_string()));
    }

    pub fn set_result(
        &mut self,
        Graded { verdict, score, verdicts, groups, remarks, explanation, .. }: Graded,
    ) {
        (self.verdict, self.score, self.verdicts, self.groups) =
            (verdict, Some(score), verdicts, groups);
        self.remarks.extend(remarks);
        self.hint = Some(explanation.gist.clone()).filter(|gist| !gist.is_empty());
        self.explanation = explanation;
    }

    /// Takes back a mark of 0, for this `verdict` or for any, if that may not be its student's fault.
    pub fn doubt_a_zero(&mut self, verdict: Option<Verdict>, why: &str) {
        if self.score == Some(0.0) && verdict.is_none_or(|it| self.verdict == Some(it)) {
            (self.score, self.reason) = (None, Some(why.to_owned()));
        }
    }

    /// The roster's, which is the one that people use, or else the download's.
    pub(in crate::report) fn name(&self) -> String {
        printable(if self.roster_name.is_empty() { &self.student } else { &self.roster_name })
    }

    pub(in crate::report) fn label(&self) -> String {
        let unjudged = if self.score.is_some() { "no program" } else { "not marked" };
        self.verdict.map_or(unjudged.to_owned(), |verdict| verdict.to_string())
    }

    pub(in crate::report) fn passed(&self) -> usize {
        self.verdicts.iter().filter(|verdict| **verdict == Some(Verdict::AC)).count()
    }

    /// All that a teacher should know beside the mark and the hint.
    pub(in crate::report) fn all_remarks(&self) -> Vec<String> {
        let stranger =
            (self.in_roster == Some(false)).then(|| "matches nobody on the roster".to_owned());
        let all = stranger.iter().chain(&self.reason).chain(&self.remarks);
        all.map(|remark| printable(remark)).collect()
    }

    pub(in crate::report) fn summary(&self) -> String {
        let late = self.late.then(|| "late".to_owned());
        let copy = (!self.same_as.is_empty())
            .then(|| format!("same as {}", printable(&self.same_as.join(", "))));
        let all = late.into_iter().chain(self.all_remarks()).chain(copy).chain(self.hint.clone());
        all.collect::<Vec<_>>().join("; ")
    }
}

pub(in crate::report) fn mark(score: Option<f64>) -> String {
    score.map_or(String::new(), |score| score.to_string())
}

impl ClassResults {
    /// `last` are the marks of the run before, if there was one.
    pub fn new(
        mut students: Vec<StudentEntry>,
        title: &str,
        best_score: Option<f64>,
        has_roster: bool,
        last: Option<&[LastMark]>,
    ) -> Self {
        let mut alike: HashMap<String, Vec<(String, String)>> = HashMap::new();
        for it in &students {
            if let Some(fingerprint) = &it.fingerprint {
                alike.entry(fingerprint.clone()).or_default().push((it.team.clone(), it.name()));
            }
        }
        for it in &mut students {
            it.in_roster = it.in_roster.filter(|_| has_roster);
            let same = it.fingerprint.iter().flat_map(|fingerprint| &alike[fingerprint]);
            let others = same.filter(|(team, _)| *team != it.team).take(NAMED_COPIES);
            it.same_as = others.map(|(_, name)| name.clone()).collect();
        }
        let moved_marks = last.map_or(Vec::new(), |last| moved_marks(&students, last));
        Self { best_score, students, moved_marks, title: printable(title), files: Vec::new() }
    }

    pub(in crate::report) fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.students.iter().map(|student| student.score)
    }

    pub fn roster_marks(&self) -> Vec<Option<Mark>> {
        let mark = |it: &StudentEntry| match it.verdict {
            Some(_) => it.score.map(Mark::Earned),
            None => it.score.map(|_| Mark::NoProgram),
        };
        self.students.iter().map(mark).collect()
    }

    pub fn last_marks(&self) -> Vec<LastMark> {
        self.students.iter().map(LastMark::of).collect()
    }

    /// Such as "40/100".
    pub(in crate::report) fn points(&self, student: &StudentEntry) -> String {
        let best = self.best_score.filter(|_| student.score.is_some());
        mark(student.score) + &best.map_or(String::new(), |best| format!("/{best}"))
    }

    pub(in crate::report) fn tally(&self) -> String {
        let mut scores: Vec<_> = self.scores().flatten().collect();
        scores.sort_by(f64::total_cmp);
        let count = |is_meant: &dyn Fn(&StudentEntry) -> bool| {
            self.students.iter().filter(|it| is_meant(it)).count()
        };
        let counts = [
            (count(&|it| it.verdict == Some(Verdict::AC)), "pass every test"),
            (count(&|it| it.verdict.is_none() && it.score.is_some()), "without a program"),
            (count(&|it| it.score.is_none()), "not marked"),
            (count(&|it| it.in_roster == Some(false)), "not on the roster"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        let middle = |half: usize| scores.get(half / 2);
        let median = middle(scores.len().saturating_sub(1)).zip(middle(scores.len()));
        let median =
            median.map(|(low, high)| format!("median {}", (50.0 * (low + high)).round() / 100.0));
        let parts: Vec<_> = median.into_iter().chain(counts).collect();
        format!("{}: {}", counted(self.students.len(), "student"), parts.join(", "))
    }
}
