//! Everything that makes inputs for the knight problems: families, models of mistakes, suites,
//! smaller inputs and problem packages.
//!
//! ```
//! let gather = knight_gen::generator("gather").unwrap();
//! let suite = gather.default_suite();
//! assert_eq!(suite.len(), 100);
//! assert!(gather.problem().answer(suite[0].input.as_bytes()).is_ok());
//! ```
#![warn(missing_docs)]

mod cover;
mod diagnose;
mod dice;
pub mod files;
mod gather;
mod generator;
mod jumping;
mod moves;
pub mod package;
mod puzzle;
mod shrink;
mod suite;
pub mod terminal;

pub use diagnose::{Hint, Observed};
pub use generator::{Account, DEFAULT_SEED, GENERATORS, Generator, Test, generator};
pub use puzzle::{Knobs, Limits};
