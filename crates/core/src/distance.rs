//! The fewest jumps between two squares, in constant time.
//!
//! With both sides at least 5, a distance depends only on the offset, except that a corner and
//! its diagonal neighbour are 4 jumps apart and not 2. So those boards share five tables of
//! offsets: a plain one, and one for each direction in which that pair can lie. Narrower boards
//! have too many exceptions, and each has a table of all its pairs.

use crate::{Shape, Square};

include!(concat!(env!("OUT_DIR"), "/layout.rs"));
static TABLES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/distances.bin"));

/// The distances from one square to all others.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    start: usize,
    stride: usize,
}

impl Field {
    #[inline]
    pub(crate) fn new(shape: Shape, from: Square) -> Self {
        let side = usize::from(Shape::MAX_SIDE);
        if shape.is_narrow() {
            let (rows, cols) = (usize::from(shape.rows()), usize::from(shape.cols()));
            let table = NARROW_STARTS[(rows - 1) * side + cols - 1] as usize;
            return Self { start: table + shape.index(from) * shape.area(), stride: cols };
        }
        let table = cramped_diagonal(shape, from) * SPAN * SPAN;
        let (row, col) = (side - 1 - usize::from(from.row), side - 1 - usize::from(from.col));
        Self { start: table + row * SPAN + col, stride: SPAN }
    }

    /// Up to 32 distances, rightwards from a square. Those past the board's edge mean nothing;
    /// an unreachable square is farther than any level.
    #[inline]
    pub(crate) fn lanes<const N: usize>(self, row: usize, col: usize) -> &'static [u8; N] {
        let start = self.start + row * self.stride + col;
        TABLES[start..start + N].try_into().expect("the slice has N bytes")
    }
}

/// Which offset table serves `from`: 0 unless it is a corner or a corner's diagonal neighbour.
#[inline]
fn cramped_diagonal(shape: Shape, from: Square) -> usize {
    let depth = from.row.min(shape.rows() - 1 - from.row);
    if depth > 1 || depth != from.col.min(shape.cols() - 1 - from.col) {
        return 0;
    }
    let partner_is_after = |at: u8| usize::from((at < 2) == (depth == 0));
    1 + 2 * partner_is_after(from.row) + partner_is_after(from.col)
}

impl Shape {
    /// The fewest jumps from `from` to `to`, or `None` if no route stays on the board.
    ///
    /// ```
    /// use knight_core::{Shape, Square};
    /// let (corner, diagonal) = (Square::new(0, 0), Square::new(1, 1));
    /// assert_eq!(Shape::new(8, 8).distance(corner, diagonal), Some(4));
    /// assert_eq!(Shape::new(3, 3).distance(corner, diagonal), None);
    /// ```
    ///
    /// # Panics
    /// If a square is off the board.
    #[inline]
    pub fn distance(self, from: Square, to: Square) -> Option<u8> {
        assert!(self.contains(from) && self.contains(to), "a square is off the board");
        let [jumps] = *Field::new(self, from).lanes(to.row.into(), to.col.into());
        (jumps != UNREACHABLE).then_some(jumps)
    }

    /// The squares of a shortest route, both ends included.
    ///
    /// ```
    /// use knight_core::{Shape, Square};
    /// let route = Shape::new(2, 5).route(Square::new(0, 0), Square::new(0, 4));
    /// assert_eq!(route, Some(vec![Square::new(0, 0), Square::new(1, 2), Square::new(0, 4)]));
    /// ```
    ///
    /// # Panics
    /// If a square is off the board.
    pub fn route(self, from: Square, to: Square) -> Option<Vec<Square>> {
        let mut route = vec![from];
        for left in (0..self.distance(from, to)?).rev() {
            let at = route[route.len() - 1];
            route.push(self.jumps(at).find(|&next| self.distance(next, to) == Some(left))?);
        }
        Some(route)
    }
}
