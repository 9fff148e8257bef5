//! The built-in problems.

mod gather;
mod jumping;
mod moves;

use knight_core::gather::Spelling;
use knight_core::moves::Moves;

use crate::engine::generator::Generator;

/// A generator for every problem.
pub static GENERATORS: [&dyn Generator; 4] =
    [&Moves, &Spelling::Compact, &Spelling::Spaced, &Spelling::SpacedNegative];

/// The generator of the problem called `name`.
pub fn generator(name: &str) -> Option<&'static dyn Generator> {
    GENERATORS.into_iter().find(|generator| generator.problem().name() == name)
}
