//! Shrinks an input by editing its text. Only the validators know what is valid.

mod cuts;
mod document;
mod editor;
mod fields;
mod layout;
mod values;
mod variation;

use std::ops::Range;

use cuts::{Cutter, cutters};
use document::Document;
pub use editor::Editor;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};
use variation::Resizing;

use super::search::Search;
use super::size::Bound;

/// A longer dimension is first cut down to a few of its items.
const LONG: usize = 24;
/// In a dimension up to this length, any two items are dropped together.
const SHORT: usize = 10;
/// How many random changes to try once no cut helps, and up to what size of input.
const VARIATIONS: u64 = 1200;
const MOST_VARIED_BYTES: usize = 2 << 10;

/// Which items of a dimension to drop.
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

    /// Those of `level`. The boldest have the lowest.
    fn all_at(level: usize, length: usize) -> Vec<Self> {
        let windows = (0..)
            .map(|power| 2usize << (2 * power))
            .take_while(|&left| length > LONG && 4 * left <= length);
        let windows: Vec<_> = windows
            .flat_map(|left| {
                [0, length - left, (length - left) / 2]
                    .map(|start| Self::AllBut(start..start + left))
            })
            .collect();
        let run = length.div_ceil(1 << level.min(40));
        match level {
            0 => windows,
            _ if level == 1 || length.div_ceil(1 << (level - 1).min(40)) > 1 => (0..length)
                .step_by(run.max(1))
                .rev()
                .map(|start| Self::Run(start..start + run))
                .collect(),
            _ if length <= SHORT && length.div_ceil(1 << (level - 2).min(40)) > 1 => (0..length)
                .flat_map(|one| (0..one).map(move |other| Self::Two(one, other)))
                .collect(),
            _ => Vec::new(),
        }
    }
}

pub fn shrink(search: &mut Search) {
    let start = search.test().input.clone();
    let (donor, mut round) = (Document::new(&start), 0);
    loop {
        while cut(search) {}
        round += 1;
        if !vary(search, &donor, round) && !lower_values(search) {
            break;
        }
    }
}

fn cut(search: &mut Search) -> bool {
    let input = search.test().input.clone();
    let (document, bound) = (Document::new(&input), Bound::of(&input));
    let dimensions = layout::dimensions(&document);
    let cutters = cutters(&document, &dimensions);
    let levels = dimensions
        .iter()
        .map(|dimension| dimension.length.max(1).ilog2() as usize + 2)
        .max()
        .unwrap_or(0);
    let candidates = (0..=levels).flat_map(|level| {
        cutters.iter().flat_map(move |cutter| {
            let cuts =
                Cut::all_at(level, cutter.dimension.length).into_iter().map(std::sync::Arc::new);
            cuts.flat_map(move |cut| {
                cutter.mendings().iter().map(move |&mending| (cutter, cut.clone(), mending))
            })
        })
    });
    let found = search.adopt_first(candidates, |(cutter, cut, mending), _| {
        let text = cutter.cut(&cut.copies(cutter.dimension.length), *mending)?.text();
        bound.is_above(&text).then_some((text, ()))
    });
    found.is_some()
}

/// Drops a few items and gives the others new values, for a bug that no part of this input shows.
fn vary(search: &mut Search, donor: &Document, round: u64) -> bool {
    let input = search.test().input.clone();
    if input.len() > MOST_VARIED_BYTES {
        return false;
    }
    let (document, bound) = (Document::new(&input), Bound::of(&input));
    let dimensions = layout::dimensions(&document);
    let cutters: Vec<Cutter> = cutters(&document, &dimensions);
    let found = search.adopt_first(0..VARIATIONS, |number, _| {
        let dice = &mut Dice::seed_from_u64(round << 32 | number);
        let among = dice.random_range(1..=cutters.len());
        let fewer =
            variation::resized(&cutters[dice.random_range(0..among)], Resizing::DropFew, dice)?;
        let text = variation::with_new_values(&fewer, donor, dice);
        bound.has_more_items_than(&text).then_some((text, ()))
    });
    found.is_some()
}

/// Whether any value could be lowered.
fn lower_values(search: &mut Search) -> bool {
    let (mut first, mut has_lowered) = (0, false);
    loop {
        let input = search.test().input.clone();
        let (document, bound) = (Document::new(&input), Bound::of(&input));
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
