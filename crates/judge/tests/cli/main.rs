//! `judge` as its users call it.

mod building;
mod classes;
mod contests;
mod docs;
mod exports;
mod feedback;
mod findings;
mod folders;
#[cfg(target_os = "linux")]
mod grading;
mod guards;
mod idioms;
mod includes;
mod interactive;
mod languages;
#[cfg(target_os = "linux")]
mod large;
mod limits;
mod links;
mod mutation;
mod overwriting;
mod packages;
mod polygon;
mod receive;
mod release;
mod reports;
mod running;
mod scoring;
mod searching;
mod shrinking;
mod slips;
mod support;
#[cfg(target_os = "linux")]
mod survival;
mod time_limits;
mod validation;
mod verdicts;
mod warm;
mod working_folder;
