//! Finds a language's tools on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use knight_gen::terminal::printable;

use super::language::Language;
use super::template::Values;
use crate::sandbox::Access;

/// Scripts that the built-in languages pass to their tools, by the names of their placeholders.
const SCRIPTS: [(&str, &str); 2] = [
    ("python_build", include_str!("python_build.py")),
    ("python_start", include_str!("python_start.py")),
];

pub struct Toolchain {
    /// The first line that the version command prints.
    pub version: String,
    /// Changes whenever the tool does.
    pub fingerprint: String,
    /// `{tool}`, `{bin}`, and `{1}`, `{2}`, ... for the lines that `locate` printed.
    pub values: Values,
    pub access: Access,
}

/// A language's tool is not installed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Missing(pub String);

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let mut values = SCRIPTS
            .iter()
            .fold(Values::default(), |values, (name, text)| values.with(name, text))
            .with("bin", "/usr/bin");
        let mut access = Access::system();
        let mut modified = None;
        if let Some(name) = &language.tool {
            let install =
                language.install.as_ref().map_or(String::new(), |how| format!(" ({how})"));
            let missing = || {
                Missing(format!(
                    "{} needs `{name}`, which is not installed{install}",
                    language.name
                ))
            };
            let mut tool = std::path::absolute(which::which(name).map_err(|_| missing())?)?;
            // Shims such as pyenv's and rustup's are slow, and cannot work in the sandbox.
            let located =
                ask(&values.clone().with("tool", tool.display()).command(&language.locate));
            for (number, line) in (1..).zip(located?.lines()) {
                values = values.with(&format!("{number}"), line);
            }
            tool = match &language.located {
                Some(template) => values.text(template).into(),
                None => behind_links(tool)?,
            };
            let real =
                tool.canonicalize().with_context(|| format!("cannot find {}", tool.display()))?;
            modified = real.metadata()?.modified().ok();
            values = values
                .with("bin", real.parent().unwrap_or(&real).display())
                .with("tool", tool.display());
            access = access.reading([real]);
        }
        let version = ask(&values.command(&language.version))?;
        let fingerprint = format!("{version} {modified:?} {:?}", values.command(&language.build));
        access =
            access.reading(language.reads.iter().flat_map(|path| matching(&values.text(path))));
        Ok(Self {
            version: version.lines().next().unwrap_or_default().to_owned(),
            fingerprint,
            values,
            access,
        })
    }
}

/// The file behind `tool`, unless that is ccache, which goes by the name it is called under and
/// needs a cache of its own: then the next tool of that name.
fn behind_links(tool: PathBuf) -> Result<PathBuf> {
    let others = which::which_all(tool.file_name().unwrap_or_default())?;
    let mut real =
        [tool.clone()].into_iter().chain(others).filter_map(|path| path.canonicalize().ok());
    Ok(real.find(|path| !path.ends_with("ccache")).unwrap_or(tool.clone()))
}

/// Runs one of the language's own commands outside the sandbox, and returns what it prints.
fn ask(command: &[String]) -> Result<String> {
    let [program, arguments @ ..] = command else { return Ok(String::new()) };
    // From the root, so that no `rust-toolchain.toml` or module among the solutions is obeyed.
    let output =
        Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let printed = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    let printed = String::from_utf8_lossy(&printed).into_owned();
    ensure!(output.status.success(), "{program} failed: {}", printable(printed.trim()));
    Ok(printed)
}

/// `pattern` itself, or, if it ends in `*`, the paths that start with it.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(prefix) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let entries = Path::new(prefix).parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().starts_with(prefix)).collect()
}
