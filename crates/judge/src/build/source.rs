//! A program's files, read and named as its language's tools want them.

use std::borrow::Cow;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use knight_gen::files::{cleaned, decoded, read};
use knight_gen::terminal::shown;

use super::includes::is_header;
use super::language::{EXECUTABLE, Language, Languages, SCRIPTS};
use super::template::{Values, mentions};
use super::{inspect, java};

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
        files.retain(|file| is_header(file));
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

    /// A text file as its author saw it, in UTF-8 with LF line ends and the constants filled in;
    /// and the encoding that it was saved in.
    fn text(&self, file: &Path, language: &Language) -> Result<(Vec<u8>, &'static Encoding)> {
        let bytes = cleaned(&read(file, MAX_OTHER_FILE_MIB)?);
        let (text, encoding) = decoded(&bytes);
        if encoding != UTF_8
            && language.declares_encoding
            && inspect::declares_other_encoding(&text)
        {
            return Ok((bytes, encoding));
        }
        let fill = |text: String, (name, value): &(String, String)| text.replace(name, value);
        Ok((self.constants.iter().fold(text, fill).into(), encoding))
    }

    pub fn stage(&self, language: &Language, languages: &Languages) -> Result<Staged> {
        let mut staged = match languages.of(&self.path) {
            _ if self.path.is_dir() => Staged::default(),
            Some((_, extension)) => {
                let (text, encoding) = self.text(&self.path, language)?;
                let encoding = (encoding != UTF_8).then_some(encoding);
                Staged { encoding, ..Staged::text(language, extension, text) }
            }
            None => Staged::single(PROGRAM.to_owned(), read(&self.path, MAX_OTHER_FILE_MIB)?),
        };
        for file in &self.files {
            let name = file.strip_prefix(&self.path).ok().or(file.file_name().map(Path::new));
            let name = name
                .and_then(Path::to_str)
                .with_context(|| format!("{} needs a UTF-8 name", shown(file)))?;
            let mut bytes = read(file, MAX_OTHER_FILE_MIB)?;
            let is_source = languages.of(file).is_some();
            let is_small = bytes.len() as u64 <= MAX_SOURCE_MIB << 20;
            if is_source || (is_small && (is_header(file) || str::from_utf8(&bytes).is_ok())) {
                let encoding;
                (bytes, encoding) = self.text(file, language)?;
                staged.encoding = staged.encoding.or((encoding != UTF_8).then_some(encoding));
            }
            staged.files.push((name.to_owned(), bytes));
            // A name that starts with `-` or `@` must not be taken for an option.
            staged.sources.extend(is_source.then(|| format!("./{name}")));
        }
        let real = self.path.canonicalize()?;
        staged.origin = if real.is_dir() { Some(real) } else { real.parent().map(Path::to_owned) };
        staged.own_name = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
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
    /// The folder that the sources came from.
    pub origin: Option<PathBuf>,
    /// The user's name for the file or folder, without its extension.
    own_name: String,
    /// The encoding that they were saved in, if that is not UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl Staged {
    pub fn single(name: String, bytes: Vec<u8>) -> Self {
        Self { sources: vec![name.clone()], files: vec![(name, bytes)], ..Self::default() }
    }

    /// One source under a fixed name, so that no file name can upset a compiler.
    pub fn text(language: &Language, extension: &str, text: Vec<u8>) -> Self {
        let name = language.source.as_ref().map_or(format!("solution.{extension}"), |template| {
            let public =
                java::public_class(&String::from_utf8_lossy(&text)).filter(|name| name.len() < 200);
            Values::default()
                .with("public_class", public.as_deref().unwrap_or("Main"))
                .text(template)
        });
        Self::single(name, text)
    }

    /// A program from the language's own row.
    pub fn sample(language: &Language, text: &str) -> Option<Self> {
        Some(Self::text(language, language.extensions.first()?, text.into()))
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

    /// The class to start from, if the sources are Java and have one.
    pub fn main_class(&self) -> Option<String> {
        java::main_class(&self.texts().collect::<Vec<_>>(), &self.own_name)
    }

    /// `values` with `{sources}`, `{main}` and, if `command` asks for it, `{main_class}`.
    pub fn describe(&self, values: Values, command: &[String]) -> Values {
        let values = values.with_list("sources", self.sources.clone()).with("main", self.main());
        match mentions(command, "{main_class}") {
            true => values.with("main_class", self.main_class().as_deref().unwrap_or("Main")),
            false => values,
        }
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
