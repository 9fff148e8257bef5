//! Drops or repeats items of a dimension, and keeps the numbers that refer to them in step.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use super::document::{Document, Draft};
use super::fields::{self, Field};
use super::graph;
use super::layout::{Dimension, List};

/// What becomes of the numbers that may refer to items.
#[derive(Clone, Copy, PartialEq)]
pub enum Mending {
    None,
    /// A dropped item's number becomes its neighbour's.
    Merge(Columns),
    /// A line with a dropped item's number goes too.
    DropLines(Columns),
    /// The items are a graph's vertices: see [`graph::nearest`] and [`graph::contracted`].
    Nearest,
    Contract,
}

/// Which of the fields that could refer to items do.
#[derive(Clone, Copy, PartialEq)]
pub enum Columns {
    /// Those with a number that would be too large.
    TooLarge,
    FirstTwo,
    AllButFirst,
    All,
}

pub const MENDINGS: [Mending; 9] = [
    Mending::Merge(Columns::TooLarge),
    Mending::None,
    Mending::Nearest,
    Mending::Contract,
    Mending::DropLines(Columns::FirstTwo),
    Mending::Merge(Columns::FirstTwo),
    Mending::Merge(Columns::AllButFirst),
    Mending::Merge(Columns::All),
    Mending::DropLines(Columns::TooLarge),
];

/// A dimension with one choice of its lists.
pub struct Cutter<'a> {
    document: &'a Document<'a>,
    all: &'a [Dimension],
    pub dimension: &'a Dimension,
    lists: Vec<&'a List>,
    numbered: OnceLock<Numbered>,
}

/// The fields whose numbers could all be items' numbers.
struct Numbered {
    references: Vec<Field>,
    /// Those in its own lists that hold each number once.
    permutations: Vec<Field>,
}

impl<'a> Cutter<'a> {
    pub fn new(
        document: &'a Document,
        all: &'a [Dimension],
        dimension: &'a Dimension,
        plan: &[usize],
    ) -> Self {
        let lists: Vec<_> = plan.iter().map(|&number| &dimension.lists[number]).collect();
        Self { document, all, dimension, lists, numbered: OnceLock::new() }
    }

    fn numbered(&self) -> &Numbered {
        self.numbered.get_or_init(|| self.find_numbered())
    }

    fn find_numbered(&self) -> Numbered {
        let Self { document, all, dimension, lists, .. } = self;
        let rows: Vec<_> = lists
            .iter()
            .filter(|list| matches!(list, List::Across { skipped: 0, .. }))
            .map(|list| list.lines())
            .collect();
        let is_count = |field: &Field| {
            let counts =
                |other: &Dimension| other.count.is_some_and(|count| field.tokens == [count]);
            counts(dimension) || all.iter().any(|other| counts(other) && !other.lists.is_empty())
        };
        let mut fields = fields::of(document, dimension.scope.clone(), &rows);
        fields.retain(|field| {
            field.range.is_some_and(|(least, most)| least >= -1 && most <= dimension.length as i64)
                && !is_count(field)
        });
        let is_own = |field: &Field| {
            field.tokens.len() == dimension.length
                && lists.iter().any(|list| list.lines().contains(&field.lines.start))
        };
        let (permutations, references) =
            fields.into_iter().partition(|field| is_own(field) && field.is_permutation(document));
        Numbered { references, permutations }
    }

    /// The mendings that can make a difference.
    pub fn mendings(&self) -> &'static [Mending] {
        if self.numbered().references.is_empty() && self.numbered().permutations.is_empty() {
            &[Mending::None]
        } else {
            &MENDINGS
        }
    }

    /// With each item as often as `copies` says. `None` if `mending` does not apply.
    pub fn cut(&self, copies: &[u8], mending: Mending) -> Option<Draft<'a>> {
        let mut draft = Draft::of(self.document);
        if matches!(mending, Mending::Nearest | Mending::Contract) {
            self.cut_graph(&mut draft, copies, mending)?;
            return Some(draft);
        }
        self.copy(&mut draft, copies, None)?;
        if let Mending::Merge(columns) | Mending::DropLines(columns) = mending {
            let left = copies.iter().filter(|&&copies| copies > 0).count() as i64;
            let is_chosen = |field: &&Field| match columns {
                Columns::TooLarge => {
                    field.range.is_some_and(|(_, most)| most >= left + self.first_number(&[field]))
                }
                Columns::FirstTwo => matches!(field.column, Some(0 | 1)),
                Columns::AllButFirst => matches!(field.column, Some(1..)),
                Columns::All => true,
            };
            let chosen: Vec<_> = self.numbered().references.iter().filter(is_chosen).collect();
            if matches!(mending, Mending::DropLines(_)) {
                let first = self.first_number(&chosen);
                let is_dropped = |&token: &usize| {
                    item(self.document.numbers[token], first)
                        .is_some_and(|item| copies.get(item) == Some(&0))
                };
                let tokens =
                    chosen.iter().flat_map(|field| &field.tokens).copied().filter(is_dropped);
                self.drop_lines(&mut draft, tokens.map(|token| self.document.line_of(token)))?;
            }
            self.renumber(&mut draft, &chosen, &new_places(copies));
            for field in &self.numbered().permutations {
                field.rank(&mut draft, field.range?.0);
            }
        }
        Some(draft)
    }

    /// The number of the first item, as `fields` seem to have it.
    fn first_number(&self, fields: &[&Field]) -> i64 {
        let (mut ranges, length) =
            (fields.iter().filter_map(|field| field.range), self.dimension.length as i64);
        i64::from(
            ranges.clone().any(|(_, most)| most == length) || ranges.all(|(least, _)| least != 0),
        )
    }

    fn renumber(&self, draft: &mut Draft, fields: &[&Field], places: &[usize]) {
        let first = self.first_number(fields);
        for &token in fields.iter().flat_map(|field| &field.tokens) {
            if let Some(&place) =
                item(draft.numbers[token], first).and_then(|item| places.get(item))
            {
                draft.numbers[token] = Some(first + place as i64);
            }
        }
    }

    /// Changes the count, and each list but `spared`.
    fn copy(&self, draft: &mut Draft, copies: &[u8], spared: Option<&List>) -> Option<()> {
        let total: usize = copies.iter().map(|&copies| usize::from(copies)).sum();
        if let Some(count) = self.dimension.count {
            draft.numbers[count] = Some(total as i64);
        }
        // A list that is one short has no item for the first one that is left.
        let first_left = copies.iter().position(|&copies| copies > 0);
        let for_items = |items: usize| {
            let mut own = copies.to_vec();
            if items < copies.len() {
                own.remove(first_left?);
            }
            own.resize(items, 1);
            Some(own)
        };
        for list in self
            .lists
            .iter()
            .filter(|list| spared.is_none_or(|spared| !std::ptr::eq(spared, **list)))
        {
            match list {
                List::Down(bounds) => {
                    for (pair, copies) in bounds.windows(2).zip(for_items(bounds.len() - 1)?) {
                        (copies < 2 || pair[1] - pair[0] == 1)
                            .then(|| draft.line_copies[pair[0]..pair[1]].fill(copies))?;
                    }
                }
                List::Across { lines, skipped, width } => {
                    let own =
                        for_items((self.document.tokens(lines.start).len() - skipped) / width)?;
                    for line in lines.clone() {
                        let tokens =
                            &mut draft.token_copies[self.document.tokens(line)][*skipped..];
                        tokens
                            .chunks_mut(*width)
                            .zip(&own)
                            .for_each(|(item, &copies)| item.fill(copies));
                    }
                }
                List::Letters { lines, column, width } => {
                    for token in lines.clone().map(|line| self.document.tokens(line).start + column)
                    {
                        let word = self.document.word(token);
                        let items = word.chunks(*width).zip(for_items(word.len() / width)?);
                        *draft.word(token) = items
                            .flat_map(|(item, copies)| std::iter::repeat_n(item, copies.into()))
                            .flatten()
                            .copied()
                            .collect();
                    }
                }
            }
        }
        Some(())
    }

    /// The count of the list of single lines that holds `line`, other than this dimension's own.
    fn other_count_of(&self, line: usize) -> Option<usize> {
        let holds = |list: &List| matches!(list, List::Down(bounds) if bounds.len() == list.lines().len() + 1 && list.lines().contains(&line));
        let others = self.all.iter().filter(|other| other.count != self.dimension.count);
        others
            .filter_map(|other| Some((other.lists.iter().position(holds)?, other.count?)))
            .min()
            .map(|(_, count)| count)
    }

    fn drop_lines(&self, draft: &mut Draft, lines: impl Iterator<Item = usize>) -> Option<()> {
        for line in lines {
            if std::mem::take(&mut draft.line_copies[line]) > 0 {
                draft.add(self.other_count_of(line)?, -1);
            }
        }
        Some(())
    }

    /// The lines that start with two items' numbers, and its own list if they are that.
    fn edges(&self) -> Option<(Range<usize>, Option<&'a List>)> {
        let has_second = |field: &&Field| {
            self.numbered()
                .references
                .iter()
                .any(|other| other.column == Some(1) && other.lines == field.lines)
        };
        let pairs = self.numbered().references.iter().filter(|field| {
            field.column == Some(0) && field.lines.start > self.dimension.scope.start
        });
        let lines = pairs.into_iter().find(has_second)?.lines.clone();
        let own = self
            .lists
            .iter()
            .find(|list| matches!(list, List::Down(_)) && lines.contains(&list.lines().start));
        Some((
            own.map_or(lines.clone(), |own| own.lines().start..own.lines().end.min(lines.end)),
            own.copied(),
        ))
    }

    fn cut_graph(&self, draft: &mut Draft, copies: &[u8], mending: Mending) -> Option<()> {
        let (edges, own_list) = self.edges()?;
        let is_reference = |field: &&Field| {
            field.lines.start > self.dimension.scope.start
                && !self
                    .lists
                    .iter()
                    .any(|list| matches!(list, List::Across { lines, .. } if *lines == field.lines))
        };
        let fields: Vec<_> = self
            .numbered()
            .references
            .iter()
            .filter(is_reference)
            .filter(|field| !field.lines.contains(&edges.start) || field.column < Some(2))
            .collect();
        let first = self.first_number(&fields);
        let ends = |line: usize| {
            let end = |column| {
                item(self.document.numbers[self.document.tokens(line).start + column], first)
                    .filter(|&item| item < copies.len())
            };
            (self.document.tokens(line).len() > 1).then(|| end(0).zip(end(1)))?
        };
        let pairs: Vec<_> = edges.clone().map(ends).collect::<Option<_>>()?;
        let leaders = if mending == Mending::Nearest { graph::nearest } else { graph::contracted }(
            &pairs, copies,
        )?;
        let vertices: Vec<_> =
            (0..copies.len()).map(|vertex| u8::from(leaders[vertex] == Some(vertex))).collect();
        let places = new_places(&vertices);
        let places: Vec<_> = leaders
            .iter()
            .enumerate()
            .map(|(vertex, leader)| places[leader.unwrap_or(vertex)])
            .collect();
        self.copy(draft, &vertices, own_list)?;
        self.renumber(draft, &fields, &places);

        let mut seen = HashSet::new();
        let mut is_left = |(one, other): (usize, usize)| {
            leaders[one].zip(leaders[other]).is_some_and(|(one, other)| {
                one != other && seen.insert((one.min(other), one.max(other)))
            })
        };
        let spare = edges.zip(pairs).filter(|&(_, pair)| !is_left(pair)).map(|(line, _)| line);
        match own_list {
            Some(_) => spare.for_each(|line| draft.line_copies[line] = 0),
            None => self.drop_lines(draft, spare)?,
        }
        Some(())
    }
}

fn item(number: Option<i64>, first: i64) -> Option<usize> {
    number?.checked_sub(first)?.try_into().ok()
}

/// Where each item is afterwards. A dropped one has the place of the last that is left before it.
fn new_places(copies: &[u8]) -> Vec<usize> {
    let place = |count: &mut usize, &copies: &u8| {
        *count += usize::from(copies);
        Some(count.saturating_sub(1))
    };
    copies.iter().scan(0, place).collect()
}

/// One for each plan of each dimension, with every dimension's likeliest first.
pub fn cutters<'a>(document: &'a Document, all: &'a [Dimension]) -> Vec<Cutter<'a>> {
    let most = all.iter().map(|dimension| dimension.plans.len()).max().unwrap_or(0);
    let of_rank = |rank: usize| {
        all.iter().filter_map(move |dimension| {
            Some(Cutter::new(document, all, dimension, dimension.plans.get(rank)?))
        })
    };
    (0..most).flat_map(of_rank).collect()
}
