//! Which of a student's files make the program. docs/teacher.md states the rule.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use knight_gen::support::files::cleaned;

use super::includes::with_exact_includes;
use super::own_files::OwnFiles;
use super::source::Source;
use crate::build::language::{Language, Languages};
use crate::build::{SourceTree, cache};

const MAIN_STEMS: [&str; 3] = ["main", "solution", "program"];

pub struct ChosenProgram<'a> {
    pub language: &'a Language,
    /// The file that it starts from, as that was handed in.
    pub name: String,
    /// The first that builds counts: with the files that it may need, and then without other sources.
    pub attempts: Vec<SourceTree>,
    /// All the files of the first attempt, by their plain names.
    pub files: Vec<(PathBuf, String)>,
    /// The names of the other programs, and of older versions.
    pub rivals: Vec<String>,
    /// Its student's build tool may use sources that none of the attempts has.
    pub leaves_out_helpers: bool,
    /// The same only for the same files.
    pub digest: String,
}

/// `None` if no file is in a language of the judge. `problem` is the problem's own name.
pub fn choose<'a>(
    files: &'a OwnFiles,
    problem: &str,
    languages: &'a Languages,
) -> Option<ChosenProgram<'a>> {
    let sources =
        files.sources.iter().map(|(name, file)| Source::new(name, &file.bytes, languages));
    let all = &Vec::from_iter(sources);
    let needed_by =
        |one: &Source| Vec::from_iter((0..all.len()).filter(|&it| one.needs(&all[it], all)));
    let needs: Vec<_> = all.iter().map(needed_by).collect();
    let parts_of =
        |first| Vec::from_iter(reached_from(first, &needs).into_iter().map(|it| &all[it]));
    let rank = |&number: &usize| {
        let one = &all[number];
        let reads_input = parts_of(number).iter().any(|part| part.reads_input);
        let is_used = all.iter().any(|other| !other.is_side_work && other.uses(one));
        let is_work = (one.can_start, reads_input, !one.is_side_work, !is_used);
        let stem = one.stem().to_lowercase();
        let is_named = (stem == problem.to_lowercase(), MAIN_STEMS.contains(&&*stem));
        (is_work, is_named, version_in(&stem), Reverse(one.name.iter().count()), one.code.len())
    };
    let parts =
        parts_of((0..all.len()).rev().filter(|&it| all[it].language.is_some()).max_by_key(rank)?);
    let (first, language) = (parts[0], parts[0].language?);

    let left_out = || all.iter().filter(|one| parts.iter().all(|part| part.name != one.name));
    let rivals =
        left_out().filter(|one| one.can_start).map(|one| &files.sources[one.name].given_name);
    let is_helper = |one: &Source| one.language.is_some() && !one.can_start && !one.is_side_work;
    let older = parts.iter().flat_map(|part| &files.sources[part.name].older_versions);
    let name = files.sources[first.name].given_name.clone();

    let alone: Vec<_> =
        parts.iter().copied().filter(|it| it.name == first.name || first.uses(it)).collect();
    let attempts = if alone.len() < parts.len() { vec![&parts, &alone] } else { vec![&parts] };
    let named =
        parts.iter().flat_map(|part| [part.name.as_os_str().as_encoded_bytes(), part.bytes]);
    Some(ChosenProgram {
        language,
        attempts: attempts.into_iter().map(|parts| tree(language, parts)).collect(),
        files: parts.iter().map(|part| (part.name.to_owned(), part.text.clone())).collect(),
        rivals: rivals.chain(older).cloned().collect(),
        leaves_out_helpers: left_out().any(is_helper),
        digest: cache::key(named),
        name,
    })
}

/// The number of a name such as `sum_v2`.
fn version_in(stem: &str) -> Option<u32> {
    let (name, number) = stem.rsplit_once('v')?;
    number.parse().ok().filter(|_| !name.ends_with(char::is_alphabetic))
}

/// The first of `parts` is the one to start from. They keep their places below the folder that holds all.
fn tree(language: &Language, parts: &[&Source]) -> SourceTree {
    let folder = parts[0].name.parent().unwrap_or(Path::new(""));
    let root = folder.ancestors().find(|above| parts.iter().all(|it| it.name.starts_with(above)));
    let root = root.unwrap_or(Path::new(""));
    let names: Vec<_> =
        parts.iter().map(|it| it.name.strip_prefix(root).unwrap_or(it.name)).collect();
    let file = |(part, name): (&&Source, &&Path)| {
        if !part.is_of_c() {
            return (name.to_path_buf(), part.bytes.to_vec());
        }
        let text = with_exact_includes(&cleaned(part.bytes), name, &names);
        if part.key() != "c" || language.key != "cpp" || parts.iter().any(|it| it.uses(part)) {
            return (name.to_path_buf(), text);
        }
        // Only a program's own language is compiled, and C is nearly C++.
        let linkage =
            if parts.iter().any(|it| it.code.contains("extern \"C\"")) { "C" } else { "C++" };
        let start = format!("extern \"{linkage}\" {{\n#line 1\n");
        (name.with_extension("c.cpp"), [start.as_bytes(), &text, b"\n}\n"].concat())
    };
    SourceTree::of_files(root, language, parts.iter().zip(&names).map(file).collect())
}

/// `first`, and all that it `needs` in turn.
fn reached_from(first: usize, needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut reached, mut is_reached, mut done) = (vec![first], vec![false; needs.len()], 0);
    is_reached[first] = true;
    while let Some(&one) = reached.get(done) {
        reached
            .extend(needs[one].iter().filter(|&&it| !std::mem::replace(&mut is_reached[it], true)));
        done += 1;
    }
    reached
}

#[cfg(test)]
mod tests;
