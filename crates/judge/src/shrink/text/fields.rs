//! Tokens that seem to mean the same kind of thing: a long row, or a column of like lines.

use std::ops::Range;

use super::document::{Document, Draft};

const MOST_COLUMNS: usize = 4;
/// Past this many, like lines go together wherever they are, as queries of several kinds do.
const MOST_RUNS: usize = 8;

pub struct Field {
    pub lines: Range<usize>,
    /// `None` for whole rows.
    pub column: Option<usize>,
    pub tokens: Vec<usize>,
    /// Of its numbers, if it has nothing else.
    pub range: Option<(i64, i64)>,
}

impl Field {
    fn of_row(document: &Document, line: usize) -> Self {
        Self::new(document, line..line + 1, None, document.tokens(line).collect())
    }

    /// One for each column of `lines`, which have equally many tokens.
    fn of_columns(document: &Document, lines: &[usize]) -> Vec<Self> {
        let (Some(&first), Some(&last)) = (lines.first(), lines.last()) else { return Vec::new() };
        let tokens =
            |column| lines.iter().map(|&line| document.tokens(line).start + column).collect();
        (0..document.tokens(first).len())
            .map(|column| Self::new(document, first..last + 1, Some(column), tokens(column)))
            .collect()
    }

    fn new(
        document: &Document,
        lines: Range<usize>,
        column: Option<usize>,
        tokens: Vec<usize>,
    ) -> Self {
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
    let has_mixed_lines = document.runs(scope.clone()).nth(MOST_RUNS).is_some();
    let (mut fields, mut by_shape) = (Vec::new(), [const { Vec::new() }; MOST_COLUMNS + 1]);
    for mut run in document.runs(first.clone()).chain(document.runs(first.end..scope.end)) {
        // A short row may look like the lines after it.
        while let Some(row) = rows.iter().find(|row| row.start == run.start && row.end <= run.end) {
            fields.extend(row.clone().map(|line| Field::of_row(document, line)));
            run.start = row.end;
        }
        match run.clone().next().map_or(0, |line| document.tokens(line).len()) {
            columns @ ..=MOST_COLUMNS if has_mixed_lines && run != first => {
                by_shape[columns].extend(run)
            }
            ..=MOST_COLUMNS => fields.extend(Field::of_columns(document, &Vec::from_iter(run))),
            _ => fields.extend(run.map(|line| Field::of_row(document, line))),
        }
    }
    fields.extend(by_shape.iter().flat_map(|lines| Field::of_columns(document, lines)));
    fields
}
