//! The built-in ways to compare an output with an answer.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;

/// What Windows saves text in, by region; and UTF-8, for a source with a stray byte.
const CODE_PAGES: [&Encoding; 9] = {
    use encoding_rs::*;
    [GBK, BIG5, SHIFT_JIS, EUC_KR, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254, UTF_8]
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comparison {
    /// Line by line, ignoring blanks and CR at the end of a line and empty lines at the end.
    #[default]
    Lines,
    Bytes,
    /// The default output validator of ICPC packages.
    Tokens(TokenRules),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRules {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
    /// They loosen [`Comparison::Lines`]: what that ignores is ignored.
    loosen_lines: bool,
    /// Two integers must be equal, whatever the tolerance.
    exact_integers: bool,
}

impl Comparison {
    pub fn accepts(self, answer: &[u8], output: &[u8]) -> bool {
        answer == output || (self != Self::Bytes && self.rules().accept(answer, output))
    }

    fn rules(self) -> TokenRules {
        match self {
            Self::Tokens(rules) => rules,
            Self::Lines | Self::Bytes => TokenRules {
                case_sensitive: true,
                space_change_sensitive: true,
                loosen_lines: true,
                ..TokenRules::default()
            },
        }
    }

    /// The same but for numbers within `tolerance`, absolute or relative, and for the case of letters.
    pub fn loosened(self, tolerance: Option<f64>, ignores_case: bool) -> Self {
        let mut rules = self.rules();
        if tolerance.is_some() {
            (rules.absolute, rules.relative, rules.exact_integers) = (tolerance, tolerance, true);
        }
        rules.case_sensitive &= !ignores_case;
        Self::Tokens(rules)
    }

    pub fn has_tolerance(self) -> bool {
        matches!(self, Self::Tokens(rules) if rules.is_tolerant())
    }

    pub fn ignores_line_ends(self) -> bool {
        matches!(self, Self::Lines | Self::Tokens(TokenRules { loosen_lines: true, .. }))
    }

    /// Whether both are the same text, though the answer or the program's source is not UTF-8.
    /// `source` is the encoding that the source was taken to have. A word or two cannot show which
    /// it really is, but the answer can.
    pub fn accepts_as_text(
        self,
        answer: &[u8],
        output: &[u8],
        source: Option<&'static Encoding>,
    ) -> bool {
        let (answer_text, Ok(output)) = (str::from_utf8(answer).ok(), str::from_utf8(output))
        else {
            return false;
        };
        if self == Self::Bytes || output.is_ascii() || (answer_text.is_some() && source.is_none()) {
            return false;
        }
        let as_saved = source.map(|encoding| encoding.encode(output).0);
        let agrees_in = |page: &'static Encoding| {
            let read = |bytes| page.decode_without_bom_handling_and_without_replacement(bytes);
            let answer = answer_text.map(Cow::from).or_else(|| read(answer))?;
            let output = as_saved.as_deref().map_or(Some(output.into()), read)?;
            Some(self.accepts(answer.as_bytes(), output.as_bytes()))
        };
        source.into_iter().chain(CODE_PAGES).any(|page| agrees_in(page) == Some(true))
    }

    /// The number, from 0, of the first line that this comparison would not accept by itself.
    pub fn first_difference(self, answer: &[u8], output: &[u8]) -> usize {
        let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n');
        lines(answer)
            .zip(lines(output))
            .take_while(|(answer, output)| self.accepts(answer, output))
            .count()
    }
}

/// `text` without what [`Comparison::Lines`] ignores.
pub fn tidy(text: &[u8]) -> Vec<u8> {
    let mut tidy = Vec::with_capacity(text.len());
    for line in text.split(|&byte| byte == b'\n') {
        tidy.extend(line);
        while tidy.pop_if(|byte| is_line_padding(byte)).is_some() {}
        tidy.push(b'\n');
    }
    while tidy.pop_if(|byte| *byte == b'\n').is_some() {}
    tidy
}

/// What does not count at the end of a line.
fn is_line_padding(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn without_start(text: &[u8], is_left_out: impl Fn(&u8) -> bool) -> &[u8] {
    &text[text.iter().take_while(|byte| is_left_out(byte)).count()..]
}

/// How many bytes both start with.
fn common_length(one: &[u8], other: &[u8]) -> usize {
    let words = |text| <[u8]>::as_chunks(text).0.iter().map(|word| u128::from_le_bytes(*word));
    let mut length = 0;
    for difference in words(one).zip(words(other)).map(|(one, other)| one ^ other) {
        length += difference.trailing_zeros() as usize / 8;
        if difference != 0 {
            return length;
        }
    }
    length
        + one[length..].iter().zip(&other[length..]).take_while(|(one, other)| one == other).count()
}

fn is_blank(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

pub fn only_blanks_differ(answer: &[u8], output: &[u8]) -> bool {
    answer.iter().filter(|byte| !is_blank(byte)).eq(output.iter().filter(|byte| !is_blank(byte)))
}

/// A decimal number. Rust would also read `inf` and `nan`, which the format does not.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_integer(token: &[u8]) -> bool {
    token.strip_prefix(b"-").unwrap_or(token).iter().all(u8::is_ascii_digit)
}

/// In any alphabet.
pub fn only_case_differs(answer: &[u8], output: &[u8]) -> bool {
    let lower = |token| str::from_utf8(token).map(str::to_lowercase).ok();
    answer.eq_ignore_ascii_case(output) || lower(answer).is_some_and(|it| Some(it) == lower(output))
}

impl TokenRules {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut rules = Self::default();
        let mut arguments = arguments.iter();
        while let Some(name) = arguments.next() {
            let tolerances = match name.as_str() {
                "case_sensitive" | "space_change_sensitive" => {
                    rules.case_sensitive |= name == "case_sensitive";
                    rules.space_change_sensitive |= name == "space_change_sensitive";
                    continue;
                }
                "float_absolute_tolerance" => vec![&mut rules.absolute],
                "float_relative_tolerance" => vec![&mut rules.relative],
                "float_tolerance" => vec![&mut rules.absolute, &mut rules.relative],
                _ => bail!("the default output validator has no flag {name:?}"),
            };
            let value = arguments
                .next()
                .and_then(|value| number(value.as_bytes()))
                .filter(|&value| value >= 0.0);
            let value = value.with_context(|| format!("{name} needs a number of 0 or more"))?;
            for tolerance in tolerances {
                ensure!(
                    tolerance.replace(value).is_none(),
                    "{name} sets a tolerance for the second time"
                );
            }
        }
        Ok(rules)
    }

    /// Looks closely only where the two differ.
    fn accept<'a>(self, mut answer: &'a [u8], mut output: &'a [u8]) -> bool {
        loop {
            let common = common_length(answer, output);
            let is_in_token = |text: &[u8]| text.get(common).is_some_and(|byte| !is_blank(byte));
            let start = match is_in_token(answer) || is_in_token(output) {
                true => answer[..common].iter().rposition(is_blank).map_or(0, |blank| blank + 1),
                false => common,
            };
            (answer, output) = (&answer[start..], &output[start..]);
            if !self.space_change_sensitive {
                [answer, output] = [answer, output].map(|text| without_start(text, is_blank));
            }
            let tokens = [answer, output].map(|text| text.split(is_blank).next().unwrap_or(text));
            if let [wanted @ [_, ..], printed @ [_, ..]] = tokens {
                if wanted != printed && !self.accept_token(wanted, printed) {
                    return false;
                }
                (answer, output) = (&answer[wanted.len()..], &output[printed.len()..]);
            } else if self.loosen_lines {
                [answer, output] =
                    [answer, output].map(|text| without_start(text, is_line_padding));
                if !(answer.starts_with(b"\n") && output.starts_with(b"\n")) {
                    return answer
                        .iter()
                        .chain(output)
                        .all(|byte| is_line_padding(byte) || *byte == b'\n');
                }
            } else {
                return answer.is_empty() && output.is_empty();
            }
        }
    }

    fn is_tolerant(self) -> bool {
        self.absolute.or(self.relative).is_some()
    }

    fn accept_token(self, answer: &[u8], output: &[u8]) -> bool {
        match self.is_tolerant().then(|| number(answer)).flatten() {
            Some(value) if self.exact_integers && is_integer(answer) && is_integer(output) => {
                answer == output || (value == 0.0 && number(output) == Some(0.0))
            }
            Some(answer) => {
                number(output).map(|output| (output - answer).abs()).is_some_and(|error| {
                    self.absolute.is_some_and(|limit| error <= limit)
                        || self.relative.is_some_and(|limit| error <= limit * answer.abs())
                })
            }
            None if self.case_sensitive => answer == output,
            None if self.loosen_lines => only_case_differs(answer, output),
            None => answer.eq_ignore_ascii_case(output),
        }
    }
}

#[cfg(test)]
mod tests;
