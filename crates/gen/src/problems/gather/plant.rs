//! Parts for families: shapes, telling squares, and knights planted around a meeting square.

use std::sync::LazyLock;

use knight_core::gather::{Board, Knight, MAX_LEVEL, Meeting};
use knight_core::{Shape, Square};

use crate::engine::rng::SeededRng;
use crate::problems::jumping::LARGEST;

/// The largest answer that exists: no board can beat a knight on every square in reach of one.
pub(super) static HEAVIEST: LazyLock<Meeting> = LazyLock::new(|| {
    let total = |goal| exact_knights(LARGEST, goal).map(|k| u32::from(k.level)).sum::<u32>() - 1;
    let eighth = LARGEST.squares().filter(|s| s.row <= s.col && s.col <= Shape::MAX_SIDE / 2);
    let meetings = eighth.map(|square| Meeting { square, total: total(square) });
    meetings.max_by_key(|meeting| meeting.total).expect("the board has squares")
});

impl SeededRng {
    /// Both sides at least 5, and often 25.
    pub(super) fn wide_shape(&mut self) -> Shape {
        match self.within(0..=5) {
            0 | 1 => Shape::new(self.within(5..=8), self.within(5..=8)),
            2 | 3 => Shape::new(self.within(5..=25), self.within(5..=25)),
            4 => {
                let side = self.within(5..=24);
                self.turned(side, 25)
            }
            _ => LARGEST,
        }
    }

    /// A strip `width` across, either way round: short, of any length, or the longest.
    pub(super) fn strip(&mut self, width: u8) -> Shape {
        let lengths =
            [self.within(width..=width + 1), self.within(width..=7), self.within(8..=24), 25];
        let length = self.pick(&lengths);
        self.turned(width, length)
    }

    pub(super) fn any_shape(&mut self) -> Shape {
        match self.within(2..=12) {
            width @ ..=4 => self.strip(width),
            _ => self.wide_shape(),
        }
    }

    fn turned(&mut self, one: u8, other: u8) -> Shape {
        if self.one_in(2) { Shape::new(one, other) } else { Shape::new(other, one) }
    }

    /// A square that is often on an edge or next to one.
    pub(super) fn telling_square(&mut self, shape: Shape) -> Square {
        let [row, col] = [shape.rows() - 1, shape.cols() - 1].map(|last| {
            let anywhere = self.within(0..=last);
            self.pick(&[0, 1.min(last), last.saturating_sub(1), last, anywhere, anywhere])
        });
        Square::new(row, col)
    }

    /// A number of knights: mostly a few, and seldom so many that a plain solution slows down.
    pub(super) fn knight_count(&mut self, shape: Shape) -> usize {
        let most = self.pick(&[3, 4, 8, 6000 / shape.area()]);
        self.count(2..=most)
    }

    /// A board on which `count` knights can just reach `goal`.
    pub(super) fn tight(&mut self, shape: Shape, goal: Square, count: usize) -> Board {
        Board::new(shape, self.draw(exact_knights(shape, goal), count))
    }

    /// [`Self::tight`] around a telling square, with a usual number of knights.
    pub(super) fn tight_anywhere(&mut self, shape: Shape) -> Board {
        let (goal, count) = (self.telling_square(shape), self.knight_count(shape));
        self.tight(shape, goal, count)
    }

    /// `board` with every level raised by a random amount.
    pub(super) fn loosened(&mut self, board: &Board) -> Board {
        let most = self.pick(&[1, 3, MAX_LEVEL]);
        let slack = if self.one_in(4) { MAX_LEVEL..=MAX_LEVEL } else { 0..=most };
        relevelled(board, |knight| knight.level + self.within(slack.clone()))
    }
}

/// A knight on every square in reach of `goal`, each with the least level that gets it there.
pub(super) fn exact_knights(shape: Shape, goal: Square) -> impl Iterator<Item = Knight> {
    shape.squares().filter_map(move |square| {
        let jumps = shape.distance(goal, square).filter(|&jumps| jumps <= MAX_LEVEL)?;
        Some(Knight { square, level: jumps.max(1) })
    })
}

/// `board` with new levels, kept to at most 9. Level 0 removes a knight.
pub(super) fn relevelled(board: &Board, mut level: impl FnMut(Knight) -> u8) -> Board {
    let knights = board.knights().map(|k| Knight { level: level(k).min(MAX_LEVEL), ..k });
    Board::new(board.shape(), knights)
}
