//! Sorts what a download holds by who handed it in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use knight_gen::support::files::{decoded_names, is_archive, is_hidden};
use knight_gen::support::terminal::shown;

use super::file_name::FileName;
use super::naming::{Label, System};
use super::out_folder;
use crate::build::language::Languages;
use crate::build::{is_header, is_leftover};

const MAX_ENTRIES: usize = 100_000;
/// In a plain folder, files with these stems or extensions are the teacher's or the system's.
const NOBODYS_STEMS: [&str; 5] = ["makefile", "readme", "index", "thumbs", "desktop"];
const NOBODYS_EXTENSIONS: [&str; 3] = ["csv", "xls", "xlsx"];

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
            && holds_a_class(name, &inner, languages)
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
                _ if languages.of(file.plain.as_ref()).is_none()
                    && !is_archive(&path)
                    && is_nobodys(&file.plain) =>
                {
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
        settle_shared_ids(&mut hand_ins);
        Ok(Self { hand_ins, passed_over })
    }
}

fn entries(folder: &Path, ours: &[PathBuf]) -> Result<Vec<Entry>> {
    let cannot_read = || format!("cannot read {}", shown(folder));
    let listed = fs::read_dir(folder).with_context(cannot_read)?.take(MAX_ENTRIES + 1);
    let listed = listed.collect::<Result<Vec<_>, _>>().with_context(cannot_read)?;
    ensure!(
        listed.len() <= MAX_ENTRIES,
        "{} holds more than {MAX_ENTRIES} hand-ins",
        shown(folder)
    );
    let names = decoded_names(&Vec::from_iter(listed.iter().map(|entry| entry.file_name().into())));
    let mut all = Vec::new();
    for (path, name) in listed.iter().map(|entry| entry.path()).zip(names) {
        let is_ours = path.join(out_folder::OWN).is_dir()
            || path.canonicalize().is_ok_and(|real| ours.contains(&real));
        if !is_hidden(&path) && !is_ours {
            all.push(Entry { name, is_folder: path.is_dir(), path });
        }
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

/// Whether a lone folder is only wrapped around the hand-ins, and not itself that of one student.
fn holds_a_class(name: &str, inner: &[Entry], languages: &Languages) -> bool {
    let is_work =
        |it: &&Entry| it.is_folder || is_archive(&it.path) || languages.of(&it.path).is_some();
    let is_part_of_a_program = |entry: &Entry| {
        is_header(&entry.path) || ["src", "main"].contains(&&*stem(&entry.name).to_lowercase())
    };
    name.ends_with("-submissions")
        || inner.iter().any(|entry| Label::of_system(&entry.name).is_some())
        || !inner.iter().any(is_part_of_a_program)
            && (inner.iter().filter(is_work).count() > 1 || inner.iter().any(|it| it.is_folder))
}

/// GitHub Classroom clones `ASSIGNMENT-LOGIN` into `ASSIGNMENT-submissions`.
fn classroom_prefix(root: &Path, all: &[Entry]) -> Option<String> {
    let folders: Vec<_> = all.iter().filter(|entry| entry.is_folder).collect();
    let is_shared = |prefix: &&str| {
        2 * folders.iter().filter(|folder| folder.name.starts_with(prefix)).count() > folders.len()
    };
    let own_name = root.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned();
    let stated = own_name.strip_suffix("submissions").filter(|prefix| prefix.ends_with('-'));
    let is_repository =
        |it: &&Entry| [".git", ".github"].iter().any(|own| it.path.join(own).exists());
    let repositories: Vec<_> = folders.iter().copied().filter(is_repository).collect();
    let shared =
        repositories.first().filter(|_| folders.len() > 1).and_then(|Entry { name, .. }| {
            let is_of_all =
                |prefix: &&str| repositories.iter().all(|it| it.name.starts_with(prefix));
            name.rmatch_indices('-')
                .map(|(dash, _)| &name[..=dash])
                .filter(is_of_all)
                .find(is_shared)
        });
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
        || is_header(name.as_ref())
        || is_leftover(name.as_ref())
}

/// Joins plain hand-ins with one id whose names start alike, such as a program and its report. Any
/// other number that stands in several names is a date or a course's code. They are sorted by name.
fn settle_shared_ids(hand_ins: &mut Vec<HandIn>) {
    hand_ins.dedup_by(|later, first| {
        let Label { system, name, id, .. } = &first.label;
        let rest = later.label.name.strip_prefix(name).filter(|_| name != id);
        let is_same = *system == System::Plain
            && !id.is_empty()
            && *id == later.label.id
            && rest.is_some_and(|rest| rest.starts_with([' ', '_', '-', '.']));
        if is_same {
            first.parts.append(&mut later.parts);
        }
        is_same
    });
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
