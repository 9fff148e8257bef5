//! The phrases that several formats share. All that they return is safe to show.

use knight_core::counted;
use knight_gen::support::terminal::printable;

use super::excerpt;
use super::schema::{CommandName, FailureEntry, Report, SolutionEntry};
use crate::verdict::Verdict::{self, *};

const UNSTEADY: &str = "It does not always do the same on this input: look for a variable that is never set, \
    an index out of bounds, or randomness.";

impl Report {
    /// Such as "3 solutions: 2 AC, 1 WA".
    pub fn tally(&self) -> String {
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
        let rest = match &self.unchecked[..] {
            [] => String::new(),
            parts => format!("; not checked: {}", printable(&parts.join(", "))),
        };
        match self.solutions.iter().filter(|s| s.verdict.is_some() && !s.is_as_wanted()).count() {
            _ if self.command != CommandName::Verify => tally,
            0 => format!("{tally}; no unexpected verdict{rest}"),
            count => format!("{tally}; {}{rest}", counted(count, "unexpected verdict")),
        }
    }

    /// What the reader should know beside the verdicts.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self.notes.iter().map(|note| printable(note)).collect();
        remarks.extend(
            (!self.sandbox).then(|| "no sandbox: programs ran with limits only".to_owned()),
        );
        let unfinished = self.solutions.iter().filter(|solution| solution.is_interrupted()).count();
        remarks.extend(
            (unfinished > 0)
                .then(|| format!("interrupted: {} not finished", counted(unfinished, "solution"))),
        );
        remarks
    }

    /// Such as "97/100".
    pub fn score(&self, solution: &SolutionEntry) -> String {
        match solution.verdict {
            None => String::new(),
            Some(_) => format!("{}/{}", solution.passed, self.test_names.len().max(solution.cases)),
        }
    }
}

impl SolutionEntry {
    pub fn name(&self) -> String {
        printable(&self.path)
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
        let expectation =
            self.expectation.as_ref().filter(|expectation| expectation.met == Some(false))?;
        let mut got: Vec<Verdict> =
            self.tests.iter().map(|run| run.verdict).filter(|&verdict| verdict != AC).collect();
        got.sort_by_key(|&verdict| verdict as u8);
        got.dedup();
        let got =
            got.iter().map(Verdict::to_string).reduce(|all, next| format!("{all} and {next}"));
        Some(format!(
            "unexpected: {} in {}",
            got.unwrap_or(self.label()),
            printable(&expectation.folder)
        ))
    }

    /// The most useful thing to say in one line.
    pub fn gist(&self) -> String {
        let of_failure = self.failure.as_ref().map(|failure| match &failure.hint {
            Some(hint) => hint.clone(),
            None if failure.unsteady => "answers differently on the same input".to_owned(),
            None => format!("{}: {}", failure.test, failure.message),
        });
        let gist =
            self.surprise().or(self.reason.clone()).or(of_failure).or(self.first_error.clone());
        printable(&gist.or(self.build_note.clone()).unwrap_or_default())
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
