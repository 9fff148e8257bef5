//! The options of `gen case gather`.

use std::ops::RangeInclusive;

use knight_core::Shape;
use knight_core::gather::MAX_LEVEL;

use crate::engine::knobs::{Knob, Knobs};

pub(super) const SIZE: Knob = Knob {
    name: "size",
    value_name: "ROWSxCOLS",
    help: "The board's size, such as 8x12",
    parser: || parse_size.into(),
};
pub(super) const DENSITY: Knob = Knob {
    name: "density",
    value_name: "SHARE",
    help: "The share of squares with a knight, such as 0.25 or 25%",
    parser: || parse_density.into(),
};
pub(super) const LEVELS: Knob = Knob {
    name: "levels",
    value_name: "LOW-HIGH",
    help: "The knights' levels, such as 9 or 2-4",
    parser: || parse_levels.into(),
};

pub(super) fn wanted_shape(knobs: &Knobs) -> Option<Shape> {
    parse_size(knobs.get(&SIZE)?).ok()
}

/// How many squares in a thousand should hold a knight.
pub(super) fn wanted_per_mille(knobs: &Knobs) -> Option<usize> {
    parse_density(knobs.get(&DENSITY)?).ok()
}

pub(super) fn wanted_levels(knobs: &Knobs) -> Option<RangeInclusive<u8>> {
    parse_levels(knobs.get(&LEVELS)?).ok()
}

/// One number, or two with one of `separators` between them, each from 1 to `most`.
fn two_numbers(text: &str, separators: &[char], most: u8) -> Option<(u8, u8)> {
    let (first, second) = text.split_once(separators).unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number(first).zip(number(second))
}

fn parse_size(text: &str) -> Result<Shape, &'static str> {
    let sides = two_numbers(text, &['x', 'X', '×'], Shape::MAX_SIDE);
    sides
        .map(|(rows, cols)| Shape::new(rows, cols))
        .ok_or("expected sides of 1 to 25, such as 8x12")
}

fn parse_levels(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let levels = two_numbers(text, &['-'], MAX_LEVEL).map(|(low, high)| low..=high);
    levels.filter(|levels| !levels.is_empty()).ok_or("expected levels of 1 to 9, such as 9 or 2-4")
}

fn parse_density(text: &str) -> Result<usize, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1000.0), |percent| (percent, 10.0));
    let share = number.parse::<f64>().map(|number| (number * scale).round());
    let share = share.ok().filter(|share| (0.0..=1000.0).contains(share));
    share.map(|share| share as usize).ok_or("expected a share such as 0.25 or 25%")
}
