//! The files and programs of a package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use knight_gen::package::{Constants, Format, GeneratedData, Metadata, read_yaml};
use knight_gen::support::files::{Links, walk};
use knight_gen::support::terminal::shown;

use super::data::is_given_file;
use super::domjudge;
use crate::build::{Reach, SourceTree, is_header, is_leftover};
use crate::task::links;

/// The folders of the programs that serve the judge.
const HELPER_FOLDERS: [&str; 5] = [
    "graders",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
];
/// The other parts that the judge reads. A link or an odd file anywhere else does not matter.
const OTHER_USED_PARTS: [&str; 4] = ["problem.yaml", "data", "include", "static_validator"];
/// Files with these extensions explain a test or a program, and are not read.
const ANNOTATIONS: [&str; 12] = [
    "desc",
    "download",
    "hint",
    "interaction",
    "jpeg",
    "jpg",
    "md",
    "pdf",
    "png",
    "statement",
    "svg",
    "tex",
];

pub struct Package<'a> {
    pub root: &'a Path,
    /// Sorted. Listed once, with every link checked. Nothing is read that this listing has not passed.
    pub files: Vec<PathBuf>,
    /// Those of the files that lie outside it.
    linked: BTreeMap<PathBuf, Reach>,
    /// What could not be listed among its submissions, each with the reason.
    pub refused_submissions: Vec<(PathBuf, String)>,
    /// Files that the format says to pass over for their names.
    pub ignored: Vec<PathBuf>,
    pub metadata: Metadata,
    pub constants: Constants,
    /// If it is made with BAPCtools.
    pub generated: Option<Result<GeneratedData>>,
}

fn is_annotation(file: &Path) -> bool {
    file.extension()
        .is_some_and(|own| ANNOTATIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
        || file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
}

/// Whether `path` lies in one of `parts` of the package at `root`.
pub fn is_in(parts: &[&str], path: &Path, root: &Path) -> bool {
    let part = path.strip_prefix(root).ok().and_then(|inner| inner.iter().next());
    part.is_some_and(|part| parts.iter().any(|name| part.eq_ignore_ascii_case(name)))
}

/// Whether a used file has a name such as `a (copy).py`. A whole test is kept all the same, since
/// a wrong solution might pass without it.
fn is_misnamed(file: &Path, root: &Path) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(byte);
    let name = file.strip_prefix(root).unwrap_or(file).as_os_str().as_encoded_bytes();
    if name.iter().all(is_allowed) {
        return false;
    }
    match is_in(&["data"], file, root) {
        true => !["in", "ans"].iter().all(|part| file.with_extension(part).exists()),
        false => is_in(&HELPER_FOLDERS, file, root) || is_in(&["submissions"], file, root),
    }
}

impl<'a> Package<'a> {
    pub fn open(root: &'a Path) -> Result<Self> {
        let mut listing = walk(root, Links::Inside, &["__pycache__"])?;
        let (mut linked, mut refused_submissions) = (BTreeMap::new(), Vec::new());
        for (path, reason) in std::mem::take(&mut listing.refused) {
            let is_helper = is_in(&HELPER_FOLDERS, &path, root);
            if is_helper && let files @ [_, ..] = &links::follow(&path, root)[..] {
                linked.extend(files.iter().cloned());
            } else if is_annotation(&path) && !is_given_file(&path, root) {
                continue;
            } else if is_in(&["submissions"], &path, root) {
                refused_submissions.push((path, reason));
            } else if is_helper || path == root || is_in(&OTHER_USED_PARTS, &path, root) {
                listing.refused.push((path, reason));
            }
        }
        let mut files = listing.whole()?;
        files.extend(linked.keys().cloned());
        files.sort();
        let path = root.join("problem.yaml");
        let metadata: Metadata = read_yaml(&path, &Constants::default())?;
        metadata.check_supported().with_context(|| shown(&path))?;
        let constants = metadata.constants();
        let is_ignored =
            |file: &mut PathBuf| metadata.format() != Format::Legacy && is_misnamed(file, root);
        let ignored = files.extract_if(.., is_ignored).collect();
        let file = root.join(GeneratedData::FILE);
        let generated = files.contains(&file).then(|| GeneratedData::read(&file, &constants));
        let package = Self {
            root,
            files,
            linked,
            refused_submissions,
            ignored,
            constants,
            metadata,
            generated,
        };
        if package.has("static_validator") {
            bail!("{}: static validators are not supported", shown(&root.join("static_validator")));
        }
        Ok(package)
    }

    pub fn under(&self, folder: impl AsRef<Path>) -> impl Iterator<Item = &PathBuf> {
        let start = self.files.partition_point(|file| file < folder.as_ref());
        self.files[start..].iter().take_while(move |file| file.starts_with(&folder))
    }

    /// Whether `part` is one of its files, or a folder with one.
    pub fn has(&self, part: impl AsRef<Path>) -> bool {
        self.under(self.root.join(part)).next().is_some()
    }

    pub fn has_file(&self, file: &Path) -> bool {
        self.files.binary_search_by(|listed| listed.as_path().cmp(file)).is_ok()
    }

    pub fn is_among_programs(&self, file: &Path) -> bool {
        is_in(&HELPER_FOLDERS, file, self.root)
            || is_in(&["submissions", "include"], file, self.root)
    }

    /// The file or folder at `path`, with `headers` that it may include.
    fn program(&self, path: &Path, headers: &[PathBuf]) -> SourceTree {
        let tree = match path.is_dir() {
            true => SourceTree::folder(path, self.under(path)),
            false => SourceTree::file(path),
        };
        let is_c = |file: &PathBuf| {
            file.extension()
                .is_some_and(|own| own.as_encoded_bytes().starts_with(b"c") && own != "ctd")
        };
        let headers = if self.under(path).any(is_c) { headers } else { &[] };
        let mut tree = tree.beside(headers).with_constants(self.constants.clone());
        let reaches = self.under(path).chain(headers).filter_map(|file| self.linked.get(file));
        tree.reach = reaches.copied().max().unwrap_or_default();
        tree
    }

    /// Each file or folder directly in `folder` that may be a program. Headers there are for all.
    pub fn programs_in(&self, folder: &Path) -> Vec<SourceTree> {
        let child =
            |file: &PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
        let children: BTreeSet<PathBuf> = self.under(folder).filter_map(child).collect();
        let (headers, mut programs): (Vec<_>, Vec<_>) =
            children.into_iter().partition(|child| is_header(child));
        programs.retain(|child| child.is_dir() || !(is_annotation(child) || is_leftover(child)));
        programs.iter().map(|child| self.program(child, &headers)).collect()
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
                domjudge::check_needs_no_server(self.root)?;
                Vec::new()
            }
            [only] if only.path.is_dir() => vec![only.clone()],
            _ => vec![self.program(&self.root.join("output_validator"), &[])],
        })
    }

    /// The files to add to solutions, by the code of their language.
    pub fn included(&self) -> BTreeMap<String, SourceTree> {
        let folders = self.programs("include").into_iter().filter(|folder| folder.path.is_dir());
        folders
            .map(|folder| {
                (folder.path.file_name().unwrap_or_default().to_string_lossy().into_owned(), folder)
            })
            .collect()
    }
}
