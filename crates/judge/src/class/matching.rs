//! Which member of a roster a hand-in belongs to.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::naming::{Label, System};
use super::roster::Roster;

/// They run on into a Chinese name, which has no blank to end it.
const WORDS_FOR_WORK: [&str; 4] = ["作业", "实验", "代码", "程序"];
/// A shorter id among the words of a name may be the number of an exercise.
const LEAST_ID_LETTERS: usize = 4;

/// What ties a hand-in to a member, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Id,
    Name,
    PartOfName,
}

pub struct Matcher<'a> {
    roster: &'a Roster,
    /// The [`words`] of each member's name.
    names: Vec<Vec<String>>,
    /// Each name run together from each of its words on, as Canvas does from the last.
    joined_names: Vec<Vec<String>>,
}

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let names: Vec<_> = roster.members.iter().map(|member| words(&member.name)).collect();
        let turns = |name: &Vec<String>| {
            (0..name.len()).map(|turn| name[turn..].concat() + &name[..turn].concat()).collect()
        };
        Self { roster, joined_names: names.iter().map(turns).collect(), names }
    }

    /// Whether `label` has an id of the roster's own kind, and so is nobody's if that matches none.
    pub fn is_decided_by_id(&self, label: &Label) -> bool {
        label.system == self.roster.system && label.system != System::Plain
    }

    /// The members that `label` may belong to, by the surest sign that fits any.
    pub fn owners(&self, label: &Label) -> (Vec<usize>, Sign) {
        let (members, own) = (&self.roster.members, words(&label.name));
        let fitting = |fits: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..members.len()).filter(|&one| fits(one)))
        };
        let lower = label.name.to_lowercase();
        let id_words = lower.split(|it: char| !it.is_ascii_alphanumeric());
        let id_words: Vec<_> =
            id_words.filter(|it| it.len() >= LEAST_ID_LETTERS).chain([&*lower]).collect();
        let has_id = |one: usize| {
            let is_own = |id: &String| {
                is_same_id(id, &label.id) || id_words.iter().any(|it| it.eq_ignore_ascii_case(id))
            };
            match label.system {
                System::Moodle | System::Canvas => is_same_id(&members[one].id, &label.id),
                _ => {
                    members[one].login.eq_ignore_ascii_case(&label.name)
                        || members[one].all_ids.iter().any(is_own)
                }
            }
        };
        let joined = own.concat();
        let by_name = fitting(&|one| self.joined_names[one].contains(&joined));
        let holds_name = |one: usize| {
            !self.names[one].is_empty() && self.names[one].iter().all(|it| own.contains(it))
        };
        let holds_login = |one: usize| {
            let login = members[one].login.to_lowercase();
            !login.is_empty() && lower.ends_with(&format!("-{login}"))
        };
        let (by_id, by_part) =
            (fitting(&has_id), fitting(&|one| holds_name(one) || holds_login(one)));
        let by_both = Vec::from_iter(
            by_id.iter().copied().filter(|it| by_name.contains(it) || by_part.contains(it)),
        );
        match label.system {
            _ if self.is_decided_by_id(label) => (by_id, Sign::Id),
            _ if !by_both.is_empty() => (by_both, Sign::Id),
            // Another list has ids of another kind.
            System::Moodle | System::Canvas => (by_name, Sign::Name),
            // With the name of another member, either may be mistyped.
            _ if !by_id.is_empty() => ([by_id, by_part].concat(), Sign::Id),
            _ if !by_name.is_empty() => (by_name, Sign::Name),
            _ => (by_part, Sign::PartOfName),
        }
    }
}

/// A spreadsheet drops the zeros at the start of a number, or adds one after a point.
fn is_same_id(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|id| id.trim_start_matches('0').trim_end_matches(".0"));
    !one.is_empty() && one == other
}

/// Those of a name, in lower case and without accents.
fn words(name: &str) -> Vec<String> {
    let letters = name.nfkd().filter(|&it| !is_combining_mark(it) && !"'’".contains(it));
    let name = letters.collect::<String>().to_lowercase();
    let name = WORDS_FOR_WORK.iter().fold(name, |name, word| name.replace(word, " "));
    let mut words: Vec<String> = Vec::new();
    for part in name.split(|it: char| !it.is_alphanumeric()) {
        let letters = Vec::from_iter(part.chars());
        let is_chinese = |letter: &char| ('\u{3400}'..='\u{9fff}').contains(letter);
        words
            .extend(letters.chunk_by(|a, b| is_chinese(a) == is_chinese(b)).map(String::from_iter));
    }
    words
}
