//! An input as lines of tokens, and changes to it that leave its blanks as they are.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

pub struct Document<'a> {
    bytes: &'a [u8],
    places: Vec<Range<usize>>,
    line_numbers: Vec<u32>,
    /// For each token, its value if it is an integer.
    pub numbers: Vec<Option<i64>>,
    pub lines: Vec<Line>,
}

pub struct Line {
    place: Range<usize>,
    pub tokens: Range<usize>,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let (mut places, mut lines, mut at) = (Vec::new(), Vec::new(), 0);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let (start, first) = (at, places.len());
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                places.extend((!run[0].is_ascii_whitespace()).then(|| at..at + run.len()));
                at += run.len();
            }
            lines.push(Line { place: start..at, tokens: first..places.len() });
        }
        // With a zero in front it is a word of digits.
        let number = |word: &[u8]| {
            str::from_utf8(word).ok().filter(|_| !matches!(word, [b'0', _, ..]))?.parse().ok()
        };
        Self {
            bytes,
            numbers: places.iter().map(|place| number(&bytes[place.clone()])).collect(),
            line_numbers: (0..)
                .zip(&lines)
                .flat_map(|(number, line)| line.tokens.clone().map(move |_| number))
                .collect(),
            places,
            lines,
        }
    }

    pub fn word(&self, token: usize) -> &'a [u8] {
        &self.bytes[self.places[token].clone()]
    }

    pub fn tokens(&self, line: usize) -> Range<usize> {
        self.lines[line].tokens.clone()
    }

    pub fn line_of(&self, token: usize) -> usize {
        self.line_numbers[token] as usize
    }

    /// The token in `column` of `line`, as a count.
    pub fn count(&self, line: usize, column: usize) -> Option<usize> {
        self.numbers[self.lines.get(line)?.tokens.clone().nth(column)?]?.try_into().ok()
    }

    /// `lines` in stretches that have equally many tokens.
    pub fn runs(&self, lines: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let runs = self.lines[lines.clone()].chunk_by(|a, b| a.tokens.len() == b.tokens.len());
        runs.scan(lines.start, |at, run| Some(std::mem::replace(at, *at + run.len())..*at))
    }
}

/// A document with changes.
pub struct Draft<'a> {
    pub document: &'a Document<'a>,
    /// How often each is written.
    pub line_copies: Vec<u8>,
    pub token_copies: Vec<u8>,
    pub numbers: Vec<Option<i64>>,
    /// By token. These go before the numbers.
    pub words: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Draft<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self {
            document,
            line_copies: vec![1; document.lines.len()],
            token_copies: vec![1; document.places.len()],
            numbers: document.numbers.clone(),
            words: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, token: usize, change: i64) {
        self.numbers[token] = self.numbers[token].map(|number| number.saturating_add(change));
    }

    pub fn word(&mut self, token: usize) -> &mut Vec<u8> {
        self.words.entry(token).or_insert_with(|| self.document.word(token).to_vec())
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (line, &copies) in self.document.lines.iter().zip(&self.line_copies) {
            (0..copies).for_each(|_| self.write_line(line, &mut text));
        }
        text
    }

    fn write_line(&self, Line { place, tokens }: &Line, text: &mut Vec<u8>) {
        let Document { bytes, places, numbers, .. } = self.document;
        let (first, last) = (tokens.start, tokens.end.saturating_sub(1));
        if tokens.is_empty() {
            return text.extend(&bytes[place.clone()]);
        }
        let mut blank = &bytes[place.start..places[first].start];
        for token in tokens.clone() {
            for _ in 0..self.token_copies[token] {
                text.extend(blank);
                match (self.words.get(&token), self.numbers[token]) {
                    (Some(word), _) => text.extend(word),
                    (None, Some(number)) if numbers[token] != Some(number) => {
                        write!(text, "{number}").expect("it is in memory")
                    }
                    _ => text.extend(&bytes[places[token].clone()]),
                }
                blank = if token < last {
                    &bytes[places[token].end..places[token + 1].start]
                } else {
                    b" "
                };
            }
        }
        text.extend(&bytes[places[last].end..place.end]);
    }
}
