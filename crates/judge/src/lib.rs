//! The inside of the `judge` command. Only the command is stable; `docs/architecture.md` has the map.

#[cfg(not(unix))]
compile_error!("judge needs a Unix system; on Windows, use WSL");

pub mod build;
mod checktestdata;
mod class;
pub mod cli;
mod compare;
pub mod error;
mod evaluate;
mod explain;
mod mutate;
mod receive;
mod report;
pub mod run;
pub mod sandbox;
mod search;
mod shrink;
mod task;
mod typed_toml;
mod verdict;
