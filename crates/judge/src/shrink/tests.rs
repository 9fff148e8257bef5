//! Edits of the text, with functions in place of programs.

use std::collections::BTreeSet;

use super::*;
use crate::evaluate::Checker;
use crate::evaluate::tests::{solution, test, validators};
use crate::run::fake::{exits, helper};
use crate::verdict::Verdict;

type Rows = Vec<Vec<i64>>;
type Property<'a> = &'a (dyn Fn(&Rows) -> bool + Sync);

/// Strictly: one blank between numbers, and a line end after each row.
fn rows(input: &[u8]) -> Option<Rows> {
    let lines = str::from_utf8(input).ok()?.strip_suffix('\n')?.split('\n');
    lines.map(|line| line.split(' ').map(|word| word.parse().ok()).collect()).collect()
}

fn text(rows: &Rows) -> String {
    rows.iter()
        .map(|row| row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// The reference crashes unless the input `is_answered`.
fn shrunk_by(
    input: &str,
    is_valid: &(dyn Fn(&[u8]) -> bool + Sync),
    is_answered: Property,
    fails: Property,
    jobs: usize,
) -> Option<String> {
    let holds = |property: Property, input: &[u8]| rows(input).is_some_and(|rows| property(&rows));
    let validators =
        &validators(helper(|call| exits(if is_valid(call.input) { 42 } else { 43 }, "")));
    let answers = &Reference::Program(helper(|call| {
        exits((!holds(is_answered, call.input)).into(), "right")
    }));
    let solutions = &[solution(&Checker::Comparison, |call| {
        exits(0, if holds(fails, call.input) { "wrong" } else { "right" })
    })];
    let shrinker = Shrinker {
        is_allowed: &|_| true,
        task: &Task::default(),
        pool: &JobPool::new(jobs),
        validators,
        answers,
        generator: None,
    };
    let goal = Goal { solutions, is_wanted: &|verdict| verdict == Verdict::WA };
    shrinker
        .shrink(&test(input, "right"), &goal)
        .map(|(test, _)| String::from_utf8(test.input).unwrap())
}

/// With one job and with several alike.
fn shrunk(input: Rows, is_valid: Property, fails: Property) -> Rows {
    assert!(is_valid(&input) && fails(&input));
    let is_valid = |input: &[u8]| rows(input).is_some_and(|rows| is_valid(&rows));
    let [one, several] =
        [1, 3].map(|jobs| shrunk_by(&text(&input), &is_valid, &|_| true, fails, jobs).unwrap());
    assert_eq!(one, several);
    rows(one.as_bytes()).unwrap()
}

fn is_array(rows: &[Vec<i64>]) -> bool {
    matches!(rows, [count, items] if *count == [items.len() as i64] && items.iter().all(|item| (1..=1000).contains(item)))
}

fn array(length: i64) -> Rows {
    vec![vec![length], (0..length).map(|index| 1 + index * 37 % 101).collect()]
}

fn has_descent(rows: &Rows) -> bool {
    rows.get(1).is_some_and(|items| !items.is_sorted())
}

#[test]
fn a_needle_is_found_in_a_long_array() {
    let mut input = array(20_000);
    (input[1][7_777], input[1][15_001]) = (500, 900);
    let has_both = |rows: &Rows| [500, 900].iter().all(|needle| rows[1].contains(needle));
    assert_eq!(shrunk(input, &|rows| is_array(rows), &has_both), [vec![2], vec![500, 900]]);
}

#[test]
fn a_permutation_stays_one() {
    let is_permutation = |rows: &Rows| {
        is_array(rows) && BTreeSet::from_iter(rows[1].clone()).into_iter().eq(1..=rows[0][0])
    };
    let falls_twice =
        |rows: &Rows| rows[1].windows(3).any(|three| three[0] > three[1] && three[1] > three[2]);
    let input = vec![vec![40], (1..=40).map(|index| index * index * index % 41).collect()];
    assert_eq!(shrunk(input, &is_permutation, &falls_twice), [vec![3], vec![3, 2, 1]]);
}

#[test]
fn a_tree_stays_one() {
    let is_tree = |rows: &Rows| {
        let [count] = rows[0][..] else { return false };
        let mut reached = BTreeSet::from([1]);
        for edge in rows[1..].iter().cycle().take(rows.len() * rows.len()) {
            if edge.iter().any(|end| reached.contains(end)) {
                reached.extend(edge);
            }
        }
        rows.len() as i64 == count
            && rows[1..].iter().all(|edge| edge.len() == 2)
            && reached.into_iter().eq(1..=count)
    };
    let has_fork = |rows: &Rows| {
        (1..=rows[0][0])
            .any(|vertex| rows[1..].iter().filter(|edge| edge.contains(&vertex)).count() > 2)
    };
    let label = |vertex: i64| vertex * 7 % 31;
    let edges = (2..=30).map(|vertex| vec![label(vertex), label(vertex / 2)]);
    assert_eq!(shrunk([vec![30]].into_iter().chain(edges).collect(), &is_tree, &has_fork)[0], [4]);
}

#[test]
fn of_many_cases_those_are_kept_that_matter() {
    let has_cases =
        |rows: &Rows| rows[0] == [rows.len() as i64 / 2] && rows[1..].chunks(2).all(is_array);
    let has_shorter_second = |rows: &Rows| rows.get(3).is_some_and(|second| second[0] < rows[1][0]);
    let input =
        [vec![vec![6]], array(9), array(5), array(8), array(2), array(7), array(7)].concat();
    assert_eq!(text(&shrunk(input, &has_cases, &has_shorter_second)), "2\n2\n1 1\n1\n1\n");
}

#[test]
fn queries_follow_the_items_that_they_name() {
    let is_valid = |rows: &Rows| {
        let ([length, count], Some((items, queries))) =
            (rows[0].clone().try_into().unwrap_or([0; 2]), rows[1..].split_first())
        else {
            return false;
        };
        let is_range = |query: &Vec<i64>| matches!(query[..], [from, to] if 1 <= from && from <= to && to <= length);
        is_array(&[vec![length], items.clone()])
            && queries.len() as i64 == count
            && queries.iter().all(is_range)
    };
    let ends_on_needle = |rows: &Rows| {
        rows[2..].iter().any(|query| query[0] < query[1] && rows[1][query[1] as usize - 1] == 777)
    };
    let mut input = [array(60), (1..=50).map(|from| vec![from, from + 9]).collect()].concat();
    (input[0], input[1][41]) = (vec![60, 50], 777);
    assert_eq!(text(&shrunk(input, &is_valid, &ends_on_needle)), "2 1\n1 777\n1 2\n");
}

#[test]
fn a_validator_that_accepts_junk_counts_as_none() {
    let reads_only_the_start = |input: &[u8]| input.first().is_some_and(u8::is_ascii_digit);
    let ignores_the_rest = |input: &[u8]| {
        rows(
            &input
                .split_inclusive(|&byte| byte == b'\n')
                .take(2)
                .flatten()
                .copied()
                .collect::<Vec<_>>(),
        )
        .is_some_and(|rows| is_array(&rows))
    };
    for length in [20, 3000] {
        for is_valid in [
            &(|_: &[u8]| true) as &(dyn Fn(&[u8]) -> bool + Sync),
            &reads_only_the_start,
            &ignores_the_rest,
        ] {
            assert_eq!(
                shrunk_by(&text(&array(length)), is_valid, &|_| true, &has_descent, 2),
                None
            );
        }
    }
}

#[test]
fn an_input_that_the_reference_cannot_answer_is_dropped() {
    let is_valid = |input: &[u8]| rows(input).is_some_and(|rows| is_array(&rows));
    let smallest =
        shrunk_by(&text(&array(20)), &is_valid, &|rows| rows[0][0] >= 4, &has_descent, 2);
    assert!(smallest.unwrap().starts_with("4\n"));
}

#[test]
fn cases_without_a_count_are_dropped_whole() {
    let ends_in_zero = |rows: &Rows| {
        rows.split_last().is_some_and(|(last, cases)| *last == [0] && cases.chunks(2).all(is_array))
    };
    let has_needle = |rows: &Rows| rows.iter().any(|row| row.len() > 1 && row.contains(&777));
    let mut input: Rows = (0..40).flat_map(|case| array(5 + case % 7)).chain([vec![0]]).collect();
    input[51][3] = 777;
    assert_eq!(shrunk(input, &ends_in_zero, &has_needle).concat().len(), 4);
}
