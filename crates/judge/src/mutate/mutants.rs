//! Finds the mutants of a source.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use tree_sitter::{Node, QueryCursor, StreamingIterator};

use super::dialect::{Dialect, Rule};
use crate::build::Values;

/// Dropping one of these is no slip that anyone would hand in.
const INPUT_AND_OUTPUT: [&str; 9] =
    ["print", "puts(", "putchar(", "scanf(", "getline(", "input(", "read(", "readline(", ".next"];

#[derive(Clone, Debug)]
pub struct Mutant {
    /// The bytes of the source that it replaces.
    pub span: Range<usize>,
    pub replacement: String,
    pub slip: &'static str,
    /// The code around it that can be chosen at run time, with the name of the switch for that.
    pub(super) unit: Option<(Range<usize>, &'static str)>,
    /// Otherwise it must be built alone.
    pub can_be_shared: bool,
}

impl Mutant {
    /// Its own source.
    pub fn applied(&self, source: &str) -> String {
        self.applied_within(source, 0..source.len())
    }

    pub(super) fn applied_within(&self, source: &str, part: Range<usize>) -> String {
        [&source[part.start..self.span.start], &self.replacement, &source[self.span.end..part.end]]
            .concat()
    }

    /// From 1.
    pub fn line(&self, source: &str) -> usize {
        source[..self.span.start].matches('\n').count() + 1
    }
}

type Captures<'a> = BTreeMap<&'static str, Node<'a>>;

/// What the query `places` finds.
#[derive(Default)]
struct Places<'a> {
    ignored: Vec<Range<usize>>,
    fixed: Vec<Range<usize>>,
    units: Vec<(Range<usize>, &'static str)>,
    unset: HashSet<&'a str>,
}

/// At most `most` mutants of `source`, spread evenly over all that it has, in its order. `others`
/// is the rest of its program.
pub fn mutants_of(
    dialect: &'static Dialect,
    source: &str,
    others: &str,
    most: usize,
) -> Vec<Mutant> {
    let Some(tree) = dialect.parse(source) else { return Vec::new() };
    let uses = &uses_of_names(source, others);
    let (mut places, mut found) = (Places::default(), Vec::new());
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(&dialect.query, tree.root_node(), source.as_bytes());
    while let Some(one) = matches.next() {
        let names = dialect.query.capture_names();
        let captures = one.captures.iter().map(|it| (names[it.index as usize], it.node)).collect();
        let start = dialect.query.start_byte_for_pattern(one.pattern_index);
        match dialect.rules.iter().rposition(|(first, _)| *first <= start) {
            Some(rule) => found.push((rule, captures)),
            None => places.add(dialect, source, uses, &captures),
        }
    }
    found.sort_by_key(|(rule, _)| *rule);

    let (mut mutants, mut seen, mut claimed) = (Vec::new(), HashSet::new(), Vec::new());
    for (rule, captures) in found {
        let (rule, span) = (&dialect.rules[rule].1, trimmed(source, captures["it"].byte_range()));
        let is_inside = |outer: &Range<usize>| holds(outer, &span);
        if places.ignored.iter().chain(&claimed).any(is_inside)
            || is_needed_statement(source, &captures, &places, uses)
        {
            continue;
        }
        let is_known = |name: &str| uses.get(name).is_some_and(|own| own.first < span.start);
        for replacement in replacements(rule, source, &span, &captures) {
            if replacement != source[span.clone()]
                && (!rule.names || is_known(&replacement))
                && seen.insert((span.clone(), replacement.clone()))
            {
                let units = places.units.iter().filter(|(unit, _)| is_inside(unit));
                let unit = units.min_by_key(|(unit, _)| unit.len()).cloned();
                let can_be_shared = dialect.row.loader.is_some()
                    || unit.is_some() && !places.fixed.iter().any(is_inside);
                let (span, slip) = (span.clone(), rule.slip.as_str());
                mutants.push(Mutant { span, replacement, slip, unit, can_be_shared });
            }
        }
        claimed.extend(rule.claims.then_some(span));
    }

    // Among those that cost a build, the slips take turns.
    let (mut mutants, alone): (Vec<_>, Vec<_>) =
        mutants.into_iter().partition(|it| it.can_be_shared);
    let turn =
        |place: usize| alone[..place].iter().filter(|it| it.slip == alone[place].slip).count();
    let mut places = Vec::from_iter(0..alone.len());
    places.sort_by_cached_key(|&place| turn(place));
    mutants
        .extend(places.iter().take(dialect.most_built_alone()).map(|&place| alone[place].clone()));
    mutants.sort_by_key(|mutant| mutant.span.start);
    let (count, kept) = (mutants.len(), most.min(mutants.len()));
    let mut mutants: Vec<_> = (0..kept).map(|one| mutants[one * count / kept].clone()).collect();
    // No compiler sees these before they are run.
    if dialect.row.loader.is_some() && !tree.root_node().has_error() {
        let parses = |text: &str| dialect.parse(text).is_some_and(|it| !it.root_node().has_error());
        mutants.retain(|mutant| parses(&mutant.applied(source)));
    }
    mutants
}

impl<'a> Places<'a> {
    fn add(&mut self, dialect: &Dialect, source: &'a str, uses: &NameUses, captures: &Captures) {
        let text = |name: &str| &source[captures[name].byte_range()];
        for (&name, node) in captures {
            match name {
                "ignored" => self.ignored.push(node.byte_range()),
                "definition" if uses.get(text("defined")).is_some_and(|uses| uses.count == 1) => {
                    self.ignored.push(node.byte_range())
                }
                "unset" => drop(self.unset.insert(text(name))),
                "fixed" => self.fixed.push(node.byte_range()),
                // A macro for a loop's head looks like a statement that lacks its semicolon.
                _ if node.has_error() && !text(name).starts_with('{') => {}
                _ if dialect.row.switches.contains_key(name) => {
                    self.units.push((node.byte_range(), name))
                }
                _ => {}
            }
        }
    }
}

/// Whether the match is a statement that reads, prints, or gives a variable its first value.
fn is_needed_statement(
    source: &str,
    captures: &Captures,
    places: &Places,
    uses: &NameUses,
) -> bool {
    let text = |node: &Node| &source[node.byte_range()];
    let gives_first_value = |target: &Node| {
        let is_first = |name| uses.get(name).is_some_and(|uses| uses.first >= target.start_byte());
        places.unset.contains(text(target)) || names(text(target)).any(|(_, name)| is_first(name))
    };
    captures["it"].kind() == "expression_statement"
        && (INPUT_AND_OUTPUT.iter().any(|word| text(&captures["it"]).contains(word))
            || captures.get("assigned").is_some_and(gives_first_value))
}

fn replacements(
    rule: &Rule,
    source: &str,
    span: &Range<usize>,
    captures: &Captures,
) -> Vec<String> {
    let own = &source[span.clone()];
    let mut values = Values::default();
    for (name, node) in captures {
        values = values.with(name, &source[node.byte_range()]);
    }
    let whole = own.parse::<u32>().ok();
    let leading = own.split([' ', '+']).next().and_then(|start| start.parse::<f64>().ok());
    let numbers = [
        ("{above}", whole.map(|it| u64::from(it) + 1)),
        ("{below}", whole.and_then(|it| it.checked_sub(1)).map(u64::from)),
        ("{tenth}", leading.map(|it| it as u64 / 10)),
    ];
    let filled = rule.to.iter().filter_map(|template| {
        match numbers.iter().find(|(name, _)| name == template) {
            Some((_, number)) => number.map(|it| it.to_string()),
            None => Some(values.text(template)),
        }
    });
    filled.chain(rule.swap.get(own).into_iter().flatten().cloned()).collect()
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The value of a macro comes with blanks.
fn trimmed(source: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - source[span.clone()].trim_start().len();
    start..start + source[span].trim().len()
}

struct Uses {
    first: usize,
    count: usize,
}
type NameUses<'a> = BTreeMap<&'a str, Uses>;

fn uses_of_names<'a>(source: &'a str, others: &'a str) -> NameUses<'a> {
    let mut uses = NameUses::new();
    for (first, name) in names(others).map(|(_, name)| (0, name)).chain(names(source)) {
        uses.entry(name).or_insert(Uses { first, count: 0 }).count += 1;
    }
    uses
}

/// The words of `text`, each with the byte at which it starts.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words = words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()));
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
