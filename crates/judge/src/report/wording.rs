//! The phrases that several formats share. All that they return is safe to show.

use knight_core::counted;
use knight_gen::support::terminal::printable;

use super::excerpt;
use super::schema::{
    CommandName, FailureEntry, FindingEntry, GroupEntry, ProblemEntry, Report, SolutionEntry,
    TimeLimit, TimedRun,
};
use crate::verdict::Verdict::*;

const UNSTEADY: &str = "It does not always do the same on this input: look for a variable that is never set, \
    an index out of bounds, or randomness.";

impl Report {
    /// Such as "3 solutions: 2 AC, 1 WA".
    pub fn tally(&self) -> String {
        if let Some(results) = &self.mutation {
            return results.tally();
        }
        let labels = [AC, WA, TLE, MLE, OLE, RE, CE].map(|verdict| verdict.to_string());
        let counts = labels.iter().map(String::as_str).chain(["skipped", "not judged"]).filter_map(
            |label| {
                let count =
                    self.solutions.iter().filter(|solution| solution.label() == label).count();
                (count > 0).then(|| format!("{count} {label}"))
            },
        );
        let tally = format!(
            "{}: {}",
            counted(self.solutions.len(), "solution"),
            counts.collect::<Vec<_>>().join(", ")
        );
        if self.command != CommandName::Verify {
            return tally;
        }
        let outcome = match self.count_unexpected() {
            0 => "no unexpected verdict".to_owned(),
            count => counted(count, "unexpected verdict"),
        };
        let gaps = self.gaps();
        format!("{tally}; {outcome}{}{gaps}", if gaps.is_empty() { "" } else { "; " })
    }

    /// Leads up to the list of the tests that no mutant needs, if there are any.
    pub fn redundancy(&self) -> Option<String> {
        let count = self.mutation.as_ref()?.redundant_tests.len();
        let (all, verb) = (self.test_names.len(), if count == 1 { "catches" } else { "catch" });
        (count > 0)
            .then(|| format!("{count} of the {all} tests {verb} no mutant that the others miss"))
    }

    /// Such as "Saved 2 tests as a.in to b.in".
    pub fn additions(&self) -> Option<String> {
        let (first, last) = (&self.added_tests.first()?.path, &self.added_tests.last()?.path);
        let names = if first == last { first.clone() } else { format!("{first} to {last}") };
        Some(format!("Saved {} as {}", counted(self.added_tests.len(), "test"), printable(&names)))
    }

    fn count_unexpected(&self) -> usize {
        self.solutions.iter().filter(|it| it.verdict.is_some() && !it.is_as_wanted()).count()
    }

    /// What `verify` did not check, if anything.
    fn gaps(&self) -> String {
        let skipped = self.solutions.iter().filter(|solution| solution.is_skipped()).count();
        let skipped = (skipped > 0).then(|| counted(skipped, "submission"));
        match skipped.into_iter().chain(self.unchecked.iter().cloned()).collect::<Vec<_>>()[..] {
            [] => String::new(),
            ref parts => format!("not checked: {}", printable(&parts.join(", "))),
        }
    }

    /// Such as "3 problems: 2 ok, 1 failed".
    pub fn tally_of_problems(&self) -> String {
        let (all, ok) =
            (self.problems.len(), self.problems.iter().filter(|problem| problem.ok).count());
        let failed = if ok < all { format!(", {} failed", all - ok) } else { String::new() };
        let gaps = match self.parts().iter().filter(|part| !part.gaps().is_empty()).count() {
            0 => String::new(),
            count => format!("; not checked: parts of {}", counted(count, "problem")),
        };
        format!("{}: {ok} ok{failed}{gaps}", counted(all, "problem"))
    }

    /// What the reader should know beside the verdicts.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self.notes.iter().map(|note| printable(note)).collect();
        remarks.extend(self.mutation.iter().flat_map(|results| results.remarks()));
        remarks.extend(
            (!self.sandbox).then(|| "no sandbox: programs ran with limits only".to_owned()),
        );
        if self.command != CommandName::Verify
            && let Some(limit) = self.time_limit.as_ref().filter(|it| it.inferred)
        {
            remarks.push(format!(
                "the package's submissions set the time limit: {}",
                limit.in_words()
            ));
        }
        for solution in &self.solutions {
            if solution
                .expectation
                .as_ref()
                .is_some_and(|it| it.folder == "accepted" && it.met == Some(true))
                && solution.best_score.is_some_and(|best| solution.score != Some(best))
            {
                remarks.push(format!("{} scores only {}", solution.name(), solution.points()));
            }
        }
        if self.solutions.iter().any(SolutionEntry::is_remembered) {
            remarks.push(
                "* marks results remembered from an earlier verify; --fresh runs them again"
                    .to_owned(),
            );
        }
        let unfinished = self.solutions.iter().filter(|solution| solution.is_interrupted()).count();
        remarks.extend(
            (unfinished > 0)
                .then(|| format!("interrupted: {} not finished", counted(unfinished, "solution"))),
        );
        remarks
    }

    /// Such as "97/100".
    pub fn passed(&self, solution: &SolutionEntry) -> String {
        match solution.verdict {
            None => String::new(),
            Some(_) => {
                let mark = if solution.is_remembered() { "*" } else { "" };
                format!("{mark}{}/{}", solution.passed, self.test_names.len().max(solution.cases))
            }
        }
    }
}

impl ProblemEntry {
    pub const COLUMNS: [&str; 8] = [
        "problem",
        "result",
        "tests",
        "solutions",
        "time limit",
        "slowest accepted",
        "fastest too slow",
        "remark",
    ];

    pub fn label(&self) -> &'static str {
        if self.ok { "ok" } else { "failed" }
    }

    /// Its row under [`Self::COLUMNS`].
    pub fn cells(&self) -> [String; 8] {
        let (report, limit) = (self.report.as_ref(), self.time_limit.as_ref());
        let time = |run: Option<&TimedRun>| run.map(TimedRun::in_words);
        [
            Some(printable(&self.problem)),
            Some(self.label().to_owned()),
            report.map(|_| self.tests.to_string()),
            report.map(|report| report.solutions.len().to_string()),
            limit.map(TimeLimit::in_words),
            time(limit.and_then(|limit| limit.slowest_accepted.as_ref())),
            time(limit.and_then(|limit| limit.fastest_too_slow.as_ref())),
            Some(excerpt::line(&self.remark())),
        ]
        .map(Option::unwrap_or_default)
    }

    pub fn remark(&self) -> String {
        let Some(report) = &self.report else {
            return printable(self.error.as_deref().unwrap_or_default());
        };
        let unjudged =
            report.solutions.iter().filter(|it| it.verdict.is_none() && !it.is_skipped()).count();
        let counts = [
            (report.faults.len(), "fault"),
            (report.count_unexpected(), "unexpected verdict"),
            (unjudged, "unjudged submission"),
        ];
        let counts = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| counted(count, what));
        counts
            .chain(Some(report.gaps()).filter(|gaps| !gaps.is_empty()))
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl GroupEntry {
    pub fn label(&self) -> String {
        self.verdict.map_or("skipped".to_owned(), |verdict| verdict.to_string())
    }
}

impl SolutionEntry {
    /// Such as "40/100". Empty on a problem without scores.
    pub fn points(&self) -> String {
        match (self.score, self.best_score) {
            (Some(score), Some(best)) => format!("{score}/{best}"),
            (score, _) => score.map_or(String::new(), |score| score.to_string()),
        }
    }

    pub fn name(&self) -> String {
        printable(&self.path)
    }

    /// For a table, where a package's submissions go by their place in it.
    pub fn short_name(&self) -> String {
        let within = ["/submissions/", "/solutions/"]
            .iter()
            .find_map(|folder| self.path.rsplit_once(folder));
        printable(
            within.filter(|_| self.expectation.is_some()).map_or(&self.path, |(_, rest)| rest),
        )
    }

    pub fn language_name(&self) -> String {
        printable(self.language.as_deref().unwrap_or_default())
    }

    pub fn label(&self) -> String {
        match self.verdict {
            Some(verdict) => verdict.to_string(),
            None if self.is_skipped() => "skipped".to_owned(),
            None => "not judged".to_owned(),
        }
    }

    pub fn slowest(&self) -> String {
        self.slowest_ms().map_or(String::new(), |ms| format!("{ms:.*} ms", usize::from(ms < 10.0)))
    }

    pub fn peak(&self) -> String {
        self.peak_kib().map_or(String::new(), |kib| format!("{:.1} MiB", kib as f64 / 1024.0))
    }

    /// How it differs from what its folder in a package promises, if it does.
    pub fn surprise(&self) -> Option<String> {
        Some(format!("unexpected: {}", printable(self.expectation.as_ref()?.surprise.as_ref()?)))
    }

    pub fn debug_remark(&self) -> Option<String> {
        self.debug_note.as_ref().map(|note| format!("note: {}", printable(note)))
    }

    /// The most useful thing to say in one line.
    pub fn gist(&self) -> String {
        let of_failure = self.failure.as_ref().map(|failure| match &failure.hint {
            Some(hint) => hint.clone(),
            None if !self.findings.is_empty() => {
                format!("{} (test {})", self.findings[0].in_short(), failure.test)
            }
            None if failure.unsteady => "answers differently on the same input".to_owned(),
            None => format!("{}: {}", failure.test, failure.message),
        });
        let of_failure = of_failure.or(self.findings.first().map(FindingEntry::in_short));
        let gist =
            self.surprise().or(self.reason.clone()).or(of_failure).or(self.first_error.clone());
        printable(&gist.or(self.build_note.clone()).unwrap_or_default())
    }
}

impl FindingEntry {
    fn in_short(&self) -> String {
        let name = self.file.rsplit('/').next().unwrap_or_default();
        format!("{name}:{}: {}", self.line, self.message.lines().next().unwrap_or_default())
    }

    /// Starts with `FILE:LINE`, which editors can follow. It names its test unless that is `failed`.
    pub fn heading(&self, failed: Option<&FailureEntry>) -> String {
        let test = self
            .test
            .as_ref()
            .filter(|&test| !test.is_empty() && failed.is_none_or(|it| it.test != *test));
        let test = test.map_or(String::new(), |test| format!(" (test {})", printable(test)));
        let message: Vec<_> = self.message.lines().map(printable).collect();
        format!("{}:{}: {}{test}", printable(&self.file), self.line, message.join("\n  "))
    }

    pub fn source_line(&self) -> String {
        format!("{:>3}| {}", self.line, excerpt::line(self.source.replace('\t', " ").trim()))
    }

    /// Its source line, and the input that shows it if nothing else does.
    pub fn evidence(&self) -> Vec<String> {
        let mut lines = vec![self.source_line()];
        if let Some(input) = &self.input {
            lines.push("on the input".to_owned());
            lines.extend(excerpt::head(input, 8).iter().map(|line| format!("  {line}")));
        }
        lines
    }
}

impl FailureEntry {
    /// What happened and why, a sentence a line.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![format!("It {}.", printable(self.message.trim_end_matches('.')))];
        sentences.extend(self.unsteady.then(|| UNSTEADY.to_owned()));
        sentences.extend(self.hint.as_ref().map(|hint| format!("Hint: it {hint}.")));
        sentences
    }

    pub fn input_title(&self) -> &'static str {
        if self.shrunk { "Input (shrunk)" } else { "Input" }
    }

    pub fn dialogue_title(&self) -> &'static str {
        "Dialogue (> the solution, < the interactor)"
    }

    pub fn stderr_end(&self) -> Vec<String> {
        excerpt::tail(&self.stderr, 7)
    }
}
