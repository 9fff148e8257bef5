//! A list of students as a course system exports it, and the same list with marks.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::{printable, shown};

use super::naming::System;

const MOST_HEADING_LINES: usize = 10;
const MAX_ROWS: usize = 10_000;
const MAX_COLUMNS: usize = 1000;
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

/// In Canvas.
const EXCUSED: &str = "EX";

#[derive(Clone, Copy)]
pub enum Mark {
    Earned(f64),
    /// It gives way to whatever the teacher has put there.
    NothingHandedIn,
}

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
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = reader.into_deserialize().collect::<Result<_, _>>()?;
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

    /// Canvas ends the title of an assignment with its number in brackets.
    fn canvas_column(&self, problem: &str) -> Option<usize> {
        let titles = self.rows[0].iter().enumerate();
        let assignments = titles.filter(|(_, title)| {
            title.strip_suffix(')').is_some_and(|it| !final_number(it).is_empty())
        });
        let assignments: Vec<_> = assignments.collect();
        let only = |is_wanted: &dyn Fn(usize, &str) -> bool| {
            let mut wanted = assignments.iter().filter(|(column, title)| is_wanted(*column, title));
            wanted.next().filter(|_| wanted.next().is_none()).map(|(column, _)| *column)
        };
        let is_blank = |column: usize| {
            self.members.iter().all(|it| self.rows[it.row][column].trim().is_empty())
        };
        let is_named = |title: &str| {
            title
                .split(|it: char| !it.is_alphanumeric())
                .any(|word| word.eq_ignore_ascii_case(problem))
        };
        only(&|_, title| problem.len() > 1 && is_named(title))
            .or_else(|| only(&|column, _| is_blank(column)))
    }

    /// Where marks go: the column with the `wanted` title, or the one that the system means.
    /// `None` for a new one.
    pub fn marks_column(&self, wanted: Option<&str>, problem: &str) -> Result<Option<usize>> {
        let Some(wanted) = wanted else {
            let of_system = match self.system {
                // A scale takes words, and no number.
                System::Moodle if self.column(&["scale"]).is_none() => self.moodle_grade_column(),
                System::Canvas => self.canvas_column(problem),
                _ => None,
            };
            // The roster may be one that we gave back.
            let is_ours = |column: &usize| *column > 0 && self.rows[0][*column] == problem;
            return Ok(Some(self.rows[0].len() - 1).filter(is_ours).or(of_system));
        };
        let is_wanted = |title: &String| {
            title == wanted || title.rsplit_once(" (").is_some_and(|(own, _)| own == wanted)
        };
        let column = self.rows[0].iter().position(is_wanted);
        let is_for_matching = [&NAMES[..], &FIRST_NAMES, &LAST_NAMES, &IDS]
            .concat()
            .contains(&&*wanted.to_lowercase());
        ensure!(!is_for_matching, "--column \"{}\" would overwrite who is who", printable(wanted));
        column
            .map(Some)
            .with_context(|| format!("the roster has no column \"{}\"", printable(wanted)))
    }

    /// Its rows with each member's mark, if there is one, in `column` or a new one called `problem`,
    /// and that column's title. Scores out of `best` are scaled to the points that it gives.
    pub fn with_marks(
        &self,
        column: Option<usize>,
        problem: &str,
        marks: &[Option<Mark>],
        best: Option<f64>,
    ) -> (Vec<Vec<String>>, String) {
        let mut rows = self.rows.clone();
        let points_row = rows.iter().position(|row| row[0].trim() == "Points Possible");
        let column = column.unwrap_or_else(|| {
            rows.iter_mut().for_each(|row| row.push(String::new()));
            let last = rows[0].len() - 1;
            rows[0][last] = problem.to_owned();
            if let (Some(row), Some(best)) = (points_row, best) {
                rows[row][last] = best.to_string();
            }
            last
        });
        for (member, mark) in self.members.iter().zip(marks) {
            let present = rows[member.row][column].trim();
            let score = match mark {
                Some(Mark::Earned(score)) if present != EXCUSED => *score,
                Some(Mark::NothingHandedIn) if present.is_empty() => 0.0,
                _ => continue,
            };
            let points = match self.system {
                System::Moodle => rows[member.row]
                    .get(self.column(&["maximum grade"]).unwrap_or(column + 1))
                    .filter(|_| Some(column) == self.moodle_grade_column()),
                _ => points_row.map(|row| &rows[row][column]),
            };
            let scale = points.and_then(|it| number(it)).zip(best).filter(|&(_, best)| best > 0.0);
            let mark = score * scale.map_or(1.0, |(points, best)| points / best);
            let point =
                if points.is_some_and(|it| it.rfind(',') > it.rfind('.')) { "," } else { "." };
            rows[member.row][column] = format!("{mark:.2}").replace('.', point);
        }
        let title = rows[0][column].clone();
        (rows, title)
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
mod tests {
    use super::*;

    /// Its system, its members, and its rows with half the marks for the first and no hand-in for the second.
    fn filled(text: &str) -> (System, String, String) {
        let roster = Roster::parse(text).unwrap();
        let members = roster
            .members
            .iter()
            .map(|it| format!("{}/{}/{}/{};", it.name, it.id, it.login, it.is_late));
        let column = roster.marks_column(None, "sums").unwrap();
        let (rows, _) = roster.with_marks(
            column,
            "sums",
            &[Some(Mark::Earned(50.0)), Some(Mark::NothingHandedIn)],
            Some(100.0),
        );
        (roster.system, members.collect(), rows.iter().map(|row| row.join("|") + "\n").collect())
    }

    #[test]
    fn a_moodle_worksheet_is_filled_in_any_language() {
        let (system, members, rows) = filled(
            "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\"\n\
             \"Participant 7\",\"Ann Lee\",\"Submitted for grading - 2 hours late\",,10.00\n\
             \"Participant 8\",Bo,\"No submission\",3.00,10.00\n",
        );
        assert_eq!((system, &*members), (System::Moodle, "Ann Lee/7//true;Bo/8//false;"));
        assert!(rows.ends_with("late|5.00|10.00\nParticipant 8|Bo|No submission|3.00|10.00\n"));
        let (system, members, rows) =
            filled("Tunniste;Nimi;Tila;Arvosana;Maksimi\nOsallistuja7;Ann;-;;20,00\n");
        assert_eq!((system, &*members), (System::Moodle, "Ann/7//false;"));
        assert!(rows.ends_with("|10,00|20,00\n"));
        assert!(
            filled("Student,ID,A (1)\nPoints Possible,,\"1,000.00\"\nAnn,7,\n")
                .2
                .ends_with("|500.00\n")
        );
    }

    #[test]
    fn a_canvas_column_is_the_named_one_the_blank_one_or_a_new_one() {
        let book = |titles: &str, marks: &str| {
            let text = format!(
                "Student,ID,{titles}\n    Points Possible,,8,20\n\"Lee, Ann\",7,{marks}\n\"Student, Test\",9,,\n"
            );
            let (system, members, rows) = filled(&text);
            assert_eq!((system, &*members), (System::Canvas, "Lee, Ann/7//false;"));
            rows.lines().nth(2).unwrap().to_owned()
        };
        assert_eq!(book("Quiz (1),HW 2: Sums (2)", ","), "Lee, Ann|7||10.00");
        assert_eq!(book("Quiz (1),Lab (2)", ",3"), "Lee, Ann|7|4.00|3");
        assert_eq!(book("Quiz (1),Lab (2)", "1,3"), "Lee, Ann|7|1|3|50.00");
    }

    #[test]
    fn a_list_past_the_limits_is_refused() {
        for text in ["name\n".repeat(MAX_ROWS + 1), "name,".repeat(MAX_COLUMNS)] {
            assert!(Roster::parse(&text).err().unwrap().to_string().contains("the limit"));
        }
    }

    #[test]
    fn other_lists_need_a_column_of_names_or_ids() {
        let classroom = filled("identifier,github_username,github_id,name\ns1,ann-l,5,Ann\n");
        assert_eq!((classroom.0, &*classroom.1), (System::Classroom, "Ann/s1/ann-l/false;"));
        assert_eq!(filled("\n一班名单\n学号\t姓名\n1\t张伟\n\t\n").1, "张伟/1//false;");
        assert_eq!(filled("First name,Last name,ID number\nAnn,Lee,4").1, "Ann Lee/4//false;");
        for (text, cause) in
            [("Ann\nBo\n", "it has: Ann"), ("", "empty"), ("PK\u{3}\u{4}", "save it as CSV")]
        {
            assert!(Roster::parse(text).err().unwrap().to_string().contains(cause));
        }
    }
}
