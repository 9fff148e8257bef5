//! Changes to a source that are like contestants' slips, and sources that hold many of them.
//! Nothing here builds or runs a program.

mod dialect;
mod mutants;
mod shared;

pub use dialect::Dialect;
pub use mutants::{Mutant, mutants_of};
pub use shared::shared_source;

#[cfg(test)]
mod tests;
