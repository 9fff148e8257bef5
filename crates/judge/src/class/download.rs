//! Sorts what a download holds by who handed it in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use knight_gen::support::files::{decoded_name, is_hidden};
use knight_gen::support::terminal::shown;

use super::naming::{Label, System};
use super::out_folder;
use super::own_files::FileName;
use crate::build::is_header;
use crate::build::language::Languages;

const MAX_ENTRIES: usize = 100_000;
/// In a plain folder, files with these stems or extensions are the teacher's or the system's.
const NOBODYS_STEMS: [&str; 4] = ["readme", "index", "thumbs", "desktop"];
const NOBODYS_EXTENSIONS: [&str; 3] = ["csv", "xls", "xlsx"];
const PROGRAM_STEMS: [&str; 3] = ["main", "solution", "program"];

pub struct Download {
    pub hand_ins: Vec<HandIn>,
    /// What belongs to nobody, each with the reason.
    pub passed_over: Vec<(PathBuf, String)>,
}

#[derive(Clone)]
pub struct HandIn {
    pub label: Label,
    /// Each file or folder, with the student's own name for it.
    pub parts: Vec<(PathBuf, String)>,
}

struct Entry {
    path: PathBuf,
    name: String,
    is_folder: bool,
}

impl Download {
    /// `ours` are files and folders that may lie among the hand-ins without being one.
    pub fn read(root: &Path, ours: &[&Path], languages: &Languages) -> Result<Self> {
        let ours: Vec<_> = ours.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let (mut root, mut all) = (root.to_owned(), entries(root, &ours)?);
        while let [Entry { path, name, is_folder: true }] = &all[..]
            && Label::of_system(name).is_none()
            && let inner = entries(path, &ours)?
            && holds_a_class(name, &inner)
        {
            (root, all) = (path.clone(), inner);
        }
        let named = all.iter().filter(|entry| Label::of_system(&entry.name).is_some()).count();
        let is_named_by_system = named > 0 && 2 * named >= all.len();
        let assignment = classroom_prefix(&root, &all);

        let (mut by_student, mut passed_over) = (BTreeMap::new(), Vec::new());
        for Entry { path, name, is_folder } in all {
            let file = FileName::of(&name, false, languages);
            let login = assignment.as_ref().and_then(|prefix| name.strip_prefix(prefix));
            let label = match (Label::of_system(&name).filter(|_| is_named_by_system), login) {
                (Some(label), _) => label,
                (_, Some(login)) => {
                    Label::of_classroom(if is_folder { login } else { stem(login) })
                }
                _ if is_folder => Label::plain(&name, ""),
                _ if languages.of(file.plain.as_ref()).is_none() && is_nobodys(&file.plain) => {
                    passed_over.push((path, "not a hand-in".to_owned()));
                    continue;
                }
                _ => Label::plain(stem(&file.plain), &name),
            };
            let own_name =
                if label.file.is_empty() && !is_folder { name } else { label.file.clone() };
            let key = (label.name.clone(), label.id.clone(), label.system);
            by_student
                .entry(key)
                .or_insert(HandIn { label, parts: Vec::new() })
                .parts
                .push((path, own_name));
        }
        let mut hand_ins = Vec::from_iter(by_student.into_values());
        drop_shared_ids(&mut hand_ins);
        Ok(Self { hand_ins, passed_over })
    }
}

fn entries(folder: &Path, ours: &[PathBuf]) -> Result<Vec<Entry>> {
    let cannot_read = || format!("cannot read {}", shown(folder));
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).with_context(cannot_read)? {
        ensure!(
            all.len() < MAX_ENTRIES,
            "{} holds more than {MAX_ENTRIES} hand-ins",
            shown(folder)
        );
        let entry = entry.with_context(cannot_read)?;
        let path = entry.path();
        let is_ours = path.join(out_folder::OWN).is_dir()
            || path.canonicalize().is_ok_and(|real| ours.contains(&real));
        if !is_hidden(&path) && !is_ours {
            all.push(Entry {
                name: decoded_name(&entry.file_name()),
                is_folder: path.is_dir(),
                path,
            });
        }
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

/// Whether a lone folder is only wrapped around the hand-ins, and not itself that of one student.
fn holds_a_class(name: &str, inner: &[Entry]) -> bool {
    let is_part_of_a_program = |entry: &Entry| {
        is_header(&entry.path)
            || entry.name == "src"
            || PROGRAM_STEMS.contains(&&*stem(&entry.name).to_lowercase())
    };
    name.ends_with("-submissions")
        || inner.iter().any(|entry| Label::of_system(&entry.name).is_some())
        || !inner.iter().any(is_part_of_a_program)
            && (inner.len() > 1 || inner.iter().any(|entry| entry.is_folder))
}

/// GitHub Classroom clones `ASSIGNMENT-LOGIN` into `ASSIGNMENT-submissions`.
fn classroom_prefix(root: &Path, all: &[Entry]) -> Option<String> {
    let folders: Vec<_> = all.iter().filter(|entry| entry.is_folder).collect();
    let is_shared = |prefix: &&str| folders.iter().all(|folder| folder.name.starts_with(prefix));
    let own_name = decoded_name(root.canonicalize().ok()?.file_name()?);
    let stated = own_name.strip_suffix("submissions").filter(|prefix| prefix.ends_with('-'));
    let is_repository =
        |it: &&Entry| [".git", ".github"].iter().any(|own| it.path.join(own).exists());
    let first = &folders.first()?.name;
    let shared = first.rmatch_indices('-').map(|(dash, _)| &first[..=dash]).find(is_shared);
    let shared = shared.filter(|_| folders.len() > 1 && folders.iter().any(is_repository));
    stated.filter(is_shared).or(shared).map(String::from)
}

fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_nobodys(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension = name.rsplit('.').next().unwrap_or_default();
    NOBODYS_STEMS.contains(&stem(&name))
        || NOBODYS_EXTENSIONS.contains(&extension)
        || name.ends_with('~')
}

/// A number that stands in several plain names is a date or a course's code.
fn drop_shared_ids(hand_ins: &mut [HandIn]) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for HandIn { label, .. } in hand_ins.iter() {
        *counts.entry(label.id.clone()).or_default() += 1;
    }
    for HandIn { label, .. } in hand_ins {
        if label.system == System::Plain && counts[&label.id] > 1 {
            label.id.clear();
        }
    }
}
