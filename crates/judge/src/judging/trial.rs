//! One built solution against single tests.

use anyhow::Result;

use super::court::Court;
use crate::build::Program;
use crate::compare::{Comparison, only_blanks_differ};
use crate::problem::Test;
use crate::sandbox::{Company, Facts, Job, Stop};
use crate::verdict::{self, Limits, Verdict};

pub struct Trial<'a> {
    pub court: &'a Court<'a>,
    pub program: Program<'a>,
    pub limits: Limits,
}

pub struct Outcome {
    pub verdict: Verdict,
    /// Why it is not accepted, with the program as the unspoken subject.
    pub reason: String,
    pub facts: Facts,
    pub output: Vec<u8>,
}

impl Outcome {
    /// Whether other programs running meanwhile may be what made it too slow.
    pub fn is_close_call(&self) -> bool {
        self.verdict == Verdict::TLE && self.facts.stopped != Some(Stop::Cpu)
    }
}

impl<'a> Trial<'a> {
    pub fn new(court: &'a Court, program: Program<'a>) -> Self {
        Self { limits: court.problem.limits(program.language), court, program }
    }

    /// Runs the program without looking at what it prints: `AC` means that it ended well.
    pub fn run(&self, input: &[u8], company: Company) -> Result<Outcome> {
        self.run_job(
            &self.program.job(&[], self.limits.enforced(company)),
            input,
            self.limits,
            company,
        )
    }

    fn run_job(
        &self,
        job: &Job,
        input: &[u8],
        limits: Limits,
        company: Company,
    ) -> Result<Outcome> {
        let sandbox = &self.court.workshop.sandbox;
        let (facts, output) = sandbox.run(job, &self.program.rules, input, company)?;
        let breach = verdict::breach(&facts, output.len(), limits, self.program.language);
        let (verdict, reason) = breach.unwrap_or((Verdict::AC, String::new()));
        Ok(Outcome { verdict, reason, facts, output })
    }

    pub fn judge(&self, test: &Test, company: Company) -> Result<Outcome> {
        let outcome = self.judge_on(&test.input, test, company)?;
        // A source is built as UTF-8, so its words match those of an input that was saved like it
        // only in that form. But it may just as well count that input's bytes.
        if matches!(outcome.verdict, Verdict::WA | Verdict::RE)
            && let Some(encoding) = self.program.encoding
            && str::from_utf8(&test.input).is_err()
        {
            let as_text =
                self.judge_on(encoding.decode(&test.input).0.as_bytes(), test, company)?;
            if as_text.verdict == Verdict::AC {
                return Ok(as_text);
            }
        }
        Ok(outcome)
    }

    fn judge_on(&self, input: &[u8], test: &Test, company: Company) -> Result<Outcome> {
        let limits = self.limits.fitting(&test.answer);
        let job = self.program.job(&test.settings.arguments, limits.enforced(company));
        let mut outcome = self.run_job(&job, input, limits, company)?;
        if outcome.verdict == Verdict::AC
            && let Some(reason) = self.fault_in(&outcome.output, test)?
        {
            // A Java thread that runs out of memory leaves the exit code at 0.
            (outcome.verdict, outcome.reason) =
                match verdict::complains_of_memory(&outcome.facts, self.program.language) {
                    true => verdict::out_of_memory(self.limits),
                    false => (Verdict::WA, reason),
                };
        }
        if outcome.verdict != Verdict::AC {
            verdict::check_inherited_limits(&job, &outcome.facts)?;
        }
        Ok(outcome)
    }

    pub fn comparison(&self, test: &Test) -> Comparison {
        if self.court.exact { Comparison::Bytes } else { test.settings.comparison }
    }

    /// Why `output` does not answer `test`, if it does not.
    pub fn fault_in(&self, output: &[u8], test: &Test) -> Result<Option<String>> {
        if self.court.validators.judge_output() && !self.court.exact {
            return self.court.validators.output_fault(test, output);
        }
        let comparison = self.comparison(test);
        let reason = match output {
            _ if comparison.accepts(&test.answer, output) => return Ok(None),
            _ if comparison.accepts_as_text(&test.answer, output, self.program.encoding) => {
                return Ok(None);
            }
            [] => "printed nothing",
            _ if only_blanks_differ(&test.answer, output) => {
                "printed the right answer but for the spacing: only blanks differ"
            }
            _ => "printed a wrong answer",
        };
        Ok(Some(reason.to_owned()))
    }
}
