//! The catalogue of ways to get `moves` wrong.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::Hash;

use knight_core::gather::Knight;
use knight_core::moves::{Answer, BOARD, Query};
use knight_core::{JUMPS, Square};

use crate::engine::spec::Mistake;
use crate::problems::jumping::{explore, missing_jump, open_distance};

type WrongSolver = fn(&[Query]) -> String;

#[rustfmt::skip]
const MODELS: &[(&str, &str, WrongSolver)] = &[
    ("endless-board", "a knight could leave the board: a corner is 4 jumps from its diagonal neighbour",
        |q| each(q, |q| open_distance(q.from, q.to))),
    ("corner-at-start", "the corner rule held only for routes that start in a corner",
        |q| each(q, |q| if is_corner(q.from) { jumps(q) } else { open_distance(q.from, q.to) })),
    ("must-move", "a knight had to jump away and back to stay where it is",
        |q| each(q, |q| if q.from == q.to { 2 } else { jumps(q) })),
    ("counts-squares", "a route cost one more than its jumps", |q| each(q, |q| jumps(q) + 1)),
    ("at-most-five", "no route took more than 5 jumps", |q| each(q, |q| jumps(q).min(5))),
    ("singular", "the wording changed to \"move\" for 1; it stays \"moves\"",
        |q| each(q, jumps).replace(" 1 knight moves", " 1 knight move")),
    ("no-full-stop", "the sentence had no full stop", |q| each(q, jumps).replace('.', "")),
    ("squares-swapped", "the two squares changed places in the sentence",
        |q| lines(q.iter().map(|q| Query { from: q.to, to: q.from }.solve()))),
    ("first-line-only", "the input had only one line", |q| each(&q[..q.len().min(1)], jumps)),
    ("drops-last-line", "the last line were not there", |q| each(&q[..q.len().saturating_sub(1)], jumps)),
    ("repeats-last-line", "the last line were read twice, as when the end of input is tested too early",
        |q| lines(q.iter().chain(q.last()).map(|q| q.solve()))),
    ("1000-lines", "there were room for only 1000 lines", |q| each(&q[..q.len().min(1000)], jumps)),
    ("stale-start", "the distances from the first line's start were kept for every line",
        |all| each(all, |q| jumps(Query { from: all[0].from, ..q }))),
    ("remembers-offsets", "an answer could be reused for any pair with the same offset",
        |q| remembered(q, |q| (q.from.row.abs_diff(q.to.row), q.from.col.abs_diff(q.to.col)))),
    ("remembers-targets", "an answer could be reused for any pair with the same target",
        |q| remembered(q, |q| q.to)),
];

pub(super) fn catalogue() -> Vec<Mistake<Vec<Query>>> {
    let listed = MODELS.iter().map(|&(name, as_if, model)| Mistake {
        name: name.to_owned(),
        as_if: as_if.to_owned(),
        predict: Box::new(move |queries: &Vec<Query>| Some(model(queries))),
    });
    let missing = JUMPS.map(|lost| {
        let (name, as_if) = missing_jump(lost);
        let land = move |from, jump| BOARD.step(from, jump).filter(|_| jump != lost);
        let search =
            |square| explore(Knight { square, level: u8::MAX }, land, |s| BOARD.index(s), false);
        let table: Vec<_> = BOARD.squares().map(search).collect();
        let predict = move |queries: &Vec<Query>| {
            Some(each(queries, |q| table[BOARD.index(q.from)][BOARD.index(q.to)].unwrap_or(0)))
        };
        Mistake { name, as_if, predict: Box::new(predict) }
    });
    listed.chain(missing).collect()
}

pub(super) fn lines(answers: impl Iterator<Item = Answer>) -> String {
    answers.fold(String::new(), |mut text, answer| {
        writeln!(text, "{answer}").expect("a string takes any text");
        text
    })
}

fn jumps(query: Query) -> u8 {
    query.solve().jumps
}

fn each(queries: &[Query], mut jumps: impl FnMut(Query) -> u8) -> String {
    lines(queries.iter().map(|&query| Answer { query, jumps: jumps(query) }))
}

fn remembered<Key: Eq + Hash>(queries: &[Query], key: fn(Query) -> Key) -> String {
    let mut known = HashMap::new();
    each(queries, |query| *known.entry(key(query)).or_insert(jumps(query)))
}

fn is_corner(square: Square) -> bool {
    square.row.is_multiple_of(7) && square.col.is_multiple_of(7)
}
