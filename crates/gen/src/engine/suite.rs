//! Chooses a small, strong suite from a large pool, and deals the endless stream of cases.

use std::collections::HashSet;

use rayon::prelude::*;

use super::cover::{Cover, Repeats};
use super::knobs::Knobs;
use super::rng::SeededRng;
use super::spec::{Fact, Family, ProblemSpec};

/// The seed of the default suite.
pub const DEFAULT_SEED: u64 = 0;
/// How many tests should catch each model of a mistake.
pub(crate) const CATCHES: usize = 3;
pub(crate) const SAMPLE: &str = "sample";
/// What a suite's first case from a family is worth, beside the facts that it decides.
const FAMILY_WORTH: u32 = 200;

/// A case, with the two names that make it again.
#[derive(Clone)]
pub(crate) struct Pick<Case> {
    pub family: &'static str,
    pub index: u64,
    pub case: Case,
}

impl<Case> Family<Case> {
    pub(crate) fn pick(&self, seed: u64, index: u64, knobs: &Knobs) -> Pick<Case> {
        let case = (self.make)(&mut SeededRng::new(seed, self.name, index), knobs);
        Pick { family: self.name, index, case }
    }
}

/// Case `index` of a seed's stream, from a family drawn by weight.
pub(crate) fn fresh<P: ProblemSpec>(seed: u64, index: u64) -> Pick<P::Case> {
    let total: usize = P::FAMILIES.iter().map(|family| family.weight).sum();
    let ticket = SeededRng::new(seed, "family", index).count(0..=total - 1);
    let mut tickets = P::FAMILIES.iter().flat_map(|f| std::iter::repeat_n(f, f.weight));
    let family = tickets.nth(ticket).expect("the ticket is below the total");
    family.pick(seed, family.pool + index, &Knobs::default())
}

fn samples<P: ProblemSpec>(spec: &P) -> impl Iterator<Item = Pick<P::Case>> {
    (0..).zip(spec.samples()).map(|(index, case)| Pick { family: SAMPLE, index, case })
}

/// The lines that [`ProblemSpec::pinned`] should hold for `picks`.
pub(crate) fn pin<Case>(picks: &[Pick<Case>]) -> String {
    picks.iter().map(|pick| format!("{} {}\n", pick.family, pick.index)).collect()
}

/// Makes the pick of a pinned line again, which is far quicker than searching for it.
pub(crate) fn unpin<P: ProblemSpec>(spec: &P, line: &str) -> Option<Pick<P::Case>> {
    let (name, index) = line.split_once(' ')?;
    let index = index.parse().ok()?;
    match P::FAMILIES.iter().find(|family| family.name == name) {
        Some(family) => Some(family.pick(DEFAULT_SEED, index, &Knobs::default())),
        None => samples(spec).nth(index as usize),
    }
}

/// The default suite, the most telling tests first.
pub(crate) fn default<P: ProblemSpec>(spec: &P) -> Vec<Pick<P::Case>> {
    match spec.pinned() {
        Some(lines) => lines.lines().filter_map(|line| unpin(spec, line)).collect(),
        None => search(spec, DEFAULT_SEED),
    }
}

/// The suite for a seed, the most telling tests first: most of it covers facts, and the rest
/// makes up for the mistakes that those cases catch too seldom.
pub(crate) fn search<P: ProblemSpec>(spec: &P, seed: u64) -> Vec<Pick<P::Case>> {
    let draws: Vec<_> = P::FAMILIES.iter().flat_map(|f| (0..f.pool).map(move |i| (f, i))).collect();
    let mut pool: Vec<_> = samples(spec).collect();
    let samples = pool.len();
    pool.par_extend(draws.par_iter().map(|(family, i)| family.pick(seed, *i, &Knobs::default())));
    let mut seen = HashSet::new();
    pool.retain(|pick| seen.insert(pick.case.clone()));

    let facts = pool.par_iter().map(|pick| {
        P::facts(&pick.case).into_iter().chain([(Fact::of(pick.family), FAMILY_WORTH)]).collect()
    });
    let mut cover = Cover::new(facts.collect(), Repeats::Count);
    for sample in 0..samples {
        cover.choose(sample);
    }
    cover.fill(P::SUITE_SIZE * 5 / 6);
    cover.reconsider(samples);

    let answers: Vec<_> = pool.par_iter().map(|pick| Some(spec.answer(&pick.case))).collect();
    let mistakes = spec.mistakes();
    for (wanted, mistake) in (1..=CATCHES).flat_map(|n| mistakes.iter().map(move |m| (n, m))) {
        let catches = |case: &usize| (mistake.predict)(&pool[*case].case) != answers[*case];
        let mut chosen = cover.chosen.clone();
        chosen.sort_by_cached_key(|&case| spec.size(&pool[case].case));
        if chosen.len() < P::SUITE_SIZE
            && chosen.into_iter().filter(catches).nth(wanted - 1).is_none()
        {
            let mut rest: Vec<_> = cover.rest().collect();
            rest.sort_by_key(|&(gain, case)| (P::is_heavy(&pool[case].case), gain));
            if let Some(case) = rest
                .into_par_iter()
                .map(|(_, case)| case)
                .by_exponential_blocks()
                .find_first(catches)
            {
                cover.choose(case);
            }
        }
    }
    cover.fill(P::SUITE_SIZE);
    cover.chosen.iter().map(|&case| pool[case].clone()).collect()
}

/// Sorts a set with the samples first, then from small to large.
pub(crate) fn order<P: ProblemSpec>(spec: &P, picks: &mut [Pick<P::Case>]) {
    picks.sort_by_cached_key(|pick| (pick.family != SAMPLE).then(|| spec.size(&pick.case)));
}
