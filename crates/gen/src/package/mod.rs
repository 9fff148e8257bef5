//! ICPC problem packages: one model of their settings, for reading and for writing, and the export.

mod export;
mod metadata;
mod yaml;

pub use export::{OUTPUT_VALIDATOR, files, write};
pub use metadata::{Format, GroupSettings, Metadata, Protocol, StatedLimits, parse_time_limit};
pub use yaml::{Constants, Words, read_yaml};
