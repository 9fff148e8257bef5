//! `judge` as its users call it.

mod building;
mod classes;
mod docs;
#[cfg(target_os = "linux")]
mod guards;
mod idioms;
mod includes;
mod interactive;
#[cfg(target_os = "linux")]
mod limits;
mod overwriting;
mod packages;
mod release;
mod reports;
mod searching;
mod support;
#[cfg(target_os = "linux")]
mod survival;
mod verdicts;
