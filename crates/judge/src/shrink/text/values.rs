//! Lowers the numbers and letters of an input.

use super::document::{Document, Draft};
use super::fields;

/// Past this, values are lowered only by whole fields.
const MOST_TOKENS: usize = 300;
const MOST_LETTERS: usize = 200;

/// Each field with its numbers at their least, ranked, or much smaller.
pub fn lowered_fields<'a>(document: &'a Document) -> impl Iterator<Item = Draft<'a>> {
    let fields = fields::of(document, 0..document.lines.len(), &[]).into_iter();
    fields
        .filter(|field| field.tokens.len() > 1 && field.range.is_some())
        .take(MOST_TOKENS)
        .flat_map(move |field| {
            (0..6).map(move |way| {
                let mut draft = Draft::of(document);
                let mut change = |change: fn(i64) -> i64| {
                    field
                        .tokens
                        .iter()
                        .for_each(|&token| draft.numbers[token] = draft.numbers[token].map(change))
                };
                match way {
                    0 => change(|_| 0),
                    1 => change(|_| 1),
                    2 | 3 => field.rank(&mut draft, way - 2),
                    4 => change(|number| number / 1000),
                    _ => change(|number| number / 2 + number % 2),
                }
                draft
            })
        })
}

/// With one token lower, from the token `first` on. Each comes with its token.
pub fn lowered_tokens<'a>(
    document: &'a Document,
    first: usize,
) -> impl Iterator<Item = (usize, Draft<'a>)> {
    (first..document.numbers.len().min(MOST_TOKENS)).flat_map(move |token| {
        let numbers =
            document.numbers[token].into_iter().flat_map(lower_numbers).flat_map(move |lower| {
                // Numbers that are equal often have to stay so.
                [true, false].map(|with_equals| {
                    let mut draft = Draft::of(document);
                    let is_changed = |other: usize| {
                        other == token
                            || (with_equals
                                && other > token
                                && document.numbers[other] == document.numbers[token])
                    };
                    (0..document.numbers.len())
                        .filter(|&other| is_changed(other))
                        .for_each(|other| draft.numbers[other] = Some(lower));
                    draft
                })
            });
        let word = if document.numbers[token].is_none() { document.word(token) } else { &[] };
        let letters = (0..word.len().min(MOST_LETTERS)).flat_map(move |place| {
            lower_letters(word[place], word).map(move |letter| {
                let mut draft = Draft::of(document);
                draft.word(token)[place] = letter;
                draft
            })
        });
        numbers.chain(letters).map(move |draft| (token, draft))
    })
}

fn lower_numbers(number: i64) -> impl Iterator<Item = i64> {
    // Steps of one would take too long to bring a large number down.
    let step = if number.unsigned_abs() < 100 { number.signum() } else { 0 };
    let steps = [
        0,
        1,
        2,
        3,
        number.saturating_abs(),
        number / 1000,
        number / 10,
        number / 2,
        number - number / 4,
        number - step,
    ];
    steps.into_iter().filter(move |&other| {
        (other.unsigned_abs(), other < 0) < (number.unsigned_abs(), number < 0)
    })
}

fn lower_letters(letter: u8, word: &[u8]) -> impl Iterator<Item = u8> {
    let firsts = match letter {
        b'a'..=b'z' => [b'a', b'b'],
        b'A'..=b'Z' => [b'A', b'B'],
        b'0'..=b'9' => [b'0', b'1'],
        _ => [word.iter().copied().min().unwrap_or(letter), letter],
    };
    firsts.into_iter().filter(move |&other| other < letter)
}
