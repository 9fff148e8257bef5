//! The marks of a class.

use knight_gen::support::terminal::{printable, shown};

use super::table::table;
use super::{section, tone};
use crate::report::class::{ClassResults, MovedMark, StudentEntry};
use crate::report::excerpt;
use crate::verdict::Verdict;

pub fn parts(class: &ClassResults) -> [String; 4] {
    let row = |it: &StudentEntry| {
        let cells = [
            it.name(),
            printable(&it.id),
            it.label(),
            class.points(it),
            excerpt::line(&it.summary()),
        ];
        (cells.to_vec(), tone(it.verdict == Some(Verdict::AC)))
    };
    let header = ["student", "id", "verdict", "mark", "remarks"];
    [
        table(&header, 2, class.students.iter().map(row).collect()),
        section("Marks that moved", class.moved_marks.iter().map(MovedMark::in_words)),
        section("Files", class.files.iter().map(|(path, what)| format!("{}: {what}", shown(path)))),
        format!("{}\n", class.tally()),
    ]
}
