//! Everything that makes inputs: suites, smaller inputs and hints for the built-in problems, and
//! problem packages.
//!
//! ```
//! let gather = knight_gen::generator("gather").unwrap();
//! let suite = gather.default_suite();
//! assert_eq!(suite.len(), 100);
//! assert!(gather.problem().answer(suite[0].input.as_bytes()).is_ok());
//! ```
#![warn(missing_docs)]

mod engine;
pub mod package;
mod problems;
pub mod support;

pub use engine::assets::Assets;
pub use engine::cover::fewest_covering;
pub use engine::generator::{Generator, NamedInput, SetSummary};
pub use engine::hints::{Hint, Observed};
pub use engine::knobs::{Knob, Knobs};
pub use engine::shrink::FirstFailing;
pub use engine::spec::BuiltInLimits;
pub use engine::suite::DEFAULT_SEED;
pub use problems::{GENERATORS, generator};
