//! One student's row and page, from what the folder of marks remembers or from new runs.

use std::path::Path;

use knight_gen::support::terminal::spelled;
use serde::{Deserialize, Serialize};

use super::session::Session;
use crate::build::{cache, memo};
use crate::class::{
    ChosenProgram, Marked, Marker, OutFolder, OwnFiles, Student, choose, fingerprint,
};
use crate::error::{Error, Result};
use crate::evaluate::{Evaluation, Evaluator};
use crate::report::{Explanation, Graded, Role, SolutionEntry, StudentEntry};
use crate::task::{ReferenceSource, TestSet};
use crate::verdict::Verdict;

const LISTED_FILES: usize = 3;

pub struct StudentGrader<'a, 'b> {
    pub session: &'b Session<'b>,
    pub evaluator: &'a Evaluator<'a>,
    pub marker: &'b Marker<'a>,
    pub tests: &'b TestSet,
    pub out: &'b OutFolder,
    /// The problem's own name.
    pub problem: &'b str,
    pub keys: Keys,
}

/// Digests of all that a result depends on, beside the program.
pub struct Keys {
    /// Of what a failure's explanation depends on, beside its test.
    judging: String,
    tests: String,
}

/// A program's result in the folder of marks, with the digests of its tools and its tests.
#[derive(Serialize, Deserialize)]
struct Kept {
    tools: String,
    tests: String,
    graded: Graded,
}

impl Keys {
    pub fn new(evaluator: &Evaluator, tests: &TestSet, options: &str) -> Result<Self> {
        let Evaluator { task, checker, .. } = evaluator;
        let reference = match &task.reference {
            Some(ReferenceSource::Chosen(tree)) => std::slice::from_ref(tree),
            Some(ReferenceSource::Programs(trees)) => trees,
            _ => &[],
        };
        let grader = task.scoring.iter().flat_map(|scoring| &scoring.custom_grader);
        let additions = task.completed(Default::default());
        let programs = reference
            .iter()
            .chain(&task.case_generator)
            .chain(grader)
            .chain(&task.input_validators)
            .chain([&additions]);
        let programs: Vec<_> = programs.map(|tree| tree.digest()).collect::<anyhow::Result<_>>()?;
        let judging = format!("{} {} {programs:?} {options}", *memo::JUDGE, checker.identity());
        let digests = evaluator
            .pool
            .map(&tests.tests, |test| test.digest().map(|it| format!("{} {it}", test.name)));
        let digests: Vec<_> = digests.into_iter().collect::<anyhow::Result<_>>()?;
        let scoring = format!(
            "{:?} {:?}",
            tests.samples,
            task.scoring.as_ref().map(|it| (&it.root, it.best))
        );
        Ok(Self {
            judging,
            tests: cache::key(digests.iter().chain([&scoring]).map(String::as_bytes)),
        })
    }

    pub fn of_all(&self) -> String {
        cache::key([&self.judging, &self.tests].map(String::as_bytes))
    }
}

impl StudentGrader<'_, '_> {
    /// Only an interruption is an error. Any other trouble of ours leaves the mark empty.
    pub fn grade(&self, student: &Student) -> Result<StudentEntry> {
        let mut entry = StudentEntry::of(student);
        match self.fill(student, &mut entry) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => entry.leave_unmarked(error),
            Ok(()) => {}
        }
        Ok(entry)
    }

    fn fill(&self, student: &Student, entry: &mut StudentEntry) -> Result<()> {
        let Some(hand_in) = &student.hand_in else {
            match student.is_in_doubt {
                true => {
                    entry.reason = Some("a hand-in that has no sure owner may be theirs".to_owned())
                }
                false => entry.give_nothing("nothing was handed in".to_owned()),
            }
            return Ok(());
        };
        let builder = &self.session.builder;
        let files = OwnFiles::of(hand_in, &builder.languages, &builder.cache)?;
        let Some(program) = choose(&files, self.problem, &builder.languages) else {
            match files.needs_teacher || files.has_unknown_file {
                true => entry.reason = Some(why_no_program(&files)),
                false => entry.give_nothing(why_no_program(&files)),
            }
            return Ok(());
        };
        entry.remarks.extend(files.remarks.iter().cloned());
        if !program.rivals.is_empty() {
            entry.remarks.push(format!(
                "{} was judged, and not {}",
                program.name,
                listed(&program.rivals)
            ));
        }
        (entry.program, entry.language) =
            (Some(program.name.clone()), Some(program.language.name.clone()));
        entry.fingerprint = Some(fingerprint(program.language, &program.files));
        for (name, text) in &program.files {
            let name = spelled(name).replace('/', "-");
            self.out.write(&format!("sources/{}/{name}", student.folder), text.as_bytes())?;
        }
        let graded = self.result(&program)?;
        let may_be_our_choice = graded.defines_twice && program.attempts.len() > 1;
        entry.set_result(graded);
        if files.needs_teacher || files.has_other_language {
            entry.doubt_a_zero(None, "the program may be in what was not read");
        } else if program.leaves_out_helpers {
            entry.doubt_a_zero(Some(Verdict::CE), "it may need a build tool that the judge lacks");
        } else if may_be_our_choice {
            entry.doubt_a_zero(
                None,
                "two of its files define one thing, and may not belong together",
            );
        }
        Ok(())
    }

    fn result(&self, program: &ChosenProgram) -> Result<Graded> {
        let setup =
            format!("{:?} {:?}", program.language, self.evaluator.limits.of(program.language));
        let key = cache::key([&program.digest, &setup, &self.keys.judging].map(String::as_bytes));
        // A result stands on a machine that lacks the tools, too.
        let tools = self.session.builder.state_of_tools(program.language);
        let has_same_tools = |kept: &Kept| tools.as_ref().map_or(true, |now| kept.tools == *now);
        let mut known = self.out.recall(&key).filter(has_same_tools);
        if let Some(kept) = known.take_if(|kept| kept.tests == self.keys.tests) {
            return Ok(kept.graded);
        }
        // The input that it shows may have become a secret test.
        let known = known.map(|kept| kept.graded.explanation);
        let known = known
            .filter(|it| it.new_input.iter().all(|input| self.marker.may_show(input.as_bytes())));

        let mut first_errors = None;
        let mut attempts = program.attempts.iter().map(|tree| {
            let source = self.evaluator.task.completed(tree.clone());
            self.marker
                .mark(&source, known.as_ref().map(|it| &*it.cause).filter(|it| !it.is_empty()))
        });
        let built = attempts.find_map(|marked| match marked.evaluation {
            Evaluation::CompileError(_) => {
                first_errors.get_or_insert(marked);
                None
            }
            _ => Some(marked),
        });
        let marked = built.or(first_errors).expect("a program has an attempt");
        if let Evaluation::NotJudged(error) = &marked.evaluation {
            return Err(error.clone());
        }
        let known = known.filter(|it| !it.cause.is_empty() && it.cause == marked.cause);
        let graded = self.graded(program, marked, known)?;
        let kept = Kept { tools: tools?.to_owned(), tests: self.keys.tests.clone(), graded };
        // A search that failed is tried again next time.
        if self.marker.search_error().is_none() || kept.graded.explanation.cause.is_empty() {
            self.out.keep(&key, &kept)?;
        }
        Ok(kept.graded)
    }

    fn graded(
        &self,
        program: &ChosenProgram,
        marked: Marked,
        known: Option<Explanation>,
    ) -> Result<Graded> {
        let entry = |evaluation| {
            SolutionEntry::new(
                Path::new(&program.name),
                Some(program.language),
                evaluation,
                Role::Tested,
            )
        };
        let (own, public) = (entry(&marked.evaluation), marked.public.as_ref().map(entry));
        let explanation = match known {
            Some(known) => known,
            None => Explanation::new(marked.cause.clone(), &own, public.as_ref(), self.tests)?,
        };
        Ok(Graded::new(
            own,
            &marked,
            self.marker.score(&marked.evaluation),
            self.tests,
            explanation,
        ))
    }
}

fn why_no_program(files: &OwnFiles) -> String {
    let headers = files.sources.values().map(|file| file.given_name.clone());
    match &Vec::from_iter(headers.chain(files.others.iter().cloned()))[..] {
        _ if !files.remarks.is_empty() => files.remarks.join("; "),
        [] => "the hand-in is empty".to_owned(),
        others => format!("no source file that the judge knows, only {}", listed(others)),
    }
}

fn listed(names: &[String]) -> String {
    let (first, rest) = names.split_at(names.len().min(LISTED_FILES));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    first.join(", ") + &more
}
