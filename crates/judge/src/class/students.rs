//! One student for each member of the roster, and for each hand-in that matches none.

use std::collections::{HashMap, HashSet};

use knight_gen::support::terminal::printable;

use super::download::HandIn;
use super::matching::{Matcher, Sign};
use super::naming::{Label, System};
use super::roster::{Member, Roster};

/// For the name and for the id in a folder's name.
const MAX_PART_BYTES: usize = 75;

#[derive(Default)]
pub struct Student {
    /// As the download spells it, or else the roster.
    pub name: String,
    pub id: String,
    pub roster_name: String,
    pub is_late: bool,
    pub hand_in: Option<HandIn>,
    /// Their number among the roster's members.
    pub member: Option<usize>,
    /// A hand-in that has no sure owner may be theirs.
    pub is_in_doubt: bool,
    /// Only a part of their hand-in's name is on the roster.
    pub is_loosely_matched: bool,
    group: String,
    /// The name of their folders, which Moodle knows if they came from there.
    pub folder: String,
}

/// In the order of the roster, and then of the download.
pub fn students(hand_ins: Vec<HandIn>, roster: Option<&Roster>) -> Vec<Student> {
    let mut all = match roster {
        Some(roster) => matched(hand_ins, roster),
        None => hand_ins.into_iter().map(Student::of_hand_in).collect(),
    };
    let mut taken = HashSet::new();
    for student in &mut all {
        let own = folder_name(student, roster.map_or(System::Plain, |it| it.system));
        let mut names =
            [own.clone()].into_iter().chain((2..).map(|number| format!("{number} {own}")));
        student.folder = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
    all
}

fn matched(hand_ins: Vec<HandIn>, roster: &Roster) -> Vec<Student> {
    let mut all: Vec<_> = roster.members.iter().enumerate().map(Student::of_member).collect();
    let (matcher, mut claims) = (Matcher::new(roster), Vec::new());
    for hand_in in hand_ins {
        let is_of_group =
            |member: &Member| !member.group.is_empty() && member.group == hand_in.label.name;
        let mut group =
            all.iter_mut().zip(&roster.members).filter(|(_, it)| is_of_group(it)).peekable();
        match group.peek() {
            Some(_) => group.for_each(|(student, _)| student.hand_in = Some(hand_in.clone())),
            None => claims.push((matcher.owners(&hand_in.label), hand_in)),
        }
    }
    let mut signs: HashMap<usize, Vec<Sign>> = HashMap::new();
    for ((owners, sign), _) in &claims {
        if let [owner] = owners[..] {
            signs.entry(owner).or_default().push(*sign);
        }
    }
    let (mut strangers, mut is_anyone_in_doubt) = (Vec::new(), false);
    for ((owners, sign), hand_in) in claims {
        // Two hand-ins are of one student only if both bear that student's own id.
        let may_join = sign == Sign::Id && hand_in.label.system == System::Plain;
        let is_surest = |owner: usize| {
            let as_sure: Vec<_> = signs[&owner].iter().filter(|other| **other <= sign).collect();
            as_sure.len() == 1 || may_join
        };
        match owners[..] {
            [owner] if is_surest(owner) => all[owner].take(hand_in, sign),
            _ => {
                is_anyone_in_doubt |=
                    owners.is_empty() && !matcher.is_decided_by_id(&hand_in.label);
                owners.into_iter().for_each(|owner| all[owner].is_in_doubt = true);
                strangers.push(Student::of_hand_in(hand_in));
            }
        }
    }
    all.iter_mut().for_each(|student| student.is_in_doubt |= is_anyone_in_doubt);
    all.into_iter().chain(strangers).collect()
}

impl Student {
    fn of_hand_in(hand_in: HandIn) -> Self {
        let Label { name, id, is_late, .. } = hand_in.label.clone();
        Self { name, id, is_late, hand_in: Some(hand_in), ..Self::default() }
    }

    fn of_member((number, member): (usize, &Member)) -> Self {
        let name = [&member.name, &member.login, &member.id].into_iter().find(|it| !it.is_empty());
        Self {
            name: name.cloned().unwrap_or_default(),
            id: member.id.clone(),
            roster_name: member.name.clone(),
            group: member.group.clone(),
            is_late: member.is_late,
            member: Some(number),
            ..Self::default()
        }
    }

    fn take(&mut self, hand_in: HandIn, sign: Sign) {
        self.is_late |= hand_in.label.is_late;
        if let Some(earlier) = &mut self.hand_in {
            return earlier.parts.extend(hand_in.parts);
        }
        if self.id.is_empty() {
            self.id = hand_in.label.id.clone();
        }
        self.is_loosely_matched = sign == Sign::PartOfName;
        (self.name, self.hand_in) = (hand_in.label.name.clone(), Some(hand_in));
    }

    /// The same for those whose work is one by right: themselves, or their group in Moodle.
    pub fn team(&self) -> &str {
        let is_groups =
            |it: &HandIn| !self.group.is_empty() && it.label.name.starts_with(&self.group);
        if self.hand_in.as_ref().is_some_and(is_groups) { &self.group } else { &self.folder }
    }
}

fn folder_name(student: &Student, roster: System) -> String {
    let label = student.hand_in.as_ref().map(|hand_in| &hand_in.label);
    let (system, id) = match (student.member, label) {
        (Some(_), _) if roster == System::Moodle => (roster, &student.id),
        (_, Some(label)) => (label.system, &label.id),
        (_, None) => (roster, &student.id),
    };
    let [name, id] = [&student.name, id].map(|text| {
        let text = printable(text).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
        let kept = text.char_indices().take_while(|(byte, _)| *byte < MAX_PART_BYTES);
        kept.map(|(_, letter)| letter).collect::<String>().trim_matches(['.', ' ']).to_owned()
    });
    match system {
        System::Moodle => format!("{}_{id}_assignsubmission_file_", name.replace('_', " ")),
        _ if name.contains(&id) && !name.is_empty() => name,
        _ => format!("{name}_{id}"),
    }
}
