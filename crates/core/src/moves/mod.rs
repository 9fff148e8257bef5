//! UVa 439, *Knight Moves*: the fewest jumps between two squares of a chessboard.
//!
//! ```
//! use knight_core::{Mode, moves};
//!
//! let queries = moves::parse(b"e2 e4\n", Mode::Strict)?;
//! assert_eq!(queries[0].solve().jumps, 2);
//! assert_eq!(queries[0].solve().to_string(), "To get from e2 to e4 takes 2 knight moves.");
//!
//! let error = moves::parse(b"e2 i9\n", Mode::Strict).unwrap_err();
//! assert_eq!((error.line, error.column), (1, 4));
//! # Ok::<(), knight_core::ParseError>(())
//! ```

mod stream;

use std::fmt;
use std::io::{BufRead, Write};

use crate::diagram::{arrows, counted};
use crate::scan::Scanner;
use crate::{Diagram, Error, Mode, Options, ParseError, Problem, Shape, Square};

/// The chessboard. Row 0 is rank 8 and column 0 is file a.
pub const BOARD: Shape = Shape::new(8, 8);

/// One line of input: two squares of [`BOARD`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    /// Where the knight starts.
    pub from: Square,
    /// Where it must go.
    pub to: Square,
}

/// One line of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The question.
    pub query: Query,
    /// The fewest jumps.
    pub jumps: u8,
}

impl Query {
    /// All 4,096 queries.
    pub fn all() -> impl Iterator<Item = Self> {
        BOARD.squares().flat_map(|from| BOARD.squares().map(move |to| Self { from, to }))
    }

    /// The fewest jumps, in constant time.
    pub fn solve(self) -> Answer {
        let jumps = BOARD.distance(self.from, self.to).expect("a knight reaches every square");
        Answer { query: self, jumps }
    }

    /// The squares of a shortest route, both ends included.
    pub fn route(self) -> Vec<Square> {
        BOARD.route(self.from, self.to).expect("a knight reaches every square")
    }

    fn diagram(self) -> Diagram {
        let route = self.route();
        let jumps = counted(route.len() - 1, "jump");
        Diagram {
            headline: format!("{} to {} takes {jumps}.", Name(self.from), Name(self.to)),
            shape: BOARD,
            row_labels: ('1'..='8').rev().map(String::from).collect(),
            col_labels: ('a'..='h').map(String::from).collect(),
            pieces: route.iter().copied().zip("N123456".chars()).collect(),
            goal: Some(self.to),
            blamed: Vec::new(),
            legend: vec![arrows(route.iter().copied().map(Name))],
            routes: vec![route],
        }
    }
}

/// Prints a square as a chess player names it.
struct Name(Square);

impl Name {
    fn bytes(&self) -> [u8; 2] {
        [b'a' + self.0.col, b'8' - self.0.row]
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [file, rank] = self.bytes().map(char::from);
        write!(f, "{file}{rank}")
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", Name(self.from), Name(self.to))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (from, to) = (Name(self.query.from), Name(self.query.to));
        write!(f, "To get from {from} to {to} takes {} knight moves.", self.jumps)
    }
}

/// Reads every query of `input`. [`Mode::Strict`] wants at least one.
pub fn parse(input: &[u8], mode: Mode) -> Result<Vec<Query>, ParseError> {
    let mut scanner = Scanner::new(input, mode);
    let mut queries = Vec::new();
    while scanner.peek().is_some() || (mode == Mode::Strict && queries.is_empty()) {
        queries.extend(read_line(&mut scanner)?);
    }
    Ok(queries)
}

/// The canonical input for `queries`.
pub fn print(queries: &[Query]) -> String {
    let line = |query: &Query| {
        let ([a, b], [c, d]) = (Name(query.from).bytes(), Name(query.to).bytes());
        [a, b, b' ', c, d, b'\n']
    };
    queries.iter().flat_map(line).map(char::from).collect()
}

/// Reads one line, which is `None` if it is a forgiven blank one.
fn read_line(scanner: &mut Scanner<impl BufRead>) -> Result<Option<Query>, ParseError> {
    if scanner.forgive_blank_line() || (scanner.mode == Mode::Forgiving && scanner.peek().is_none())
    {
        return Ok(None);
    }
    let from = read_square(scanner, "a square from a1 to h8")?;
    scanner.gap();
    let to = read_square(scanner, "a second square from a1 to h8")?;
    scanner.end_line()?;
    Ok(Some(Query { from, to }))
}

fn read_square(scanner: &mut Scanner<impl BufRead>, expected: &str) -> Result<Square, ParseError> {
    let word = scanner.word();
    match (&*word, scanner.mode) {
        (&[file @ b'a'..=b'h', rank @ b'1'..=b'8'], _)
        | (&[file @ b'A'..=b'H', rank @ b'1'..=b'8'], Mode::Forgiving) => {
            Ok(Square::new(b'8' - rank, file.to_ascii_lowercase() - b'a'))
        }
        _ => Err(scanner.refuse(&word, expected)),
    }
}

/// `moves` as a [`Problem`].
pub struct Moves;

impl Problem for Moves {
    fn name(&self) -> &'static str {
        "moves"
    }

    fn starts_with(&self, byte: u8) -> bool {
        byte.is_ascii_alphabetic()
    }

    fn canonical(&self, input: &[u8], mode: Mode) -> Result<String, ParseError> {
        Ok(print(&parse(input, mode)?))
    }

    fn solve(
        &self,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        options: Options,
    ) -> Result<(), Error> {
        let mut scanner = Scanner::new(input, Mode::Forgiving);
        let answered = match options.explain {
            true => explain_all(&mut scanner, output),
            false => stream::answer_all(&mut scanner, output, options.source),
        };
        scanner.finish().map_err(Error::Read).and(answered)
    }

    fn diagram(&self, input: &[u8], line: usize) -> Option<Diagram> {
        Some(parse(input, Mode::Forgiving).ok()?.get(line)?.diagram())
    }
}

fn explain_all(scanner: &mut Scanner<impl BufRead>, output: &mut dyn Write) -> Result<(), Error> {
    while scanner.peek().is_some() {
        if let Some(query) = read_line(scanner)? {
            let route = arrows(query.route().into_iter().map(Name));
            output.write_all(format!("{}\n  {route}\n", query.solve()).as_bytes())?;
        }
    }
    Ok(())
}
