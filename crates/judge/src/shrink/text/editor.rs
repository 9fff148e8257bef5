//! Makes new inputs by editing and splicing given ones.

use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::cuts::cutters;
use super::document::Document;
use super::layout;
use super::variation::{resized, with_new_values};
use crate::error::Result;
use crate::evaluate::{Evaluator, InputValidators};
use crate::task::{StoredTest, Test};

/// Of the tests that are edited, in all. The smallest is, whatever its size.
const MOST_BYTES: u64 = 1 << 20;
const MOST_STEPS: usize = 4;
/// For all the steps of one input.
const MOST_TRIES: usize = 60;

/// Which of a task's tests new inputs may be edits of.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    AnyTest,
    Samples,
}

pub struct Editor<'a> {
    validators: &'a InputValidators<'a>,
    /// The smallest first.
    tests: Vec<Test>,
}

impl<'a> Editor<'a> {
    /// Of the task's own tests, if it has any and validators that can be trusted.
    pub fn of(evaluator: &'a Evaluator, origin: Origin) -> Result<Option<Self>> {
        let validators = &evaluator.validators;
        if !validators.are_all_here() {
            return Ok(None);
        }
        let mut own = evaluator.saved_tests()?;
        own.tests.retain(|test| origin == Origin::AnyTest || own.samples.contains(&test.name));
        let mut stored = evaluator.with_valid_inputs(own)?.tests;
        stored.sort_by_key(StoredTest::input_bytes);
        let mut bytes = 0;
        let small = stored.iter().take_while(|test| {
            bytes += test.input_bytes();
            bytes == test.input_bytes() || bytes <= MOST_BYTES
        });
        let tests = small
            .map(|test| Ok(Test { answer: Vec::new(), ..test.load()? }))
            .collect::<Result<Vec<_>>>()?;
        let is_possible = tests.first().is_some_and(|test| validators.reject_junk(test));
        Ok(is_possible.then_some(Self { validators, tests }))
    }

    /// A test without an answer that the validators seem to accept, unless no edit was valid.
    pub fn edited(&self, seed: u64) -> Result<Option<Test>> {
        let dice = &mut Dice::seed_from_u64(seed);
        // Small ones are quicker to run, and to read when they fail.
        let among = dice.random_range(1..=self.tests.len());
        let base = &self.tests[dice.random_range(0..among)];
        let donor = Document::new(&self.tests.choose(dice).unwrap_or(base).input);
        let (mut edited, mut steps): (Option<Test>, _) = (None, dice.random_range(1..=MOST_STEPS));
        for _ in 0..MOST_TRIES {
            let last = &edited.as_ref().unwrap_or(base).input;
            let Some(input) =
                step(last, &donor, dice).filter(|input| input != last && *input != base.input)
            else {
                continue;
            };
            let test = Test::new(String::new(), input, Vec::new(), &base.settings);
            if self.validators.seem_to_accept(&test, &|| false)? {
                (edited, steps) = (Some(test), steps - 1);
            }
            if steps == 0 {
                break;
            }
        }
        Ok(edited)
    }
}

fn step(input: &[u8], donor: &Document, dice: &mut Dice) -> Option<Vec<u8>> {
    if dice.random_ratio(3, 5) {
        return Some(with_new_values(input, donor, dice));
    }
    let document = Document::new(input);
    let dimensions = layout::dimensions(&document);
    let cutters = cutters(&document, &dimensions);
    let among = dice.random_range(1..=cutters.len());
    resized(&cutters[dice.random_range(0..among)], dice)
}
