//! Exact numbers and strings, and their arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::Relaxed;

use super::{Result, broken};

/// Over a million digits.
const MAX_BITS: usize = 1 << 22;

#[derive(Clone, Debug)]
pub enum Value {
    Integer(IBig),
    Float(Arc<Relaxed>),
    Text(Arc<[u8]>),
}
use Value::*;

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

fn check_size(bits: usize) -> Result<()> {
    if bits > MAX_BITS { broken("a number is too large") } else { Ok(()) }
}

impl Value {
    pub fn count(count: usize) -> Self {
        Integer(count.into())
    }

    /// Reads a number that is known to be well formed. With a point or an exponent it is a float.
    pub fn number(text: &str) -> Result<Self> {
        if let Ok(small) = text.parse::<i64>() {
            return Ok(Integer(small.into()));
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let shift =
            exponent.parse::<i32>().map_or(i64::MAX, |it| i64::from(it) - decimals.len() as i64);
        check_size(text.len().saturating_add(shift.unsigned_abs() as usize).saturating_mul(3))?;
        let digits: IBig =
            [whole, decimals].concat().parse().or(broken("a number is malformed"))?;
        if whole.len() == text.len() {
            return Ok(Integer(digits));
        }
        let scale = UBig::from(10u8).pow(shift.unsigned_abs() as usize);
        Ok(Float(Arc::new(match shift < 0 {
            true => Relaxed::from_parts(digits, scale),
            false => Relaxed::from(digits * scale),
        })))
    }

    pub fn bits(&self) -> usize {
        match self {
            Integer(integer) => integer.bit_len(),
            Float(float) => float.numerator().bit_len() + float.denominator().bit_len(),
            Text(text) => 8 * text.len(),
        }
    }

    fn to_float(&self) -> Option<Relaxed> {
        match self {
            Integer(integer) => Some(integer.clone().into()),
            Float(float) => Some((**float).clone()),
            Text(_) => None,
        }
    }

    pub fn into_float(self) -> Self {
        match self {
            Integer(integer) => Float(Arc::new(integer.into())),
            other => other,
        }
    }

    pub fn as_count(&self) -> Result<usize> {
        let count = match self {
            Integer(integer) => u32::try_from(integer).ok(),
            _ => None,
        };
        count.map_or_else(|| broken(format!("{self} is not a count")), |count| Ok(count as usize))
    }

    pub fn as_text(&self) -> Result<&Arc<[u8]>> {
        match self {
            Text(text) => Ok(text),
            _ => broken(format!("{self} is not a string")),
        }
    }

    /// As [`Ord`], but a string does not compare with a number.
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match matches!(self, Text(_)) == matches!(other, Text(_)) {
            true => Ok(self.cmp(other)),
            false => broken(format!("{self} does not compare with {other}")),
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Result<Self> {
        use Operator::*;
        match operator {
            Power => check_size(self.bits().saturating_mul(other.as_count()?))?,
            Divide | Remainder if *other == Self::count(0) => return broken("it divides by zero"),
            _ => check_size(self.bits().max(other.bits()))?,
        }
        if let (Integer(left), Integer(right)) = (self, other) {
            return Ok(Integer(match operator {
                Add => left + right,
                Subtract => left - right,
                Multiply => left * right,
                Divide => left / right,
                Remainder => left % right,
                Power => left.pow(other.as_count()?),
            }));
        }
        let (Some(left), Some(right)) = (self.to_float(), other.to_float()) else {
            return broken("it does arithmetic with a string");
        };
        let float = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide => left / right,
            Remainder => return broken("% needs integers"),
            Power => left.pow(other.as_count()? as _),
        };
        Ok(Float(Arc::new(float.canonicalize().relax())))
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Integer(left), Integer(right)) => left.cmp(right),
            (Text(left), Text(right)) => left.cmp(right),
            _ => self.to_float().cmp(&other.to_float()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Integer(integer) if self.bits() > 200 => write!(f, "{:e}", integer.to_f64().value()),
            Integer(integer) => write!(f, "{integer}"),
            Float(float) => write!(f, "{:?}", float.to_f64().value()),
            Text(text) => write!(f, "\"{}\"", text[..text.len().min(40)].escape_ascii()),
        }
    }
}
