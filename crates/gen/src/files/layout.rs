//! Pairs inputs with answers, in the layouts that judges and people use.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Links, MAX_TESTS, walk};
use crate::terminal::shown;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// Of two answers to one input, the one with the earlier word counts.
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "expected", "exp", "ok", "sol", "out", "output", "outputs"];

/// The files of one test.
#[derive(Debug, PartialEq, Eq)]
pub struct Pair {
    /// The input's path within the folder, without its extension.
    pub name: String,
    /// The input file.
    pub input: PathBuf,
    /// The answer file, if there is one.
    pub answer: Option<PathBuf>,
}

/// The tests of a folder.
pub struct Found {
    /// The tests, in natural order.
    pub pairs: Vec<Pair>,
    /// Answer files that have no input.
    pub orphans: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer(usize),
}

fn role_of(word: &str) -> Option<Role> {
    let is_word = |known: &&str| known.eq_ignore_ascii_case(word);
    let answer = || ANSWER_WORDS.iter().position(is_word).map(Role::Answer);
    INPUT_WORDS.iter().any(is_word).then_some(Role::Input).or_else(answer)
}

/// The role that a file's name gives it, and the name without that word. `None` for other files.
fn classify_name(name: &str) -> Option<(Option<Role>, String)> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if let Some(role) = role_of(extension) {
        return Some((Some(role), stem.to_owned()));
    }
    let plain = match extension.to_ascii_lowercase().as_str() {
        "txt" | "dat" => stem,
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => return None,
    };
    let mut words: Vec<&[u8]> = plain
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        .collect();
    let role = words.iter_mut().rev().find_map(|word| {
        let role = role_of(str::from_utf8(word).ok()?)?;
        *word = b"*";
        Some(role)
    });
    Some((role, String::from_utf8_lossy(&words.concat()).into_owned()))
}

/// A file's role, and a key that is the same for an input and its answer.
fn classify(relative: &Path) -> Option<(Role, PathBuf)> {
    let (mut role, name) = classify_name(&relative.file_name()?.to_string_lossy())?;
    let mut key = PathBuf::new();
    for folder in relative.parent()? {
        match folder.to_str().and_then(role_of) {
            Some(of_folder) => role = role.or(Some(of_folder)),
            None => key.push(folder),
        }
    }
    Some((role?, key.join(name)))
}

/// Pairs up `files`, which lie under `root`. Those that are neither input nor answer are left out.
pub fn pair_up(root: &Path, files: &[PathBuf]) -> Result<Found> {
    let mut inputs = Vec::new();
    let mut answers = HashMap::new();
    for file in files {
        let relative = file.strip_prefix(root)?;
        match classify(relative) {
            Some((Role::Input, key)) => inputs.push((key, file, relative)),
            Some((role, key)) => {
                let best = answers.entry(key).or_insert((role, file));
                *best = (role, file).min(*best);
            }
            None => {}
        }
    }
    ensure!(inputs.len() <= MAX_TESTS, "{} holds more than {MAX_TESTS} tests", shown(root));
    let mut owners = HashMap::new();
    let mut pairs = Vec::new();
    for (key, input, relative) in inputs {
        let answer = answers.remove(&key).map(|(_, answer)| answer.clone());
        if let Some(owner) = owners.get(&key) {
            bail!("{owner} and {} would share an answer file: rename one", shown(input));
        }
        owners.extend(answer.is_some().then(|| (key, shown(input))));
        let numbered = relative
            .extension()
            .is_some_and(|e| e.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        let name = if numbered { relative.to_owned() } else { relative.with_extension("") };
        pairs.push(Pair {
            name: name.to_string_lossy().into_owned(),
            input: input.clone(),
            answer,
        });
    }
    let mut orphans: Vec<PathBuf> = answers.into_values().map(|(_, file)| file.clone()).collect();
    orphans.sort();
    Ok(Found { pairs, orphans })
}

/// The tests of a folder; or one input file, with the answer that lies beside it.
pub fn find_tests(path: &Path, links: Links) -> Result<Found> {
    if path.is_dir() {
        return pair_up(path, &walk(path, links, &[])?.whole()?);
    }
    let beside = ANSWER_WORDS.iter().map(|word| path.with_extension(word));
    let answer = beside.filter(|answer| answer != path).find(|answer| answer.is_file());
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Found { pairs: vec![Pair { name, input: path.to_owned(), answer }], orphans: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(files: &str) -> Result<Vec<String>> {
        let files: Vec<PathBuf> = files.split(' ').map(PathBuf::from).collect();
        let answer = |pair: &Pair| pair.answer.as_deref().map_or("none".to_owned(), shown);
        let pairs = pair_up(Path::new(""), &files)?.pairs;
        Ok(pairs.iter().map(|pair| format!("{} {}", shown(&pair.input), answer(pair))).collect())
    }

    #[test]
    fn the_usual_layouts_pair_up() {
        for pair in [
            "a/1.in a/1.ans",
            "1.IN 1.OUT",
            "knight-in-corner.in knight-in-corner.ans",
            "input1.txt output1.txt",
            "1/input.txt 1/expected.txt",
            "case_1_in.txt case_1_out.txt",
            "1.in.txt 1.out.txt",
            "knights.in.3 knights.out.3",
            "input/1.txt output/1.txt",
            "in/1 out/1",
            "input/input00.txt output/output00.txt",
            "g/inputs/1.in g/outputs/1.out",
            "测试1.in 测试1.out",
        ] {
            assert_eq!(paired(&format!("{pair} README.txt make_input.py")).unwrap(), [pair]);
        }
    }

    #[test]
    fn an_ans_file_wins_and_a_doubt_is_an_error() {
        assert_eq!(paired("1.in 1.out 1.ans 2.in").unwrap(), ["1.in 1.ans", "2.in none"]);
        assert!(paired("in1.txt input1.txt out1.txt").is_err());
    }
}
