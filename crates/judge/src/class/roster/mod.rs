//! A list of students as a course system exports it.

mod marks;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::{printable, shown};
pub use marks::{Filled, Mark};

use super::naming::System;

const MOST_HEADING_LINES: usize = 10;
const MAX_ROWS: usize = 10_000;
const MAX_COLUMNS: usize = 1000;
const MAX_NAME_CHARS: usize = 200;
const MAX_MIB: u64 = 16;
/// Titles of columns, in lower case.
const NAMES: [&str; 6] = ["full name", "student", "name", "student name", "姓名", "全名"];
const FIRST_NAMES: [&str; 3] = ["first name", "firstname", "名"];
const LAST_NAMES: [&str; 4] = ["last name", "lastname", "surname", "姓"];
const IDS: [&str; 7] =
    ["student id", "student number", "学号", "id number", "id", "identifier", "username"];
const GRADES: [&str; 4] = ["grade", "成绩", "评分", "bewertung"];
const GROUPS: [&str; 3] = ["group", "小组", "gruppe"];
/// In Moodle's status of a hand-in.
const LATE_WORDS: [&str; 4] = [" late", "迟", "之后", "spät"];

pub struct Roster {
    pub system: System,
    pub members: Vec<Member>,
    /// With the titles first.
    rows: Vec<Vec<String>>,
    pub delimiter: u8,
}

#[derive(Clone, Default)]
pub struct Member {
    pub name: String,
    pub id: String,
    /// From every column that may hold one.
    pub all_ids: Vec<String>,
    /// On GitHub.
    pub login: String,
    /// In Moodle, where a group hands in as one.
    pub group: String,
    pub is_late: bool,
    row: usize,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path, MAX_MIB)?).with_context(|| shown(path))
    }

    fn parse(text: &str) -> Result<Self> {
        if text.starts_with("PK\u{3}\u{4}") || text.contains('\0') {
            bail!("it is not text; save it as CSV");
        }
        let start: String = text.lines().take(MOST_HEADING_LINES).collect();
        let delimiter =
            *b"\t;,".iter().max_by_key(|&&it| start.matches(it as char).count()).unwrap_or(&b',');
        // A quote that stays open takes in all that follows, and so this last row too.
        let text = format!("{text}\n\0");
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = reader.into_deserialize().collect::<Result<_, _>>()?;
        let last_row = rows.len();
        ensure!(
            rows.pop().is_some_and(|row| row == ["\0"]),
            "a quote in row {last_row} is not closed"
        );
        rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        // People put a heading above the titles.
        let is_title = |cell: &String| {
            [&NAMES[..], &LAST_NAMES, &IDS].concat().contains(&&*cell.trim().to_lowercase())
        };
        let titles = rows.iter().take(MOST_HEADING_LINES).position(|row| row.iter().any(is_title));
        rows.drain(..titles.unwrap_or(0));
        let width = rows.iter().map(Vec::len).max().context("it is empty")?;
        ensure!(
            rows.len() <= MAX_ROWS && width <= MAX_COLUMNS,
            "it has more than the limit of {MAX_ROWS} rows or {MAX_COLUMNS} columns"
        );
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let mut roster = Self { system: System::Plain, members: Vec::new(), rows, delimiter };
        roster.system = roster.system();
        roster.members = roster.members()?;
        let is_short = |it: &Member| {
            [&it.name, &it.id, &it.login, &it.group]
                .into_iter()
                .chain(&it.all_ids)
                .all(|cell| cell.chars().count() <= MAX_NAME_CHARS)
        };
        ensure!(
            roster.members.iter().all(is_short),
            "a name or id is longer than the limit of {MAX_NAME_CHARS} characters"
        );
        Ok(roster)
    }

    /// The first of `titles` that it has.
    fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|title| {
            self.rows[0].iter().position(|own| own.trim().to_lowercase() == *title)
        })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows[1..].iter().map(move |row| row[column].trim())
    }

    fn system(&self) -> System {
        let participants = self.cells(self.moodle_id_column()).filter(|cell| is_participant(cell));
        let has_participants =
            2 * participants.count() >= self.rows.len() - 1 && self.rows[0].len() > 4;
        if self.column(&["github_username"]).is_some() {
            System::Classroom
        } else if self.column(&["student"]) == Some(0) && self.column(&["id"]) == Some(1) {
            System::Canvas
        } else if has_participants && self.moodle_grade_column().is_some() {
            System::Moodle
        } else {
            System::Plain
        }
    }

    fn members(&self) -> Result<Vec<Member>> {
        let is_moodle = self.system == System::Moodle;
        let name = self.column(&NAMES).or(is_moodle.then_some(1));
        let parts = self.column(&FIRST_NAMES).zip(self.column(&LAST_NAMES));
        let id = match self.system {
            System::Moodle => Some(self.moodle_id_column()),
            System::Canvas => Some(1),
            _ => self.column(&IDS),
        };
        if name.is_none() && parts.is_none() && id.is_none() {
            let titles = printable(&self.rows[0].join(", ").chars().take(200).collect::<String>());
            bail!("its first line must name a column `name` or `id`, and it has: {titles}");
        }
        let (login, group) =
            (self.column(&["github_username"]), self.column(&GROUPS).filter(|_| is_moodle));
        let member = |(row, cells): (usize, &Vec<String>)| {
            let cell = |column: Option<usize>| column.map_or("", |it| cells[it].trim()).to_owned();
            let joined =
                parts.map(|(first, last)| format!("{} {}", cell(Some(first)), cell(Some(last))));
            let is_status = |cell: &&String| cell.contains(" - ");
            Member {
                name: name.map(|_| cell(name)).or(joined).unwrap_or_default().trim().to_owned(),
                id: if is_moodle { final_number(&cell(id)).to_owned() } else { cell(id) },
                all_ids: IDS
                    .iter()
                    .map(|title| cell(self.column(&[title])))
                    .filter(|it| !it.is_empty())
                    .collect(),
                login: cell(login),
                group: cell(group),
                is_late: is_moodle
                    && cells
                        .iter()
                        .skip(2)
                        .find(is_status)
                        .is_some_and(|it| LATE_WORDS.iter().any(|word| it.contains(word))),
                row,
            }
        };
        // Canvas has rows for points and policies, and a student of its own.
        let is_student = |it: &Member| match self.system {
            System::Moodle => !it.id.is_empty(),
            System::Canvas => !it.id.is_empty() && it.name != "Student, Test",
            _ => !(it.name.is_empty() && it.id.is_empty() && it.login.is_empty()),
        };
        Ok(self.rows.iter().enumerate().skip(1).map(member).filter(is_student).collect())
    }

    fn moodle_id_column(&self) -> usize {
        self.column(&["identifier"]).unwrap_or(0)
    }

    /// In any language it comes before the maximum, which has decimals and is the same for all.
    fn moodle_grade_column(&self) -> Option<usize> {
        let is_maximum = |&column: &usize| {
            let first = self.cells(column).next().unwrap_or_default();
            first.contains(['.', ','])
                && number(first).is_some_and(|it| it > 0.0)
                && self.cells(column).all(|it| it == first)
        };
        self.column(&GRADES)
            .or((3..self.rows[0].len()).rfind(is_maximum).map(|maximum| maximum - 1))
    }
}

/// The last point or comma marks the decimals, and any other the thousands.
fn number(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.trim().rsplit_once(['.', ',']).unwrap_or((cell.trim(), "0"));
    format!("{}.{decimals}", whole.replace(['.', ',', ' ', '\u{a0}'], "")).parse().ok()
}

/// Such as "Participant 17".
fn is_participant(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && !final_number(cell).is_empty()
}

fn final_number(text: &str) -> &str {
    &text[text.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..]
}

#[cfg(test)]
mod tests;
