//! Finds a language's tools on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;
use knight_gen::support::files::{Links, walk};
use knight_gen::support::terminal::{printable, shown};

use super::debug::SANITIZER_OPTIONS;
use super::language::Language;
use super::template::Values;
use crate::error::{Error, Result, fail};
use crate::sandbox::Access;

pub struct Toolchain {
    /// The first line that the version command prints.
    pub version: String,
    /// Changes whenever the tool does.
    pub fingerprint: String,
    /// What `locate` printed.
    pub located: String,
    /// The folders of libraries that the user has named for it.
    pub libraries: Vec<PathBuf>,
    /// `{tool}`, `{bin}`, and `{1}`, `{2}`, ... for the lines that `locate` printed.
    pub values: Values,
    pub access: Access,
    /// The language's search path, as far as programs get it.
    pub env: Vec<(String, String)>,
    /// A folder that was left out of that path.
    pub withheld: Option<PathBuf>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let mut values = Values::default()
            .with("python_build", include_str!("python_build.py"))
            .with("sanitizer_options", SANITIZER_OPTIONS.join(":"))
            .with("bin", "/usr/bin");
        let mut access = Access::system();
        let (mut modified, mut located) = (None, String::new());
        if let Some(name) = &language.tool {
            let install =
                language.install.as_ref().map_or(String::new(), |how| format!(" ({how})"));
            let missing = || {
                Error::MissingTool(format!(
                    "{} needs `{name}`, which is not installed{install}",
                    language.name
                ))
            };
            let mut tool = std::path::absolute(which::which(name).map_err(|_| missing())?)?;
            // Shims such as pyenv's and rustup's are slow, and cannot work in the sandbox.
            located = ask(&values.clone().with("tool", tool.display()).command(&language.locate))?;
            for (number, line) in (1..).zip(located.lines()) {
                values = values.with(&format!("{number}"), line);
            }
            let found = tool.clone();
            tool = match &language.located {
                Some(template) => values.text(template).into(),
                None => past_ccache(tool)?,
            };
            let real = tool
                .canonicalize()
                .with_context(|| format!("cannot find what {} runs", shown(&found)))?;
            modified = real.metadata()?.modified().ok();
            values = values
                .with("bin", real.parent().unwrap_or(&real).display())
                .with("tool", tool.display());
            access = access.reading([real, tool]);
        }
        let version = ask(&values.command(&language.version))?;
        let fingerprint = format!("{version} {modified:?} {:?}", values.command(&language.build));
        access =
            access.reading(language.reads.iter().flat_map(|path| matching(&values.text(path))));
        let is_users = |path: &&String| !["{", "/etc", "/usr"].iter().any(|s| path.starts_with(s));
        Ok(Self {
            located,
            libraries: language
                .reads
                .iter()
                .filter(is_users)
                .flat_map(std::path::absolute)
                .collect(),
            version: version.lines().next().unwrap_or_default().to_owned(),
            fingerprint,
            values,
            access,
            env: Vec::new(),
            withheld: None,
        })
    }

    /// Passes on the folders in a variable such as `PYTHONPATH` that `is_safe` to read.
    pub fn pass_search_path(&mut self, variable: &str, is_safe: impl Fn(&Path) -> bool) {
        let (passed, withheld): (Vec<_>, Vec<_>) =
            folders_in(variable).into_iter().partition(|folder| is_safe(folder));
        self.withheld = withheld.into_iter().next();
        if let Ok(joined) = std::env::join_paths(&passed)
            && !passed.is_empty()
        {
            self.env.push((variable.to_owned(), joined.to_string_lossy().into_owned()));
            self.libraries.extend_from_slice(&passed);
            self.access.read.extend(passed);
        }
    }

    /// The files in [`Self::libraries`], but for those that running them leaves.
    pub fn library_files(&self) -> impl Iterator<Item = PathBuf> {
        self.libraries.iter().flat_map(|place| {
            let listing = walk(place, Links::Anywhere, &["__pycache__"]).unwrap_or_default();
            listing.files.into_iter().chain([place.clone()])
        })
    }
}

/// The real paths of the existing folders that an environment variable lists.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter_map(|folder| folder.canonicalize().ok()).collect()
}

/// `tool`, unless it leads to ccache, which needs a cache of its own: then the next of that name.
/// A link stays a link, since a tool such as Clang goes by the name it is called under.
fn past_ccache(tool: PathBuf) -> Result<PathBuf> {
    let is_ccache = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    if !is_ccache(&tool) {
        return Ok(tool);
    }
    let mut others = which::which_all(tool.file_name().unwrap_or_default())?;
    Ok(std::path::absolute(others.find(|path| !is_ccache(path)).unwrap_or(tool.clone()))?)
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
    if !output.status.success() {
        fail!("{program} failed: {}", printable(printed.trim()));
    }
    Ok(printed)
}

/// `pattern` itself, or, if it ends in `*`, the paths that start with it.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(prefix) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let entries = Path::new(prefix).parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().starts_with(prefix)).collect()
}
