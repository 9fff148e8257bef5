//! Reads words and line ends from a stream in constant memory, strictly or forgivingly.

use std::io::{self, BufRead};

/// How much a parser lets pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only the canonical form: LF, single spaces and one final newline.
    Strict,
    /// Also CRLF, blank lines, tabs, extra spaces, no final newline, upper-case squares, and
    /// cells with or without spaces between them.
    Forgiving,
}

/// Where an input goes wrong, and how.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: found {found}, expected {expected}")]
pub struct ParseError {
    /// The line, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
    /// What stands there, escaped for a terminal.
    pub found: String,
    /// What should stand there.
    pub expected: String,
}

/// Longer than any valid word, so that an endless one is refused at once.
const WORD_LIMIT: usize = 32;

/// A run of bytes without blanks. It is empty where a blank or an end came first.
pub(crate) struct Word {
    bytes: [u8; WORD_LIMIT],
    len: usize,
}

impl std::ops::Deref for Word {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

pub(crate) struct Scanner<R> {
    input: R,
    pub(crate) mode: Mode,
    line: u64,
    column: u64,
    /// Set at the end of the input, because a terminal would block if asked again.
    ended: Option<io::Result<()>>,
}

impl<R: BufRead> Scanner<R> {
    pub(crate) fn new(input: R, mode: Mode) -> Self {
        Self { input, mode, line: 1, column: 1, ended: None }
    }

    /// The unread bytes at hand, waiting only if there are none. A read error ends the input,
    /// and [`Self::finish`] returns it.
    #[inline]
    pub(crate) fn buffer(&mut self) -> &[u8] {
        if self.ended.is_none() {
            match self.input.fill_buf() {
                Ok([]) => self.ended = Some(Ok(())),
                Ok(bytes) => return bytes,
                Err(error) => self.ended = Some(Err(error)),
            }
        }
        &[]
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.ended.unwrap_or(Ok(()))
    }

    /// How many lines, and then columns, have been read.
    pub(crate) fn passed(&self) -> (u64, u64) {
        (self.line - 1, self.column - 1)
    }

    /// Passes over whole lines of one width that the caller has read from [`Self::buffer`].
    pub(crate) fn skip_lines(&mut self, lines: usize, width: usize) {
        self.input.consume(lines * width);
        self.line += lines as u64;
    }

    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.buffer().first().copied()
    }

    #[inline]
    fn eat(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| wanted(byte))?;
        self.input.consume(1);
        self.column += 1;
        Some(byte)
    }

    pub(crate) fn word(&mut self) -> Word {
        let mut word = Word { bytes: [0; WORD_LIMIT], len: 0 };
        while word.len < WORD_LIMIT
            && let Some(byte) = self.eat(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
        {
            word.bytes[word.len] = byte;
            word.len += 1;
        }
        word
    }

    fn forgive_blanks(&mut self) {
        while self.mode == Mode::Forgiving && self.eat(|b| b == b' ' || b == b'\t').is_some() {}
    }

    /// Passes the space between two words. If it is missing, the next word is empty.
    pub(crate) fn gap(&mut self) {
        self.eat(|byte| byte == b' ');
        self.forgive_blanks();
    }

    fn newline(&mut self) -> bool {
        let carriage_return = self.mode == Mode::Forgiving && self.eat(|b| b == b'\r').is_some();
        let found = self.eat(|byte| byte == b'\n').is_some() || carriage_return;
        if found {
            (self.line, self.column) = (self.line + 1, 1);
        }
        found
    }

    /// Passes a line's indent, and tells whether that was the whole line.
    pub(crate) fn forgive_blank_line(&mut self) -> bool {
        self.forgive_blanks();
        self.mode == Mode::Forgiving && self.newline()
    }

    pub(crate) fn forgive_blank_lines(&mut self) {
        while self.forgive_blank_line() {}
    }

    pub(crate) fn end_line(&mut self) -> Result<(), ParseError> {
        self.forgive_blanks();
        if self.newline() || (self.mode == Mode::Forgiving && self.peek().is_none()) {
            return Ok(());
        }
        Err(self.unexpected("the end of the line"))
    }

    pub(crate) fn unexpected(&mut self, expected: &str) -> ParseError {
        let word = self.word();
        self.refuse(&word, expected)
    }

    /// Blames `found`, the bytes just read; or, if there are none, whatever comes next.
    pub(crate) fn refuse(&mut self, found: &[u8], expected: &str) -> ParseError {
        let column = self.column - found.len() as u64;
        let found = match found {
            [] => match self.peek() {
                None => "the end of the input",
                Some(b'\n') => "the end of the line",
                Some(b'\r') if self.mode == Mode::Forgiving => "the end of the line",
                Some(b'\r') => "a carriage return (Windows line ends)",
                Some(b'\t') => "a tab",
                Some(_) => "a space",
            }
            .to_owned(),
            [0xEF, 0xBB, 0xBF, ..] => "a byte-order mark".to_owned(),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "a UTF-16 byte-order mark".to_owned(),
            _ => {
                let cut = if found.len() == WORD_LIMIT { "..." } else { "" };
                format!("{:?}{cut}", String::from_utf8_lossy(found))
            }
        };
        ParseError { line: self.line, column, found, expected: expected.to_owned() }
    }
}
