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
use super::program::OwnSource;
use super::template::{Values, mentions};
use super::tree::{Changes, MAX_SOURCE_MIB, MadeFor, SourceFile, SourceTree};
use super::{debug, inspect, java, kotlin};

/// The name that a ready executable gets.
const PROGRAM: &str = "program";

/// Files by their names in the build folder.
#[derive(Clone, Default)]
pub struct Staged {
    pub files: Vec<(String, Vec<u8>)>,
    sources: Vec<String>,
    /// Those of the files that are its author's code, each with the path that the user knows.
    own_code: Vec<(String, PathBuf)>,
    /// The folder that the sources came from.
    pub origin: Option<PathBuf>,
    /// The user's name for the file or folder, without its extension.
    own_name: String,
    /// The encoding that they were saved in, if that is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    entry_point: Option<String>,
    /// Some file is neither source nor header.
    pub has_other_files: bool,
    /// It differs little from a program that builds, so only that one's way to build is tried.
    pub is_mutant: bool,
    /// The note of the fallback that this way needs.
    pub known_fallback: Option<String>,
}

/// The name of a lone source. Unless it keeps its `own`, that is a fixed one, which upsets no compiler.
fn source_name(language: &Language, extension: &str, text: &[u8], own: Option<&str>) -> String {
    match (&language.source, own) {
        (Some(template), _) if mentions([template], "{public_class}") => {
            let public = java::public_class(&String::from_utf8_lossy(text));
            let own = own.and_then(|own| Path::new(own).file_stem()?.to_str());
            let class = public.as_deref().filter(|name| name.len() < 200).or(own);
            Values::default().with("public_class", class.unwrap_or("Main")).text(template)
        }
        (_, Some(own)) if own.starts_with(char::is_alphanumeric) => own.to_owned(),
        (Some(fixed), _) => fixed.clone(),
        (None, _) => format!("solution.{extension}"),
    }
}

impl Staged {
    pub fn of(tree: &SourceTree, language: &Language, languages: &Languages) -> Result<Self> {
        let mut staged = Self {
            origin: tree.folder_on_disk(),
            own_name: tree.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            entry_point: tree.entry_point.clone(),
            ..Self::default()
        };
        let included = tree.included_for(language);
        if let Some(main) = &tree.main {
            let extension = languages.of(&main.name).map(|(_, extension)| extension);
            let extension = extension.filter(|&own| language.extensions.iter().any(|it| it == own));
            let (name, bytes) = match extension.or(language.extensions.first().map(String::as_str))
            {
                None => (PROGRAM.to_owned(), main.read()?),
                Some(extension) => {
                    let text = staged.as_text(&main.read()?, tree, language);
                    // Included files know it by its own name, and so does an entry point.
                    let keeps_name = included.is_some() || tree.entry_point.is_some();
                    let own = main.name.to_str().filter(|_| keeps_name);
                    (source_name(language, extension, &text, own), text)
                }
            };
            if included.is_none() {
                staged.entry_point.get_or_insert(name.clone());
            }
            if !language.extensions.is_empty() {
                staged.own_code.push((name.clone(), tree.path.clone()));
            }
            staged.sources.push(name.clone());
            staged.files.push((name, bytes));
        }
        let folder =
            if tree.main.is_some() { tree.path.with_file_name("") } else { tree.path.clone() };
        for file in &tree.files {
            if staged.add(file, tree, language, languages)? {
                staged.own_code.push((file.name.display().to_string(), folder.join(&file.name)));
            }
        }
        if let Some(included) = included {
            for file in &included.files {
                staged.add(file, included, language, languages)?;
            }
        }
        if language.includes.is_some() && staged.sources.len() > 1 {
            staged.drop_included_sources();
        }
        if let Some(changes) = &tree.changes {
            staged.apply(changes);
        }
        Ok(staged)
    }

    /// Built by itself too, such a source would define everything twice.
    fn drop_included_sources(&mut self) {
        let texts: Vec<_> =
            self.files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
        let included: Vec<_> =
            texts.iter().flat_map(|text| inspect::quoted_includes(text)).collect();
        let is_included = |source: &str| {
            included.iter().any(|it| Path::new(it).file_name() == Path::new(source).file_name())
        };
        let main = self.main().to_owned();
        self.sources.retain(|source| *source == main || !is_included(source));
    }

    fn apply(&mut self, changes: &Changes) {
        for (name, text) in &changes.files {
            self.files.retain(|(other, _)| other != name);
            self.files.push((name.clone(), text.clone().into()));
        }
        self.entry_point = changes.entry_class.clone().or(self.entry_point.take());
        (self.is_mutant, self.known_fallback) = (true, changes.fallback.clone());
    }

    /// As its author saw it, in UTF-8 with LF line ends and the constants filled in.
    fn as_text(&mut self, bytes: &[u8], tree: &SourceTree, language: &Language) -> Vec<u8> {
        let bytes = cleaned(bytes);
        let (text, encoding) = decoded(&bytes);
        if encoding != UTF_8 {
            self.encoding.get_or_insert(encoding);
            if language.declares_encoding && inspect::declares_other_encoding(&text) {
                return bytes;
            }
        }
        match tree.made_for {
            MadeFor::Windows => text.replace("%I64", "%ll").into(),
            _ => tree.constants.fill(text).into(),
        }
    }

    /// Adds `file` of `tree`, in place of any other of its name, and tells whether it is code.
    fn add(
        &mut self,
        file: &SourceFile,
        tree: &SourceTree,
        language: &Language,
        languages: &Languages,
    ) -> Result<bool> {
        let name = (file.name.to_str()).with_context(|| {
            format!("{} needs a UTF-8 name", shown(&tree.path.join(&file.name)))
        })?;
        let (bytes, its_language) = (file.read()?, languages.of(&file.name));
        let is_code = its_language.is_some() || is_header(&file.name);
        let is_small = bytes.len() as u64 <= MAX_SOURCE_MIB << 20;
        let is_text = is_small && (is_code || str::from_utf8(&bytes).is_ok());
        let bytes = if is_text { self.as_text(&bytes, tree, language) } else { bytes };
        self.files.retain(|(other, _)| other != name);
        self.own_code.retain(|(other, _)| other != name);
        self.files.push((name.to_owned(), bytes));
        self.has_other_files |= !is_code;
        if its_language.is_some_and(|(own, _)| own.key == language.key) && !self.is_source(name) {
            // A name that starts with `-` or `@` must not be taken for an option.
            self.sources.push(format!("./{name}"));
        }
        Ok(is_code)
    }

    /// Adds files of the judge's own. One in C is built with the sources.
    pub fn add_ours(&mut self, files: Vec<(String, &str)>) {
        for (name, text) in files {
            if name.ends_with(".c") {
                self.sources.push(name.clone());
            }
            self.files.push((name, text.into()));
        }
    }

    pub fn own_sources(&self) -> Vec<OwnSource> {
        let source = |(name, path): &(String, PathBuf)| {
            let (_, bytes) = self.files.iter().find(|(other, _)| other == name)?;
            Some(OwnSource { name: name.clone(), path: path.clone(), text: decoded(bytes).0 })
        };
        self.own_code.iter().filter_map(source).collect()
    }

    pub fn single(name: String, bytes: Vec<u8>) -> Self {
        Self { sources: vec![name.clone()], files: vec![(name, bytes)], ..Self::default() }
    }

    /// The name of the source to start from.
    pub fn main(&self) -> &str {
        let topmost = |fits: &dyn Fn(&Path) -> bool| {
            let fitting = self.sources.iter().filter(|name| fits(Path::new(name)));
            fitting.min_by_key(|name| name.trim_start_matches("./").matches('/').count())
        };
        let has_stem = |wanted| {
            topmost(&|name| name.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
        };
        let stated =
            self.entry_point.as_ref().and_then(|entry| topmost(&|name| name.ends_with(entry)));
        let main = stated.or(has_stem("__main__")).or(has_stem("main")).or(topmost(&|_| true));
        main.map_or("", String::as_str)
    }

    /// The name that a lone source has got.
    pub fn first_source(&self) -> &str {
        self.sources.first().map_or("", String::as_str)
    }

    fn is_source(&self, name: &str) -> bool {
        self.sources.iter().any(|source| source.trim_start_matches("./") == name)
    }

    /// The name and text of each source.
    fn named_texts(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let sources = self.files.iter().filter(|(name, _)| {
            self.is_source(name) && name != PROGRAM && !name.starts_with(debug::FOLDER)
        });
        sources.map(|(name, bytes)| (name.as_str(), String::from_utf8_lossy(bytes)))
    }

    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.named_texts().map(|(_, text)| text)
    }

    /// Whether any of its files holds one of `words`.
    pub fn has_any(&self, words: &[String]) -> bool {
        let mut texts = self.files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    }

    /// The class to start from, if the sources are Java or Kotlin and have one.
    pub fn main_class(&self) -> Option<String> {
        if let Some(class) = self.entry_point.as_ref().filter(|entry| !self.is_source(entry)) {
            return Some(class.clone());
        }
        let main = self.main().trim_start_matches("./");
        if !main.ends_with(".kt") {
            let is_stated = |(name, _): &(&str, _)| self.entry_point.is_some() && *name == main;
            let stated: Vec<_> =
                self.named_texts().filter(is_stated).map(|(_, text)| text).collect();
            let of_all = || java::main_class(&self.texts().collect::<Vec<_>>(), &self.own_name);
            return java::main_class(&stated, &self.own_name).or_else(of_all);
        }
        let mut sources: Vec<_> = self.named_texts().collect();
        sources.sort_by_key(|(name, _)| *name != main);
        sources.iter().find_map(|(name, text)| kotlin::main_class(name, text))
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
