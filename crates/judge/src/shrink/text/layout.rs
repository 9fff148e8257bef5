//! Guesses which numbers in an input are counts, and what each counts. The validator has the last word.

use std::ops::Range;

use super::document::Document;

/// How far to look. Structure shows early in an input, or in each of its cases.
const MOST_RUNS: usize = 12;
const MOST_COLUMNS: usize = 5;
const MOST_CASES: usize = 6;
const MOST_LISTS: usize = 5;
const LONG_RUN: usize = 20;
const MOST_PLANS: usize = 9;
/// A list may have one item less than its count, as a tree's edges do, or one more.
const EXTRA_ITEMS: [isize; 3] = [0, -1, 1];

/// Things that can be dropped or repeated, such as the `n` items of an array.
pub struct Dimension {
    /// The token that counts them.
    pub count: Option<usize>,
    pub length: usize,
    /// The lines that may refer to them by number.
    pub scope: Range<usize>,
    pub lists: Vec<List>,
    /// Each a choice of the lists that really go with the count, the likeliest first.
    pub plans: Vec<Vec<usize>>,
}

#[derive(Clone, PartialEq)]
pub enum List {
    /// Each item is the lines from one of these to the next.
    Down(Vec<usize>),
    /// In each of the lines, after `skipped` tokens, each item is `width` tokens.
    Across { lines: Range<usize>, skipped: usize, width: usize },
    /// In a word of each of the lines, each item is `width` bytes.
    Letters { lines: Range<usize>, column: usize, width: usize },
}

impl List {
    pub fn lines(&self) -> Range<usize> {
        match self {
            Self::Down(bounds) => bounds[0]..bounds[bounds.len() - 1],
            Self::Across { lines, .. } | Self::Letters { lines, .. } => lines.clone(),
        }
    }

    /// Whether one count cannot stand for both. It can for the rows and columns of a square.
    fn clashes_with(&self, other: &Self) -> bool {
        let (own, its) = (self.lines(), other.lines());
        let is_down = |list: &Self| matches!(list, Self::Down(_));
        own.start < its.end
            && its.start < own.end
            && (own != its || is_down(self) == is_down(other))
    }
}

pub fn dimensions(document: &Document) -> Vec<Dimension> {
    let (whole, mut all) = (0..document.lines.len(), Vec::new());
    let stated = document.count(0, 0).filter(|&cases| cases > 0 && document.tokens(0).len() == 1);
    let with_count = stated.map_or(Vec::new(), |cases| {
        ways_to_part_into_cases(document, 1, |bounds| {
            bounds.len() == cases + 1 && bounds[cases] == whole.end
        })
    });
    // Or they go on to the end of the input, or to a last line that says so.
    let without = ways_to_part_into_cases(document, 0, |bounds| {
        bounds.len() > 2 && bounds[bounds.len() - 1] + 1 >= whole.end
    });
    for bounds in with_count.into_iter().chain(without) {
        let count = (bounds[0] == 1).then(|| document.tokens(0).start);
        let cases: Vec<_> =
            bounds.windows(2).take(MOST_CASES).map(|pair| pair[0]..pair[1]).collect();
        all.push(of_one_list(count, bounds.len() - 1, 0..0, List::Down(bounds)));
        all.extend(cases.into_iter().flat_map(|case| counted(document, case)));
    }
    all.extend(counted(document, whole));
    all.extend(uncounted(document, &all));
    all
}

fn of_one_list(count: Option<usize>, length: usize, scope: Range<usize>, list: List) -> Dimension {
    Dimension { count, length, scope, lists: vec![list], plans: vec![vec![0]] }
}

/// The lines at which cases of several lines may start, from the line `first` on. A case's length is
/// tried as each simple sum of the numbers in its first line.
fn ways_to_part_into_cases(
    document: &Document,
    first: usize,
    is_whole: impl Fn(&[usize]) -> bool,
) -> Vec<Vec<usize>> {
    let mut ways = Vec::new();
    let factors = [
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
        [1, 1, 0],
        [0, 0, 1],
        [1, 0, 1],
        [0, 1, 1],
        [2, 0, 0],
        [1, 1, 1],
    ];
    for (has_second_count, factors) in
        [false, true].into_iter().flat_map(|second| factors.map(|factors| (second, factors)))
    {
        for fixed in 0..6 {
            let next = |&start: &usize| {
                let mut end = start + fixed;
                for column in (0..3).filter(|&column| factors[column] > 0) {
                    end = end.checked_add(
                        document.count(start, column)?.checked_mul(factors[column])?,
                    )?;
                }
                if has_second_count {
                    end = end.checked_add(
                        document.count(end, 0).filter(|_| document.tokens(end).len() == 1)? + 1,
                    )?;
                }
                let is_alike = start < end
                    && end <= document.lines.len()
                    && document.tokens(start).len() == document.tokens(first).len();
                is_alike.then_some(end)
            };
            let bounds: Vec<_> = std::iter::successors(Some(first), next).collect();
            let cases = bounds.len() - 1;
            // Without a count, like lines are one list and not many cases.
            let has_shape = || {
                first > 0
                    || factors != [0; 3]
                    || document.runs(0..document.lines.len()).nth(cases).is_some()
            };
            if is_whole(&bounds)
                && bounds[cases] > cases + first
                && has_shape()
                && !ways.contains(&bounds)
            {
                ways.push(bounds);
            }
        }
    }
    ways.truncate(2);
    ways
}

/// Those whose count is in `scope`, near its start or where its lines change their shape.
fn counted(document: &Document, scope: Range<usize>) -> Vec<Dimension> {
    let mut heads: Vec<_> = scope
        .clone()
        .take(2)
        .chain(document.runs(scope.clone()).take(MOST_RUNS).map(|run| run.start))
        .collect();
    heads.sort();
    heads.dedup();
    let places = heads.into_iter().flat_map(|line| {
        // Further down, a line of three or four numbers is more likely an item.
        let most = if line < scope.start + 2 { MOST_COLUMNS } else { 2 };
        let columns = if document.tokens(line).len() > most { 1 } else { most };
        (0..columns).filter_map(move |column| Some((line, column, document.count(line, column)?)))
    });
    let counts: Vec<_> = places.filter(|&(.., count)| count > 0).collect();
    let dimension = |&(line, column, length): &(usize, usize, usize)| {
        let others =
            counts.iter().filter(|other| other.0 <= line.max(scope.start + 1)).map(|other| other.2);
        let mut lists = lists_of(document, (line, column), length, scope.end, others.collect());
        lists.truncate(MOST_LISTS);
        // One with no list may count a graph's vertices.
        let may_be_listless =
            line == scope.start && (column == 0 || lists.is_empty()) && length <= 1 << 22;
        let plans = plans(&lists, may_be_listless);
        let count = Some(document.tokens(line).start + column);
        (!plans.is_empty()).then_some(Dimension {
            count,
            length,
            scope: line..scope.end,
            lists,
            plans,
        })
    };
    counts.iter().filter_map(dimension).collect()
}

/// What has about `length` items between a count and the line `end`, the likeliest first.
fn lists_of(
    document: &Document,
    (line, column): (usize, usize),
    length: usize,
    end: usize,
    other_counts: Vec<usize>,
) -> Vec<List> {
    let runs: Vec<_> = document.runs(line + 1..end).take(MOST_RUNS).collect();
    let mut bounds: Vec<_> = runs.iter().map(|run| run.start).chain([end]).collect();
    let plain_bounds = bounds.clone();
    // A long run that a count matches is all one list.
    let is_whole = |run: &Range<usize>| run.len() > LONG_RUN && other_counts.contains(&run.len());
    for run in runs.iter().filter(|run| !is_whole(run)) {
        let parts = other_counts
            .iter()
            .flat_map(|&count| [count, count - 1])
            .chain([1])
            .filter(|&part| part < run.len());
        bounds.extend(parts.flat_map(|part| [run.start + part, run.end - part]));
    }
    bounds.sort();
    bounds.dedup();

    let mut lists: Vec<(usize, List)> = Vec::new();
    for (doubt, items) in EXTRA_ITEMS
        .iter()
        .map(|&extra| length.saturating_add_signed(extra))
        .enumerate()
        .filter(|&(_, items)| items > 0)
    {
        let widths = if doubt == 0 { &[1, 2][..] } else { &[1] };
        for &width in widths {
            let doubt = doubt + width - 1;
            if document.tokens(line).len() - column - 1 == items * width && items > 2 {
                lists.push((
                    doubt + 1,
                    List::Across { lines: line..line + 1, skipped: column + 1, width },
                ));
            }
            for run in &runs {
                let parts = [(0, run.clone()), (1, run.start..run.start + 1)];
                for (more, lines) in parts.into_iter().take(run.len()) {
                    let tokens = document.tokens(run.start);
                    if tokens.len() == items * width {
                        lists.push((
                            doubt + more,
                            List::Across { lines: lines.clone(), skipped: 0, width },
                        ));
                    }
                    let is_as_long = |column: &usize| {
                        let is_word = |token: usize| {
                            items > 3 || tokens.len() == 1 || document.numbers[token].is_none()
                        };
                        lines.clone().map(|line| document.tokens(line).start + column).all(
                            |token| document.word(token).len() == items * width && is_word(token),
                        )
                    };
                    let columns = (0..tokens.len().min(2)).filter(is_as_long);
                    lists.extend(columns.map(|column| {
                        (doubt + more, List::Letters { lines: lines.clone(), column, width })
                    }));
                }
            }
        }
        for &start in bounds
            .iter()
            .filter(|&&start| bounds.binary_search(&start.saturating_add(items)).is_ok())
        {
            let has_plain_ends =
                [start, start + items].iter().all(|bound| plain_bounds.contains(bound));
            let is_even = document.runs(start..start + items).nth(1).is_none();
            lists.push((
                doubt + usize::from(!has_plain_ends) + usize::from(!is_even),
                List::Down((start..=start + items).collect()),
            ));
        }
    }
    lists.sort_by_key(|(doubt, _)| *doubt);
    lists.into_iter().map(|(_, list)| list).collect()
}

/// As many lists as go together, from each in turn; then each alone, and pairs.
fn plans(lists: &[List], may_be_listless: bool) -> Vec<Vec<usize>> {
    let all = 0..lists.len();
    let fits = |plan: &[usize], other: usize| {
        plan.iter().all(|&own| !lists[own].clashes_with(&lists[other]))
    };
    let filled = all.clone().take(2).map(|first| {
        let mut plan = vec![first];
        all.clone().for_each(|other| plan.extend(fits(&plan, other).then_some(other)));
        plan.sort();
        plan
    });
    let pairs = all.clone().flat_map(|one| {
        (0..one).filter(move |&other| fits(&[one], other)).map(move |other| vec![other, one])
    });
    let mut plans = Vec::new();
    for plan in filled
        .chain(all.clone().map(|one| vec![one]))
        .chain(may_be_listless.then(Vec::new))
        .chain(pairs)
    {
        if !plans.contains(&plan) && plans.len() < MOST_PLANS {
            plans.push(plan);
        }
    }
    plans
}

/// The lines, and the long rows and words that no count seems to stand for.
fn uncounted(document: &Document, counted: &[Dimension]) -> Vec<Dimension> {
    let whole = 0..document.lines.len();
    let mut all = Vec::new();
    for line in whole.clone().take(MOST_RUNS) {
        let (tokens, lines) = (document.tokens(line), line..line + 1);
        let likeliest = || {
            counted
                .iter()
                .filter_map(|dimension| dimension.lists.first())
                .filter(|list| list.lines().contains(&line))
        };
        // A short one may match a count by chance.
        let is_counted =
            |length: usize, is_kind: fn(&List) -> bool| length > 3 && likeliest().any(is_kind);
        if tokens.len() > 1 && !is_counted(tokens.len(), |list| matches!(list, List::Across { .. }))
        {
            all.push(of_one_list(
                None,
                tokens.len(),
                0..0,
                List::Across { lines: lines.clone(), skipped: 0, width: 1 },
            ));
        }
        for (column, token) in tokens.clone().enumerate().take(MOST_COLUMNS) {
            let length = document.word(token).len();
            let is_word = document.numbers[token].is_none() || tokens.len() == 1;
            if length > 1
                && is_word
                && !is_counted(length, |list| matches!(list, List::Letters { .. }))
            {
                all.push(of_one_list(
                    None,
                    length,
                    0..0,
                    List::Letters { lines: lines.clone(), column, width: 1 },
                ));
            }
        }
    }
    all.push(of_one_list(None, whole.len(), 0..0, List::Down((0..=whole.end).collect())));
    all
}
