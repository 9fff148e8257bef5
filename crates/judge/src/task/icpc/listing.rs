//! The files and programs of a package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use knight_gen::package::{Constants, Format, Metadata, parse_time_limit, read_yaml};
use knight_gen::support::files::{Links, read_text, walk};
use knight_gen::support::terminal::shown;

use crate::build::SourceTree;

const UNSUPPORTED_FOLDERS: [(&str, &str); 3] = [
    ("include", "included files"),
    ("static_validator", "static validators"),
    ("graders", "graders"),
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
        let mut files = walk(root, Links::Inside, &["__pycache__"])?.whole()?;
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

    /// The legacy format has no time limit, so DOMjudge's files hold it.
    pub fn time_limit_beside(&self) -> Result<Option<Duration>> {
        for name in [".timelimit", "domjudge-problem.ini"] {
            let path = self.root.join(name);
            if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                let text = read_text(&path, 1)?;
                let setting = text.lines().find_map(|line| {
                    line.trim().strip_prefix("timelimit")?.trim().strip_prefix('=')
                });
                if let Some(limit) =
                    if name == ".timelimit" { Some(text.as_str()) } else { setting }
                {
                    return parse_time_limit(limit).map(Some).with_context(|| shown(&path));
                }
            }
        }
        Ok(None)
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
            [] if wanted || self.metadata.format() != Format::Legacy => several,
            [] => Vec::new(),
            [only] if only.path.is_dir() => vec![only.clone()],
            _ => vec![self.program(&self.root.join("output_validator"))],
        })
    }
}
