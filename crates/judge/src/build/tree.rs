//! The files that a program is made of.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use knight_gen::package::Constants;
use knight_gen::support::files::read;

use super::includes::is_header;
use super::language::{EXECUTABLE, Language, Languages, SCRIPTS};

pub const MAX_SOURCE_MIB: u64 = 1;
const MAX_OTHER_FILE_MIB: u64 = 256;

#[derive(Clone, Debug)]
pub struct SourceTree {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    /// The file that the user named, if it is no folder. It is built under a name of ours.
    pub(super) main: Option<SourceFile>,
    /// The other files, which keep their names.
    pub(super) files: Vec<SourceFile>,
    pub(super) constants: Constants,
}

#[derive(Clone, Debug)]
pub(super) struct SourceFile {
    /// Its path within the tree.
    pub name: PathBuf,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    OnDisk(PathBuf),
    InMemory(Vec<u8>),
}

impl SourceFile {
    fn on_disk(path: &Path, root: &Path) -> Self {
        let name = path.strip_prefix(root).unwrap_or(path).to_owned();
        Self { name, contents: Contents::OnDisk(path.to_owned()) }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match &self.contents {
            Contents::OnDisk(path) => read(path, MAX_OTHER_FILE_MIB),
            Contents::InMemory(bytes) => Ok(bytes.clone()),
        }
    }

    fn size(&self) -> u64 {
        match &self.contents {
            Contents::OnDisk(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Contents::InMemory(bytes) => bytes.len() as u64,
        }
    }
}

impl SourceTree {
    fn new(path: &Path, main: Option<SourceFile>, files: Vec<SourceFile>) -> Self {
        Self { path: path.to_owned(), main, files, constants: Constants::default() }
    }

    pub fn file(path: &Path) -> Self {
        Self::new(path, Some(SourceFile::on_disk(path, path.parent().unwrap_or(path))), Vec::new())
    }

    /// The folder `root`, of which `files` count.
    pub fn folder<'a>(root: &Path, files: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self::new(root, None, files.map(|file| SourceFile::on_disk(file, root)).collect())
    }

    /// One source that is no file.
    pub fn text(name: &str, text: &str) -> Self {
        let main = SourceFile { name: name.into(), contents: Contents::InMemory(text.into()) };
        Self::new(name.as_ref(), Some(main), Vec::new())
    }

    /// A file with the headers beside it, as a generator that includes `testlib.h` needs.
    pub fn with_headers(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut headers: Vec<_> =
            fs::read_dir(&folder)?.flatten().map(|entry| entry.path()).collect();
        headers.retain(|file| is_header(file));
        headers.sort();
        let files = headers.iter().map(|header| SourceFile::on_disk(header, &folder)).collect();
        Ok(Self { files, ..Self::file(path) })
    }

    /// With `constants` filled in before it is built.
    pub fn with_constants(self, constants: Constants) -> Self {
        Self { constants, ..self }
    }

    fn all_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.main.iter().chain(&self.files)
    }

    /// The contents of a tree that has just one file.
    pub fn only_file(&self) -> Option<Vec<u8>> {
        match self.all_files().collect::<Vec<_>>()[..] {
            [only] => only.read().ok(),
            _ => None,
        }
    }

    /// The real folder that its files lie in.
    pub(super) fn folder_on_disk(&self) -> Option<PathBuf> {
        match self.main.as_ref().map(|main| &main.contents) {
            None => self.path.canonicalize().ok(),
            Some(Contents::OnDisk(path)) => Some(path.canonicalize().ok()?.parent()?.to_owned()),
            Some(Contents::InMemory(_)) => None,
        }
    }

    /// Its language, if the judge has it.
    pub fn language<'a>(&self, languages: &'a Languages) -> Option<&'a Language> {
        if let Some(main) = &self.main {
            let by_extension = languages.of(&main.name).map(|(language, _)| language);
            return by_extension
                .or_else(|| is_executable(&self.path).then_some(&languages.0[EXECUTABLE]));
        }
        if self.files.iter().any(|file| ["build", "run"].map(Path::new).contains(&&*file.name)) {
            return Some(&languages.0[SCRIPTS]);
        }
        let mut found = self.files.iter().filter_map(|file| Some(languages.of(&file.name)?.0));
        let first = found.next()?;
        found.all(|other| other.key == first.key).then_some(first)
    }

    pub(super) fn is_too_large(&self, languages: &Languages) -> bool {
        self.all_files()
            .any(|file| languages.of(&file.name).is_some() && file.size() > MAX_SOURCE_MIB << 20)
    }
}

pub fn is_executable(path: &Path) -> bool {
    let mut start = [0; 2];
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
        && fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)).is_ok()
        // A script, ELF, or either kind of Mach-O.
        && matches!(&start, b"#!" | b"\x7fE" | b"\xcf\xfa" | b"\xca\xfe")
}
