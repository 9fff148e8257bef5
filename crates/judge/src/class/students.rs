//! One student for each member of the roster, and for each hand-in that matches none.

use std::collections::HashSet;

use knight_gen::support::terminal::printable;

use super::download::HandIn;
use super::naming::{Label, System};
use super::roster::{Member, Roster};

const MAX_FOLDER_NAME_BYTES: usize = 150;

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
    /// A hand-in that matches nobody for sure may be theirs.
    pub is_in_doubt: bool,
    /// The name of their folders, which Moodle knows if they came from there.
    pub folder: String,
}

/// In the order of the roster.
pub fn students(hand_ins: Vec<HandIn>, roster: Option<&Roster>) -> Vec<Student> {
    let (members, system) = roster.map_or((&[][..], System::Plain), |it| (&it.members, it.system));
    let names: Vec<_> = members.iter().map(|member| words(&member.name)).collect();
    let of_member = |(number, member): (usize, &Member)| Student {
        name: [&member.name, &member.login, &member.id]
            .into_iter()
            .find(|it| !it.is_empty())
            .cloned()
            .unwrap_or_default(),
        id: member.id.clone(),
        roster_name: member.name.clone(),
        is_late: member.is_late,
        member: Some(number),
        ..Student::default()
    };
    let mut all: Vec<_> = members.iter().enumerate().map(of_member).collect();
    for hand_in in hand_ins {
        let Label { name, id, is_late, .. } = hand_in.label.clone();
        let in_group: Vec<_> = (0..members.len()).filter(|&it| members[it].group == name).collect();
        let owners = match &in_group[..] {
            [] => owners(&hand_in.label, members, &names, system),
            _ => Vec::new(),
        };
        if let [owner] = owners[..] {
            let student = &mut all[owner];
            student.is_late |= is_late;
            match &mut student.hand_in {
                Some(earlier) => earlier.parts.extend(hand_in.parts),
                None => {
                    if student.id.is_empty() {
                        student.id = id;
                    }
                    (student.name, student.hand_in) = (name, Some(hand_in));
                }
            }
        } else if in_group.is_empty() {
            owners.into_iter().for_each(|owner| all[owner].is_in_doubt = true);
            all.push(Student { name, id, is_late, hand_in: Some(hand_in), ..Student::default() });
        } else {
            in_group.into_iter().for_each(|member| all[member].hand_in = Some(hand_in.clone()));
        }
    }
    let mut taken = HashSet::new();
    for student in &mut all {
        let own = folder_name(student, system);
        let mut names =
            [own.clone()].into_iter().chain((2..).map(|number| format!("{number} {own}")));
        student.folder = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
    all
}

/// The members that `label` fits by the surest sign that fits any. `names` are their [`words`].
fn owners(label: &Label, members: &[Member], names: &[Vec<String>], system: System) -> Vec<usize> {
    let has_id = |one: usize| !label.id.is_empty() && members[one].id == label.id;
    let (own, lower) = (words(&label.name), label.name.to_lowercase());
    let has_login = |one: usize, fits: &dyn Fn(&str) -> bool| {
        !members[one].login.is_empty() && fits(&members[one].login.to_lowercase())
    };
    // Canvas runs the words of a name together, with the last one first.
    let has_name = |one: usize| {
        let name = &names[one];
        (0..name.len()).any(|turn| [&name[turn..], &name[..turn]].concat().concat() == own.concat())
    };
    let holds_name = |one: usize| {
        let is_held =
            |word: &String| own.contains(word) || !word.is_ascii() && lower.contains(word);
        !names[one].is_empty() && names[one].iter().all(is_held)
    };
    let holds_id = |one: usize| {
        let id = members[one].id.to_lowercase();
        id.len() > 3 && lower.split(|it: char| !it.is_ascii_alphanumeric()).any(|word| word == id)
            || lower == id
    };
    let signs: &[&dyn Fn(usize) -> bool] = match label.system {
        System::Moodle | System::Canvas if label.system == system => &[&has_id],
        // Another list has ids of another kind.
        System::Moodle | System::Canvas => &[&|one| has_name(one) && has_id(one), &has_name],
        System::Classroom | System::Plain => &[
            &|one| has_login(one, &|login| lower == login),
            &|one| has_login(one, &|login| lower.ends_with(&format!("-{login}"))),
            &|one| has_id(one) || holds_id(one),
            &has_name,
            &holds_name,
        ],
    };
    let fitting =
        signs.iter().map(|sign| Vec::from_iter((0..members.len()).filter(|&one| sign(one))));
    fitting.into_iter().find(|owners| !owners.is_empty()).unwrap_or_default()
}

/// Those of a name, in lower case.
fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    name.split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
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
        let kept = text.char_indices().take_while(|(byte, _)| *byte < MAX_FOLDER_NAME_BYTES / 2);
        kept.map(|(_, letter)| letter).collect::<String>().trim_matches(['.', ' ']).to_owned()
    });
    match system {
        System::Moodle => format!("{}_{id}_assignsubmission_file_", name.replace('_', " ")),
        _ if name.contains(&id) && !name.is_empty() => name,
        _ => format!("{name}_{id}"),
    }
}
