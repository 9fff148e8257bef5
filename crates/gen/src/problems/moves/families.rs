//! The kinds of `moves` inputs.

use clap::builder::RangedU64ValueParser;
use knight_core::Square;
use knight_core::moves::{BOARD, Query};

use super::MAX_QUERIES;
use crate::engine::knobs::{Knob, Knobs};
use crate::engine::rng::SeededRng;
use crate::engine::spec::Family;

const QUERIES: Knob = Knob {
    name: "queries",
    value_name: "N",
    help: "The number of lines, for moves",
    parser: || RangedU64ValueParser::<usize>::new().range(1..=MAX_QUERIES as u64).into(),
};

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family<Vec<Query>>] = &[
    Family { name: "random", make: random, knobs: &[QUERIES], weight: 80, pool: 20,
        about: "any squares" },
    Family { name: "single", make: single, knobs: &[], weight: 20, pool: 20,
        about: "one line, often with the knight already there" },
    Family { name: "corner", make: corner, knobs: &[QUERIES], weight: 40, pool: 8,
        about: "squares in and beside the corners, where formulas fail" },
    Family { name: "echo", make: echo, knobs: &[QUERIES], weight: 80, pool: 20,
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

fn any_query(rng: &mut SeededRng) -> Query {
    let [from, to] = [(); 2].map(|()| Square::new(rng.within(0..=7), rng.within(0..=7)));
    Query { from, to }
}

fn length(rng: &mut SeededRng, knobs: &Knobs) -> usize {
    let most = rng.pick(&[3, 12, 60]);
    knobs.get(&QUERIES).and_then(|count| count.parse().ok()).unwrap_or_else(|| rng.count(2..=most))
}

fn random(rng: &mut SeededRng, knobs: &Knobs) -> Vec<Query> {
    (0..length(rng, knobs)).map(|_| any_query(rng)).collect()
}

fn single(rng: &mut SeededRng, _: &Knobs) -> Vec<Query> {
    let query = any_query(rng);
    vec![if rng.one_in(3) { Query { to: query.from, ..query } } else { query }]
}

fn corner(rng: &mut SeededRng, knobs: &Knobs) -> Vec<Query> {
    let query = |rng: &mut SeededRng| {
        let [rows, cols] = [(); 2].map(|()| rng.pick(&[[0, 1], [7, 6]]));
        let [from, to] = [(); 2].map(|()| Square::new(rng.pick(&rows), rng.pick(&cols)));
        Query { from, to }
    };
    (0..length(rng, knobs)).map(|_| query(rng)).collect()
}

fn echo(rng: &mut SeededRng, knobs: &Knobs) -> Vec<Query> {
    let length = length(rng, knobs);
    let mut queries = corner(rng, &Knobs::default().with(QUERIES.name, 1));
    while queries.len() < length {
        let earlier = [queries[queries.len() - 1], rng.pick(&queries)];
        let (Query { from, to }, new) = (rng.pick(&earlier), any_query(rng).to);
        let shift = (rng.pick(&[-1, 1]), rng.pick(&[-1, 1]));
        let shifted = BOARD.step(from, shift).zip(BOARD.step(to, shift)).unwrap_or((new, new));
        let (from, to) = rng.pick(&[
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

fn revisit(rng: &mut SeededRng, _: &Knobs) -> Vec<Query> {
    let (far, near) =
        (Query { from: Square::new(7, 0), to: Square::new(0, 7) }, any_query(rng).from);
    let near = Query { from: near, to: rng.pick(&BOARD.jumps(near).collect::<Vec<_>>()) };
    let stretch = |length| std::iter::repeat_n(near, length).chain([far]);
    [255, 254, 255, 256].into_iter().flat_map(stretch).collect()
}

fn all_pairs(rng: &mut SeededRng, _: &Knobs) -> Vec<Query> {
    if rng.one_in(3) { Query::all().collect() } else { rng.draw(Query::all(), 4096) }
}

fn longest(rng: &mut SeededRng, knobs: &Knobs) -> Vec<Query> {
    let mut queries = rng.draw(Query::all(), 4096);
    queries.extend(echo(rng, &knobs.clone().with(QUERIES.name, MAX_QUERIES - 4096)));
    queries
}

fn farthest(rng: &mut SeededRng, _: &Knobs) -> Vec<Query> {
    let far: Vec<Query> = Query::all().filter(|query| query.solve().jumps >= 5).collect();
    (0..MAX_QUERIES).map(|_| rng.pick(&far)).collect()
}
