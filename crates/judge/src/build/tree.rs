//! The files that a program is made of.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use knight_gen::package::Constants;
use knight_gen::support::files::{cleaned, decoded, read};

use super::cache;
use super::includes::is_header;
use super::java;
use super::language::{EXECUTABLE, Language, Languages, SCRIPTS};
use crate::error::Error;

pub const MAX_SOURCE_MIB: u64 = 1;
/// What these hold comes from tools.
pub const BUILD_FOLDERS: [&str; 6] =
    ["target", "node_modules", "__pycache__", "CMakeFiles", "site-packages", "venv"];
const MAX_OTHER_FILE_MIB: u64 = 256;

#[derive(Clone, Debug, Default)]
pub struct SourceTree {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    /// The file that the user named, if it is no folder. It is built under a name of ours.
    pub(super) main: Option<SourceFile>,
    /// The other files, which keep their names.
    pub(super) files: Vec<SourceFile>,
    pub(super) constants: Constants,
    /// Its language, by a key or a package's code, where the extensions do not decide.
    pub stated_language: Option<String>,
    /// The file or class to start from, where that is not found out.
    pub entry_point: Option<String>,
    /// Files that its problem adds to it, by the language's code. They replace its own.
    pub included: Arc<BTreeMap<String, SourceTree>>,
    /// The most that its own files may take.
    pub code_limit_kib: Option<u64>,
    pub made_for: MadeFor,
    /// Where its files come from, at the furthest.
    pub reach: Reach,
    /// The user named it as one of a problem's programs.
    pub is_chosen: bool,
    /// With these it is a mutant of the program that its files make.
    pub changes: Option<Box<Changes>>,
}

/// What is changed in a program that is known to build.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Texts by their names in the build folder.
    pub files: Vec<(String, String)>,
    pub entry_class: Option<String>,
    /// The note of the fallback that the program needed. No other is tried.
    pub fallback: Option<String>,
}

impl Changes {
    pub fn to_file(name: &str, text: String) -> Self {
        Self { files: vec![(name.to_owned(), text)], ..Self::default() }
    }
}

/// The machine that a program's author had in mind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MadeFor {
    #[default]
    ThisMachine,
    /// One that runs a language in its form for contests: Python on PyPy.
    Contest,
    /// There `printf` takes `%I64d`.
    Windows,
}

/// How far a package's links lead. What lies outside it must not get into a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Package,
    /// The compiler's messages are not shown.
    Contest,
    /// Nor is anything that the program says.
    Beyond,
}

/// The key in [`SourceTree::included`] for the languages that have no files of their own.
const OTHER_LANGUAGES: &str = "default";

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

    /// Java insists on that, and an upload may have changed the name.
    fn name_after_public_class(&mut self) {
        if self.name.extension() == Some("java".as_ref())
            && let Ok(bytes) = self.read()
            && let Some(class) = java::public_class(&decoded(&cleaned(&bytes)).0)
        {
            self.name.set_file_name(class + ".java");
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
        Self { path: path.to_owned(), main, files, ..Self::default() }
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

    /// A program in `language` that starts from the first of `files`. Their names lie below `root`.
    pub fn of_files(root: &Path, language: &Language, files: Vec<(PathBuf, Vec<u8>)>) -> Self {
        let in_memory = |(name, bytes)| SourceFile { name, contents: Contents::InMemory(bytes) };
        let mut files: Vec<_> = files.into_iter().map(in_memory).collect();
        let tree = match &mut files[..] {
            [only] => Self::new(&root.join(&only.name), files.pop(), Vec::new()),
            all => {
                all.iter_mut().for_each(SourceFile::name_after_public_class);
                let entry_point = all.first().map(|file| file.name.display().to_string());
                Self { entry_point, ..Self::new(root, None, files) }
            }
        };
        Self { stated_language: Some(language.key.clone()), ..tree }
    }

    /// A program that the user names for a problem, with the headers beside it, such as `testlib.h`.
    pub fn chosen(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut headers: Vec<_> =
            fs::read_dir(&folder)?.flatten().map(|entry| entry.path()).collect();
        headers.retain(|file| is_header(file));
        headers.sort();
        Ok(Self { is_chosen: true, ..Self::file(path).beside(&headers) })
    }

    /// With `files` in its folder too, under their own names, unless it has files of those names.
    pub fn beside<'a>(mut self, files: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        for file in files {
            let file = SourceFile::on_disk(file, file.parent().unwrap_or(file));
            if self.all_files().all(|own| own.name != file.name) {
                self.files.push(file);
            }
        }
        self
    }

    /// With `constants` filled in before it is built.
    pub fn with_constants(self, constants: Constants) -> Self {
        Self { constants, ..self }
    }

    /// The error for a fault of this program, if it is one of a problem's.
    pub fn fault(&self, message: String) -> Error {
        if self.is_chosen { Error::BadCall(message) } else { Error::Failed(message) }
    }

    /// The same only for the same files, with the same additions and limit.
    pub fn digest(&self) -> Result<String> {
        let mut parts = vec![format!("{:?}", (&self.constants, self.code_limit_kib)).into_bytes()];
        for file in self.all_files() {
            parts.extend([file.name.as_os_str().as_encoded_bytes().to_vec(), file.read()?]);
        }
        for (language, files) in self.included.iter() {
            parts.push(format!("{language} {}", files.digest()?).into());
        }
        Ok(cache::key(parts.iter().map(Vec::as_slice)))
    }

    fn all_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.main.iter().chain(&self.files)
    }

    /// The text of a tree that is one file, beside any headers, with the constants filled in.
    pub fn main_text(&self) -> Option<String> {
        let [only] = &self.files[..] else { return self.text_of(self.main.as_ref()?) };
        self.text_of(self.main.as_ref().unwrap_or(only))
    }

    fn text_of(&self, file: &SourceFile) -> Option<String> {
        let bytes = file.read().ok().filter(|bytes| bytes.len() as u64 <= MAX_SOURCE_MIB << 20)?;
        Some(self.constants.fill(decoded(&cleaned(&bytes)).0))
    }

    /// The files that its problem adds for `language`.
    pub(super) fn included_for(&self, language: &Language) -> Option<&Self> {
        let own = self.included.iter().find(|(code, _)| language.is_called(code));
        own.map(|(_, files)| files).or(self.included.get(OTHER_LANGUAGES))
    }

    /// The real folder that its files lie in.
    pub(super) fn folder_on_disk(&self) -> Option<PathBuf> {
        match self.main.as_ref().map(|main| &main.contents) {
            None if self.files.iter().all(|it| matches!(it.contents, Contents::InMemory(_))) => {
                None
            }
            None => self.path.canonicalize().ok(),
            Some(Contents::OnDisk(path)) => Some(path.canonicalize().ok()?.parent()?.to_owned()),
            Some(Contents::InMemory(_)) => None,
        }
    }

    /// Its language, if the judge has it.
    pub fn language<'a>(&self, languages: &'a Languages) -> Option<&'a Language> {
        if let Some(code) = &self.stated_language {
            return languages.0.values().find(|language| language.is_called(code));
        }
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

    /// The limit on its size that it is over, in words.
    pub(super) fn exceeded_limit(&self, languages: &Languages) -> Option<String> {
        let total: u64 = self.all_files().map(SourceFile::size).sum();
        if let Some(limit) = self.code_limit_kib.filter(|limit| total > limit << 10) {
            return Some(format!("{limit} KiB"));
        }
        let mut sources = self.all_files().filter(|file| languages.of(&file.name).is_some());
        sources
            .any(|file| file.size() > MAX_SOURCE_MIB << 20)
            .then(|| format!("{MAX_SOURCE_MIB} MiB"))
    }
}

/// Whether a package means the program at `path` by `name`.
pub fn is_called(path: &Path, name: &str) -> bool {
    [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()))
}

/// Whether `file` is what a build leaves behind.
pub fn is_leftover(file: &Path) -> bool {
    const EXTENSIONS: [&str; 8] = ["o", "obj", "class", "pyc", "exe", "gch", "ppu", "pdb"];
    file.ends_with("a.out")
        || file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known))
}

pub fn is_executable(path: &Path) -> bool {
    let mut start = [0; 2];
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
        && fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)).is_ok()
        // A script, ELF, or either kind of Mach-O.
        && matches!(&start, b"#!" | b"\x7fE" | b"\xcf\xfa" | b"\xca\xfe")
}
