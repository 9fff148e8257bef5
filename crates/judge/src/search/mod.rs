//! Looks for failures among new inputs.

mod cases;
mod harden;
mod stress;

pub use cases::Cases;
pub use harden::fewest_tests;
pub use stress::StressSearch;
