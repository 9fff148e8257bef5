//! Answers a stream of queries at the speed of memory.
//!
//! Clean lines have one width, and so have answers. A clean line is checked as one 64-bit word,
//! and its answer is patched into a sheet of ready sentences. Any other line goes to the parser.

use std::io::{BufRead, Write};
use std::sync::LazyLock;

use super::{Name, Query, read_line};
use crate::scan::Scanner;
use crate::{Error, InputKind};

const SENTENCE: [u8; 43] = *b"To get from a1 to a1 takes 0 knight moves.\n";
const SQUARES_AT: usize = 12;
const JUMPS_AT: usize = 27;
/// Few enough lines to stay in the cache, and a whole number of pages.
const SHEET_LINES: usize = 8192;

/// The lowest clean lines. A clean line exceeds them by 0 to 7 in the four bytes of its squares.
const LF: u64 = u64::from_le_bytes(*b"a1 a1\n\0\0");
const CRLF: u64 = u64::from_le_bytes(*b"a1 a1\r\n\0");
const SQUARE_BITS: u64 = 0x07_07_00_07_07;

/// The answer's digit for each [`key`].
static DIGITS: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    let mut digits = [0; 4096];
    for query in Query::all() {
        digits[key(excess(query))] = b'0' + query.solve().jumps;
    }
    digits
});

/// By how much the line of `query` exceeds the lowest line.
fn excess(query: Query) -> u64 {
    let ([a, b], [c, d]) = (Name(query.from).bytes(), Name(query.to).bytes());
    u64::from_le_bytes([a, b, b' ', c, d, b'\n', 0, 0]) - LF
}

/// Gathers the four 3-bit fields of [`SQUARE_BITS`] at the top of a product.
#[inline]
fn key(excess: u64) -> usize {
    (excess.wrapping_mul(1 << 58 | 1 << 44 | 1 << 37 | 1 << 23) >> 52) as usize
}

#[inline]
fn patch(sentence: &mut [u8; 43], excess: u64, digits: &[u8; 4096]) {
    let squares = (excess & 0xFFFF | excess >> 24 << 48) + u64::from_le_bytes(*b"a1 to a1");
    sentence[SQUARES_AT..][..8].copy_from_slice(&squares.to_le_bytes());
    sentence[JUMPS_AT] = digits[key(excess)];
}

/// Answers the clean lines at the start of `input`, and returns how many there were.
fn patch_clean<const WIDTH: usize>(input: &[u8], lowest: u64, sheet: &mut [[u8; 43]]) -> usize {
    let digits = &*DIGITS;
    let must_match = ((1 << (8 * WIDTH)) - 1) & !SQUARE_BITS;
    let mut rest = input;
    for (done, sentence) in sheet.iter_mut().enumerate() {
        let Some(word) = rest.first_chunk() else { return done };
        // A byte below its lowest value borrows, which sets its own high bits.
        let excess = u64::from_le_bytes(*word).wrapping_sub(lowest);
        if excess & must_match != 0 {
            return done;
        }
        patch(sentence, excess & SQUARE_BITS, digits);
        rest = &rest[WIDTH..];
    }
    sheet.len()
}

pub(super) fn answer_all(
    scanner: &mut Scanner<impl BufRead>,
    output: &mut dyn Write,
    source: InputKind,
) -> Result<(), Error> {
    let mut sheet: Vec<[u8; 43]> = Vec::new();
    let mut filled = 0;
    loop {
        let input = scanner.buffer();
        if input.is_empty() {
            return Ok(output.write_all(sheet[..filled].as_flattened())?);
        }
        let room = SHEET_LINES.min(filled + input.len().div_ceil(6));
        if sheet.len() < room {
            sheet.resize(room, SENTENCE);
        }
        let (mut lines, width) = match input.get(5) {
            Some(b'\r') => (patch_clean::<7>(input, CRLF, &mut sheet[filled..]), 7),
            _ => (patch_clean::<6>(input, LF, &mut sheet[filled..]), 6),
        };
        // Answers may wait only while the next lines are at hand: reading more could block.
        let mut ends = input[lines * width..].iter().take(256).filter(|&&byte| byte == b'\n');
        let more_at_hand = source == InputKind::File || ends.nth(1).is_some();
        scanner.skip_lines(lines, width);

        let mut parsed = Ok(None);
        if lines == 0 {
            parsed = read_line(scanner);
            if let Ok(Some(query)) = parsed {
                patch(&mut sheet[filled], excess(query), &DIGITS);
                lines = 1;
            }
        }
        filled += lines;
        if filled == SHEET_LINES || !more_at_hand || parsed.is_err() {
            output.write_all(sheet[..filled].as_flattened())?;
            filled = 0;
        }
        parsed?;
    }
}
