//! Pairs inputs with answers, in the layouts that judges and people use.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Links, MAX_TESTS, walk};
use crate::support::terminal::{shown, spelled};

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// Of two answers to one input, the one with the earlier word counts. An `out` file may be a
/// program's last output, and a `sol` file a solution's source.
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "expected", "exp", "ok", "out", "output", "outputs", "sol"];
/// The extensions of files that lie among tests and are clearly none.
const NOT_DATA: &str = "c cc cpp cxx h hpp cs go hs java js kt pas dpr py rb rs sh bat exe o class \
    pyc md tex html pdf doc docx png jpg jpeg gif svg json yaml yml toml xml ini cfg conf csv log \
    desc hint interaction statement download";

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
#[derive(Default)]
pub struct Found {
    /// The tests, in natural order.
    pub pairs: Vec<Pair>,
    /// Answer files that have no input.
    pub orphans: Vec<PathBuf>,
    /// Files that may be data, but whose names make them neither input nor answer.
    pub unplaced: Vec<PathBuf>,
    /// Answer files that lost to another one for the same input.
    pub unused: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    Input,
    Answer(usize),
}

fn role_of(word: &str) -> Option<FileRole> {
    let is_word = |known: &&str| known.eq_ignore_ascii_case(word);
    let answer = || ANSWER_WORDS.iter().position(is_word).map(FileRole::Answer);
    INPUT_WORDS.iter().any(is_word).then_some(FileRole::Input).or_else(answer)
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `name` has no extension, or one that says nothing of its role.
fn is_plain(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    is_number(extension) || ["txt", "dat"].iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The role that a file's name gives it, and the name without that word. `None` for other files.
fn classify_name(name: &str) -> Option<(Option<FileRole>, String)> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if let Some(role) = role_of(if extension.eq_ignore_ascii_case("a") { "ans" } else { extension })
    {
        return Some((Some(role), stem.to_owned()));
    }
    if !is_plain(name) {
        let is_other =
            NOT_DATA.split_whitespace().any(|known| known.eq_ignore_ascii_case(extension));
        return (!is_other).then(|| (None, name.to_owned()));
    }
    let plain = if is_number(extension) { name } else { stem };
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

/// A file that may belong to a test.
struct Candidate<'a> {
    file: &'a PathBuf,
    relative: &'a Path,
    role: Option<FileRole>,
    /// The same for an input and its answer: the first if they share a folder, the second if they
    /// lie in folders such as `input` and `output`.
    keys: [PathBuf; 2],
}

impl<'a> Candidate<'a> {
    fn new(root: &Path, file: &'a PathBuf) -> Option<Self> {
        let relative = file.strip_prefix(root).ok()?;
        let (folder, own) = (relative.parent()?, in_english(relative.file_name()?));
        let is_among_data =
            folder.file_name().is_some_and(|last| role_of(&in_english(last)).is_some());
        let (mut role, name) = classify_name(&own).or(is_among_data.then(|| (None, own.clone())))?;
        let mut neutral = PathBuf::new();
        for part in folder {
            match role_of(&in_english(part)) {
                Some(of_folder) => role = role.or(Some(of_folder).filter(|_| is_plain(&own))),
                None => neutral.push(part),
            }
        }
        // Polygon calls its inputs `01` and its answers `01.a`.
        let role = role.or(is_number(&own).then_some(FileRole::Input));
        Some(Self { file, relative, role, keys: [folder.join(&name), neutral.join(name)] })
    }

    fn pair(&self, answer: Option<PathBuf>) -> Pair {
        let numbered = self.relative.extension().and_then(OsStr::to_str).is_some_and(is_number);
        let name = spelled(&if numbered {
            self.relative.to_owned()
        } else {
            self.relative.with_extension("")
        });
        Pair { name, input: self.file.clone(), answer }
    }
}

fn in_english(name: &OsStr) -> String {
    spelled(name.as_ref())
        .replace("输入", "input")
        .replace("输出", "output")
        .replace("答案", "answer")
}

/// Pairs up `files`, which lie under `root`. Sources, documents and the like are left out.
pub fn pair_up(root: &Path, files: &[PathBuf]) -> Result<Found> {
    let candidates = files.iter().filter_map(|file| Candidate::new(root, file));
    let (placed, unplaced): (Vec<_>, Vec<_>) = candidates.partition(|file| file.role.is_some());
    let (inputs, mut answers): (Vec<_>, Vec<_>) =
        placed.into_iter().partition(|file| file.role == Some(FileRole::Input));
    ensure!(inputs.len() <= MAX_TESTS, "{} holds more than {MAX_TESTS} tests", shown(root));
    answers.sort_by_key(|answer| Reverse(answer.role));

    let mut pairs: Vec<Pair> = inputs.iter().map(|input| input.pair(None)).collect();
    let mut unused = Vec::new();
    for kind in 0..2 {
        let best: HashMap<PathBuf, &PathBuf> =
            answers.iter().map(|answer| (answer.keys[kind].clone(), answer.file)).collect();
        let mut owners = HashMap::new();
        for (input, pair) in inputs.iter().zip(&mut pairs).filter(|(_, pair)| pair.answer.is_none())
        {
            pair.answer = best.get(&input.keys[kind]).copied().cloned();
            if pair.answer.is_some()
                && let Some(owner) = owners.insert(&input.keys[kind], input.file)
            {
                bail!(
                    "{} and {} would share an answer file: rename one",
                    shown(owner),
                    shown(input.file)
                );
            }
        }
        for answer in answers.extract_if(.., |answer| owners.contains_key(&answer.keys[kind])) {
            if best[&answer.keys[kind]] != answer.file {
                unused.push(answer.file.clone());
            }
        }
    }
    let paths =
        |files: Vec<Candidate>| files.iter().map(|candidate| candidate.file.clone()).collect();
    Ok(Found { pairs, orphans: paths(answers), unplaced: paths(unplaced), unused })
}

/// The tests of a folder; or one input file, with the answer that lies beside it.
pub fn find_tests(path: &Path, links: Links) -> Result<Found> {
    if path.is_dir() {
        return pair_up(path, &walk(path, links, &[])?.whole()?);
    }
    let (folder, input) = (path.parent().unwrap_or(path), path.to_owned());
    let key =
        |file: &PathBuf| Candidate::new(folder, file).map(|file| (file.keys[0].clone(), file.role));
    let own = key(&input).map(|(key, _)| key);
    let beside = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let answers = beside.map(|entry| folder.join(entry.file_name())).filter_map(|file| {
        let (key, role) = key(&file)?;
        (own == Some(key) && role > Some(FileRole::Input) && file != input).then_some((role, file))
    });
    let answer = answers.min().map(|(_, file)| file);
    let name = spelled(path.file_stem().unwrap_or_default().as_ref());
    Ok(Found { pairs: vec![Pair { name, input, answer }], ..Found::default() })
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
            "输入9.txt 输出9.txt",
            "05 05.a",
        ] {
            assert_eq!(paired(&format!("{pair} README.txt make_input.py")).unwrap(), [pair]);
        }
    }

    #[test]
    fn whatever_may_be_data_and_is_not_judged_is_listed() {
        let files = ["1.in", "1.ans", "1.out", "1.png", "2.ans", "3.in.gz", "4.i", "in/5.csv"];
        let found = pair_up(Path::new(""), &files.map(PathBuf::from)).unwrap();
        let names = |files: &[PathBuf]| files.iter().map(|file| shown(file)).collect::<Vec<_>>();
        assert_eq!(names(&found.unused), ["1.out"]);
        assert_eq!(names(&found.orphans), ["2.ans"]);
        assert_eq!(names(&found.unplaced), ["3.in.gz", "4.i", "in/5.csv"]);
    }

    #[test]
    fn an_ans_file_wins_and_a_doubt_is_an_error() {
        assert_eq!(paired("1.in 1.out 1.ans 2.in").unwrap(), ["1.in 1.ans", "2.in none"]);
        assert_eq!(
            paired("1.in 1.ans ok/1.in ok/1.ans").unwrap(),
            ["1.in 1.ans", "ok/1.in ok/1.ans"]
        );
        assert_eq!(paired("1.in 1.sol 1.out 2.in 2.sol").unwrap(), ["1.in 1.out", "2.in 2.sol"]);
        assert!(paired("in1.txt input1.txt out1.txt").is_err());
    }
}
