//! `cargo xtask bench`: one table of ratios, each measured in turn within one run.

mod class;
mod findings;
mod judge;
mod large;
mod mutate;
mod packages;
mod sets;
mod setup;
mod solve;
mod solver;
mod tenfold;
mod warm;

use std::process::Command;

use anyhow::{Result, ensure};
use setup::Setup;

use crate::shell::{release_binaries, run};

type Group = fn(&Setup) -> Result<()>;

const GROUPS: [(&str, Group); 15] = [
    ("solver", solver::measure),
    ("moves", solve::moves),
    ("start", solve::start_up),
    ("test", judge::test),
    ("packages", packages::measure),
    ("stress", judge::stress),
    ("warm", warm::measure),
    ("large", large::measure),
    ("edit", judge::edit),
    ("findings", findings::measure),
    ("runtimes", judge::runtimes),
    ("mutate", mutate::measure),
    ("class", class::measure),
    ("sets", sets::measure),
    ("tenfold", tenfold::measure),
];

#[derive(clap::Args)]
pub struct Args {
    /// The groups of rows to measure [default: all]
    #[arg(value_parser = GROUPS.map(|(name, _)| name))]
    groups: Vec<String>,
}

pub fn main(args: &Args) -> Result<()> {
    let binaries = if cfg!(debug_assertions) {
        // The usual profile checks for overflow, which users' builds do not.
        return run(Command::new(release_binaries()?.join("xtask"))
            .arg("bench")
            .args(&args.groups));
    } else {
        std::env::current_exe()?.with_file_name("")
    };
    let setup = Setup::new(binaries)?;
    println!(
        "| work | ours | against | theirs | ratio | target | holds |\n| --- | --: | --- | --: | --: | --- | --- |"
    );
    let wanted = GROUPS.iter().filter(|(name, _)| {
        args.groups.is_empty() || args.groups.iter().any(|group| group == name)
    });
    // One group that fails must not cost the rest of a long run.
    let failures: Vec<_> = wanted
        .filter_map(|(name, measure)| Some(format!("{name}: {:#}", measure(&setup).err()?)))
        .collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
