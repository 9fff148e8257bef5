//! What course systems put in the name of a hand-in.

/// Shorter runs of digits in a plain name are more often the number of an exercise.
const LEAST_ID_DIGITS: usize = 5;
/// A name that starts with one of these was typed by a student.
const WORDS_FOR_WORK: [&str; 8] =
    ["hw", "homework", "lab", "task", "ex", "exercise", "assignment", "week"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    Moodle,
    Canvas,
    Classroom,
    #[default]
    Plain,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub system: System,
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// The student's own name for the file. Empty for a folder that the system made.
    pub file: String,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it can be a key of a database, and not the number of an exercise.
fn is_serial(text: &str) -> bool {
    is_number(text) && text.len() > 1 && !text.starts_with('0')
}

impl Label {
    /// If Moodle or Canvas named `entry`.
    pub fn of_system(entry: &str) -> Option<Self> {
        Self::of_moodle(entry).or_else(|| Self::of_canvas(entry))
    }

    /// `NAME_ID_assignsubmission_KIND`, and then `_FILE` if there are no folders.
    fn of_moodle(entry: &str) -> Option<Self> {
        let (head, tail) = entry.split_once("_assignsubmission_")?;
        let (name, id) =
            head.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((head, ""));
        let file = tail.split_once('_').map_or("", |(_, file)| file).to_owned();
        Some(Self {
            system: System::Moodle,
            name: name.into(),
            id: id.into(),
            is_late: false,
            file,
        })
    }

    /// `NAME_LATE_ID_NUMBER_FILE`, with `anon` for the name if marking is anonymous. What was typed
    /// in has no number.
    fn of_canvas(entry: &str) -> Option<Self> {
        let parts: Vec<_> = entry.split('_').collect();
        let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
        let (id, file) = (1..parts.len()).find_map(|place| {
            let file = match &parts[place + 1..] {
                [typed @ ("text.html" | "link.html")] => typed.to_string(),
                [number, file @ ..] if is_serial(number) && !file.is_empty() => file.join("_"),
                _ => return None,
            };
            (is_serial(parts[place]) || parts[place - 1] == "anon").then_some((place, file))
        })?;
        if WORDS_FOR_WORK
            .contains(&&*parts[0].trim_end_matches(|it: char| it.is_ascii_digit()).to_lowercase())
        {
            return None;
        }
        let words = parts[..id].iter().filter(|part| !is_late(part) || id == 1);
        Some(Self {
            system: System::Canvas,
            name: words.copied().collect::<Vec<_>>().join("_"),
            id: parts[id].to_owned(),
            is_late: id > 1 && parts[..id].iter().any(is_late),
            file,
        })
    }

    /// For a folder or a file that is named after its student. `stem` lacks a file's extension.
    pub fn plain(stem: &str, file: &str) -> Self {
        let numbers = stem.split(|letter: char| !letter.is_ascii_digit());
        let id = numbers.rev().max_by_key(|it| it.len()).filter(|it| it.len() >= LEAST_ID_DIGITS);
        Self {
            name: stem.into(),
            id: id.unwrap_or_default().into(),
            file: file.into(),
            ..Self::default()
        }
    }

    pub fn of_classroom(login: &str) -> Self {
        Self { system: System::Classroom, name: login.into(), id: login.into(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ids_and_lateness_are_read_as_each_system_writes_them() {
        let cases = [
            ("Ann Lee_17_assignsubmission_file", "Moodle|Ann Lee|17|false|"),
            ("张伟_203_assignsubmission_file_", "Moodle|张伟|203|false|"),
            ("Ann Lee_17_assignsubmission_file_a_1_2_b.c", "Moodle|Ann Lee|17|false|a_1_2_b.c"),
            ("Ann_17_assignsubmission_onlinetext", "Moodle|Ann|17|false|"),
            ("Default group_assignsubmission_file", "Moodle|Default group||false|"),
            ("leeann_17_9001_hw_1_2_a.c", "Canvas|leeann|17|false|hw_1_2_a.c"),
            ("lee_ann_LATE_17_9001_a.c", "Canvas|lee_ann|17|true|a.c"),
            ("leeann_LATE_17_text.html", "Canvas|leeann|17|true|text.html"),
            ("LATE_anon_Xb3kq_9001_a.c", "Canvas|anon|Xb3kq|true|a.c"),
            ("late_17_9001_a.c", "Canvas|late|17|false|a.c"),
        ];
        for (entry, wanted) in cases {
            let Label { system, name, id, is_late, file } = Label::of_system(entry).unwrap();
            assert_eq!(format!("{system:?}|{name}|{id}|{is_late}|{file}"), wanted);
        }
        for plain in ["ann_17.c", "ann_17_20.c", "ann_2027001_1_a.c", "HW2_10_2027001_ann.c"] {
            assert_eq!(Label::of_system(plain), None, "{plain}");
        }
        assert_eq!(
            ["hw2_2027001张伟", "ann 2027"].map(|it| Label::plain(it, "").id),
            ["2027001", ""]
        );
    }
}
