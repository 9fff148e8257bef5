//! Looks for failures among new inputs.

mod cases;
mod cover;
mod harden;
mod mutation;
mod stress;

pub use cases::Cases;
pub use harden::fewest_tests;
pub use mutation::{Fate, Mutation, MutationSearch, Original, TriedMutant, closing_tests};
pub use stress::StressSearch;
