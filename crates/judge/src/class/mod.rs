//! From a course's download to students, the program of each, and its marks.

mod choice;
mod copies;
mod download;
mod file_name;
mod includes;
mod marking;
mod matching;
mod naming;
mod out_folder;
mod own_files;
mod roster;
mod source;
mod students;

pub use choice::{ChosenProgram, choose};
pub use copies::fingerprint;
pub use download::Download;
pub use marking::{Marked, Marker, SMALLEST_TESTS};
pub use out_folder::OutFolder;
pub use own_files::OwnFiles;
pub use roster::{Filled, Mark, Roster};
pub use students::{Student, students};
