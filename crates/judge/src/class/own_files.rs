//! The source files of one hand-in, under the names that their student meant.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use knight_gen::support::files::{Links, Listing, decoded_names, extract, is_archive, read, walk};
use knight_gen::support::terminal::spelled;

use super::download::HandIn;
use super::file_name::FileName;
use super::naming::System;
use crate::build::cache::Cache;
use crate::build::language::Languages;
use crate::build::{BUILD_FOLDERS, MAX_SOURCE_MIB, is_header, is_leftover};

const MAX_UNPACKED_MIB: u64 = 256;
const MAX_ZIPS: usize = 8;
const MAX_SOURCES: usize = 200;
const MAX_SOURCES_MIB: usize = 16;
const CLOSED_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];
const OTHER_LANGUAGES: [&str; 14] =
    ["rb", "hs", "php", "swift", "scala", "ts", "lua", "m", "r", "pl", "jl", "dart", "zig", "ml"];
/// Any other file may be a program under an odd name, or typed into the course system.
const NO_PROGRAMS: &str = "pdf doc docx odt rtf pages ppt pptx xls xlsx csv ipynb md tex \
    png jpg jpeg gif heic bmp svg mp4 mov in out ans log json yml yaml toml xml iml sln vcxproj cbp";
const NO_PROGRAMS_BY_STEM: [&str; 5] =
    ["readme", "license", "makefile", "cmakelists", "dockerfile"];
const EDITORS_FILES: [&str; 5] = ["~", "#", ".bak", ".swp", ".orig"];
const TOOLS_SOURCES: [&str; 3] =
    ["tempCodeRunnerFile.", "AssemblyInfo.cs", "AssemblyAttributes.cs"];

#[derive(Default)]
pub struct OwnFiles {
    /// By their plain names. Of several versions of one, only the last.
    pub sources: BTreeMap<PathBuf, OwnFile>,
    /// The names of the other files, but for leftovers.
    pub others: Vec<String>,
    /// What could not be used, and why.
    pub remarks: Vec<String>,
    /// It holds something that may be a program, and that only its teacher can get at.
    pub needs_teacher: bool,
    /// One of the other files is in a language that the judge lacks.
    pub has_other_language: bool,
    /// One is not known to be something else than a program.
    pub has_unknown_file: bool,
    zips: usize,
}

pub struct OwnFile {
    /// As it was handed in.
    pub given_name: String,
    pub bytes: Vec<u8>,
    /// Those that it takes the place of.
    pub older_versions: Vec<String>,
    version: u32,
}

struct Collector<'a> {
    files: OwnFiles,
    languages: &'a Languages,
    cache: &'a Cache,
    is_from_canvas: bool,
}

impl OwnFiles {
    /// An error is not its student's fault.
    pub fn of(hand_in: &HandIn, languages: &Languages, cache: &Cache) -> Result<Self> {
        let is_from_canvas = hand_in.label.system == System::Canvas;
        let mut collector = Collector { files: Self::default(), languages, cache, is_from_canvas };
        let parts = hand_in.parts.iter().map(|(path, name)| (path.clone(), name.into()));
        let (folders, files): (Vec<(_, PathBuf)>, _) = parts.partition(|(path, _)| path.is_dir());
        folders.iter().try_for_each(|(folder, name)| collector.add_folder(folder, name))?;
        collector.add_files(&files)?;
        Ok(collector.files)
    }

    fn leave_to_teacher(&mut self, remark: String) {
        self.needs_teacher = true;
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}

impl Collector<'_> {
    /// `name` is its place in the hand-in.
    fn add_folder(&mut self, folder: &Path, name: &Path) -> Result<()> {
        let Listing { files, refused } = walk(folder, Links::Inside, &BUILD_FOLDERS)?;
        let within = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_owned();
        for (path, reason) in &refused {
            let name = spelled(&name.join(within(path)));
            self.files.leave_to_teacher(format!("{name} was not read: {reason}"));
        }
        let names = decoded_names(&Vec::from_iter(files.iter().map(within)));
        self.add_files(&Vec::from_iter(
            files.into_iter().zip(names.iter().map(|own| name.join(own))),
        ))
    }

    /// Each with its place in the hand-in. Of several versions of a zip, only the last is opened.
    fn add_files(&mut self, files: &[(PathBuf, PathBuf)]) -> Result<()> {
        let zips = files.iter().filter(|(path, _)| is_archive(path));
        let zips: Vec<_> = zips.map(|(_, name)| self.plain(name)).collect();
        for (path, name) in files {
            let (plain, version) = self.plain(name);
            match zips.iter().any(|(other, its_version)| *other == plain && *its_version > version)
            {
                true => self.files.remarks.push(format!("{} has a later version", spelled(name))),
                false => self.add_file(path, name)?,
            }
        }
        Ok(())
    }

    /// `name` as a [`FileName`], with its version.
    fn plain(&self, name: &Path) -> (PathBuf, u32) {
        let has_dashes = self.is_from_canvas && name.iter().count() == 1;
        let last = name.file_name().unwrap_or_default().to_string_lossy();
        let FileName { plain, version } = FileName::of(&last, has_dashes, self.languages);
        (name.with_file_name(plain), version)
    }

    fn add_file(&mut self, path: &Path, name: &Path) -> Result<()> {
        let (given_name, last) =
            (spelled(name), name.file_name().unwrap_or_default().to_string_lossy());
        let (plain, version) = self.plain(name);
        let has_extension = |known: &[&str]| {
            known.iter().any(|it| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
        };
        let sources = &mut self.files.sources;
        if is_leftover(name)
            || EDITORS_FILES.iter().any(|end| last.ends_with(end))
            || TOOLS_SOURCES.iter().any(|part| last.contains(part))
        {
            return Ok(());
        } else if is_archive(path) {
            return self.add_zip(path, name);
        } else if has_extension(&CLOSED_ARCHIVES) {
            self.files.leave_to_teacher(format!("{given_name} is no zip, so it was not opened"));
        } else if self.languages.of(&plain).is_none() && !is_header(&plain) {
            self.files.has_other_language |= has_extension(&OTHER_LANGUAGES);
            let stem = name.file_stem().unwrap_or_default();
            self.files.has_unknown_file |=
                !has_extension(&Vec::from_iter(NO_PROGRAMS.split_whitespace()))
                    && !NO_PROGRAMS_BY_STEM.iter().any(|known| stem.eq_ignore_ascii_case(known));
            self.files.others.push(given_name);
        } else if path.metadata()?.len() > MAX_SOURCE_MIB << 20 {
            self.files.remarks.push(format!("{given_name} is larger than {MAX_SOURCE_MIB} MiB"));
        } else if sources.len() >= MAX_SOURCES
            || sources.values().map(|file| file.bytes.len()).sum::<usize>() >= MAX_SOURCES_MIB << 20
        {
            let limits = format!("{MAX_SOURCES} sources or {MAX_SOURCES_MIB} MiB");
            self.files.leave_to_teacher(format!("only the first {limits} were read"));
        } else {
            let bytes = read(path, MAX_SOURCE_MIB)?;
            let mut last = OwnFile { given_name, bytes, older_versions: Vec::new(), version };
            if let Some(mut other) = sources.remove(&plain) {
                if other.version > last.version {
                    std::mem::swap(&mut last, &mut other);
                }
                last.older_versions.extend(other.older_versions);
                last.older_versions.push(other.given_name);
            }
            sources.insert(plain, last);
        }
        Ok(())
    }

    /// Its files go in a folder of its name.
    fn add_zip(&mut self, path: &Path, name: &Path) -> Result<()> {
        self.files.zips += 1;
        if self.files.zips > MAX_ZIPS {
            self.files.leave_to_teacher(format!("only the first {MAX_ZIPS} zips were opened"));
            return Ok(());
        }
        let scratch = self.cache.temporary()?;
        match extract(path, scratch.path(), MAX_UNPACKED_MIB) {
            Ok(()) => self.add_folder(scratch.path(), &name.with_extension("")),
            Err(error) => {
                let cause = error.root_cause().to_string();
                let cause = cause.replace(&format!("{}/", scratch.path().display()), "");
                self.files
                    .leave_to_teacher(format!("{} cannot be unpacked: {cause}", spelled(name)));
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests;
