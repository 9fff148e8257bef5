//! The part of a report that `mutate` adds: its schema, the mapping to that, and its words.

use std::collections::BTreeSet;

use knight_core::counted;
use knight_gen::support::terminal::{printable, spelled};
use serde::Serialize;

use super::excerpt;
use super::message::message;
use crate::search::{Fate, Mutation, Original, TriedMutant};
use crate::task::TestSet;
use crate::verdict::Verdict;

const SHOWN_CODE_CHARS: usize = 40;

#[derive(Serialize)]
pub struct MutationResults {
    pub(super) mutants: Vec<MutantEntry>,
    /// All of them could go, and no mutant would escape.
    pub(super) redundant_tests: Vec<String>,
    /// Each solution's path, and how many new inputs its survivors were run on.
    #[serde(skip)]
    pub(super) searches: Vec<(String, usize)>,
    /// The path and text of each file that has mutants.
    #[serde(skip)]
    pub(super) files: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MutantOutcome {
    Caught,
    Hole,
    Undecided,
}

#[derive(Serialize)]
pub struct MutantEntry {
    pub(super) solution: String,
    pub(super) file: String,
    pub(super) line: usize,
    /// From 1, in characters.
    pub(super) column: usize,
    pub(super) slip: &'static str,
    pub(super) change: String,
    pub(super) original: String,
    pub(super) replacement: String,
    pub(super) outcome: MutantOutcome,
    /// For being far slower than the right solution.
    pub(super) stopped: bool,
    pub(super) verdict: Option<Verdict>,
    pub(super) test: Option<String>,
    /// Why a run of it had no verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
    #[serde(flatten)]
    pub(super) hole: Option<HoleEntry>,
    /// Its line, as it has changed that.
    #[serde(skip)]
    pub(super) changed_line: String,
}

#[derive(Serialize)]
pub struct HoleEntry {
    pub(super) input: String,
    pub(super) expected: String,
    pub(super) actual: String,
    pub(super) truncated: bool,
    pub(super) message: String,
}

impl MutationResults {
    pub fn new(mutations: &[Mutation], tests: &TestSet) -> Self {
        let (mut mutants, mut searches, mut files) = (Vec::new(), Vec::new(), Vec::new());
        for Mutation { original, mutants: own, cases, .. } in mutations {
            let solution = spelled(&original.source.path);
            mutants.extend(own.iter().map(|mutant| MutantEntry::new(original, mutant, tests)));
            let sources = original.solution.info.sources.iter();
            let mutated = sources.filter(|file| own.iter().any(|it| it.file.path == file.path));
            files.extend(mutated.map(|file| (spelled(&file.path), file.text.clone())));
            searches.push((solution, *cases));
        }
        let needed: BTreeSet<_> = mutants.iter().filter_map(|it| it.test.as_ref()).collect();
        let names = tests.tests.iter().map(|test| &test.name);
        let redundant = names.filter(|name| !needed.is_empty() && !needed.contains(name));
        Self { redundant_tests: redundant.cloned().collect(), mutants, searches, files }
    }

    pub(super) fn holes(&self) -> impl Iterator<Item = (&MutantEntry, &HoleEntry)> {
        self.mutants.iter().filter_map(|mutant| Some((mutant, mutant.hole.as_ref()?)))
    }

    pub(super) const COLUMNS: [&str; 7] =
        ["solution", "mutants", "caught", "stopped", "holes", "undecided", "new inputs"];
    /// The number of their column.
    pub(super) const HOLES: usize = 4;

    /// Under [`Self::COLUMNS`], each with whether it has no hole.
    pub(super) fn rows(&self) -> Vec<(Vec<String>, bool)> {
        let row = |(solution, cases): &(String, usize)| {
            let counts = Self::counts(self.mutants.iter().filter(|it| it.solution == *solution));
            let [_, _, _, holes, _] = counts;
            let numbers = counts.iter().chain([cases]).map(usize::to_string);
            ([printable(solution)].into_iter().chain(numbers).collect(), holes == 0)
        };
        self.searches.iter().map(row).collect()
    }

    /// All, those that fail a test, those that are stopped on one, the holes and the undecided.
    fn counts<'a>(mutants: impl Iterator<Item = &'a MutantEntry>) -> [usize; 5] {
        let mut counts = [0; 5];
        for mutant in mutants {
            counts[0] += 1;
            counts[match mutant.outcome {
                MutantOutcome::Caught => 1 + usize::from(mutant.stopped),
                MutantOutcome::Hole => 3,
                MutantOutcome::Undecided => 4,
            }] += 1;
        }
        counts
    }

    pub(super) fn tally(&self) -> String {
        let [all, failed, stopped, holes, undecided] = Self::counts(self.mutants.iter());
        let (all, holes) = (counted(all, "mutant"), counted(holes, "hole"));
        format!(
            "{all}: {failed} caught, {stopped} stopped as too slow, {holes}, {undecided} undecided"
        )
    }

    /// On solutions without mutants, and on mutants without a verdict.
    pub(super) fn remarks(&self) -> Vec<String> {
        let reasons: Vec<_> = self.mutants.iter().filter_map(|it| it.reason.as_ref()).collect();
        let remark = |first: &&String| {
            format!("{} got no verdict: {}", counted(reasons.len(), "mutant"), printable(first))
        };
        let paths = self.searches.iter().map(|(path, _)| path);
        let bare = paths.filter(|&path| self.mutants.iter().all(|it| it.solution != *path));
        let bare = bare.map(|path| {
            format!("{} has no place for a slip, so it measures nothing", printable(path))
        });
        bare.chain(reasons.first().map(remark)).collect()
    }
}

impl MutantEntry {
    fn new(original: &Original, tried: &TriedMutant, tests: &TestSet) -> Self {
        let TriedMutant { file, mutant, fate, .. } = tried;
        let before = file.text[..mutant.span.start].rsplit('\n').next().unwrap_or_default();
        let after = file.text[mutant.span.end..].lines().next().unwrap_or_default();
        let (replaced, replacement) = (&file.text[mutant.span.clone()], &mutant.replacement);
        let entry = Self {
            solution: spelled(&original.source.path),
            file: spelled(&file.path),
            line: mutant.line(&file.text),
            column: before.chars().count() + 1,
            slip: mutant.slip,
            change: match replacement.as_str() {
                ";" | "pass" => format!("`{}` is left out", in_short(replaced)),
                _ => format!("`{}` becomes `{}`", in_short(replaced), in_short(replacement)),
            },
            original: replaced.to_owned(),
            replacement: replacement.clone(),
            outcome: MutantOutcome::Undecided,
            stopped: false,
            verdict: None,
            test: None,
            reason: None,
            hole: None,
            changed_line: excerpt::line(&words(&[before, replacement, after].concat())),
        };
        match fate {
            &Fate::Caught { test, verdict } => Self {
                outcome: MutantOutcome::Caught,
                stopped: verdict == Verdict::TLE,
                verdict: Some(verdict),
                test: Some(tests.tests[test].name.clone()),
                ..entry
            },
            Fate::Hole(hole) => {
                let texts = [&hole.test().input, &hole.test().answer, &hole.outcome.output];
                let [input, expected, actual] = texts.map(|text| excerpt::start(text));
                let truncated = texts.iter().any(|text| text.len() > excerpt::MAX_BYTES);
                let talks = original.solution.checker.comparison(hole.test()).is_none();
                let rejecter = if talks { "interactor" } else { "checker" };
                let reason = hole.outcome.check.reason.as_ref();
                let message = reason.map(|it| message(it, &[], rejecter)).unwrap_or_default();
                Self {
                    outcome: MutantOutcome::Hole,
                    verdict: Some(hole.outcome.verdict()),
                    hole: Some(HoleEntry { input, expected, actual, truncated, message }),
                    ..entry
                }
            }
            Fate::Undecided => entry,
            Fate::Slow(_) => Self { stopped: true, ..entry },
            Fate::NotJudged(error) => Self { reason: Some(error.to_string()), ..entry },
        }
    }

    pub(super) fn label(&self) -> &'static str {
        match self.outcome {
            MutantOutcome::Caught => "caught",
            MutantOutcome::Hole => "hole",
            MutantOutcome::Undecided => "undecided",
        }
    }

    pub(super) fn description(&self) -> String {
        format!("{}: {}", self.slip, printable(&self.change))
    }

    /// Starts with `FILE:LINE`, which editors can follow.
    pub(super) fn heading(&self) -> String {
        format!("{}:{}: {}", printable(&self.file), self.line, self.description())
    }
}

impl HoleEntry {
    /// Leads up to the input.
    pub(super) fn sentence(&self, verdict: Option<Verdict>) -> String {
        let [expected, actual] = [&self.expected, &self.actual].map(|text| words(text));
        let is_short = |text: &String| (1..=SHOWN_CODE_CHARS).contains(&text.len());
        if verdict == Some(Verdict::WA)
            && is_short(&expected)
            && is_short(&actual)
            && expected != actual
        {
            format!("It prints {} for the answer {} on", printable(&actual), printable(&expected))
        } else {
            format!("It {} on", excerpt::line(self.message.trim_end_matches('.')))
        }
    }
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn in_short(code: &str) -> String {
    let code = words(code);
    let cut = code.char_indices().nth(SHOWN_CODE_CHARS);
    cut.map_or_else(|| code.clone(), |(end, _)| format!("{}...", &code[..end]))
}
