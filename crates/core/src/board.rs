//! Squares, board shapes and the knight's jump. The build script shares this file.

use std::fmt;

/// The eight jumps of a knight, as (rows down, columns right).
pub const JUMPS: [(i8, i8); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// A square, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// Rows from the top.
    pub row: u8,
    /// Columns from the left.
    pub col: u8,
}

impl Square {
    /// The square in `row` and `col`.
    pub const fn new(row: u8, col: u8) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// The size of a board: 1 to 25 rows by 1 to 25 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: u8,
    cols: u8,
}

impl Shape {
    /// The most rows or columns that a board may have.
    pub const MAX_SIDE: u8 = 25;

    /// A board of `rows` by `cols`.
    ///
    /// # Panics
    /// If a side is 0 or above [`Self::MAX_SIDE`].
    pub const fn new(rows: u8, cols: u8) -> Self {
        assert!(rows >= 1 && rows <= Self::MAX_SIDE && cols >= 1 && cols <= Self::MAX_SIDE);
        Self { rows, cols }
    }

    /// All 625 shapes, by rows and then columns.
    pub fn all() -> impl Iterator<Item = Self> {
        let sides = || 1..=Self::MAX_SIDE;
        sides().flat_map(move |rows| sides().map(move |cols| Self::new(rows, cols)))
    }

    /// The number of rows.
    pub const fn rows(self) -> u8 {
        self.rows
    }

    /// The number of columns.
    pub const fn cols(self) -> u8 {
        self.cols
    }

    /// The number of squares.
    pub const fn area(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// Whether a side is under 5, so that the edges lengthen many routes.
    pub const fn is_narrow(self) -> bool {
        self.rows < 5 || self.cols < 5
    }

    /// Whether `square` is on the board.
    pub const fn contains(self, square: Square) -> bool {
        square.row < self.rows && square.col < self.cols
    }

    /// The position of `square` in reading order.
    pub const fn index(self, square: Square) -> usize {
        square.row as usize * self.cols as usize + square.col as usize
    }

    /// Every square in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Square::new(row, col)))
    }

    /// The square at an offset from `from`, if it is on the board.
    pub fn step(self, from: Square, (down, right): (i8, i8)) -> Option<Square> {
        let to =
            Square::new(from.row.wrapping_add_signed(down), from.col.wrapping_add_signed(right));
        self.contains(to).then_some(to)
    }

    /// The squares one jump from `from`.
    pub fn jumps(self, from: Square) -> impl Iterator<Item = Square> {
        JUMPS.into_iter().filter_map(move |jump| self.step(from, jump))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
