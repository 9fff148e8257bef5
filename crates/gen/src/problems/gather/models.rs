//! Plain solvers with a seam at each place where a real one goes wrong.

use knight_core::Square;
use knight_core::gather::{Board, Knight};

use crate::problems::jumping::{LARGEST, explore, open_distance};

/// The squares that every knight reaches, each with its total.
pub(super) type Totals = Vec<(Square, u32)>;

pub(super) fn least(totals: Totals) -> Option<u32> {
    totals.into_iter().map(|(_, total)| total).min()
}

/// Adds up what `costs` charges each knight for each square; `None` rules the square out.
pub(super) fn add_up<Cost: Fn(Square) -> Option<u8>>(
    board: &Board,
    costs: impl Fn(Knight) -> Cost,
) -> Totals {
    let mut totals: Totals = board.shape().squares().map(|square| (square, 0)).collect();
    for knight in board.knights() {
        let cost = costs(knight);
        totals
            .retain_mut(|(square, total)| cost(*square).map(|c| *total += u32::from(c)).is_some());
        if totals.is_empty() {
            break;
        }
    }
    totals
}

/// Totals from the true distances, with `cost` in place of the rule on levels.
pub(super) fn totals(board: &Board, cost: impl Fn(Knight, u8) -> Option<u8>) -> Totals {
    let cost = &cost;
    add_up(board, |knight| move |to| cost(knight, board.shape().distance(knight.square, to)?))
}

/// The answer if a knight could make `allowance` jumps.
pub(super) fn with_levels(board: &Board, allowance: impl Fn(Knight) -> u8) -> Option<u32> {
    least(totals(board, |knight, jumps| (jumps <= allowance(knight)).then_some(jumps)))
}

pub(super) fn true_totals(board: &Board) -> Totals {
    totals(board, |knight, jumps| (jumps <= knight.level).then_some(jumps))
}

/// The answer if the knights could meet only on `allowed` squares.
pub(super) fn meeting_on(board: &Board, allowed: impl Fn(Square) -> bool) -> Option<u32> {
    least(true_totals(board).into_iter().filter(|&(square, _)| allowed(square)).collect())
}

fn searched(
    board: &Board,
    land: impl Fn(Square, (i8, i8)) -> Option<Square> + Copy,
    key: impl Fn(Square) -> usize + Copy,
    depth_first: bool,
) -> Option<u32> {
    least(add_up(board, |knight| {
        let jumps = explore(knight, land, key, depth_first);
        move |square| jumps[key(square)]
    }))
}

/// The answer if a jump landed where `land` says.
pub(super) fn landing(
    board: &Board,
    land: impl Fn(Square, (i8, i8)) -> Option<Square> + Copy,
) -> Option<u32> {
    searched(board, land, |square| LARGEST.index(square), false)
}

/// The answer if only `allowed` squares could be landed on.
pub(super) fn landing_on(board: &Board, allowed: impl Fn(Square) -> bool) -> Option<u32> {
    landing(board, |from, jump| board.shape().step(from, jump).filter(|&to| allowed(to)))
}

/// The answer if squares with the same `key`, given a row and a column, were one square.
pub(super) fn keyed(board: &Board, key: impl Fn(usize, usize) -> usize + Copy) -> Option<u32> {
    let key = |square: Square| key(square.row.into(), square.col.into());
    searched(board, |from, jump| board.shape().step(from, jump), key, false)
}

/// The answer if the first route that a depth-first search finds were the shortest.
pub(super) fn depth_first(board: &Board) -> Option<u32> {
    searched(board, |from, jump| board.shape().step(from, jump), |s| LARGEST.index(s), true)
}

pub(super) fn endless(board: &Board) -> Option<u32> {
    least(add_up(board, |knight| {
        move |to| Some(open_distance(knight.square, to)).filter(|&jumps| jumps <= knight.level)
    }))
}

/// The top left and bottom right of the knights.
pub(super) fn bounding_box(board: &Board) -> (Square, Square) {
    let corner = |pick: fn(u8, u8) -> u8| {
        let squares = board.knights().map(|knight| knight.square);
        let corner = squares.reduce(|a, b| Square::new(pick(a.row, b.row), pick(a.col, b.col)));
        corner.unwrap_or(Square::new(0, 0))
    };
    (corner(u8::min), corner(u8::max))
}

pub(super) fn centroid(board: &Board) -> Square {
    let mean = |axis: fn(Square) -> u8| {
        let sum: usize = board.knights().map(|knight| usize::from(axis(knight.square))).sum();
        (sum / board.count().max(1)) as u8
    };
    Square::new(mean(|square| square.row), mean(|square| square.col))
}

pub(super) fn is_stuck(board: &Board, knight: Knight) -> bool {
    board.shape().jumps(knight.square).next().is_none()
}
