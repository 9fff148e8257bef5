//! 跳马, from the Huawei OD exam: bring every knight to one square in the fewest jumps.
//!
//! ```
//! use knight_core::gather::{Board, Spelling};
//! use knight_core::{Shape, Square};
//!
//! let mut board = Board::empty(Shape::new(3, 3));
//! board.set(Square::new(2, 1), 1);
//! board.set(Square::new(2, 2), 1);
//! assert_eq!(Spelling::Compact.print(&board), "3 3\n...\n...\n.11\n");
//! assert_eq!(board.solve(), None);
//! assert_eq!(board.conflict().len(), 2);
//! ```

mod explain;
mod solver;
mod spelling;

use std::fmt;
use std::str::FromStr;

pub use spelling::Spelling;

use crate::{Mode, ParseError, Shape, Square};

/// The most jumps that a knight may be allowed.
pub const MAX_LEVEL: u8 = 9;

const SIDE: usize = Shape::MAX_SIDE as usize;

/// A knight on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Knight {
    /// Where it stands.
    pub square: Square,
    /// How many jumps it may make in all, 1 to 9.
    pub level: u8,
}

/// The best place to meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    /// The first square, in reading order, with the least total.
    pub square: Square,
    /// The jumps of all knights together.
    pub total: u32,
}

/// An input: a board with knights on it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    /// 0 where empty. Rows are padded to the width of two vector registers.
    levels: [[u8; 32]; SIDE],
    /// For each row, a bit for each column that has a knight.
    occupied: [u32; SIDE],
    count: usize,
}

impl Board {
    /// A board without knights.
    pub fn empty(shape: Shape) -> Self {
        Self { shape, levels: [[0; 32]; SIDE], occupied: [0; SIDE], count: 0 }
    }

    /// A board with `knights`. Of two on one square, the later stays.
    ///
    /// # Panics
    /// As [`Self::set`] does.
    pub fn new(shape: Shape, knights: impl IntoIterator<Item = Knight>) -> Self {
        let mut board = Self::empty(shape);
        for knight in knights {
            board.set(knight.square, knight.level);
        }
        board
    }

    /// Puts a knight of `level` on `square`; level 0 clears the square.
    ///
    /// # Panics
    /// If the square is off the board or the level is above [`MAX_LEVEL`].
    pub fn set(&mut self, square: Square, level: u8) {
        assert!(self.shape.contains(square) && level <= MAX_LEVEL);
        let row = usize::from(square.row);
        let old = std::mem::replace(&mut self.levels[row][usize::from(square.col)], level);
        self.occupied[row] ^= u32::from((old == 0) != (level == 0)) << square.col;
        self.count = self.count + usize::from(level != 0) - usize::from(old != 0);
    }

    /// The level of the knight on `square`, or 0 if there is none.
    ///
    /// # Panics
    /// If the square is off the board.
    pub fn level(&self, square: Square) -> u8 {
        assert!(self.shape.contains(square));
        self.levels[usize::from(square.row)][usize::from(square.col)]
    }

    /// The board's size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of knights.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The knights in reading order.
    pub fn knights(&self) -> impl Iterator<Item = Knight> + Clone {
        (0..self.shape.rows()).flat_map(move |row| {
            set_bits(self.occupied[usize::from(row)]).map(move |col| self.knight_at(row, col))
        })
    }

    fn knight_at(&self, row: u8, col: u8) -> Knight {
        let level = self.levels[usize::from(row)][usize::from(col)];
        Knight { square: Square::new(row, col), level }
    }
}

/// The positions of the bits that are set, from the lowest.
fn set_bits(mut bits: u32) -> impl Iterator<Item = u8> + Clone {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(position as u8)
    })
}

impl FromStr for Board {
    type Err = ParseError;

    /// Reads either spelling, forgivingly.
    fn from_str(input: &str) -> Result<Self, ParseError> {
        Spelling::Compact.parse(input.as_bytes(), Mode::Forgiving)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Spelling::Compact.print(self))
    }
}
