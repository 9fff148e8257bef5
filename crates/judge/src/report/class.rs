//! The part of a report that `grade` adds: its schema, the mapping to that, and its words.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use knight_core::counted;
use knight_gen::support::terminal::printable;
use serde::{Deserialize, Serialize};

use super::html::evidence;
use super::mapping::rounded;
use super::schema::{GroupEntry, SolutionEntry};
use crate::class::{SMALLEST_TESTS, Student};
use crate::error::{Error, Exit};
use crate::task::TestSet;
use crate::verdict::Verdict;

const NAMED_COPIES: usize = 10;
const LOOSE_MATCH: &str = "matched to the roster by a part of its name";

#[derive(Serialize)]
pub struct ClassResults {
    pub(super) best_score: Option<f64>,
    pub(super) students: Vec<StudentEntry>,
    pub(super) moved_marks: Vec<MovedMark>,
    /// The problem's name, as students may see it.
    #[serde(skip)]
    pub(super) title: String,
    /// What was written, and what each is for.
    #[serde(skip)]
    pub files: Vec<(PathBuf, String)>,
}

#[derive(Default, Serialize)]
pub struct StudentEntry {
    pub(super) student: String,
    pub(super) id: String,
    pub(super) roster_name: String,
    /// `None` without a roster.
    pub(super) in_roster: Option<bool>,
    pub(super) late: bool,
    pub(super) score: Option<f64>,
    pub(super) verdict: Option<Verdict>,
    /// Why nothing was judged.
    pub reason: Option<String>,
    pub program: Option<String>,
    pub language: Option<String>,
    pub remarks: Vec<String>,
    /// The first of the other students with the same program.
    pub(super) same_as: Vec<String>,
    /// For each test, unless it was not run.
    pub(super) verdicts: Vec<Option<Verdict>>,
    pub(super) groups: Vec<GroupEntry>,
    pub(super) hint: Option<String>,
    #[serde(skip)]
    pub(super) explanation: Explanation,
    #[serde(skip)]
    pub fingerprint: Option<String>,
    /// Members of a group are no copies of each other.
    #[serde(skip)]
    team: String,
    /// What stays the same from one run to the next: the hand-in's name, and the place on the roster.
    #[serde(skip)]
    keys: Vec<String>,
    #[serde(skip)]
    pub(super) trouble: Option<Exit>,
}

/// A student's mark, as it is kept for the next run.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct LastMark {
    keys: Vec<String>,
    student: String,
    id: String,
    score: Option<f64>,
}

#[derive(Serialize)]
pub struct MovedMark {
    pub(super) student: String,
    pub(super) id: String,
    pub(super) from: Option<f64>,
    pub(super) to: Option<f64>,
}

/// What became of one program, in the form in which that is kept for the next run.
#[derive(Serialize, Deserialize)]
pub struct Graded {
    verdict: Option<Verdict>,
    score: f64,
    verdicts: Vec<Option<Verdict>>,
    groups: Vec<GroupEntry>,
    remarks: Vec<String>,
    pub explanation: Explanation,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Explanation {
    /// See `Marked::cause`.
    pub cause: String,
    /// The one that the student sees, unless it is a sample's.
    pub new_input: Option<String>,
    gist: String,
    /// Its name, and the hint.
    pub(super) mistake: Option<(String, String)>,
    /// In HTML, and free of all that comes from a secret test but line numbers.
    pub(super) for_student: String,
    /// In HTML, what the teacher sees beside that.
    pub(super) for_teacher: String,
}

impl Explanation {
    /// `own` is on the tests, and `public` on a sample or a new input.
    pub fn new(
        cause: String,
        own: &SolutionEntry,
        public: Option<&SolutionEntry>,
        tests: &TestSet,
    ) -> Result<Self> {
        let is_sample = |entry: &SolutionEntry| {
            entry.failure.as_ref().is_some_and(|it| tests.samples.contains(&it.test))
        };
        let mut for_student = match public {
            Some(public) => evidence::of_failure(public, !is_sample(public))?,
            None if own.compile_error.is_some() => evidence::of_failure(own, false)?,
            None => String::new(),
        };
        let mut for_teacher = String::new();
        if own.failure.is_some() && !is_sample(own) {
            for_student += &evidence::of_secret_failure(own, public)?;
            for_teacher = evidence::of_failure(own, false)?;
        }
        let failures =
            || public.into_iter().chain([own]).filter_map(|entry| entry.failure.as_ref());
        let shown = public.and_then(|entry| entry.failure.as_ref());
        let has_news = |entry: &&SolutionEntry| {
            !entry.findings.is_empty() || entry.failure.iter().any(|it| it.hint.is_some())
        };
        Ok(Self {
            cause,
            new_input: shown
                .filter(|it| it.shrunk || !tests.samples.contains(&it.test))
                .map(|it| it.input.clone()),
            gist: public.filter(has_news).unwrap_or(own).gist(),
            mistake: failures()
                .find_map(|failure| failure.mistake.clone().zip(failure.hint.clone())),
            for_student,
            for_teacher,
        })
    }
}

impl Graded {
    pub fn new(
        own: SolutionEntry,
        score: f64,
        tests: &TestSet,
        was_cut_short: bool,
        explanation: Explanation,
    ) -> Self {
        let by_name: HashMap<_, _> = own.tests.iter().map(|run| (&run.name, run.verdict)).collect();
        let cut = format!(
            "it timed out on each of the {SMALLEST_TESTS} smallest tests, so the others were not run"
        );
        Self {
            verdict: own.verdict,
            score: rounded(score),
            verdicts: tests.tests.iter().map(|test| by_name.get(&test.name).copied()).collect(),
            remarks: was_cut_short.then_some(cut).into_iter().collect(),
            groups: own.groups,
            explanation,
        }
    }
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
        Graded { verdict, score, verdicts, groups, remarks, explanation }: Graded,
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
    pub(super) fn name(&self) -> String {
        printable(if self.roster_name.is_empty() { &self.student } else { &self.roster_name })
    }

    pub(super) fn label(&self) -> String {
        let unjudged = if self.score.is_some() { "no program" } else { "not marked" };
        self.verdict.map_or(unjudged.to_owned(), |verdict| verdict.to_string())
    }

    pub(super) fn passed(&self) -> usize {
        self.verdicts.iter().filter(|verdict| **verdict == Some(Verdict::AC)).count()
    }

    /// All that a teacher should know beside the mark and the hint.
    pub(super) fn all_remarks(&self) -> Vec<String> {
        let stranger =
            (self.in_roster == Some(false)).then(|| "matches nobody on the roster".to_owned());
        let all = stranger.iter().chain(&self.reason).chain(&self.remarks);
        all.map(|remark| printable(remark)).collect()
    }

    pub(super) fn summary(&self) -> String {
        let late = self.late.then(|| "late".to_owned());
        let copy = (!self.same_as.is_empty())
            .then(|| format!("same as {}", printable(&self.same_as.join(", "))));
        let all = late.into_iter().chain(self.all_remarks()).chain(copy).chain(self.hint.clone());
        all.collect::<Vec<_>>().join("; ")
    }
}

pub(super) fn mark(score: Option<f64>) -> String {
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

    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.students.iter().map(|student| student.score)
    }

    pub fn last_marks(&self) -> Vec<LastMark> {
        let of = |it: &StudentEntry| LastMark {
            keys: it.keys.clone(),
            student: it.student.clone(),
            id: it.id.clone(),
            score: it.score,
        };
        self.students.iter().map(of).collect()
    }

    /// Such as "40/100".
    pub(super) fn points(&self, student: &StudentEntry) -> String {
        let best = self.best_score.filter(|_| student.score.is_some());
        mark(student.score) + &best.map_or(String::new(), |best| format!("/{best}"))
    }

    pub(super) fn tally(&self) -> String {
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

/// With those of students who are no longer there.
fn moved_marks(students: &[StudentEntry], last: &[LastMark]) -> Vec<MovedMark> {
    let by_key: HashMap<_, _> =
        last.iter().flat_map(|it| it.keys.iter().map(move |key| (key, it))).collect();
    let keys: HashSet<_> = students.iter().flat_map(|it| &it.keys).collect();
    let present = students.iter().map(|it| {
        let from = it.keys.iter().find_map(|key| by_key.get(key)).and_then(|last| last.score);
        MovedMark { student: it.student.clone(), id: it.id.clone(), from, to: it.score }
    });
    let gone = last.iter().filter(|it| it.keys.iter().all(|key| !keys.contains(key)));
    let gone = gone.map(|it| MovedMark {
        student: it.student.clone(),
        id: it.id.clone(),
        from: it.score,
        to: None,
    });
    present.chain(gone).filter(|moved| moved.from != moved.to).collect()
}

impl MovedMark {
    pub(super) fn in_words(&self) -> String {
        let [from, to] = [self.from, self.to]
            .map(|score| score.map_or("no mark".to_owned(), |it| it.to_string()));
        format!("{}: from {from} to {to}", printable(&self.student))
    }
}
