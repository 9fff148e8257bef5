//! The kinds of `moves` inputs.

use knight_core::Square;
use knight_core::moves::{BOARD, Query};

use super::MAX_QUERIES;
use crate::dice::Dice;
use crate::puzzle::{Family, Knobs};

const QUERIES: &[&str] = &["queries"];

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family<Vec<Query>>] = &[
    Family { name: "random", make: random, knobs: QUERIES, weight: 80, pool: 20,
        about: "any squares" },
    Family { name: "single", make: single, knobs: &[], weight: 20, pool: 20,
        about: "one line, often with the knight already there" },
    Family { name: "corner", make: corner, knobs: QUERIES, weight: 40, pool: 8,
        about: "squares in and beside the corners, where formulas fail" },
    Family { name: "echo", make: echo, knobs: QUERIES, weight: 80, pool: 20,
        about: "each line repeats, reverses, shifts or continues an earlier one: kept state" },
    Family { name: "revisit", make: revisit, knobs: &[], weight: 2, pool: 2,
        about: "a long route again after 254, 255 and 256 short ones: marks that wrap around" },
    Family { name: "all-pairs", make: all_pairs, knobs: &[], weight: 1, pool: 3,
        about: "all 4,096 pairs, in order or shuffled" },
    Family { name: "longest", make: longest, knobs: &[], weight: 1, pool: 2,
        about: "5,000 lines: buffers and counters" },
    Family { name: "farthest", make: farthest, knobs: &[], weight: 1, pool: 1,
        about: "5,000 lines of 5 or 6 jumps: time" },
];

fn any_query(dice: &mut Dice) -> Query {
    let [from, to] = [(); 2].map(|()| Square::new(dice.roll(0..=7), dice.roll(0..=7)));
    Query { from, to }
}

fn length(dice: &mut Dice, knobs: &Knobs) -> usize {
    let most = dice.pick(&[3, 12, 60]);
    knobs.queries.unwrap_or_else(|| dice.count(2..=most))
}

fn random(dice: &mut Dice, knobs: &Knobs) -> Vec<Query> {
    (0..length(dice, knobs)).map(|_| any_query(dice)).collect()
}

fn single(dice: &mut Dice, _: &Knobs) -> Vec<Query> {
    let query = any_query(dice);
    vec![if dice.one_in(3) { Query { to: query.from, ..query } } else { query }]
}

fn corner(dice: &mut Dice, knobs: &Knobs) -> Vec<Query> {
    let query = |dice: &mut Dice| {
        let [rows, cols] = [(); 2].map(|()| dice.pick(&[[0, 1], [7, 6]]));
        let [from, to] = [(); 2].map(|()| Square::new(dice.pick(&rows), dice.pick(&cols)));
        Query { from, to }
    };
    (0..length(dice, knobs)).map(|_| query(dice)).collect()
}

fn echo(dice: &mut Dice, knobs: &Knobs) -> Vec<Query> {
    let length = length(dice, knobs);
    let mut queries = corner(dice, &Knobs { queries: Some(1), ..Knobs::default() });
    while queries.len() < length {
        let earlier = [queries[queries.len() - 1], dice.pick(&queries)];
        let (Query { from, to }, new) = (dice.pick(&earlier), any_query(dice).to);
        let shift = (dice.pick(&[-1, 1]), dice.pick(&[-1, 1]));
        let shifted = BOARD.step(from, shift).zip(BOARD.step(to, shift)).unwrap_or((new, new));
        let (from, to) = dice.pick(&[
            (from, to),
            (to, from),
            (from, new),
            (new, to),
            (to, new),
            (to, to),
            shifted,
        ]);
        queries.push(Query { from, to });
    }
    queries
}

fn revisit(dice: &mut Dice, _: &Knobs) -> Vec<Query> {
    let (far, near) =
        (Query { from: Square::new(7, 0), to: Square::new(0, 7) }, any_query(dice).from);
    let near = Query { from: near, to: dice.pick(&BOARD.jumps(near).collect::<Vec<_>>()) };
    let stretch = |length| std::iter::repeat_n(near, length).chain([far]);
    [255, 254, 255, 256].into_iter().flat_map(stretch).collect()
}

fn all_pairs(dice: &mut Dice, _: &Knobs) -> Vec<Query> {
    if dice.one_in(3) { Query::all().collect() } else { dice.draw(Query::all(), 4096) }
}

fn longest(dice: &mut Dice, knobs: &Knobs) -> Vec<Query> {
    let mut queries = dice.draw(Query::all(), 4096);
    queries.extend(echo(dice, &Knobs { queries: Some(MAX_QUERIES - 4096), ..knobs.clone() }));
    queries
}

fn farthest(dice: &mut Dice, _: &Knobs) -> Vec<Query> {
    let far: Vec<Query> = Query::all().filter(|query| query.solve().jumps >= 5).collect();
    (0..MAX_QUERIES).map(|_| dice.pick(&far)).collect()
}
