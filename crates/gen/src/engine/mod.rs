//! Suites, shrinking and hints for any problem that has a [`spec::ProblemSpec`].

pub mod assets;
pub mod cover;
pub mod generator;
pub mod hints;
pub mod knobs;
pub mod rng;
pub mod shrink;
pub mod spec;
pub mod suite;
