//! Checking the reference, and making a suite.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;

use super::setup::{Setup, Target, in_turn, row};
use crate::shell::run;

pub fn measure(setup: &Setup) -> Result<()> {
    let stress = |jobs: &str| run(setup.command("xtask stress").env("RAYON_NUM_THREADS", jobs));
    let [two, one] = in_turn(3, [&|| stress("2"), &|| stress("1")])?;
    row("`cargo xtask stress`, two jobs", two, "one job", one, Target::Faster(1.7));

    let sets = Cell::new(0);
    let set = || {
        format!(
            "gen set gather --seed {} --count 100 --out set-{}",
            setup.seed,
            sets.replace(sets.get() + 1)
        )
    };
    let [suite] = in_turn(3, [&|| setup.run(&set())])?;
    row("`gen set`, a new suite", suite, "the limit", Duration::from_secs(1), Target::Within(1.0));
    Ok(())
}
