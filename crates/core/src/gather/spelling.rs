//! Reads and prints boards and answers in the exam's three wordings.

use std::io::{BufRead, Write};

use super::Board;
use crate::scan::Scanner;
use crate::{Diagram, Error, InputKind, Mode, Options, ParseError, Problem, Shape, Square};

/// A wording of the problem. Each is a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `gather`: cells touch, and an impossible board answers `-1`.
    Compact,
    /// `gather-spaced`: a space parts the cells, and an impossible board answers `0`.
    Spaced,
    /// `gather-spaced-neg`: a space parts the cells, and an impossible board answers `-1`.
    SpacedNegative,
}

impl Spelling {
    /// Every wording.
    pub const ALL: [Self; 3] = [Self::Compact, Self::Spaced, Self::SpacedNegative];

    /// Whether a space parts the cells of a row.
    pub fn has_spaces(self) -> bool {
        self != Self::Compact
    }

    /// The answer for a board whose knights cannot meet.
    pub fn impossible(self) -> i32 {
        if self == Self::Spaced { 0 } else { -1 }
    }

    /// Reads a board, which must be all of `input`.
    ///
    /// ```
    /// use knight_core::{Mode, gather::Spelling};
    /// let error = Spelling::Compact.parse(b"1 3\n.0.\n", Mode::Strict).unwrap_err();
    /// assert_eq!((error.line, error.column), (2, 2));
    /// ```
    pub fn parse(self, input: &[u8], mode: Mode) -> Result<Board, ParseError> {
        self.read_all(&mut Scanner::new(input, mode))
    }

    /// The canonical input for `board`.
    pub fn print(self, board: &Board) -> String {
        let shape = board.shape();
        let mut text = format!("{} {}\n", shape.rows(), shape.cols());
        for levels in &board.levels[..shape.rows().into()] {
            for (col, &level) in levels[..shape.cols().into()].iter().enumerate() {
                if self.has_spaces() && col > 0 {
                    text.push(' ');
                }
                text.push(if level == 0 { '.' } else { char::from(b'0' + level) });
            }
            text.push('\n');
        }
        text
    }

    /// The output for a least total, or for an impossible board.
    pub fn print_answer(self, total: Option<u32>) -> String {
        format!("{}\n", total.map_or(self.impossible().into(), i64::from))
    }

    fn read_all(self, scanner: &mut Scanner<impl BufRead>) -> Result<Board, ParseError> {
        let board = self.read_board(scanner)?;
        scanner.forgive_blank_lines();
        match scanner.peek() {
            None => Ok(board),
            Some(_) => Err(scanner.unexpected("the end of the input after the last row")),
        }
    }

    fn read_board(self, scanner: &mut Scanner<impl BufRead>) -> Result<Board, ParseError> {
        scanner.forgive_blank_lines();
        let rows = read_side(scanner, "the number of rows, 1 to 25")?;
        scanner.gap();
        let cols = read_side(scanner, "the number of columns, 1 to 25")?;
        scanner.end_line()?;
        let mut board = Board::empty(Shape::new(rows, cols));
        for row in 0..rows {
            scanner.forgive_blank_lines();
            if scanner.peek().is_none() {
                return Err(scanner.unexpected(&format!("row {} of {rows}", row + 1)));
            }
            self.read_row(scanner, &mut board, row)?;
        }
        Ok(board)
    }

    fn read_row(
        self,
        scanner: &mut Scanner<impl BufRead>,
        board: &mut Board,
        row: u8,
    ) -> Result<(), ParseError> {
        let cols = board.shape().cols();
        let mut word = scanner.word();
        // A row is spaced throughout or not at all: `. 12` could hide a level of twelve.
        let spaced = match scanner.mode {
            Mode::Strict => self.has_spaces(),
            Mode::Forgiving => word.len() == 1,
        };
        for col in 0..cols {
            if spaced && col > 0 {
                scanner.gap();
                word = scanner.word();
            }
            let rest = if spaced { &word[..] } else { &word[usize::from(col)..] };
            match rest {
                [_, _, ..] if spaced => {
                    return Err(scanner.refuse(rest, "one cell, with a space before the next"));
                }
                [b'.', ..] => {}
                [digit @ b'1'..=b'9', ..] => board.set(Square::new(row, col), digit - b'0'),
                _ => {
                    let expected = format!("cell {} of {cols}: `.` or a level 1 to 9", col + 1);
                    return Err(scanner.refuse(rest, &expected));
                }
            }
        }
        if !spaced && word.len() > cols.into() {
            return Err(scanner.refuse(&word[cols.into()..], "the end of the line"));
        }
        scanner.end_line()
    }
}

fn read_side(scanner: &mut Scanner<impl BufRead>, expected: &str) -> Result<u8, ParseError> {
    let word = scanner.word();
    let side = match (&*word, scanner.mode) {
        (&[ones @ b'1'..=b'9'], _) | (&[b'0', ones @ b'1'..=b'9'], Mode::Forgiving) => ones - b'0',
        (&[tens @ b'1'..=b'9', ones @ b'0'..=b'9'], _) => 10 * (tens - b'0') + (ones - b'0'),
        _ => u8::MAX,
    };
    if side <= Shape::MAX_SIDE { Ok(side) } else { Err(scanner.refuse(&word, expected)) }
}

impl Problem for Spelling {
    fn name(&self) -> &'static str {
        match self {
            Self::Compact => "gather",
            Self::Spaced => "gather-spaced",
            Self::SpacedNegative => "gather-spaced-neg",
        }
    }

    fn starts_with(&self, byte: u8) -> bool {
        byte.is_ascii_digit()
    }

    fn canonical(&self, input: &[u8], mode: Mode) -> Result<String, ParseError> {
        Ok(self.print(&self.parse(input, mode)?))
    }

    fn solve(
        &self,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        options: Options,
    ) -> Result<(), Error> {
        let mut scanner = Scanner::new(input, Mode::Forgiving);
        let board = match options.source {
            InputKind::Terminal => self.read_board(&mut scanner),
            _ => self.read_all(&mut scanner),
        };
        scanner.finish().map_err(Error::Read)?;
        let board = board?;
        let mut text = self.print_answer(board.solve().map(|meeting| meeting.total));
        if options.explain {
            text += &format!("\n{}", board.diagram());
        }
        Ok(output.write_all(text.as_bytes())?)
    }

    fn diagram(&self, input: &[u8], _line: usize) -> Option<Diagram> {
        Some(self.parse(input, Mode::Forgiving).ok()?.diagram())
    }
}
