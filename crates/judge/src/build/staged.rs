//! A program's files, read and named as its language's tools want them.

use std::borrow::Cow;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use knight_gen::support::files::{cleaned, decoded};
use knight_gen::support::terminal::shown;

use super::includes::is_header;
use super::language::{Language, Languages};
use super::template::{Values, mentions};
use super::tree::{MAX_SOURCE_MIB, SourceTree};
use super::{inspect, java};

/// The name that a ready executable gets.
const PROGRAM: &str = "program";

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
    pub fn of(tree: &SourceTree, language: &Language, languages: &Languages) -> Result<Self> {
        let mut encodings = Vec::new();
        // As its author saw it, in UTF-8 with LF line ends and the constants filled in.
        let mut as_text = |bytes: &[u8]| {
            let bytes = cleaned(bytes);
            let (text, encoding) = decoded(&bytes);
            encodings.push(encoding);
            let is_declared = language.declares_encoding && inspect::declares_other_encoding(&text);
            if encoding != UTF_8 && is_declared { bytes } else { tree.constants.fill(text).into() }
        };
        let mut staged = match &tree.main {
            None => Self::default(),
            Some(main) => match languages.of(&main.name) {
                Some((_, extension)) => Self::text(language, extension, as_text(&main.read()?)),
                None => Self::single(PROGRAM.to_owned(), main.read()?),
            },
        };
        for file in &tree.files {
            let name = file.name.to_str().with_context(|| {
                format!("{} needs a UTF-8 name", shown(&tree.path.join(&file.name)))
            })?;
            let (bytes, is_source) = (file.read()?, languages.of(&file.name).is_some());
            let is_small = bytes.len() as u64 <= MAX_SOURCE_MIB << 20;
            let is_text =
                is_small && (is_source || is_header(&file.name) || str::from_utf8(&bytes).is_ok());
            staged.files.push((name.to_owned(), if is_text { as_text(&bytes) } else { bytes }));
            if is_source {
                // A name that starts with `-` or `@` must not be taken for an option.
                staged.sources.push(format!("./{name}"));
            }
        }
        Ok(Self {
            origin: tree.folder_on_disk(),
            own_name: tree.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            encoding: encodings.into_iter().find(|&encoding| encoding != UTF_8),
            ..staged
        })
    }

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
