//! Finds the best meeting square with rows of the distance tables, 16 or 32 squares at a time.
//!
//! Two passes share the work. The sieve adds each knight's distances to every square at once;
//! up to about a hundred knights, that is the whole answer. On a crowded board it takes only outlying
//! knights, which rule out most squares, and each square that is left is then totalled against
//! all knights at once. The loops are written for the compiler to vectorise.

use std::ops::Range;

use super::{Board, Knight, MAX_LEVEL, Meeting, SIDE, set_bits};
use crate::Square;
use crate::distance::Field;

/// A square's total in the sieve once some knight cannot reach it.
const RULED_OUT: u8 = u8::MAX;
/// The most knights whose jumps still add up to less than [`RULED_OUT`].
const BATCH: usize = ((RULED_OUT - 1) / MAX_LEVEL) as usize;
/// Up to this many knights, it is quickest to sieve with them all.
const SIEVE_KNIGHTS: usize = 4 * BATCH;
/// How many occupied rows at the top, and at the bottom, give their end knights to the sieve.
const OUTER_ROWS: usize = 3;

impl Board {
    /// Where the knights meet in the fewest jumps, or `None` if no square will do.
    ///
    /// It allocates nothing, and takes a few microseconds at most.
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
        let square =
            |row: usize, lane: usize| Square::new(rows.start + row as u8, cols.start + lane as u8);
        let sieve = |batch| self.sieve::<LANES>(batch, rows.clone(), cols.clone());
        if self.count <= BATCH {
            let (row, lane, total) = first_least(&sieve(knights)[..rows.len()], RULED_OUT)?;
            return Some(Meeting { square: square(row, lane), total: total.into() });
        }
        if self.count <= SIEVE_KNIGHTS {
            let mut totals = [[0i16; LANES]; SIDE];
            for batch in knights.chunks(BATCH).map(sieve) {
                for (total, &part) in totals.as_flattened_mut().iter_mut().zip(batch.as_flattened())
                {
                    *total = total.saturating_add(if part == RULED_OUT {
                        i16::MAX
                    } else {
                        part.into()
                    });
                }
            }
            let (row, lane, total) = first_least(&totals[..rows.len()], i16::MAX)?;
            return Some(Meeting { square: square(row, lane), total: total as u32 });
        }

        let first = usize::from(self.occupied_rows().next()?);
        let crowded = first..usize::from(self.occupied_rows().next_back()?) + 1;
        let mut best: Option<Meeting> = None;
        for (row, totals) in sieve(knights)[..rows.len()].iter().enumerate() {
            let open = (0..LANES)
                .fold(0, |open, lane| open | u32::from(totals[lane] != RULED_OUT) << lane);
            for lane in set_bits(open) {
                let square = square(row, lane.into());
                if let Some(total) = self.total_at(square, crowded.clone())
                    && best.is_none_or(|best| total < best.total)
                {
                    best = Some(Meeting { square, total });
                }
            }
        }
        best
    }

    /// The jumps of up to [`BATCH`] knights to each square of a window, from its top left.
    fn sieve<const LANES: usize>(
        &self,
        knights: &[Knight],
        rows: Range<u8>,
        cols: Range<u8>,
    ) -> [[u8; LANES]; SIDE] {
        let off_board = std::array::from_fn(|lane| if lane < cols.len() { 0 } else { RULED_OUT });
        let mut totals = [off_board; SIDE];
        for knight in knights {
            let field = Field::new(self.shape, knight.square);
            for (row, totals) in (usize::from(rows.start)..).zip(&mut totals[..rows.len()]) {
                add_jumps(totals, field.lanes(row, cols.start.into()), &[knight.level; LANES]);
            }
        }
        totals
    }

    /// The jumps that bring the knights of `rows` to `square`, if their levels allow it.
    #[inline(never)]
    fn total_at(&self, square: Square, rows: Range<usize>) -> Option<u32> {
        let field = Field::new(self.shape, square);
        // A column holds at most 25 knights of 9 jumps, so its sum stays under `RULED_OUT`.
        let mut sums = [0u8; 32];
        for (row, levels) in rows.clone().zip(&self.levels[rows]) {
            let jumps = field.lanes::<32>(row, 0);
            let needed =
                std::array::from_fn(|lane| if levels[lane] == 0 { 0 } else { jumps[lane] });
            add_jumps(&mut sums, &needed, levels);
        }
        let worst = sums.iter().fold(0, |worst, &sum| worst.max(sum));
        (worst != RULED_OUT).then(|| sums.iter().map(|&sum| u16::from(sum)).sum::<u16>().into())
    }
}

/// Narrows `range` to what a knight at `at` can reach: a jump covers at most two squares.
fn confine(range: &mut Range<u8>, at: u8, level: u8) {
    range.start = range.start.max(at.saturating_sub(2 * level));
    range.end = range.end.min(at + 2 * level + 1);
}

#[inline]
fn add_jumps<const LANES: usize>(
    totals: &mut [u8; LANES],
    jumps: &[u8; LANES],
    levels: &[u8; LANES],
) {
    let cost =
        |lane: usize| jumps[lane] | (-i8::from(jumps[lane] as i8 > levels[lane] as i8)) as u8;
    *totals = std::array::from_fn(|lane| totals[lane].saturating_add(cost(lane)));
}

/// The row, lane and value of the first least total that is not `ruled_out`.
#[inline]
fn first_least<T: Ord + Copy, const LANES: usize>(
    totals: &[[T; LANES]],
    ruled_out: T,
) -> Option<(usize, usize, T)> {
    let least = |row: &[T; LANES]| row.iter().fold(ruled_out, |least, &total| least.min(total));
    let (row, total) = totals.iter().map(least).enumerate().min_by_key(|&(_, least)| least)?;
    let lane = totals[row].iter().position(|&other| other == total)?;
    (total != ruled_out).then_some((row, lane, total))
}
