//! Wrong ways to jump, which the models of both problems share.

use std::collections::VecDeque;

use knight_core::gather::Knight;
use knight_core::{JUMPS, Shape, Square};

pub(crate) const LARGEST: Shape = Shape::new(Shape::MAX_SIDE, Shape::MAX_SIDE);
/// Above any key that a model gives a square.
const KEYS: usize = 2500;

/// A search from one knight that lands where `land` says, and knows squares by `key`.
pub(crate) fn explore(
    knight: Knight,
    land: impl Fn(Square, (i8, i8)) -> Option<Square>,
    key: impl Fn(Square) -> usize,
    depth_first: bool,
) -> Vec<Option<u8>> {
    let mut jumps = vec![None; KEYS];
    jumps[key(knight.square)] = Some(0);
    let mut open = VecDeque::from([(knight.square, 0)]);
    while let Some((from, made)) = if depth_first { open.pop_back() } else { open.pop_front() } {
        for to in JUMPS.into_iter().filter(|_| made < knight.level).filter_map(|j| land(from, j)) {
            if jumps[key(to)].is_none() {
                jumps[key(to)] = Some(made + 1);
                open.push_back((to, made + 1));
            }
        }
    }
    jumps
}

/// The distance on an endless board.
pub(crate) fn open_distance(from: Square, to: Square) -> u8 {
    match Square::new(from.row.abs_diff(to.row), from.col.abs_diff(to.col)) {
        Square { row: 1, col: 1 } => 2,
        offset => LARGEST.distance(Square::new(0, 0), offset).expect("all squares connect"),
    }
}

/// The name and the words for the mistake of leaving out a jump.
pub(crate) fn missing_jump((down, right): (i8, i8)) -> (String, String) {
    let (vertical, rows) = (if down < 0 { "up" } else { "down" }, down.abs());
    let (horizontal, cols) = (if right < 0 { "left" } else { "right" }, right.abs());
    (
        format!("no-{rows}-{vertical}-{cols}-{horizontal}"),
        format!("the jump {rows} {vertical} and {cols} {horizontal} were missing"),
    )
}
