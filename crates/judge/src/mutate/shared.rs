//! One source that holds many mutants, and chooses among them when it starts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::json;

use super::dialect::Dialect;
use super::mutants::Mutant;
use crate::build::{Changes, Values, end_of_leading_includes};

pub struct SharedSource {
    pub changes: Changes,
    /// The lines, from 1, that belong to each mutant alone.
    pub lines: Vec<Range<usize>>,
}

struct Writer<'a> {
    dialect: &'a Dialect,
    source: &'a str,
    text: String,
    /// The bytes of `text` that belong to each mutant.
    spans: Vec<Range<usize>>,
}

/// A unit of code with the name of its switch, and its mutants by their places in the list.
type Unit<'a> = (&'a (Range<usize>, &'static str), Vec<(usize, &'a Mutant)>);

/// `source`, which is the file `name`, with `mutants` in it. The first has the number 1.
pub fn shared_source(
    dialect: &Dialect,
    name: &str,
    source: &str,
    main_class: &str,
    mutants: &[Mutant],
) -> SharedSource {
    let row = &dialect.row;
    if let Some(loader) = &row.loader {
        let changes = mutants.iter().map(|it| (it.span.start, it.span.end, &*it.replacement));
        let changes: Vec<_> = [(0, 0, "")].into_iter().chain(changes).collect();
        let values =
            Values::default().with("source", json!(source)).with("changes", json!(changes));
        let mut changes = Changes::to_file(name, values.text(loader));
        changes.files.extend(row.original_beside.clone().zip(Some(source.to_owned())));
        return SharedSource { changes, lines: Vec::new() };
    }

    let mut units: BTreeMap<_, Unit> = BTreeMap::new();
    for (place, mutant) in mutants.iter().enumerate() {
        if let Some(unit @ (span, _)) = &mutant.unit {
            let outer_first = (span.start, Reverse(span.end));
            units.entry(outer_first).or_insert((unit, Vec::new())).1.push((place, mutant));
        }
    }
    // Before them, it would keep a precompiled header from being used.
    let start = end_of_leading_includes(source);
    let text = [&source[..start], &row.prelude].concat();
    let mut writer = Writer { dialect, source, text, spans: vec![0..0; mutants.len()] };
    writer.write(start..source.len(), &Vec::from_iter(units.into_values()));
    let Writer { mut text, spans, .. } = writer;
    text += &Values::default().with("main_class", main_class).text(&row.ending);

    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |byte: usize| line_ends.partition_point(|&end| end < byte) + 1;
    let lines = spans.iter().map(|span| line(span.start)..line(span.end) + 1).collect();
    let package = &main_class[..main_class.rfind('.').map_or(0, |dot| dot + 1)];
    let entry_class = row.entry_class.as_ref().map(|class| format!("{package}{class}"));
    SharedSource { changes: Changes { entry_class, ..Changes::to_file(name, text) }, lines }
}

impl Writer<'_> {
    /// Writes `part` of the source, with a switch for each of `units`, which lie in it.
    fn write(&mut self, part: Range<usize>, mut units: &[Unit]) {
        let mut done = part.start;
        while let [((span, switch), mutants), rest @ ..] = units {
            let (inner, later) = rest.split_at(rest.partition_point(|it| it.0.0.start < span.end));
            let (row, source) = (&self.dialect.row, self.source);
            let switch = &row.switches[*switch];
            let (opening, rest) = switch.all.split_once("{mutants}").unwrap_or_default();
            let (before, after) = rest.split_once("{code}").unwrap_or_default();
            let template = row.spelled(&switch.mutant).unwrap_or_default();

            self.text.extend([&source[done..span.start], opening]);
            for &(place, mutant) in mutants {
                let code = mutant.applied_within(source, span.clone());
                let values = Values::default().with("number", place + 1).with("code", code);
                let start = self.text.len() + 1;
                self.text += &format!("\n{}\n", values.text(&template));
                self.spans[place] = start..self.text.len() - 1;
            }
            self.text += before;
            self.write(span.clone(), inner);
            self.text += after;
            (done, units) = (span.end, later);
        }
        self.text += &self.source[done..part.end];
    }
}
