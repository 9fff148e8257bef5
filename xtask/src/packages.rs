//! `cargo xtask packages`: exported packages against the real tools.

use std::fs;

use anyhow::Result;
use knight_gen::GENERATORS;

use crate::shell::{command, release_binaries, run};

pub fn main(only: Option<&str>) -> Result<()> {
    let (binaries, scratch) = (release_binaries()?, tempfile::tempdir()?);
    let checks = [
        ("legacy", &[("verifyproblem", ".")][..]),
        ("2025-09", &[("bt", "validate --no-bar"), ("bt", "run --no-bar")]),
    ];
    for (format, tools) in
        checks.into_iter().filter(|(format, _)| only.is_none_or(|only| only == *format))
    {
        let folder = scratch.path().join(format);
        fs::create_dir(&folder)?;
        for problem in GENERATORS.map(|generator| generator.problem().name()) {
            let name = problem.replace('-', "");
            run(&mut command(
                &folder,
                binaries.join("gen"),
                &format!("package {problem} --out {name} --format {format} --seed 1"),
            ))?;
            for (tool, arguments) in tools {
                run(&mut command(&folder.join(&name), tool, arguments))?;
            }
        }
    }
    println!("Every package passed.");
    Ok(())
}
