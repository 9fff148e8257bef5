//! Runs the mutants that pass the tests on new inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use knight_gen::support::terminal::{printable, shown};

use super::trial::Case;
use super::{Fate, Original, Progress, TriedMutant};
use crate::error::{Error, Result, refuse};
use crate::sandbox::{Concurrency, IsNeedless};
use crate::search::StressSearch;
use crate::shrink::SkewedDraws;
use crate::task::Test;
use crate::verdict::Verdict;

const CASES_IN_A_ROUND: usize = 16;
/// These are kept, for small inputs to show and strong ones to save.
const FIRST_CASES: usize = 256;
/// So are this many that each mutant fails. What a rare mutant fails, a rare bug often does too.
const FAILURES: usize = 6;
const KEPT_BYTES: usize = 16 << 20;

pub struct NewCases<'a, 'b> {
    pub stress: &'b StressSearch<'a>,
    original: &'b Original<'b>,
    all_originals: &'b [Original<'b>],
    pub count: usize,
    pub kept: Vec<Case>,
    /// Why a case was left out: for each kind of reason, the words that sort first.
    left_out: Mutex<BTreeMap<&'static str, String>>,
}

/// A mutant by its number, with the first case that it fails and its verdict on that.
pub type MutantFailure = (usize, Case, Verdict);

impl<'a, 'b> NewCases<'a, 'b> {
    pub fn new(
        stress: &'b StressSearch<'a>,
        original: &'b Original<'b>,
        all_originals: &'b [Original<'b>],
    ) -> Self {
        Self {
            stress,
            original,
            all_originals,
            count: 0,
            kept: Vec::new(),
            left_out: Mutex::default(),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        self.left_out.lock().unwrap().values().cloned().collect()
    }

    /// The first failure of each undecided mutant that has one.
    pub fn try_survivors(
        &mut self,
        mutants: &mut [TriedMutant],
        progress: Progress,
    ) -> Result<Vec<MutantFailure>> {
        let StressSearch { evaluator, cases, seed, max_cases, budget, .. } = self.stress;
        let (step, started) = (progress(*max_cases, "new inputs"), Instant::now());
        let is_late = || budget.is_some_and(|budget| started.elapsed() >= budget);
        // Each with the number of its failures so far.
        let undecided =
            (0..mutants.len()).filter(|&it| matches!(mutants[it].fate, Fate::Undecided));
        let mut alive: Vec<_> = undecided.map(|one| (one, 0)).collect();
        let generator = cases.generator().filter(|_| !alive.is_empty());
        let skewed = generator.and_then(|generator| {
            SkewedDraws::of(generator, *seed, evaluator.validators.are_all_here())
        });
        let (mut finds, most) = (Vec::new(), max_cases.unwrap_or(usize::MAX));
        while self.count < most
            && (self.count == 0 || !is_late())
            && (!alive.is_empty() || !finds.is_empty() && self.count < FIRST_CASES)
        {
            let indices = Vec::from_iter(self.count..most.min(self.count + CASES_IN_A_ROUND));
            let made = evaluator.pool.map(&indices, |&index| match index > 0 && is_late() {
                true => Ok(None),
                false => {
                    step();
                    self.case(index, skewed.as_ref())
                }
            });
            let made = made.into_iter().collect::<Result<Vec<_>>>()?;
            let round: Vec<_> = made.into_iter().flatten().collect();
            let failed = evaluator.pool.map(&alive, |&(one, earlier)| {
                self.failures_in(&round, &mutants[one], earlier, &is_late)
            });
            let mut telling = BTreeSet::new();
            for ((one, earlier), failed) in std::mem::take(&mut alive).into_iter().zip(failed) {
                let failed = match failed {
                    Ok(failed) => failed,
                    Err(error) => {
                        mutants[one].fate = Fate::or_not_judged(Err(error))?;
                        continue;
                    }
                };
                if let (0, Some(&(number, verdict))) = (earlier, failed.first()) {
                    finds.push((one, round[number].clone(), verdict));
                }
                if !is_enough(earlier, &failed) {
                    alive.push((one, earlier + failed.len()));
                }
                telling.extend(failed.into_iter().map(|(number, _)| number));
            }
            for (number, case) in round.into_iter().enumerate() {
                if self.count < FIRST_CASES || telling.contains(&number) {
                    self.keep(case);
                }
            }
            self.count += indices.len();
        }
        Ok(finds)
    }

    /// The numbers of the cases that `mutant` fails, with its verdicts, after so many `earlier` failures.
    /// The case of its first failure must be sound.
    fn failures_in(
        &self,
        round: &[Case],
        mutant: &TriedMutant,
        earlier: usize,
        is_late: IsNeedless,
    ) -> Result<Vec<(usize, Verdict)>> {
        let mut failed = Vec::new();
        for (number, case) in round.iter().enumerate() {
            if is_enough(earlier, &failed) || self.count + number > 0 && is_late() {
                break;
            }
            let verdict = case.verdict_of(&mutant.solution)?;
            if verdict != Verdict::AC && (earlier + failed.len() > 0 || self.is_sound(case)?) {
                failed.push((number, verdict));
            }
        }
        Ok(failed)
    }

    fn keep(&mut self, case: Case) {
        let bytes = |case: &Case| case.test.input.len() + case.test.answer.len();
        if self.kept.iter().chain([&case]).map(bytes).sum::<usize>() <= KEPT_BYTES {
            self.kept.push(case);
        }
    }

    /// Every other one has skewed draws, if the generator allows that.
    fn case(&self, index: usize, skewed: Option<&SkewedDraws>) -> Result<Option<Case>> {
        let StressSearch { evaluator, cases, seed, .. } = self.stress;
        let test = match skewed.filter(|_| index % 2 == 1) {
            None => cases.case(*seed, index, &self.original.solution.warm())?,
            Some(skewed) => {
                let test = skewed.test(seed.wrapping_add(index as u64), &evaluator.task.settings);
                match test.map(|test| cases.answered(test)) {
                    Some(Ok(test)) => test,
                    Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
                    _ => return Ok(None),
                }
            }
        };
        self.passed(test)
    }

    /// `test` as a case, if the original passes it.
    pub fn passed(&self, test: Test) -> Result<Option<Case>> {
        let solution = self.original.solution.warm();
        let outcome = solution.judge(&test, Concurrency::Shared)?;
        let least = self.original.times.iter().copied().min().unwrap_or_default();
        if outcome.verdict() == Verdict::AC {
            // A warm run lacks the time that it takes to start.
            let time = outcome.facts.cpu.max(least);
            return Ok(Some(Case { test: Arc::new(test), time, soundness: Arc::default() }));
        }
        if outcome.verdict() != Verdict::TLE {
            // That says why, where it is news.
            self.check_soundness(&test)?;
        }
        Ok(None)
    }

    /// Whether `case` is valid, and all that is known to be right agrees with its answer.
    pub fn is_sound(&self, case: &Case) -> Result<bool> {
        case.soundness.get_or_init(|| self.check_soundness(&case.test)).clone()
    }

    fn check_soundness(&self, test: &Test) -> Result<bool> {
        let StressSearch { evaluator, cases, .. } = self.stress;
        if let Some(fault) = evaluator.validators.fault(test)? {
            if test.seed.is_some() && test.planned_draws.is_empty() {
                refuse!("the generator made an invalid input. {fault}");
            }
            self.leave_out("invalid", format!("invalid new inputs were left out. {fault}"));
            return Ok(false);
        }
        if !cases.is_answered_rightly(test, &self.original.solution)? {
            return Ok(false);
        }
        for Original { source, solution, .. } in self.all_originals {
            let outcome = solution.warm().judge(test, Concurrency::Shared)?;
            if let verdict @ (Verdict::WA | Verdict::RE) = outcome.verdict() {
                let (path, name) = (shown(&source.path), printable(&test.name));
                let is_judged =
                    evaluator.task.has_chosen_reference() || evaluator.task.solver().is_some();
                if is_judged && !cases.are_edits() && test.planned_draws.is_empty() {
                    refuse!(
                        "{path} is not right: it gets {verdict} on the new input {name}; `judge stress` shows that"
                    );
                }
                let note = format!(
                    "the right solutions disagree: {path} gets {verdict} on the new input {name}. Such inputs were left out; `judge stress` shows one"
                );
                self.leave_out("wrong", note);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn leave_out(&self, kind: &'static str, note: String) {
        let mut left_out = self.left_out.lock().unwrap();
        let kept = left_out.entry(kind).or_insert_with(|| note.clone());
        *kept = note.min(kept.clone());
    }
}

fn is_enough(earlier: usize, failed: &[(usize, Verdict)]) -> bool {
    earlier + failed.len() >= FAILURES || failed.iter().any(|(_, verdict)| *verdict == Verdict::TLE)
}
