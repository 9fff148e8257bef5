//! Links that leave a package. Those to code that a contest's problems share are followed.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use knight_gen::support::files::{Links, walk};
use knight_gen::support::terminal::{UNPACKED, shown};

use crate::build::{Reach, is_header};

/// A folder with one of these is a contest's, or its repository.
const CONTEST_MARKS: [&str; 5] =
    [".git", "contest.yaml", "contest.xml", "problems.yaml", "problemset.yaml"];
const CODE_EXTENSIONS: [&str; 9] = ["c", "cc", "cpp", "cxx", "java", "py", "rs", "ctd", "viva"];
/// A linked folder may hold a link, as to a header.
const MAX_LINKS: usize = 2;

/// Whether `path` exists, and really lies outside `root`.
pub fn leaves(path: &Path, root: &Path) -> bool {
    let real = path.canonicalize().ok().zip(root.canonicalize().ok());
    real.is_some_and(|(path, root)| !path.starts_with(root))
}

pub fn refusal(link: &Path) -> Error {
    anyhow!("{}: a link that leads outside the folder", shown(link))
}

pub fn check_inside(path: &Path, root: &Path) -> Result<()> {
    if leaves(path, root) { Err(refusal(path)) } else { Ok(()) }
}

/// The files that `link` brings into the package at `root`, each with how far away it lies. Empty
/// if it must not be followed.
pub fn follow(link: &Path, root: &Path) -> Vec<(PathBuf, Reach)> {
    root.canonicalize().map_or(Vec::new(), |root| files_behind(link, &root, MAX_LINKS))
}

fn files_behind(link: &Path, root: &Path, links_left: usize) -> Vec<(PathBuf, Reach)> {
    let (Ok(real), 1..) = (link.canonicalize(), links_left) else { return Vec::new() };
    let shared = root.ancestors().find(|above| real.starts_with(above)).unwrap_or(root);
    let rest = real.strip_prefix(shared).unwrap_or(&real);
    if shared == real || rest.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
        return Vec::new();
    }
    let reach = if is_in_a_contest(shared) { Reach::Contest } else { Reach::Beyond };
    if real.is_file() {
        return is_code(&real).then(|| (link.to_owned(), reach)).into_iter().collect();
    }
    let is_near = reach == Reach::Contest || root.ancestors().take(3).any(|above| above == shared);
    let listing = if is_near {
        walk(link, Links::Inside, &[]).unwrap_or_default()
    } else {
        Default::default()
    };
    let entries =
        listing.files.into_iter().chain(listing.refused.into_iter().map(|(path, _)| path));
    entries
        .flat_map(|entry| files_behind(&entry, root, links_left - usize::from(entry.is_dir())))
        .collect()
}

/// Whether `folder` is a contest's or lies in one. Two problems side by side do not show that: a
/// folder of downloads has them too.
fn is_in_a_contest(folder: &Path) -> bool {
    // People keep their home folder in Git too.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let mut folders = folder.ancestors().take_while(|above| Some(*above) != home.as_deref());
    folders.any(|above| {
        above.ends_with(UNPACKED) || CONTEST_MARKS.iter().any(|mark| above.join(mark).exists())
    })
}

pub fn is_code(file: &Path) -> bool {
    is_header(file)
        || ["build", "run"].iter().any(|script| file.ends_with(script))
        || file.extension().is_some_and(|own| CODE_EXTENSIONS.iter().any(|known| own == *known))
}
