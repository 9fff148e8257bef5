//! Orders inputs by how much there is to read.

/// The numbers in `input`, and the letters and signs outside them.
pub fn items(input: &[u8]) -> usize {
    let is_number = |word: &[u8]| {
        word.iter().any(u8::is_ascii_digit)
            && word.iter().all(|byte| b"0123456789+-.".contains(byte))
    };
    input
        .split(u8::is_ascii_whitespace)
        .map(|word| if is_number(word) { 1 } else { word.len() })
        .sum()
}

/// What a candidate must stay below.
pub struct SizeBound<'a> {
    items: usize,
    input: &'a [u8],
}

impl<'a> SizeBound<'a> {
    pub fn of(input: &'a [u8]) -> Self {
        Self { items: items(input), input }
    }

    pub fn has_more_items_than(&self, other: &[u8]) -> bool {
        items(other) < self.items
    }

    /// Among inputs of as many items the shorter is smaller, and then the one with lower bytes.
    pub fn is_above(&self, other: &[u8]) -> bool {
        (items(other), other.len(), other) < (self.items, self.input.len(), self.input)
    }
}
