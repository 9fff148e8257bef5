//! The common ways to print the right values wrongly. Where in doubt, there is no slip.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::str::SplitWhitespace;

use crate::compare::{Comparison, is_integer, number, only_case_differs};
use crate::evaluate::OutputSlip;

/// The largest relative error that counts as one in late digits. C++ prints six by default.
const LATE_DIGITS: f64 = 1e-5;
const TIME_WORDS: [&str; 12] = [
    "time", "runtime", "elapsed", "took", "ms", "sec", "secs", "seconds", "clock", "时间", "用时",
    "耗时",
];
const ASIDE_WORDS: [&str; 9] =
    ["debug", "dbg", "here", "enter", "input", "please", "press", "输入", "введите"];
/// How a prompt or a label ends.
const MARKS: [char; 6] = [':', '=', '?', '>', '：', '？'];

/// `is_final` says that the comparison decides, and no checker.
pub fn of(
    answer: &[u8],
    output: &[u8],
    comparison: Comparison,
    is_final: bool,
) -> Option<OutputSlip> {
    let (answer, output) = (String::from_utf8_lossy(answer), String::from_utf8_lossy(output));
    let [wanted, printed] = [&answer, &output].map(|text| text.split_whitespace());
    if wanted.clone().count() != printed.clone().count() || !is_final {
        return extra_text(&answer, &output, comparison);
    }
    let is_wrong = |(wanted, printed): &(&str, &str)| {
        !comparison.accepts(wanted.as_bytes(), printed.as_bytes())
    };
    let wrong = || wanted.clone().zip(printed.clone()).filter(is_wrong);
    let (first_wanted, first_printed) = wrong().next()?;
    let (answer_word, output_word) = (first_wanted.to_owned(), first_printed.to_owned());
    if wrong().all(|(wanted, printed)| only_case_differs(wanted.as_bytes(), printed.as_bytes())) {
        return Some(OutputSlip::Case { answer: answer_word, output: output_word });
    }
    if let Some(worst) = wrong()
        .try_fold(1e-7, |worst, (wanted, printed)| Some(late_error(wanted, printed)?.max(worst)))
    {
        let tolerance =
            (!comparison.has_tolerance()).then(|| (worst * 1.000_001).log10().ceil() as i32);
        return Some(OutputSlip::LateDigits {
            answer: answer_word,
            output: output_word,
            tolerance,
        });
    }
    match is_reordered(wanted, printed, answer.trim().lines().count()) {
        true => Some(OutputSlip::Order),
        false => extra_text(&answer, &output, comparison),
    }
}

/// The absolute or the relative error, whichever is less, if both are the same but for late digits.
fn late_error(wanted: &str, printed: &str) -> Option<f64> {
    let (right, own) = (number(wanted.as_bytes())?, number(printed.as_bytes())?);
    let error = (right - own).abs();
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, rest)| rest.len());
    let fewer = decimals(wanted).min(decimals(printed));
    let is_rounding = fewer >= 2
        && right.abs() >= 0.1
        && decimals(wanted) != decimals(printed)
        && error <= 0.5001 * 0.1f64.powi(fewer as i32);
    let is_late = match is_integer(wanted.as_bytes()) {
        // A large whole number that went through a float is simply wrong.
        true => printed.contains('.') && !printed.contains(['e', 'E']) && error <= 1e-6,
        false => is_rounding || error <= LATE_DIGITS * right.abs() || error <= 1e-9,
    };
    is_late.then(|| error / right.abs().max(1.0))
}

/// Answers such as `YES` and `NO`, or 0 and 1, come in the right numbers by chance.
fn is_reordered(wanted: SplitWhitespace, printed: SplitWhitespace, lines: usize) -> bool {
    // A sum of hashes stands for the words in any order, and needs no memory.
    let hasher = RandomState::new();
    let sum =
        |words: SplitWhitespace| words.map(|word| hasher.hash_one(word)).fold(0, u64::wrapping_add);
    let mut kinds = HashSet::new();
    let has_three_kinds = wanted.clone().any(|word| kinds.insert(word) && kinds.len() == 3);
    let is_pair = wanted.clone().count() == 2 && lines == 1;
    (has_three_kinds || is_pair) && sum(wanted) == sum(printed)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn first_word(line: &str) -> Option<&str> {
    line.split_whitespace().next()
}

fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// The lines of the answer are all there in order, and everything else is plainly for a reader.
fn extra_text(answer: &str, output: &str, comparison: Comparison) -> Option<OutputSlip> {
    let (answer_starts, printed) = (
        LazyCell::new(|| HashSet::<_>::from_iter(lines(answer).map(first_word))),
        lines(output).count(),
    );
    let attempt = |may_be_within: bool| {
        let (mut rest, mut extra, mut was_within) = (lines(answer).peekable(), None, false);
        for (index, line) in lines(output).enumerate() {
            if rest.next_if(|next| comparison.accepts(next.as_bytes(), line.as_bytes())).is_some() {
                continue;
            }
            if may_be_within
                && let Some(around) = rest
                    .peek()
                    .and_then(|next| text_around(as_printed(next, line, comparison), line))
            {
                rest.next();
                (extra, was_within) = (extra.or(Some(around)), true);
                continue;
            }
            // A bare number of seconds at the very end.
            let is_seconds = index + 1 == printed
                && line.starts_with("0.")
                && !answer.contains('.')
                && number(line.as_bytes()).is_some();
            // After `i = 7`, a line `answer = 9` may be what the program takes for the answer.
            let may_be_answer = || {
                answer_starts.contains(&first_word(line))
                    || (was_within && has_digit(line) && !is_timing(line, answer))
            };
            if !(is_seconds || is_aside(line) || is_timing(line, answer)) || may_be_answer() {
                return None;
            }
            extra = extra.or(Some(line));
        }
        extra.filter(|_| rest.peek().is_none() && !answer.trim().is_empty())
    };
    attempt(false).or_else(|| attempt(true)).map(|text| OutputSlip::ExtraText(text.to_owned()))
}

/// Chinese has no blanks between its words.
fn has_word(text: &str, word: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphabetic());
    words.any(|own| own == word || (!word.is_ascii() && own.contains(word)))
}

/// Whether `text` is a prompt or debug output, and not something like `No solution` that could be
/// a second answer.
fn is_aside(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && (text.contains(MARKS) || ASIDE_WORDS.iter().any(|word| has_word(text, word)))
}

/// Whether `text`, which shares a line with the answer, is words for a reader.
fn is_remark(text: &str) -> bool {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    is_aside(text) || words.count() >= 2 || !text.is_ascii()
}

/// The last word of `line`, if that passes for `answer` as with other digits; or else `answer`.
fn as_printed<'a>(answer: &'a str, line: &'a str, comparison: Comparison) -> &'a str {
    let last = line.rsplit([' ', ':', '=']).next();
    last.filter(|word| comparison.accepts(answer.as_bytes(), word.as_bytes())).unwrap_or(answer)
}

/// The prompt or label before `answer` in `line`, or else the words after it.
fn text_around<'a>(answer: &str, line: &'a str) -> Option<&'a str> {
    let (before, after) = line.rsplit_once(answer)?;
    let label = before.trim_end();
    let is_number = !answer.contains(char::is_alphabetic);
    // "it is not possible" does not hold the answer "possible".
    let ends_well = label.ends_with(MARKS) || (is_number && label.ends_with(char::is_alphabetic));
    let is_unit = is_number
        && !has_digit(after)
        && after.trim_start().starts_with(char::is_alphabetic)
        && after.starts_with(' ');
    match (label, after) {
        ("", _) => (is_unit && is_remark(after)).then(|| after.trim()),
        _ => (is_remark(label) && ends_well && (is_unit || ["", ".", "!"].contains(&after)))
            .then_some(label),
    }
}

fn is_timing(line: &str, answer: &str) -> bool {
    let is_new = |word: &str| !answer.lines().take(3).any(|own| has_word(own, word));
    has_digit(line)
        && line.contains(char::is_alphabetic)
        && TIME_WORDS.iter().any(|word| has_word(line, word) && is_new(word))
}

/// Whether two outputs differ in more than a running time, which stands in a line of its own or
/// after the answer.
pub fn differ_in_substance(answer: &[u8], one: &[u8], other: &[u8]) -> bool {
    if one == other {
        return false;
    }
    let [answer, one, other] = [answer, one, other].map(String::from_utf8_lossy);
    let words = answer.split_whitespace().count().max(1);
    let [one, other] = [&one, &other].map(|output| {
        let kept = output.lines().filter(|line| !is_timing(line, &answer));
        kept.flat_map(str::split_whitespace).take(words)
    });
    one.ne(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slip(answer: &str, output: &str) -> Option<OutputSlip> {
        of(answer.as_bytes(), output.as_bytes(), Comparison::Lines, true)
    }

    #[test]
    fn text_around_a_right_answer_is_named() {
        for (answer, output, text) in [
            ("7", "Enter 2 numbers: 7", "Enter 2 numbers:"),
            ("7", "Please enter a and b\nThe sum is 7.", "Please enter a and b"),
            ("7", "请输入：7", "请输入："),
            ("7", "sum=7", "sum="),
            ("1\n2", "i = 2\n1\ni = 3\n2", "i = 2"),
            ("YES", "n? YES\nTime: 12 ms", "n?"),
            ("7", "7\n0.000132", "0.000132"),
            ("7", "7\n12ms", "12ms"),
        ] {
            assert_eq!(slip(answer, output), Some(OutputSlip::ExtraText(text.into())), "{output}");
        }
    }

    #[test]
    fn case_digits_and_order_are_named() {
        assert_eq!(
            slip("3 YES\nNO", "3 Yes\nNo"),
            Some(OutputSlip::Case { answer: "YES".into(), output: "Yes".into() })
        );
        for (answer, output, power) in [
            ("0.3333333333", "0.333333", -6),
            ("3.14", "3.14159", -3),
            ("1234567.89", "1.23457e+06", -5),
            ("2.500", "2.5", -6),
            ("2", "2.0", -6),
        ] {
            let expected = OutputSlip::LateDigits {
                answer: answer.into(),
                output: output.into(),
                tolerance: Some(power),
            };
            assert_eq!(slip(answer, output), Some(expected));
            let loosened = Comparison::Lines.loosened(Some(10f64.powi(power)), false);
            assert!(loosened.accepts(answer.as_bytes(), output.as_bytes()), "{output}");
        }
        assert_eq!(
            [slip("1\n2\n3", "3\n2\n1"), slip("4 9", "9 4")],
            [Some(OutputSlip::Order), Some(OutputSlip::Order)]
        );
    }

    #[test]
    fn a_wrong_value_gets_no_hint() {
        for (answer, output) in [
            ("3", "Enter 3 numbers: 7"),
            ("5", "answer: -5"),
            ("5", "answer: 15"),
            ("5", "answer: 2.5"),
            ("3", "Result: 5 3"),
            ("7", "i = 7\nanswer = 9"),
            ("3", "i = 3\n7"),
            ("NO", "NO\nYES"),
            ("5", "NO 5"),
            ("NO", "NO\nIt is possible"),
            ("3", "No solution\n3"),
            ("是", "是\n否"),
            ("7", "7\n2.5"),
            ("7", "7\n3 items"),
            ("123456.50", "123450.00"),
            ("possible", "it is not possible"),
            ("Case 1: 4", "Case 1: 4\nCase 2: 0"),
            ("", "Enter n:"),
            ("YES 1", "Yes 2"),
            ("1000000007", "1000000008"),
            ("1000000007", "1e+09"),
            ("0.000012", "0.000045"),
            ("2.5", "2"),
            ("3.14", "3.15"),
            ("YES\nNO", "NO\nYES"),
            ("0 1 1", "1 1 0"),
        ] {
            assert_eq!(slip(answer, output), None, "{output}");
        }
    }

    #[test]
    fn a_running_time_is_no_difference() {
        let differ =
            |one: &str, other: &str| differ_in_substance(b"7\n", one.as_bytes(), other.as_bytes());
        assert!(!differ("8\n0.0012\n", "8\n0.0013\n") && !differ("took 12\n8", "took 13\n8"));
        assert!(differ("8\n", "9\n") && differ("took 12\n8", "took 12\n9"));
    }
}
