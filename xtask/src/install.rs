//! `cargo xtask install`: both ways to install, with the checkout gone before anything is tried.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::shell::{command, output, root, run, run_to};

const LIBRARIES: [&str; 2] = ["knight-core", "knight-gen"];
const COMMANDS: [&str; 3] = ["knight-solve", "knight-gen", "knight-judge"];

pub fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (base, checkout) = (scratch.path(), scratch.path().join("checkout"));
    let cargo = |folder: &Path, arguments: &str| {
        let mut cargo = command(folder, "cargo", arguments);
        cargo.env("CARGO_TARGET_DIR", base.join("target"));
        cargo
    };
    run(command(base, "git", "clone --quiet").arg(root()).arg(&checkout))?;

    let url = format!("file://{}", checkout.display());
    run(cargo(base, "install --quiet --locked --root from-git --git").arg(url).args(COMMANDS))?;

    run(&mut cargo(&checkout, "package --quiet --locked --workspace --exclude xtask --no-verify"))?;
    for entry in fs::read_dir(base.join("target/package"))? {
        let path = entry?.path();
        if let Some((name, _)) = path
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(".crate")?.rsplit_once('-'))
        {
            fs::create_dir(base.join(name))?;
            run(command(&base.join(name), "tar", "--strip-components=1 -xzf").arg(&path))?;
        }
    }
    fs::remove_dir_all(&checkout)?;
    for name in COMMANDS {
        let patches = LIBRARIES.map(|library| {
            format!("--config=patch.crates-io.{library}.path={:?}", base.join(library))
        });
        run(
            cargo(base, &format!("install --quiet --root from-crates --path {name}")).args(patches)
        )?;
    }
    for name in COMMANDS.iter().chain(&LIBRARIES[..1]).chain(&["target"]) {
        fs::remove_dir_all(base.join(name))?;
    }

    for place in ["from-git", "from-crates"] {
        try_commands(&base.join(place))?;
        println!("{place}: solve, gen and judge work.");
    }
    Ok(())
}

fn try_commands(place: &Path) -> Result<()> {
    let tool = |name: &str, arguments: &str| {
        let mut tool = command(place, place.join("bin").join(name), arguments);
        tool.env("XDG_CACHE_HOME", place.join("cache"));
        tool
    };
    run(&mut tool("gen", "package gather --out package"))?;
    run(&mut tool("gen", "validate gather package/data"))?;
    let answer = output(
        tool("solve", "").stdin(fs::File::open(place.join("package/data/sample/002-sample.in"))?),
    )?;
    ensure!(answer == "17\n", "solve printed {answer:?}");
    run(&mut tool("judge", "test gather package/submissions/accepted/bfs.rs --html report.html"))?;
    run_to(
        &mut tool("judge", "stress gather package/submissions/wrong_answer/ignores_levels.rs"),
        &[1],
    )
}
