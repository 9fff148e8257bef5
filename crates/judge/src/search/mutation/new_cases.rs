//! Runs the mutants that pass the tests on new inputs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use knight_gen::support::terminal::{printable, shown};

use super::trial::Case;
use super::{Fate, Original, Progress, TriedMutant};
use crate::error::{Error, Result};
use crate::sandbox::Concurrency;
use crate::search::StressSearch;
use crate::shrink::SkewedDraws;
use crate::task::Test;
use crate::verdict::Verdict;

const CASES_IN_A_ROUND: usize = 16;
/// The first cases are kept, for small inputs to show and strong ones to save.
const KEPT_CASES: usize = 96;
const KEPT_BYTES: usize = 16 << 20;

pub struct NewCases<'a, 'b> {
    pub stress: &'b StressSearch<'a>,
    original: &'b Original<'b>,
    pub count: usize,
    pub kept: Vec<Case>,
    /// Why a case was left out: for each kind of reason, the words that sort first.
    left_out: Mutex<BTreeMap<&'static str, String>>,
}

/// A mutant by its number, with the first case that it fails and its verdict on that.
pub type Find = (usize, Case, Verdict);

impl<'a, 'b> NewCases<'a, 'b> {
    pub fn new(stress: &'b StressSearch<'a>, original: &'b Original<'b>) -> Self {
        Self { stress, original, count: 0, kept: Vec::new(), left_out: Mutex::default() }
    }

    pub fn notes(&self) -> Vec<String> {
        self.left_out.lock().unwrap().values().cloned().collect()
    }

    pub fn try_survivors(
        &mut self,
        mutants: &mut [TriedMutant],
        progress: Progress,
    ) -> Result<Vec<Find>> {
        let StressSearch { evaluator, cases, seed, max_cases, budget, .. } = self.stress;
        let (step, started) = (progress(*max_cases, "new inputs"), Instant::now());
        let is_late = || budget.is_some_and(|budget| started.elapsed() >= budget);
        let mut alive: Vec<_> = (0..mutants.len())
            .filter(|&one| matches!(mutants[one].fate, Fate::Undecided))
            .collect();
        let generator = cases.generator().filter(|_| !alive.is_empty());
        let skewed = generator.and_then(|generator| SkewedDraws::of(generator, *seed));
        let (mut finds, most) = (Vec::new(), max_cases.unwrap_or(usize::MAX));
        while self.count < most
            && (self.count == 0 || !is_late())
            && !(alive.is_empty() && (finds.is_empty() || self.count >= KEPT_CASES))
        {
            let indices = Vec::from_iter(self.count..most.min(self.count + CASES_IN_A_ROUND));
            let made = evaluator.pool.map(&indices, |&index| match index > 0 && is_late() {
                true => Ok(None),
                false => self.case(index, skewed.as_ref()),
            });
            let made = made.into_iter().collect::<Result<Vec<_>>>()?;
            let round: Vec<_> =
                made.into_iter().flatten().map(|it| (it, OnceLock::new())).collect();
            let failed = evaluator.pool.map(&alive, |&one| {
                for (number, (case, is_sound)) in round.iter().enumerate() {
                    if self.count + number > 0 && is_late() {
                        break;
                    }
                    let verdict = case.verdict_of(&mutants[one].solution)?;
                    if verdict != Verdict::AC
                        && is_sound.get_or_init(|| self.is_sound(&case.test)).clone()?
                    {
                        return Ok(Some((one, case.clone(), verdict)));
                    }
                }
                Ok(None)
            });
            for (one, failed) in std::mem::take(&mut alive).into_iter().zip(failed) {
                match failed {
                    Ok(None) => alive.push(one),
                    Ok(Some(find)) => finds.push(find),
                    Err(error) => mutants[one].fate = Fate::or_not_judged(Err(error))?,
                }
            }
            for (case, _) in round {
                let bytes = self
                    .kept
                    .iter()
                    .chain([&case])
                    .map(|it| it.test.input.len() + it.test.answer.len());
                if self.kept.len() < KEPT_CASES && bytes.sum::<usize>() <= KEPT_BYTES {
                    self.kept.push(case);
                }
            }
            self.count += indices.len();
            indices.iter().for_each(|_| step());
        }
        Ok(finds)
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
            return Ok(Some(Case { test: Arc::new(test), time: outcome.facts.cpu.max(least) }));
        }
        let verdict = solution.confirmed(&test, outcome, Concurrency::Shared)?.verdict();
        if !matches!(verdict, Verdict::AC | Verdict::TLE) && self.is_sound(&test)? {
            let (path, name) = (shown(&self.original.source.path), printable(&test.name));
            let note = format!(
                "{path} itself gets {verdict} on the new input {name}, which was left out; `judge stress` looks into that"
            );
            self.leave_out("wrong", note);
        }
        Ok(None)
    }

    pub fn is_sound(&self, test: &Test) -> Result<bool> {
        if let Some(fault) = self.stress.evaluator.validators.fault(test)? {
            self.leave_out("invalid", format!("an invalid new input was left out. {fault}"));
            return Ok(false);
        }
        self.stress.cases.is_answered_rightly(test, &self.original.solution)
    }

    fn leave_out(&self, kind: &'static str, note: String) {
        let mut left_out = self.left_out.lock().unwrap();
        let kept = left_out.entry(kind).or_insert_with(|| note.clone());
        *kept = note.min(kept.clone());
    }
}
