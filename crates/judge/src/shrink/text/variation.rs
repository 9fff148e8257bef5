//! Random changes to an input, many of which no validator will accept.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::{IndexedRandom, SliceRandom};

use super::cuts::Cutter;
use super::document::{Document, Draft};
use super::fields::{self, Field};
use super::layout::{self, List};

/// With some items dropped, or repeated.
pub fn resized(cutter: &Cutter, dice: &mut Dice) -> Option<Vec<u8>> {
    let length = cutter.dimension.length;
    let mut all = vec![1; length];
    all.get_mut(..dice.random_range(1..=length.max(1)))?.fill(if dice.random() { 0 } else { 2 });
    match dice.random() {
        true => all.shuffle(dice),
        false => all.rotate_left(dice.random_range(0..=length)),
    }
    Some(cutter.cut(&all, *cutter.mendings().choose(dice)?)?.text())
}

/// `input` with new values in some of its fields. They are near its own, or spliced in from `donor`.
pub fn with_new_values(input: &[u8], donor: &Document, dice: &mut Dice) -> Vec<u8> {
    let document = Document::new(input);
    let dimensions = layout::dimensions(&document);
    let likeliest = dimensions
        .iter()
        .filter_map(|dimension| Some((dimension.count?, dimension.lists.first()?)));
    let (counts, lists): (Vec<_>, Vec<_>) = likeliest.unzip();
    let rows: Vec<_> = lists
        .iter()
        .filter(|list| matches!(list, List::Across { .. }))
        .map(|list| list.lines())
        .collect();
    let lengths: Vec<_> = dimensions
        .iter()
        .filter(|dimension| dimension.count.is_some())
        .map(|dimension| dimension.length as i64)
        .collect();

    let mut draft = Draft::of(&document);
    let [field_share, token_share] =
        [(); 2].map(|()| *[0.2, 0.5, 1.0].choose(dice).unwrap_or(&1.0));
    for field in fields::of(&document, 0..document.lines.len(), &rows) {
        if !dice.random_bool(field_share) {
            continue;
        }
        let is_count = |token: &usize| {
            counts.contains(token)
                && document.tokens(document.line_of(*token)).len() < 4
                && field.tokens.len() < 3
        };
        let tokens: Vec<_> =
            field.tokens.iter().copied().filter(|token| !is_count(token)).collect();
        let donated = donated(&field, &document, donor);
        if tokens.len() > 1 && field.is_permutation(&document) && dice.random_ratio(3, 4) {
            let mut numbers: Vec<_> = tokens.iter().map(|&token| document.numbers[token]).collect();
            numbers.shuffle(dice);
            tokens.iter().zip(numbers).for_each(|(&token, number)| draft.numbers[token] = number);
            continue;
        }
        let is_word = |token: usize| {
            document.numbers[token].is_none() || lists.iter().any(|list| matches!(list, List::Letters { lines, .. } if lines.contains(&document.line_of(token)) && document.word(token).len() > 1))
        };
        let (kind, length) = (dice.random_range(0..7), *lengths.choose(dice).unwrap_or(&3));
        // What a problem allows at most is often the next power of ten.
        let seen = donated
            .iter()
            .filter_map(|&token| donor.numbers[token])
            .chain(field.range.map(|(_, most)| most));
        let limit = seen
            .max()
            .and_then(|most| 10i64.checked_pow(most.saturating_sub(1).checked_ilog10()? + 1));
        for token in tokens {
            let (own, other) =
                (*field.tokens.choose(dice).unwrap_or(&token), donated.choose(dice).copied());
            if is_word(token) {
                let letters = other
                    .filter(|_| kind % 2 == 0)
                    .map_or(document.word(own), |other| donor.word(other));
                if kind == 0 {
                    *draft.word(token) = letters.to_vec();
                }
                for letter in draft.word(token).iter_mut().filter(|_| kind > 0) {
                    *letter = *letters
                        .choose(dice)
                        .filter(|_| dice.random_bool(token_share))
                        .unwrap_or(letter);
                }
            } else if let Some(number) =
                document.numbers[token].filter(|_| dice.random_bool(token_share))
            {
                let (least, most) = field.range.unwrap_or((number, number));
                draft.numbers[token] = Some(match kind {
                    0 => document.numbers[own].unwrap_or(number),
                    1 => number.saturating_add(dice.random_range(-2..=2)),
                    2 => dice.random_range(least..=most),
                    3 => dice.random_range(least.clamp(-length, 1)..=length),
                    4 => limit.unwrap_or(number),
                    _ => other.and_then(|other| donor.numbers[other]).unwrap_or(number),
                });
            }
        }
    }
    draft.text()
}

/// The tokens of `donor` that lie about where `field` does.
fn donated(field: &Field, document: &Document, donor: &Document) -> Vec<usize> {
    const MOST_LINES: usize = 200;
    let columns = document.tokens(field.lines.start).len();
    let lines = (field.lines.start.min(donor.lines.len().saturating_sub(1))..donor.lines.len())
        .take(MOST_LINES);
    match field.column {
        Some(column) => {
            let alike = lines
                .filter(|&line| donor.tokens(line).len() == columns)
                .take(if field.lines.start == 0 { 1 } else { MOST_LINES });
            alike.map(|line| donor.tokens(line).start + column).collect()
        }
        None => lines.take(1).flat_map(|line| donor.tokens(line).take(MOST_LINES)).collect(),
    }
}
