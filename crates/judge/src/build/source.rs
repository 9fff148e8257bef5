//! A program's files, read and named as its language's tools want them.

use std::borrow::Cow;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use knight_gen::files::{cleaned, read};
use knight_gen::terminal::shown;

use super::inspect;
use super::language::{EXECUTABLE, Language, Languages, SCRIPTS};
use super::template::Values;

pub const MAX_SOURCE_MIB: u64 = 1;
/// The name that a ready executable gets.
const PROGRAM: &str = "program";
const MAX_OTHER_FILE_MIB: u64 = 256;

/// Where a program is: one file, or a folder of them.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    /// For a folder, the files in it. For a file, any headers beside it that it may include.
    pub files: Vec<PathBuf>,
    /// Texts to replace before building.
    pub constants: Vec<(String, String)>,
}

impl Source {
    pub fn file(path: PathBuf) -> Self {
        Self { path, files: Vec::new(), constants: Vec::new() }
    }

    /// A file with the headers beside it, as a generator that includes `testlib.h` needs.
    pub fn with_headers(path: PathBuf) -> Result<Self> {
        let beside = fs::read_dir(std::path::absolute(&path)?.parent().unwrap_or(&path))?;
        let mut files: Vec<PathBuf> = beside.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| {
            file.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
        });
        files.sort();
        Ok(Self { files, ..Self::file(path) })
    }

    /// Its language, if the judge has it.
    pub fn language<'a>(&self, languages: &'a Languages) -> Option<&'a Language> {
        if !self.path.is_dir() {
            let by_extension = languages.of(&self.path).map(|(language, _)| language);
            return by_extension
                .or_else(|| is_executable(&self.path).then(|| &languages.0[EXECUTABLE]));
        }
        if ["build", "run"].iter().any(|script| self.files.contains(&self.path.join(script))) {
            return Some(&languages.0[SCRIPTS]);
        }
        let mut found = self.files.iter().filter_map(|file| Some(languages.of(file)?.0));
        found.next().filter(|first| found.all(|other| other.key == first.key))
    }

    pub fn is_too_large(&self, languages: &Languages) -> bool {
        let mut sources =
            self.files.iter().chain([&self.path]).filter(|file| languages.of(file).is_some());
        sources
            .any(|file| file.metadata().is_ok_and(|metadata| metadata.len() > MAX_SOURCE_MIB << 20))
    }

    /// A text file as saved on Unix, with the constants filled in.
    fn text(&self, file: &Path) -> Result<Vec<u8>> {
        let fill = |text: String| {
            self.constants.iter().fold(text, |text, (name, value)| text.replace(name, value))
        };
        let text = String::from_utf8(cleaned(&read(file, MAX_SOURCE_MIB)?));
        Ok(text.map_or_else(|error| error.into_bytes(), |text| fill(text).into()))
    }

    pub fn stage(&self, language: &Language, languages: &Languages) -> Result<Staged> {
        let mut staged = match languages.of(&self.path) {
            _ if self.path.is_dir() => Staged::default(),
            Some((_, extension)) => Staged::text(language, extension, self.text(&self.path)?),
            None => Staged::single(PROGRAM.to_owned(), read(&self.path, MAX_OTHER_FILE_MIB)?),
        };
        for file in &self.files {
            let name = file.strip_prefix(&self.path).ok().or(file.file_name().map(Path::new));
            let name = name
                .and_then(Path::to_str)
                .with_context(|| format!("{} needs a UTF-8 name", shown(file)))?;
            let bytes = read(file, MAX_OTHER_FILE_MIB)?;
            let is_source = languages.of(file).is_some();
            let is_text = is_source
                || (bytes.len() as u64 <= MAX_SOURCE_MIB << 20 && str::from_utf8(&bytes).is_ok());
            staged.files.push((name.to_owned(), if is_text { self.text(file)? } else { bytes }));
            // A name that starts with `-` or `@` must not be taken for an option.
            staged.sources.extend(is_source.then(|| format!("./{name}")));
        }
        Ok(staged)
    }
}

pub fn is_executable(path: &Path) -> bool {
    let mut start = [0; 2];
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
        && fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)).is_ok()
        // A script, ELF, or either kind of Mach-O.
        && matches!(&start, b"#!" | b"\x7fE" | b"\xcf\xfa" | b"\xca\xfe")
}

/// Files by their names in the build folder.
#[derive(Default)]
pub struct Staged {
    pub files: Vec<(String, Vec<u8>)>,
    sources: Vec<String>,
}

impl Staged {
    pub fn single(name: String, bytes: Vec<u8>) -> Self {
        Self { sources: vec![name.clone()], files: vec![(name, bytes)] }
    }

    /// One source under a fixed name, so that no file name can upset a compiler.
    pub fn text(language: &Language, extension: &str, text: Vec<u8>) -> Self {
        let name = language.source.as_ref().map_or(format!("solution.{extension}"), |template| {
            let public = inspect::classes(&String::from_utf8_lossy(&text))
                .public
                .filter(|name| name.len() < 200);
            Values::default()
                .with("public_class", public.as_deref().unwrap_or("Main"))
                .text(template)
        });
        Self::single(name, text)
    }

    /// The name of the source to start from.
    pub fn main(&self) -> &str {
        let is_main = |name: &&String| {
            Path::new(name)
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
        };
        self.sources.iter().find(is_main).or(self.sources.first()).map_or("", String::as_str)
    }

    fn is_source(&self, name: &str) -> bool {
        self.sources.iter().any(|source| source.trim_start_matches("./") == name)
    }

    /// The text of each source.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let sources = self.files.iter().filter(|(name, _)| self.is_source(name) && name != PROGRAM);
        sources.map(|(_, bytes)| String::from_utf8_lossy(bytes))
    }

    /// The same with U+FFFD for whatever is not UTF-8 in a source, if there is any such thing.
    pub fn as_utf8(&self) -> Option<Self> {
        let mend = |(name, bytes): &(String, Vec<u8>)| match self.is_source(name) {
            true => (name.clone(), String::from_utf8_lossy(bytes).into_owned().into()),
            false => (name.clone(), bytes.clone()),
        };
        let files: Vec<_> = self.files.iter().map(mend).collect();
        (files != self.files).then(|| Self { files, sources: self.sources.clone() })
    }

    /// `values` with `{sources}`, `{main}` and `{main_class}`.
    pub fn describe(&self, values: Values) -> Values {
        let main_class = self.texts().find_map(|text| inspect::classes(&text).main);
        values
            .with_list("sources", self.sources.clone())
            .with("main", self.main())
            .with("main_class", main_class.as_deref().unwrap_or("Main"))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, bytes)?;
            fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
        }
        Ok(())
    }
}
