//! Shrinks a generator's random draws. Whatever it prints then is an input that it could have made.
//!
//! A draw that goes through `%` has no known range. But small values stay as they are, and one
//! less stays one less, so the steps here use only those.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};

use super::search::Search;
use super::sites::{
    PLANNED_DRAWS, Site, new_counts, new_values, sites_of, with_site, without_repeats,
};
use super::size::{SizeBound, items};
use crate::evaluate::{Generator, Recording};
use crate::task::Draw;

/// How many new sets of draws to try before the other steps, and once those no longer help.
const EARLY_TRIES: u64 = 80;
const LATE_TRIES: u64 = 700;
const MORE_SEEDS: u64 = 300;
const MOST_COUNTS: usize = 24;
const MOST_LOWERED: usize = 200;

struct Descent<'a, 'b> {
    search: &'a mut Search<'b>,
    generator: &'a Generator<'a>,
    seed: u64,
    best: Recording,
    sites: Vec<Site>,
    /// Keeps each round of new draws from repeating the last.
    round: u64,
    /// A validator would object if need be, or the generator has made such values repeat itself.
    may_repeat_wide_values: bool,
}

pub fn shrink(search: &mut Search, generator: &Generator, seed: u64) {
    // Without a count among the draws, only another seed can make the input shorter.
    let has_count = Descent::start(search, generator, seed).is_some_and(|descent| descent.run());
    if !has_count && let Some(seed) = shortest_of_more_seeds(search, generator, seed) {
        Descent::start(search, generator, seed).map(Descent::run);
    }
}

fn shortest_of_more_seeds(search: &mut Search, generator: &Generator, first: u64) -> Option<u64> {
    let mut best = None;
    loop {
        let length = search.test().input.len();
        let Some(offset) = search.adopt_first(best.unwrap_or(0) + 1..=MORE_SEEDS, |&offset, _| {
            generator
                .input(first.wrapping_add(offset))
                .ok()
                .filter(|input| input.len() < length)
                .map(|input| (input, offset))
        }) else {
            return best.map(|offset| first.wrapping_add(offset));
        };
        best = Some(offset);
    }
}

impl<'a, 'b> Descent<'a, 'b> {
    fn start(search: &'a mut Search<'b>, generator: &'a Generator, seed: u64) -> Option<Self> {
        let draws = generator
            .replay(seed, &search.test().planned_draws, &|| search.is_over())
            .filter(|it| !it.repeats_itself())?
            .draws;
        let best = Recording { input: search.test().input.clone(), draws };
        let sites = sites_of(&best, |plan| replay(search, generator, seed, plan));
        let may_repeat_wide_values =
            search.has_validators() || without_repeats(best.draws.clone(), &sites) != best.draws;
        Some(Self { search, generator, seed, best, sites, round: 0, may_repeat_wide_values })
    }

    /// Returns whether any draw is a count.
    fn run(mut self) -> bool {
        if !self.sites.iter().any(|site| site.is_count) {
            if self.best.draws.len() <= MOST_LOWERED {
                self.lower_values();
            }
            return false;
        }
        while self.draw_anew(EARLY_TRIES) {}
        loop {
            while self.lower_counts() || self.drop_items() {}
            // Among many values this would use up the time, and new draws are likelier to help.
            let is_short = self.best.draws.len() <= PLANNED_DRAWS;
            if !is_short && self.draw_anew(LATE_TRIES) {
                continue;
            }
            self.lower_values();
            if !(self.lower_counts() || self.drop_items() || is_short && self.draw_anew(LATE_TRIES))
            {
                return true;
            }
        }
    }

    /// Adopts the first of `plans` that gives a failing input which `is_smaller`.
    fn adopt_first(
        &mut self,
        plans: impl Iterator<Item = Vec<Draw>>,
        is_smaller: fn(&SizeBound, &[u8]) -> bool,
    ) -> bool {
        let (bound, generator, seed) = (SizeBound::of(&self.best.input), self.generator, self.seed);
        let plans = plans.map(|plan| match self.may_repeat_wide_values {
            true => plan,
            false => without_repeats(plan, &self.sites),
        });
        let found = self.search.adopt_first(plans, |plan, is_needless| {
            let recording = generator.replay(seed, plan, is_needless)?;
            is_smaller(&bound, &recording.input).then(|| (recording.input.clone(), recording))
        });
        found.map(|recording| self.best = recording).is_some()
    }

    fn adopt_first_shorter(&mut self, plans: impl Iterator<Item = Vec<Draw>>) -> bool {
        self.adopt_first(plans, |bound, input| bound.has_more_items_than(input))
    }

    /// The places of the draws that are counts.
    fn counts(&self) -> Vec<usize> {
        let is_count = |draw: &Draw| {
            draw.value > 0 && self.sites.iter().any(|site| site.id == draw.site && site.is_count)
        };
        (0..self.best.draws.len())
            .filter(|&place| is_count(&self.best.draws[place]))
            .take(MOST_COUNTS)
            .collect()
    }

    fn lower_counts(&mut self) -> bool {
        let draws = self.best.draws.clone();
        let plans = self.counts().into_iter().flat_map(|place| lowered(&draws, place));
        self.adopt_first_shorter(plans)
    }

    /// Drops turns from the loops that a count runs, and lowers it by as many.
    fn drop_items(&mut self) -> bool {
        let draws = self.best.draws.clone();
        for place in self.counts() {
            let Some(fewer) = replay(
                self.search,
                self.generator,
                self.seed,
                &with_value(&draws, place, draws[place].value - 1),
            ) else {
                continue;
            };
            let loops = loops_of(&draws, place, &fewer.draws);
            let Some(turns) = loops.iter().map(Vec::len).max() else { continue };
            let lengths = std::iter::successors(Some(turns.div_ceil(2)), |&length| {
                (length > 1).then(|| length.div_ceil(2))
            });
            let runs = lengths.flat_map(|length| {
                (length..=turns).step_by(length).map(move |end| (end - length, length))
            });
            let plans = runs.filter_map(|(start, length)| {
                let mut plan =
                    with_value(&draws, place, draws[place].value.checked_sub(length as u64)?);
                for own in loops.iter().rev() {
                    // A loop with fewer turns, as over a tree's edges, lacks the first ones.
                    let first = start.saturating_sub(turns - own.len());
                    plan.drain(own.get(first)?.start..own[(first + length).min(own.len()) - 1].end);
                }
                Some(plan)
            });
            if self.adopt_first_shorter(plans) {
                return true;
            }
        }
        false
    }

    /// Tries small counts, or the present ones a little lower, with other values.
    fn draw_anew(&mut self, tries: u64) -> bool {
        self.round += 1;
        let (round, draws, counts) = (self.round, self.best.draws.clone(), self.counts());
        let (sites, most_count) =
            (self.sites.clone(), (items(&self.best.input) as u64 / 2).clamp(2, 12));
        let plans = (0..tries).map(|number| {
            let dice = &mut Dice::seed_from_u64(round << 32 | number);
            let is_nearby = number % 2 == 1 && !counts.is_empty();
            let mut plan = Vec::new();
            if is_nearby {
                let place = counts[dice.random_range(0..counts.len())];
                plan = with_value(
                    &draws,
                    place,
                    draws[place].value.saturating_sub(dice.random_range(1..=2)),
                );
            }
            for &Site { id: site, most, is_count } in &sites {
                let values = match is_count {
                    true if is_nearby => continue,
                    false if is_nearby && dice.random_ratio(1, 4) => continue,
                    true => new_counts(dice, most, most_count),
                    false => new_values(dice, most, PLANNED_DRAWS),
                };
                plan.retain(|draw| draw.site != site);
                plan.extend(values.into_iter().map(|value| Draw { site, value, most }));
            }
            plan
        });
        self.adopt_first_shorter(plans)
    }

    fn lower_values(&mut self) {
        for site in Vec::from_iter(self.sites.iter().map(|site| site.id)) {
            let plan = with_site(&self.best.draws, site, 0);
            self.adopt_first([plan].into_iter(), |bound, input| bound.is_above(input));
        }
        for place in 0..MOST_LOWERED {
            while place < self.best.draws.len()
                && self.adopt_first(lowered(&self.best.draws, place), |bound, input| {
                    bound.is_above(input)
                })
            {}
        }
    }
}

fn replay(search: &Search, generator: &Generator, seed: u64, plan: &[Draw]) -> Option<Recording> {
    (!search.is_over()).then(|| generator.replay(seed, plan, &|| search.is_over()))?
}

fn with_value(draws: &[Draw], place: usize, value: u64) -> Vec<Draw> {
    let mut plan = draws.to_vec();
    plan[place].value = value;
    plan
}

/// `draws` with the one at `place` lower, the lowest first.
fn lowered(draws: &[Draw], place: usize) -> impl Iterator<Item = Vec<Draw>> + use<> {
    let (draws, own) = (draws.to_vec(), draws[place].value);
    // Steps of one would take too long to bring a large number down.
    let steps =
        [own / 1000, own / 16, own / 2, own - own / 4, own.saturating_sub(u64::from(own < 100))];
    let mut values: Vec<_> = (0..6).chain(steps).filter(|&value| value < own).collect();
    values.sort();
    values.dedup();
    values.into_iter().map(move |value| with_value(&draws, place, value))
}

/// The loops that the count at `place` runs, each as the places of its turns. `fewer` are the
/// draws with that count one lower.
fn loops_of(draws: &[Draw], place: usize, fewer: &[Draw]) -> Vec<Vec<Range<usize>>> {
    let mut lost: BTreeMap<u64, isize> = BTreeMap::new();
    for (all, sign) in [(draws, 1), (fewer, -1)] {
        all.iter().for_each(|draw| *lost.entry(draw.site).or_default() += sign);
    }
    let end = (place + 1..draws.len())
        .find(|&later| draws[later].site == draws[place].site)
        .unwrap_or(draws.len());
    let last_of: BTreeMap<u64, usize> =
        (place + 1..end).map(|later| (draws[later].site, later)).collect();
    let (mut loops, mut start) = (Vec::new(), place + 1);
    while let Some(first) = (start..end).find(|&later| lost[&draws[later].site] > 0) {
        // A loop lasts as long as any of its sites draws again.
        start = first;
        let mut last = first;
        while start <= last {
            last = last.max(last_of[&draws[start].site]);
            start += 1;
        }
        let head = draws[first].site;
        let heads =
            (first..start).filter(|&later| draws[later].site == head).step_by(lost[&head] as usize);
        let bounds: Vec<_> = heads.chain([start]).collect();
        loops.push(bounds.windows(2).map(|pair| pair[0]..pair[1]).collect());
    }
    loops
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_runs_the_loops_that_shrink_with_it() {
        let draws = |sites: &str| {
            sites
                .bytes()
                .map(|site| Draw { site: site.into(), value: 1, most: 9 })
                .collect::<Vec<_>>()
        };
        let loops = loops_of(&draws("nqaaalrlrpwpw"), 0, &draws("nqaalrlrpw"));
        assert_eq!(loops, [vec![2..3, 3..4, 4..5], vec![9..11, 11..13]]);
        assert_eq!(loops_of(&draws("tnaanana"), 0, &draws("tnaana")), [vec![1..4, 4..6, 6..8]]);
    }
}
