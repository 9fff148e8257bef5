//! Shrinks an input by editing its text. Only the validators know what is valid.

mod cuts;
mod document;
mod editor;
mod fields;
mod graph;
mod layout;
mod values;
mod variation;

use std::collections::BTreeSet;
use std::ops::Range;

use cuts::{Cutter, Mending, cutters};
use document::Document;
pub use editor::{Editor, Origin};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::IndexedRandom;

use super::search::Search;
use super::size::SizeBound;

/// The first cuts of a long dimension: how many items are left, and at its start (0), middle or end (2).
const WINDOWS: [(usize, usize); 7] =
    [(256, 0), (16, 0), (4096, 0), (256, 2), (4096, 2), (16, 2), (4096, 1)];
/// Up to this length, a short run is dropped from anywhere.
const LONG: usize = 24;
/// Among this many first items, any two are dropped together.
const SHORT: usize = 10;
/// How many random changes to try once no cut helps, and up to what size of input.
const VARIATIONS: u64 = 1000;
const MOST_VARIED_BYTES: usize = 2 << 10;

/// Which items of a dimension to drop.
#[derive(Clone)]
enum Cut {
    AllBut(Range<usize>),
    Run(Range<usize>),
    Two(usize, usize),
}

impl Cut {
    fn copies(&self, length: usize) -> Vec<u8> {
        let is_left = |item: usize| match self {
            Self::AllBut(left) => left.contains(&item),
            Self::Run(dropped) => !dropped.contains(&item),
            Self::Two(one, other) => item != *one && item != *other,
        };
        (0..length).map(|item| is_left(item).into()).collect()
    }

    /// Those of `level`: only a window left, then runs of half the length, a quarter, and so on,
    /// and last any short run and any two.
    fn all_at(level: usize, length: usize) -> Vec<Self> {
        let runs = |run: usize, step: usize| {
            (0..length).step_by(step).rev().map(move |start| Self::Run(start..start + run))
        };
        let last_halving = length.next_power_of_two().ilog2().max(1) as usize;
        match level.checked_sub(WINDOWS.len()).map(|past| past + 1) {
            None if length >= 4 * WINDOWS[level].0 => {
                let (left, halves) = WINDOWS[level];
                let start = (length - left) * halves / 2;
                vec![Self::AllBut(start..start + left)]
            }
            Some(halving) if halving <= last_halving => {
                let run = length.div_ceil(1 << halving).max(1);
                runs(run, run).collect()
            }
            Some(halving) if halving == last_halving + 1 && length <= LONG => {
                let pairs = (0..length.min(SHORT))
                    .flat_map(|one| (0..one).map(move |other| Self::Two(one, other)));
                (2..=4).flat_map(|run| runs(run, 1)).chain(pairs).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn shrink(search: &mut Search) {
    let start = search.test().input.clone();
    let donor = Document::new(&start);
    for round in 0.. {
        if let Some(shorter) = cut(search)
            && !vary(search, &shorter, &donor, round)
            && !lower_values(search)
        {
            break;
        }
    }
}

/// Adopts a cut that fails. If there is none, returns those that are valid and have fewer items.
fn cut(search: &mut Search) -> Option<Vec<Vec<u8>>> {
    let input = search.test().input.clone();
    let (document, bound) = (Document::new(&input), SizeBound::of(&input));
    let dimensions = layout::dimensions(&document);
    let cutters = cutters(&document, &dimensions);
    let levels = dimensions
        .iter()
        .map(|dimension| dimension.length.max(1).ilog2() as usize + 2)
        .max()
        .unwrap_or(0);
    let candidates = (0..levels + WINDOWS.len()).flat_map(|level| {
        cutters.iter().flat_map(move |cutter| {
            let cuts = Cut::all_at(level, cutter.dimension.length).into_iter();
            cuts.flat_map(move |cut| {
                cutter.mendings().iter().map(move |&mending| (cutter, cut.clone(), mending))
            })
        })
    });
    let text = |(cutter, cut, mending): &(&Cutter, Cut, Mending)| {
        let text = cutter.cut(&cut.copies(cutter.dimension.length), *mending)?.text();
        // A window that leaves most of the text would cost as much as it saves.
        let is_bold_enough = !matches!(cut, Cut::AllBut(_)) || 3 * text.len() < 2 * input.len();
        (is_bold_enough && bound.is_above(&text)).then_some(text)
    };
    if search.adopt_first(candidates.clone(), |candidate, _| Some((text(candidate)?, ()))).is_some()
    {
        return None;
    }
    let tried = candidates
        .take_while(|_| input.len() <= MOST_VARIED_BYTES && !search.is_over())
        .filter_map(|candidate| text(&candidate));
    let shorter: BTreeSet<_> =
        tried.filter(|text| bound.has_more_items_than(text) && search.was_valid(text)).collect();
    Some(shorter.into_iter().collect())
}

/// Gives `shorter` inputs new values, for a bug that no part of this input shows.
fn vary(search: &mut Search, shorter: &[Vec<u8>], donor: &Document, round: u64) -> bool {
    let input = search.test().input.clone();
    let bound = SizeBound::of(&input);
    let tries = if shorter.is_empty() { 0 } else { VARIATIONS };
    let found = search.adopt_first(0..tries, |number, _| {
        let dice = &mut Dice::seed_from_u64(round << 32 | number);
        // The longer ones are likelier to show it.
        let base = shorter.sample(dice, 2).max_by_key(|text| text.len())?;
        let text = variation::with_new_values(base, donor, dice);
        bound.has_more_items_than(&text).then_some((text, ()))
    });
    found.is_some()
}

/// Whether any value could be lowered.
fn lower_values(search: &mut Search) -> bool {
    let (mut first, mut has_lowered) = (0, false);
    loop {
        let input = search.test().input.clone();
        let (document, bound) = (Document::new(&input), SizeBound::of(&input));
        let fields = values::lowered_fields(&document)
            .take(if first == 0 { usize::MAX } else { 0 })
            .map(|draft| (0, draft));
        let found = search.adopt_first(
            fields.chain(values::lowered_tokens(&document, first)),
            |(token, draft), _| {
                Some((draft.text(), *token)).filter(|(text, _)| bound.is_above(text))
            },
        );
        let Some(token) = found else { return has_lowered };
        (first, has_lowered) = (token, true);
    }
}
