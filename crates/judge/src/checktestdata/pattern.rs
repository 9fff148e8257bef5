//! The extended regular expressions of `REGEX`.

use regex_automata::MatchKind;
use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;

use super::{Result, broken};

/// Enough for `[a-z]{1,1000000}`.
const MAX_BYTES: usize = 256 << 20;

pub fn compile(pattern: &[u8]) -> Result<Regex> {
    let syntax = syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true);
    // POSIX takes the longest match, and not the first alternative that fits.
    let config =
        Config::new().match_kind(MatchKind::All).utf8_empty(false).nfa_size_limit(Some(MAX_BYTES));
    let built = Regex::builder().syntax(syntax).configure(config).build(&translated(pattern));
    built.or_else(|_| broken(format!("\"{}\" is no regular expression", pattern.escape_ascii())))
}

/// With each byte escaped that means more to the library than to Checktestdata.
fn translated(pattern: &[u8]) -> String {
    let (mut text, mut rest, mut is_in_class) = (String::new(), pattern, false);
    let literal = |byte: u8| format!("\\x{byte:02x}");
    loop {
        let same = |length: usize| (String::from_utf8_lossy(&rest[..length]).into_owned(), length);
        let (piece, length) = match *rest {
            [] => return text,
            [b'\\', next, ..] if next.is_ascii_alphabetic() => same(2),
            [b'\\', next, ..] => (literal(next), 2),
            [b'[', b':', ..] if is_in_class => {
                same(rest.iter().position(|&it| it == b']').map_or(1, |end| end + 1))
            }
            [byte @ (b'[' | b'&' | b'~'), ..] if is_in_class => (literal(byte), 1),
            [b'{', b',', ..] if !is_in_class => ("{0,".to_owned(), 2),
            [b'-', b'-', ..] if is_in_class => (format!("-{}", literal(b'-')), 2),
            [byte, ..] if !byte.is_ascii() => (literal(byte), 1),
            [byte, ..] => {
                is_in_class = byte == b'[' || (is_in_class && byte != b']');
                same(1)
            }
        };
        text += &piece;
        rest = &rest[length..];
    }
}
