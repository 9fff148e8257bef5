//! Tokens that seem to mean the same kind of thing: a long row, or a column of like lines.

use std::ops::Range;

use super::document::{Document, Draft};

const MOST_COLUMNS: usize = 4;

pub struct Field {
    pub lines: Range<usize>,
    /// `None` for whole rows.
    pub column: Option<usize>,
    pub tokens: Vec<usize>,
    /// Of its numbers, if it has nothing else.
    pub range: Option<(i64, i64)>,
}

impl Field {
    fn new(document: &Document, lines: Range<usize>, column: Option<usize>) -> Self {
        let tokens: Vec<_> = match column {
            Some(column) => {
                lines.clone().map(|line| document.tokens(line).start + column).collect()
            }
            None => lines.clone().flat_map(|line| document.tokens(line)).collect(),
        };
        let widen = |(least, most): (i64, i64), &token: &usize| {
            document.numbers[token].map(|number| (least.min(number), most.max(number)))
        };
        Self { range: tokens.iter().try_fold((i64::MAX, i64::MIN), widen), lines, column, tokens }
    }

    /// Whether it holds each number of its range once.
    pub fn is_permutation(&self, document: &Document) -> bool {
        let Some((least @ (0 | 1), most)) = self
            .range
            .filter(|(least, most)| most.abs_diff(*least) == self.tokens.len() as u64 - 1)
        else {
            return false;
        };
        let mut is_seen = vec![false; (most - least + 1) as usize];
        self.tokens
            .iter()
            .filter_map(|&token| document.numbers[token])
            .all(|number| !std::mem::replace(&mut is_seen[(number - least) as usize], true))
    }

    /// Gives its numbers that are left the values from `least` on, in the same order.
    pub fn rank(&self, draft: &mut Draft, least: i64) {
        let is_left = |&&token: &&usize| {
            draft.token_copies[token] > 0 && draft.line_copies[draft.document.line_of(token)] > 0
        };
        let mut values: Vec<_> =
            self.tokens.iter().filter(is_left).map(|&token| draft.numbers[token]).collect();
        values.sort();
        values.dedup();
        for &token in &self.tokens {
            draft.numbers[token] = draft.numbers[token]
                .map(|number| least + values.partition_point(|&other| other < Some(number)) as i64);
        }
    }
}

/// Those of the lines after the first of `scope`, and each token of that line by itself.
pub fn of(document: &Document, scope: Range<usize>, rows: &[Range<usize>]) -> Vec<Field> {
    let first = scope.start..scope.end.min(scope.start + 1);
    let mut fields = Vec::new();
    for mut run in document.runs(first.clone()).chain(document.runs(first.end..scope.end)) {
        // A short row may look like the lines after it.
        while let Some(row) = rows.iter().find(|row| row.start == run.start && row.end <= run.end) {
            fields.extend(row.clone().map(|line| Field::new(document, line..line + 1, None)));
            run.start = row.end;
        }
        match run.clone().next().map_or(0, |line| document.tokens(line).len()) {
            columns @ ..=MOST_COLUMNS => fields
                .extend((0..columns).map(|column| Field::new(document, run.clone(), Some(column)))),
            _ => fields.extend(run.map(|line| Field::new(document, line..line + 1, None))),
        }
    }
    fields
}
