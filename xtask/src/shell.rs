//! Finds the checkout and runs other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// `program` with `arguments` split as a shell would, to run in `folder`.
pub fn command(folder: &Path, program: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(shlex::Shlex::new(arguments)).current_dir(folder);
    command
}

/// Runs `command`, which must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    run_to(command, &[0])
}

/// Runs `command`, which must end with one of `codes`.
pub fn run_to(command: &mut Command, codes: &[i32]) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        status.code().is_some_and(|code| codes.contains(&code)),
        "{command:?} ended with {status}"
    );
    Ok(())
}

/// What `command`, which must succeed, prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds the workspace for release, and returns the folder of its binaries.
pub fn release_binaries() -> Result<PathBuf> {
    run(&mut command(root(), "cargo", "build --quiet --release --workspace"))?;
    let this = env::current_exe()?;
    Ok(this.ancestors().nth(2).context("xtask runs from a target folder")?.join("release"))
}
