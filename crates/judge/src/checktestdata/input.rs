//! The input, read strictly from left to right.

use std::ops::RangeInclusive;

use super::value::Value;
use super::{Failure, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Any,
    Fixed,
    Scientific,
}

pub struct Input<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Input<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Says `what` is wrong at the present place.
    pub fn invalid<T>(&self, what: &str) -> Result<T> {
        let mut lines = self.bytes[..self.at].rsplit(|&byte| byte == b'\n');
        let column = lines.next().unwrap_or_default().len() + 1;
        Err(Failure::Invalid(format!("line {}, column {column}: {what}", lines.count() + 1)))
    }

    pub fn lacks<T>(&self, expected: &str) -> Result<T> {
        let word = self.rest().iter().take(20).take_while(|byte| byte.is_ascii_graphic()).count();
        let found = match self.rest().get(..word.max(1)) {
            Some(next) => Value::Text(next.into()).to_string(),
            None => "the end".to_owned(),
        };
        self.invalid(&format!("expected {expected}, found {found}"))
    }

    fn takes(&mut self, any_of: &[u8]) -> bool {
        let is_there = self.rest().first().is_some_and(|next| any_of.contains(next));
        self.at += usize::from(is_there);
        is_there
    }

    fn digits(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += length;
        &rest[..length]
    }

    /// The part of a number before its point, if that is well formed.
    fn whole_part(&mut self) -> Option<&'a [u8]> {
        self.takes(b"-");
        Some(self.digits()).filter(|digits| matches!(digits, [_] | [b'1'..=b'9', ..]))
    }

    /// The number that started at `start`, or else a failure there.
    fn number_from(&mut self, start: usize, is_good: bool, expected: &str) -> Result<Value> {
        if is_good
            && let Ok(number) = Value::number(&String::from_utf8_lossy(&self.bytes[start..self.at]))
        {
            return Ok(number);
        }
        self.at = start;
        self.lacks(expected)
    }

    pub fn integer(&mut self) -> Result<Value> {
        let (start, is_minus_zero) = (self.at, self.rest().starts_with(b"-0"));
        let is_good = self.whole_part().is_some() && !is_minus_zero;
        self.number_from(start, is_good, "an integer")
    }

    pub fn float(
        &mut self,
        notation: Notation,
        decimals: Option<RangeInclusive<usize>>,
    ) -> Result<Value> {
        let (start, whole) = (self.at, self.whole_part());
        let count = if self.takes(b".") { Some(self.digits().len()) } else { None };
        let has_exponent = notation != Notation::Fixed && self.takes(b"eE");
        let mut is_good = whole.is_some() && count != Some(0);
        if has_exponent {
            self.takes(b"+-");
            is_good &= !self.digits().is_empty();
        }
        is_good &= has_exponent || notation != Notation::Scientific;
        if let Some(decimals) = decimals {
            is_good &= decimals.contains(&count.unwrap_or(0));
            is_good &= !has_exponent || matches!(whole, Some([b'1'..=b'9']));
        }
        Ok(self.number_from(start, is_good, "a float in the stated form")?.into_float())
    }
}
