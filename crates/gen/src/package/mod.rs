//! ICPC problem packages: one model of their settings, for reading and for writing, and the export.

mod export;
mod generators;
mod group;
mod limits;
mod metadata;
mod yaml;

pub use export::{OUTPUT_VALIDATOR, files, write};
pub use generators::GeneratedData;
pub use group::{Aggregation, Grading, GroupSettings};
pub use limits::{LimitsSection, StatedLimits, Timing, parse_time_limit};
pub use metadata::{Format, Metadata, Protocol};
pub use yaml::{Constants, Words, read_yaml};
