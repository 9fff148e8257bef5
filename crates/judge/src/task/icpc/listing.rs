//! The files and programs of a package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::package::{Constants, Format, Metadata, parse_time_limit, read_yaml};
use knight_gen::support::files::{Links, read_text, walk};
use knight_gen::support::terminal::shown;

use crate::build::SourceTree;

const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";
const UNSUPPORTED_FOLDERS: [(&str, &str); 3] = [
    ("include", "included files"),
    ("static_validator", "static validators"),
    ("graders", "graders"),
];

/// What the judge reads. A link or an odd file anywhere else does not matter.
const USED_PARTS: [&str; 7] = [
    "problem.yaml",
    "data",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "submissions",
];

pub struct Package<'a> {
    pub root: &'a Path,
    /// Sorted. Listed once, with every link checked. Nothing is read that this listing has not passed.
    pub files: Vec<PathBuf>,
    pub metadata: Metadata,
    pub constants: Constants,
}

impl<'a> Package<'a> {
    pub fn open(root: &'a Path) -> Result<Self> {
        let mut listing = walk(root, Links::Inside, &["__pycache__"])?;
        listing.refused.retain(|(path, _)| is_in_used_part(path, root));
        let mut files = listing.whole()?;
        files.sort();
        let path = root.join("problem.yaml");
        let metadata: Metadata = read_yaml(&path, &Constants::default())?;
        metadata.check_supported().with_context(|| shown(&path))?;
        let package = Self { root, files, constants: metadata.constants(), metadata };
        package.check_supported()?;
        Ok(package)
    }

    pub fn under(&self, folder: impl AsRef<Path>) -> impl Iterator<Item = &PathBuf> {
        let start = self.files.partition_point(|file| file <= folder.as_ref());
        self.files[start..].iter().take_while(move |file| file.starts_with(&folder))
    }

    fn check_supported(&self) -> Result<()> {
        for (folder, what) in UNSUPPORTED_FOLDERS {
            if self.under(self.root.join(folder)).next().is_some() {
                bail!("{}: {what} are not supported", shown(&self.root.join(folder)));
            }
        }
        let is_attachment =
            |folder: &&Path| folder.extension().is_some_and(|extension| extension == "files");
        let data =
            self.under(self.root.join("data")).filter_map(|file| file.strip_prefix(self.root).ok());
        match data.flat_map(|file| file.ancestors().skip(1)).find(is_attachment) {
            Some(folder) => bail!("{}: tests with extra files are not supported", shown(folder)),
            None => Ok(()),
        }
    }

    /// The text of a file beside `problem.yaml`, if it is there and no link.
    fn text_beside(&self, name: &str) -> Result<Option<String>> {
        let path = self.root.join(name);
        let is_there = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        is_there.then(|| read_text(&path, 1)).transpose()
    }

    fn domjudge_setting(&self, key: &str) -> Result<Option<String>> {
        let text = self.text_beside(DOMJUDGE_SETTINGS)?.unwrap_or_default();
        let value =
            text.lines().find_map(|line| line.trim().strip_prefix(key)?.trim().strip_prefix('='));
        Ok(value.map(str::to_owned))
    }

    /// The legacy format has no time limit, so DOMjudge's files hold it.
    pub fn time_limit_beside(&self) -> Result<Option<Duration>> {
        let (name, limit) = match self.text_beside(".timelimit")? {
            None => (DOMJUDGE_SETTINGS, self.domjudge_setting("timelimit")?),
            limit => (".timelimit", limit),
        };
        let limit = limit.as_deref().map(parse_time_limit).transpose();
        limit.with_context(|| shown(&self.root.join(name)))
    }

    /// Refuses a package whose checker is not in it, but installed in a DOMjudge server.
    fn check_needs_no_server(&self) -> Result<()> {
        for key in ["special_compare", "special_run"] {
            let name = self.domjudge_setting(key)?.unwrap_or_default();
            let name = name.trim().trim_matches(['\'', '"']);
            ensure!(
                ["", "compare", "run"].contains(&name),
                "{}: {key} names {name:?}, a program of the DOMjudge server; add it to the package as its output validator",
                shown(&self.root.join(DOMJUDGE_SETTINGS))
            );
        }
        Ok(())
    }

    fn program(&self, path: &Path) -> SourceTree {
        let tree = match path.is_dir() {
            true => SourceTree::folder(path, self.under(path)),
            false => SourceTree::file(path),
        };
        tree.with_constants(self.constants.clone())
    }

    /// Each file or folder directly in `folder`.
    pub fn programs_in(&self, folder: &Path) -> Vec<SourceTree> {
        let child =
            |file: &PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
        let children: BTreeSet<PathBuf> = self.under(folder).filter_map(child).collect();
        children.into_iter().map(|child| self.program(&child)).collect()
    }

    pub fn programs(&self, folder: &str) -> Vec<SourceTree> {
        self.programs_in(&self.root.join(folder))
    }

    pub fn output_validators(&self) -> Result<Vec<SourceTree>> {
        let (wanted, several) =
            (self.metadata.wants_custom_validation(), self.programs("output_validators"));
        Ok(match &self.programs("output_validator")[..] {
            [] if wanted && several.is_empty() => {
                bail!("problem.yaml asks for a custom output validator, but there is none")
            }
            [] if wanted || (self.metadata.format() != Format::Legacy && !several.is_empty()) => {
                several
            }
            [] => {
                self.check_needs_no_server()?;
                Vec::new()
            }
            [only] if only.path.is_dir() => vec![only.clone()],
            _ => vec![self.program(&self.root.join("output_validator"))],
        })
    }
}

fn is_in_used_part(path: &Path, root: &Path) -> bool {
    let part = path.strip_prefix(root).ok().and_then(|inner| inner.iter().next());
    let mut used = USED_PARTS.into_iter().chain(UNSUPPORTED_FOLDERS.map(|(folder, _)| folder));
    part.is_none_or(|part| used.any(|name| part.eq_ignore_ascii_case(name)))
}
