//! The marks that differ from those of the run before.

use std::collections::{HashMap, HashSet};

use knight_gen::support::terminal::printable;
use serde::{Deserialize, Serialize};

use super::StudentEntry;

/// A student's mark, as it is kept for the next run.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct LastMark {
    keys: Vec<String>,
    student: String,
    id: String,
    score: Option<f64>,
}

#[derive(Serialize)]
pub struct MovedMark {
    pub(in crate::report) student: String,
    pub(in crate::report) id: String,
    pub(in crate::report) from: Option<f64>,
    pub(in crate::report) to: Option<f64>,
}

impl LastMark {
    pub(super) fn of(StudentEntry { keys, student, id, score, .. }: &StudentEntry) -> Self {
        Self { keys: keys.clone(), student: student.clone(), id: id.clone(), score: *score }
    }
}

/// With those of students who are no longer there.
pub(super) fn moved_marks(students: &[StudentEntry], last: &[LastMark]) -> Vec<MovedMark> {
    let by_key: HashMap<_, _> =
        last.iter().flat_map(|it| it.keys.iter().map(move |key| (key, it))).collect();
    let keys: HashSet<_> = students.iter().flat_map(|it| &it.keys).collect();
    let present = students.iter().map(|it| {
        let from = it.keys.iter().find_map(|key| by_key.get(key)).and_then(|last| last.score);
        MovedMark { student: it.student.clone(), id: it.id.clone(), from, to: it.score }
    });
    let gone = last.iter().filter(|it| it.keys.iter().all(|key| !keys.contains(key)));
    let gone = gone.map(|it| MovedMark {
        student: it.student.clone(),
        id: it.id.clone(),
        from: it.score,
        to: None,
    });
    present.chain(gone).filter(|moved| moved.from != moved.to).collect()
}

impl MovedMark {
    pub(in crate::report) fn in_words(&self) -> String {
        let [from, to] = [self.from, self.to]
            .map(|score| score.map_or("no mark".to_owned(), |it| it.to_string()));
        format!("{}: from {from} to {to}", printable(&self.student))
    }
}
