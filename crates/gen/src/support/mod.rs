//! What every command needs, whatever the problem.

pub mod files;
pub mod terminal;
