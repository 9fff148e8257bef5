//! The teacher's page, and each student's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use knight_gen::support::terminal::printable;

use super::{columns, initial};
use crate::report::class::{ClassResults, StudentEntry};
use crate::report::schema::Report;
use crate::verdict::Verdict;

const BANDS: usize = 10;
const HARDEST_TESTS: usize = 10;

#[derive(Template)]
#[template(path = "class.html")]
pub struct ClassSection<'a> {
    pub report: &'a Report,
    pub class: &'a ClassResults,
}

/// A row of a chart.
struct Bar {
    label: String,
    count: usize,
    percent: usize,
}

impl ClassSection<'_> {
    /// Ten bands of marks, and the full mark by itself.
    fn spread(&self) -> Vec<Bar> {
        let highest = self.class.scores().flatten().fold(0.0, f64::max);
        let best = self.class.best_score.unwrap_or(highest).max(highest).max(f64::MIN_POSITIVE);
        let mut counts = [0; BANDS + 1];
        for score in self.class.scores().flatten() {
            counts[(score * BANDS as f64 / best) as usize] += 1;
        }
        let edge = |band: usize| (100.0 * best * band as f64 / BANDS as f64).round() / 100.0;
        let label = |band| match band {
            BANDS => edge(band).to_string(),
            _ => format!("{} to under {}", edge(band), edge(band + 1)),
        };
        let most = counts.into_iter().max().unwrap_or(0).max(1);
        let bar = |band: usize| Bar {
            label: label(band),
            count: counts[band],
            percent: 100 * counts[band] / most,
        };
        (0..=BANDS).rev().map(bar).collect()
    }

    fn ran(&self) -> impl Iterator<Item = (usize, &StudentEntry)> {
        self.class
            .students
            .iter()
            .enumerate()
            .filter(|(_, it)| it.verdicts.iter().any(Option::is_some))
    }

    /// Each with how many of the programs that ran fail it.
    fn hardest_tests(&self) -> Vec<Bar> {
        let bar = |(test, name): (usize, &String)| {
            let count = self
                .ran()
                .filter(|(_, it)| it.verdicts[test].is_some_and(|own| own != Verdict::AC))
                .count();
            Bar { label: printable(name), count, percent: 100 * count / self.ran().count().max(1) }
        };
        let mut all: Vec<_> =
            self.report.test_names.iter().enumerate().map(bar).filter(|it| it.count > 0).collect();
        all.sort_by_key(|bar| Reverse(bar.count));
        all.truncate(HARDEST_TESTS);
        all
    }

    /// Each with the numbers of its students. Where no hint names one, failing the same tests does.
    fn shared_mistakes(&self) -> Vec<(String, Vec<usize>)> {
        let mut by_kind: BTreeMap<String, (String, Vec<usize>)> = BTreeMap::new();
        for (number, student) in self.ran().filter(|(_, it)| it.verdict != Some(Verdict::AC)) {
            let (kind, words) = student.explanation.mistake.clone().unwrap_or_else(|| {
                let failed =
                    knight_core::counted(student.verdicts.len() - student.passed(), "test");
                (
                    format!("{:?}", student.verdicts),
                    format!("{} on the same {failed}", student.label()),
                )
            });
            by_kind.entry(kind).or_insert((words, Vec::new())).1.push(number);
        }
        let mut shared: Vec<_> =
            by_kind.into_values().filter(|(_, numbers)| numbers.len() > 1).collect();
        shared.sort_by_key(|(_, numbers)| Reverse(numbers.len()));
        shared
    }

    fn columns(&self) -> &[String] {
        columns(self.report)
    }
}

fn has_details(student: &StudentEntry) -> bool {
    student.verdict.is_some_and(|verdict| verdict != Verdict::AC)
}

fn tone(verdict: &Option<Verdict>) -> &'static str {
    verdict.map_or("none", |verdict| if verdict == Verdict::AC { "good" } else { "bad" })
}

/// It gets one student, and so can show no other.
#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    title: &'a str,
    points: String,
    student: &'a StudentEntry,
    tests: Vec<(String, &'a Option<Verdict>)>,
}

/// The page of the student with that `number`.
pub fn feedback(class: &ClassResults, number: usize, test_names: &[String]) -> Result<Vec<u8>> {
    let student = &class.students[number];
    let names = test_names.iter().map(|name| printable(name));
    let tests =
        names.zip(&student.verdicts).filter(|_| student.verdict != Some(Verdict::CE)).collect();
    Ok(Feedback { title: &class.title, points: class.points(student), student, tests }
        .render()?
        .into())
}
