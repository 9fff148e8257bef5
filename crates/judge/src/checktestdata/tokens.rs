//! A script's words and signs.

use super::value::Value;
use super::{Result, broken};

const LONG_SIGNS: [&str; 6] = ["<=", ">=", "==", "!=", "&&", "||"];

pub enum Token<'a> {
    /// A keyword or a sign.
    Word(&'a str),
    Name(&'a str),
    Literal(Value),
}

/// Each token with the number of its line.
pub fn split(script: &str) -> Result<Vec<(Token<'_>, usize)>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), script, 1);
    while let Some(first) = rest.chars().next() {
        let run_of =
            |fits: fn(char) -> bool| &rest[..rest.find(|it| !fits(it)).unwrap_or(rest.len())];
        let text = match first {
            '#' => run_of(|it| it != '\n'),
            'A'..='Z' => run_of(|it| it.is_ascii_uppercase()),
            'a'..='z' => run_of(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '_'),
            '0'..='9' | '.' => number_at(rest),
            '"' => match string_at(rest) {
                Some(text) => text,
                None => return broken(format!("line {line}: a string does not end")),
            },
            _ => LONG_SIGNS
                .into_iter()
                .find(|sign| rest.starts_with(sign))
                .unwrap_or(&rest[..first.len_utf8()]),
        };
        match first {
            _ if first == '#' || first.is_whitespace() => {}
            'a'..='z' => tokens.push((Token::Name(text), line)),
            '0'..='9' | '.' => tokens.push((Token::Literal(Value::number(text)?), line)),
            '"' => tokens.push((Token::Literal(unescaped(&text[1..text.len() - 1])), line)),
            _ => tokens.push((Token::Word(text), line)),
        }
        line += text.matches('\n').count();
        rest = &rest[text.len()..];
    }
    Ok(tokens)
}

fn number_at(text: &str) -> &str {
    let is_digit = |it: char| it.is_ascii_digit();
    let mut rest = text.trim_start_matches(|it| is_digit(it) || it == '.');
    let exponent =
        rest.strip_prefix(['e', 'E']).map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
    if let Some(digits) = exponent.filter(|digits| digits.starts_with(is_digit)) {
        rest = digits.trim_start_matches(is_digit);
    }
    &text[..text.len() - rest.len()]
}

/// With both its quotes.
fn string_at(text: &str) -> Option<&str> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(&text[..=at]),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

fn unescaped(text: &str) -> Value {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return Value::Text(bytes.into()),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = rest[1..].iter().take(3).take_while(|it| matches!(it, b'0'..=b'7'));
                let code = digits.clone().fold(0u8, |code, digit| (code << 3) | (digit - b'0'));
                (Some(code), 1 + digits.count())
            }
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'r', ..] => (Some(b'\r'), 2),
            [b'\\', b'b', ..] => (Some(8), 2),
            [b'\\', quoted @ (b'"' | b'\\'), ..] => (Some(quoted), 2),
            [other, ..] => (Some(other), 1),
        };
        bytes.extend(byte);
        rest = &rest[length..];
    }
}
