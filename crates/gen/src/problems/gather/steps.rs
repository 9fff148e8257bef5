//! Steps from a board toward a smaller one.

use std::ops::Range;

use knight_core::gather::{Board, Knight};
use knight_core::{JUMPS, Shape, Square};

use super::models::bounding_box;
use super::plant::relevelled;
use crate::engine::shrink::without_runs;

pub(super) fn smaller(board: &Board) -> impl Iterator<Item = Board> {
    let shape = board.shape();
    let fewer = without_runs(board.knights().collect()).map(move |rest| Board::new(shape, rest));
    let steps = fewer.chain(cropped(board)).chain(merged(board)).chain(lowered(board));
    steps.chain(moved(board)).filter(|board| board.count() > 0)
}

/// `board` without some rows and columns. Knights in them move to the next line that stays.
fn cut(board: &Board, rows: &[Range<u8>], cols: &[Range<u8>]) -> Option<Board> {
    let close_up = |gaps: &[Range<u8>], at: u8| {
        at - gaps.iter().map(|gap| gap.end.min(at).saturating_sub(gap.start)).sum::<u8>()
    };
    let old = board.shape();
    let (height, width) = (close_up(rows, old.rows()), close_up(cols, old.cols()));
    let shape = (height > 0 && width > 0).then(|| Shape::new(height, width))?;
    let knights = board.knights().map(|Knight { square, level }| {
        let (row, col) = (close_up(rows, square.row), close_up(cols, square.col));
        Knight { square: Square::new(row.min(height - 1), col.min(width - 1)), level }
    });
    (shape != old).then(|| Board::new(shape, knights))
}

/// Cuts away the empty border, then runs of rows or columns, then one of each.
#[allow(clippy::single_range_in_vec_init, reason = "each list holds one gap")]
fn cropped(board: &Board) -> impl Iterator<Item = Board> {
    let (rows, cols) = (board.shape().rows(), board.shape().cols());
    let (first, last) = bounding_box(board);
    let borders = (0..=2).filter_map(move |margin| {
        let border = |first: u8, last: u8, side: u8| {
            [0..first.saturating_sub(margin), last + 1 + margin..side]
        };
        cut(board, &border(first.row, last.row, rows), &border(first.col, last.col, cols))
    });
    let runs = [12, 8, 4, 2, 1].into_iter().flat_map(move |length| {
        let runs =
            move |side: u8| (0..side).step_by(length.into()).map(move |at| [at..at + length]);
        let of_rows = runs(rows).filter_map(|run| cut(board, &run, &[]));
        of_rows.chain(runs(cols).filter_map(|run| cut(board, &[], &run)))
    });
    let crosses = [0, rows / 2, rows - 1].into_iter().flat_map(move |row| {
        [0, cols / 2, cols - 1].map(|col| cut(board, &[row..row + 1], &[col..col + 1]))
    });
    borders.chain(runs).chain(crosses.flatten())
}

/// Drops one of a few knights and changes another's level, for when neither step works alone.
fn merged(board: &Board) -> impl Iterator<Item = Board> {
    let few = board.knights().filter(|_| (4..=6).contains(&board.count()));
    few.flat_map(move |dropped| {
        let rest = move |level: fn(u8) -> u8| {
            relevelled(board, |knight| if knight == dropped { 0 } else { level(knight.level) })
        };
        [rest(|level| level + 1), rest(|level| (level - 1).max(1))]
    })
}

fn lowered(board: &Board) -> impl Iterator<Item = Board> {
    let all = relevelled(board, |knight| (knight.level - 1).max(1));
    let each = board.knights().filter(|knight| knight.level > 1).flat_map(|knight| {
        [1, knight.level / 2, knight.level - 1]
            .map(|level| replaced(board, knight, knight.square, level))
    });
    (all != *board).then_some(all).into_iter().chain(each)
}

/// Moves a knight toward the top left, or lets it make one of its jumps.
fn moved(board: &Board) -> impl Iterator<Item = Board> {
    board.knights().flat_map(move |knight| {
        let slides = [(-1, 0), (0, -1), (-1, -1), (-2, 0), (0, -2), (-2, -1), (-1, -2)];
        let jumps = JUMPS.map(|jump| (jump, knight.level - 1));
        let moves = slides.map(|slide| (slide, knight.level)).into_iter().chain(jumps);
        moves.filter(|&(_, level)| level > 0).filter_map(move |(offset, level)| {
            let to =
                board.shape().step(knight.square, offset).filter(|&to| board.level(to) == 0)?;
            Some(replaced(board, knight, to, level))
        })
    })
}

fn replaced(board: &Board, knight: Knight, square: Square, level: u8) -> Board {
    let mut board = board.clone();
    board.set(knight.square, 0);
    board.set(square, level);
    board
}
