//! The places in a generator that draw, and unusual values for them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};

use super::size::items;
use crate::evaluate::{Generator, Recording};
use crate::task::{Draw, Settings, Test};

/// How many values a new set has for each site. Later draws are the generator's own.
pub const PLANNED_DRAWS: usize = 48;
const MOST_SKEWED_DRAWS: usize = 1 << 17;
const WIDE: u64 = 999_998;
const MOST_SITES: usize = 64;
/// The largest value of a draw that stands for a fraction.
const FRACTION: u64 = (1 << 53) - 1;

#[derive(Clone)]
pub struct Site {
    pub id: u64,
    pub most: u64,
    /// Lower values make a smaller input.
    pub is_count: bool,
}

/// In the order of their first draws, which does not depend on the toolchain.
pub fn sites_of(recording: &Recording, replay: impl Fn(&[Draw]) -> Option<Recording>) -> Vec<Site> {
    let (draws, size) = (&recording.draws, items(&recording.input));
    let site = |id| {
        let own = || draws.iter().filter(move |draw| draw.site == id);
        // One that is at its least already shows by growing.
        let is_least = own().all(|draw| draw.value == 0);
        let changed = replay(&with_site(draws, id, is_least.into())).map(|it| items(&it.input));
        let is_count =
            changed.is_some_and(|changed| if is_least { changed > size } else { changed < size });
        Site { id, most: own().map(|draw| draw.most).max().unwrap_or(0), is_count }
    };
    let mut seen = BTreeSet::new();
    let ids = draws.iter().map(|draw| draw.site).filter(|&id| seen.insert(id));
    ids.take(MOST_SITES).map(site).collect()
}

pub fn with_site(draws: &[Draw], site: u64, value: u64) -> Vec<Draw> {
    draws
        .iter()
        .map(|&draw| if draw.site == site { Draw { value, ..draw } } else { draw })
        .collect()
}

pub fn new_counts(dice: &mut Dice, most: u64, most_count: u64) -> Vec<u64> {
    let cap = if dice.random_ratio(1, 4) { 0 } else { dice.random_range(0..=most_count) };
    let unit = if most == FRACTION { most / 50 } else { 1 };
    (0..PLANNED_DRAWS).map(|_| unit * dice.random_range(cap / 2..=cap)).collect()
}

/// Any values, low ones, high ones, or a few that repeat: bugs often need one of these.
pub fn new_values(dice: &mut Dice, most: u64, count: usize) -> Vec<u64> {
    let few = [(); 3].map(|()| dice.random_range(0..=most));
    let (kind, spread) = (dice.random_range(0..8), dice.random_range(1..=8).min(most));
    let mut value = || match kind {
        0 | 1 => dice.random_range(0..=spread),
        2 => most - dice.random_range(0..=spread),
        3 => few[dice.random_range(0..few.len())],
        _ => dice.random_range(0..=most),
    };
    (0..count).map(|_| value()).collect()
}

/// Whether draws up to `most` hardly ever repeat. Raw bits are mostly narrowed by `%`.
fn is_wide(most: u64) -> bool {
    let is_raw =
        most >= (1 << 30) && most != FRACTION && (most | 3).wrapping_add(1).count_ones() <= 1;
    most >= WIDE && !is_raw
}

/// `plan` with each wide value that repeats moved to a free place nearby. A generator may count on
/// such values being distinct, and without a validator nothing would say so.
pub fn without_repeats(mut plan: Vec<Draw>, sites: &[Site]) -> Vec<Draw> {
    let (dice, mut used) = (&mut Dice::seed_from_u64(0), BTreeSet::new());
    let is_count = |id| sites.iter().any(|site| site.id == id && site.is_count);
    let wide = plan.iter_mut().filter(|draw| is_wide(draw.most) && !is_count(draw.site));
    for Draw { value, most, .. } in wide {
        let (own, mut reach) = (*value, 1);
        while !used.insert(*value) {
            reach = (*most).min(2 * reach);
            *value =
                dice.random_range(own.saturating_sub(reach)..=own.saturating_add(reach).min(*most));
        }
    }
    plan
}

/// Makes the inputs that a generator can print but seldom does: tiny, full, extreme or repetitive.
pub struct SkewedDraws<'a> {
    generator: &'a Generator<'a>,
    sites: Vec<Site>,
    /// For each site.
    planned: usize,
    may_repeat_wide_values: bool,
}

impl<'a> SkewedDraws<'a> {
    /// Unless inputs `are_validated`, they are [`without_repeats`].
    pub fn of(generator: &'a Generator, seed: u64, are_validated: bool) -> Option<Self> {
        let replay = |plan: &[Draw]| generator.replay(seed, plan, &|| false);
        let recording = replay(&[]).filter(|it| !it.repeats_itself())?;
        let sites = sites_of(&recording, replay);
        let planned = (2 * recording.draws.len()).min(MOST_SKEWED_DRAWS / sites.len().max(1));
        Some(Self {
            generator,
            sites,
            planned: planned.max(PLANNED_DRAWS),
            may_repeat_wide_values: are_validated,
        })
    }

    /// Without an answer. `None` if the generator fails on these draws.
    pub fn test(&self, seed: u64, settings: &Arc<Settings>) -> Option<Test> {
        let (dice, mut plan) = (&mut Dice::seed_from_u64(seed), Vec::new());
        let size = dice.random_range(0..8);
        for &Site { id: site, most, is_count } in &self.sites {
            let values = match (is_count, size) {
                (true, 0..=3) => new_counts(dice, most, 2 << size),
                (true, 4) => vec![most; PLANNED_DRAWS],
                (true, _) if dice.random_ratio(2, 3) => continue,
                _ => new_values(dice, most, self.planned),
            };
            plan.extend(values.into_iter().map(|value| Draw { site, value, most }));
        }
        if !self.may_repeat_wide_values {
            plan = without_repeats(plan, &self.sites);
        }
        let input = self.generator.replay(seed, &plan, &|| false)?.input;
        let test = Test::new(format!("skewed-{seed}"), input, Vec::new(), settings);
        Some(Test { seed: Some(seed), planned_draws: plan, ..test })
    }
}
