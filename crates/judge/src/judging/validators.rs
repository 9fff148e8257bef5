//! Runs a package's own validators, contained like any other program.

use std::fs;

use anyhow::{Result, bail};
use knight_gen::files::read_text;
use knight_gen::terminal::{printable, shown};

use crate::build::{HELPER_LIMITS, Missing, Program, Source, Workshop};
use crate::problem::{Problem, Test};
use crate::sandbox::{Company, End, Facts};
use crate::verdict::check_inherited_limits;

const VALID: End = End::Exited(42);
const WRONG: End = End::Exited(43);

pub struct Validators<'a> {
    workshop: &'a Workshop,
    of_output: Vec<(&'a Source, Program<'a>)>,
    of_input: Vec<(&'a Source, Program<'a>)>,
}

impl<'a> Validators<'a> {
    pub fn build(
        workshop: &'a Workshop,
        problem: &'a Problem,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let build = |source| Ok((source, workshop.build_helper(source)??));
        let of_output = problem.output_validators.iter().map(build).collect::<Result<_>>()?;
        let mut of_input = Vec::new();
        for source in &problem.input_validators {
            match build(source) {
                Err(error) if error.is::<Missing>() => {
                    notes.push(format!("an input validator is not run: {error:#}"))
                }
                built => of_input.push(built?),
            }
        }
        Ok(Self { workshop, of_output, of_input })
    }

    pub fn judge_output(&self) -> bool {
        !self.of_output.is_empty()
    }

    pub fn judge_input(&self) -> bool {
        !self.of_input.is_empty()
    }

    /// Why an input validator rejects `test`, if one does.
    pub fn input_fault(&self, test: &Test) -> Result<Option<String>> {
        for (source, program) in &self.of_input {
            let names = [Some("".as_ref()), source.path.file_name(), source.path.file_stem()];
            let by_name = &test.settings.input_validator_arguments;
            let own =
                names.iter().find_map(|name| by_name.get(name.and_then(|name| name.to_str())?));
            let arguments = [own.map_or(&[][..], Vec::as_slice), &test.settings.arguments].concat();
            let job = program.job(&arguments, HELPER_LIMITS);
            let (facts, printed) = self.workshop.run(program, &job, &test.input)?;
            if facts.end != VALID {
                if facts.end != WRONG {
                    check_inherited_limits(&job, &facts)?;
                }
                let said =
                    excerpt(&format!("{}{}", facts.stderr, String::from_utf8_lossy(&printed)));
                return Ok(Some(format!(
                    "{}: {} rejects the input{said}",
                    printable(&test.name),
                    shown(&source.path)
                )));
            }
        }
        Ok(None)
    }

    /// Why an output validator rejects `output`, if one does. One that crashes is an error.
    pub fn output_fault(&self, test: &Test, output: &[u8]) -> Result<Option<String>> {
        for (source, program) in &self.of_output {
            let folder = self.workshop.cache.temporary()?;
            let paths = ["test.in", "test.ans", "feedback/"].map(|name| folder.path().join(name));
            let [input, answer, feedback] = &paths;
            fs::write(input, &test.input)?;
            fs::write(answer, &test.answer)?;
            fs::create_dir(feedback)?;

            let mut arguments: Vec<String> =
                paths.iter().map(|path| path.display().to_string()).collect();
            arguments.extend(test.settings.output_validator_arguments.iter().cloned());
            let mut job = program.job(&arguments, HELPER_LIMITS);
            job.folder = Some(feedback.clone());
            let access = program.access.clone().reading([folder.path()]).writing([feedback]);
            let sandbox = &self.workshop.sandbox;
            let (facts, _) =
                sandbox.run(&job, &sandbox.rules(&access)?, output, Company::Shared)?;
            match facts.end {
                VALID => {}
                WRONG => {
                    let message = ["judgemessage.txt", "teammessage.txt"]
                        .iter()
                        .find_map(|name| read_text(&feedback.join(name), 8).ok());
                    return Ok(Some(format!(
                        "was rejected by the output validator{}",
                        excerpt(&message.unwrap_or(facts.stderr))
                    )));
                }
                _ => bail!(
                    "the output validator {} failed on {}: {}; it must end with 42 or 43",
                    shown(&source.path),
                    printable(&test.name),
                    ending(&facts)
                ),
            }
        }
        Ok(None)
    }
}

/// The start of what a program said, ready to follow a sentence.
fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(300).collect();
    let words = printable(&start.split_whitespace().collect::<Vec<_>>().join(" "));
    if words.is_empty() { words } else { format!(": {words}") }
}

/// How a helper program came to a bad end.
pub fn ending(facts: &Facts) -> String {
    let how = match facts.stopped {
        Some(limit) => format!("was stopped at its {} limit", format!("{limit:?}").to_lowercase()),
        None => crate::verdict::describe(facts.end),
    };
    let how = how + &crate::verdict::refusal_clause(facts).unwrap_or_default();
    format!("it {how}{}", excerpt(facts.stderr.lines().next_back().unwrap_or_default()))
}
