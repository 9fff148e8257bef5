//! Finds the best meeting square with rows of the distance tables, 16 or 32 squares at a time.
//!
//! Two passes share the work. The sieve adds a few knights' distances to every square at once;
//! on a sparse board that is the whole answer. On a crowded board it takes only outlying
//! knights, which rule out most squares, and each square that is left is then totalled against
//! all knights at once. The loops are written for the compiler to vectorise.

use std::ops::Range;

use super::{Board, Knight, MAX_LEVEL, Meeting, SIDE};
use crate::Square;
use crate::distance::Field;

/// A square's total in the sieve once some knight cannot reach it.
const RULED_OUT: u8 = u8::MAX;
/// The most knights whose jumps still add up to less than [`RULED_OUT`].
const SIEVE_KNIGHTS: usize = ((RULED_OUT - 1) / MAX_LEVEL) as usize;
/// How many occupied rows at the top, and at the bottom, give their end knights to the sieve.
const OUTER_ROWS: usize = 3;

impl Board {
    /// Where the knights meet in the fewest jumps, or `None` if no square will do.
    ///
    /// It allocates nothing, and takes about a microsecond on the fullest board.
    pub fn solve(&self) -> Option<Meeting> {
        let mut chosen = [Knight { square: Square::new(0, 0), level: 0 }; SIEVE_KNIGHTS];
        let mut count = 0;
        let (mut rows, mut cols) = (0..self.shape.rows(), 0..self.shape.cols());
        let choose = |knight: Knight| {
            chosen[count] = knight;
            count += 1;
            confine(&mut rows, knight.square.row, knight.level);
            confine(&mut cols, knight.square.col, knight.level);
        };
        match self.count {
            ..=SIEVE_KNIGHTS => self.knights().for_each(choose),
            _ => self.outlying_knights().for_each(choose),
        }
        match cols.len() {
            0 => None,
            1..=16 => self.search::<16>(&chosen[..count], rows, cols),
            _ => self.search::<32>(&chosen[..count], rows, cols),
        }
    }

    fn occupied_rows(&self) -> impl DoubleEndedIterator<Item = u8> {
        (0..self.shape.rows()).filter(|&row| self.occupied[usize::from(row)] != 0)
    }

    fn outlying_knights(&self) -> impl Iterator<Item = Knight> {
        let top = self.occupied_rows().take(OUTER_ROWS);
        top.chain(self.occupied_rows().rev().take(OUTER_ROWS)).flat_map(|row| {
            let columns = self.occupied[usize::from(row)];
            [columns.trailing_zeros(), columns.ilog2()].map(|col| self.knight_at(row, col as u8))
        })
    }

    fn search<const LANES: usize>(
        &self,
        knights: &[Knight],
        rows: Range<u8>,
        cols: Range<u8>,
    ) -> Option<Meeting> {
        let off_board = std::array::from_fn(|lane| if lane < cols.len() { 0 } else { RULED_OUT });
        let mut totals = [off_board; SIDE];
        let totals: &mut [[u8; LANES]] = &mut totals[..rows.len()];
        for knight in knights {
            let field = Field::new(self.shape, knight.square);
            for (row, totals) in (usize::from(rows.start)..).zip(&mut *totals) {
                add_jumps(totals, field.lanes(row, cols.start.into()), knight.level);
            }
        }

        let square =
            |row: usize, lane: usize| Square::new(rows.start + row as u8, cols.start + lane as u8);
        if self.count <= SIEVE_KNIGHTS {
            let (row, total) =
                totals.iter().map(least).enumerate().min_by_key(|&(_, least)| least)?;
            let lane = totals[row].iter().position(|&other| other == total)?;
            return (total != RULED_OUT)
                .then(|| Meeting { square: square(row, lane), total: total.into() });
        }

        let first = usize::from(self.occupied_rows().next()?);
        let crowded = first..usize::from(self.occupied_rows().next_back()?) + 1;
        let mut best: Option<Meeting> = None;
        for (row, totals) in totals.iter().enumerate().filter(|(_, row)| least(row) != RULED_OUT) {
            for (lane, _) in totals.iter().enumerate().filter(|&(_, &total)| total != RULED_OUT) {
                let square = square(row, lane);
                if let Some(total) = self.total_at(square, crowded.clone())
                    && best.is_none_or(|best| total < best.total)
                {
                    best = Some(Meeting { square, total });
                }
            }
        }
        best
    }

    /// The jumps that bring the knights of `rows` to `square`, if their levels allow it.
    #[inline(never)]
    fn total_at(&self, square: Square, rows: Range<usize>) -> Option<u32> {
        let field = Field::new(self.shape, square);
        // A column holds at most 25 knights of 9 jumps, which fits a byte.
        let (mut sums, mut shortfall) = ([0u8; 32], [0u8; 32]);
        for (row, levels) in rows.clone().zip(&self.levels[rows]) {
            let jumps = field.lanes::<32>(row, 0);
            for lane in 0..32 {
                let needed = if levels[lane] == 0 { 0 } else { jumps[lane] };
                sums[lane] = sums[lane].wrapping_add(needed);
                shortfall[lane] |= needed.saturating_sub(levels[lane]);
            }
        }
        (shortfall == [0; 32]).then(|| sums.iter().map(|&sum| u32::from(sum)).sum())
    }
}

/// Narrows `range` to what a knight at `at` can reach: a jump covers at most two squares.
fn confine(range: &mut Range<u8>, at: u8, level: u8) {
    range.start = range.start.max(at.saturating_sub(2 * level));
    range.end = range.end.min(at + 2 * level + 1);
}

#[inline]
fn add_jumps<const LANES: usize>(totals: &mut [u8; LANES], jumps: &[u8; LANES], level: u8) {
    let jumps = jumps.map(|jumps| if jumps as i8 > level as i8 { RULED_OUT } else { jumps });
    *totals = std::array::from_fn(|lane| totals[lane].saturating_add(jumps[lane]));
}

#[inline]
fn least<const LANES: usize>(totals: &[u8; LANES]) -> u8 {
    totals.iter().fold(RULED_OUT, |least, &total| least.min(total))
}
