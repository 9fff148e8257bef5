//! The name that a student gave a file, and which version of it this is.

use crate::build::is_header;
use crate::build::language::Languages;

const COPY_MARKS: [&str; 4] = [" - Copy", " copy", " - 副本", " 副本"];

/// A name without what saving, copying and uploading add to it.
pub struct FileName {
    pub plain: String,
    /// A later one has a higher number, and a mere copy the lowest.
    pub version: u32,
}

impl FileName {
    /// Canvas numbers a name that it has seen before with a dash.
    pub fn of(name: &str, is_from_canvas: bool, languages: &Languages) -> Self {
        let is_code =
            |name: &&str| languages.of(name.as_ref()).is_some() || is_header(name.as_ref());
        let bare =
            name.strip_suffix(".txt").or(name.strip_suffix(".TXT")).filter(|_| !is_code(&name));
        let unnumbered = bare.map(|bare| without_number(bare, is_from_canvas));
        let (name, outer) = unnumbered.filter(|(bare, _)| is_code(bare)).unwrap_or((name, None));
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (stem, number) = without_number(stem, is_from_canvas);
        let uncounted = stem.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
        let original = COPY_MARKS.iter().find_map(|mark| uncounted.strip_suffix(mark));
        let version = outer.or(number).unwrap_or(0).saturating_add(1);
        let plain = format!("{}{extension}", original.unwrap_or(stem));
        Self { plain, version: if original.is_some() { 0 } else { version } }
    }
}

fn without_number(stem: &str, may_have_dash: bool) -> (&str, Option<u32>) {
    let in_brackets = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let split = in_brackets.or(stem.rsplit_once('-').filter(|_| may_have_dash));
    let numbered = split.and_then(|(rest, number)| Some((rest.trim_end(), number.parse().ok()?)));
    let numbered = numbered.filter(|&(rest, number)| !rest.is_empty() && number < 100);
    numbered.map_or((stem, None), |(rest, number)| (rest, Some(number)))
}
