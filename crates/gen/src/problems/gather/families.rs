//! The kinds of boards. Every one has at least one knight.

use std::ops::RangeInclusive;

use knight_core::gather::{Board, Knight, MAX_LEVEL};
use knight_core::{Shape, Square};

use super::knobs::{DENSITY, LEVELS, SIZE, wanted_levels, wanted_per_mille, wanted_shape};
use super::plant::{HEAVIEST, exact_knights, relevelled};
use crate::engine::knobs::{Knob, Knobs};
use crate::engine::rng::SeededRng;
use crate::engine::spec::Family;
use crate::problems::jumping::LARGEST;

const ALL_KNOBS: &[Knob] = &[SIZE, DENSITY, LEVELS];

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family<Board>] = &[
    Family { name: "random", make: random, knobs: ALL_KNOBS, weight: 6, pool: 180,
        about: "knights anywhere; on a large board they can seldom meet" },
    Family { name: "loose", make: loose, knobs: ALL_KNOBS, weight: 40, pool: 1200,
        about: "many squares will do, so the search for the best one decides" },
    Family { name: "tight", make: tight, knobs: &[SIZE, DENSITY], weight: 36, pool: 1200,
        about: "every knight has just the level that it needs to reach one square" },
    Family { name: "tiny", make: tiny, knobs: &[], weight: 50, pool: 900,
        about: "two or three knights on at most 5x5, where the edges decide everything" },
    Family { name: "star", make: star, knobs: &[SIZE], weight: 8, pool: 450,
        about: "every knight is at most one jump from the meeting square: the lowest totals" },
    Family { name: "lone", make: lone, knobs: &[SIZE], weight: 4, pool: 300,
        about: "one knight, often unable to move: the answer is 0" },
    Family { name: "stranded", make: stranded, knobs: &[], weight: 12, pool: 450,
        about: "knights that no level would bring together: one or two lines, the centre of 3x3" },
    Family { name: "narrow", make: narrow, knobs: &[], weight: 30, pool: 1800,
        about: "strips 2 to 4 wide, both ways round, where formulas for distance fail" },
    Family { name: "corner", make: corner, knobs: &[], weight: 12, pool: 480,
        about: "a route between a corner and its diagonal neighbour: 4 jumps, not 2" },
    Family { name: "leash", make: leash, knobs: &[SIZE], weight: 20, pool: 750,
        about: "one knight's level drags the meeting far from a cluster of the others" },
    Family { name: "decoy", make: decoy, knobs: &[], weight: 10, pool: 2000,
        about: "a few knights far apart: the squares that would do lie in islands, the best anywhere" },
    Family { name: "one-short", make: one_short, knobs: &[SIZE], weight: 16, pool: 600,
        about: "a tight board on which one knight lacks one jump" },
    Family { name: "apart", make: apart, knobs: &[SIZE], weight: 20, pool: 900,
        about: "two knights that just meet, or just fail to" },
    Family { name: "triangle", make: triangle, knobs: &[], weight: 8, pool: 180,
        about: "any two knights can meet, but not all" },
    Family { name: "packed", make: packed, knobs: &[SIZE], weight: 1, pool: 400,
        about: "a knight on nearly every square in reach: hundreds of distances at once" },
    Family { name: "full", make: full, knobs: &[], weight: 1, pool: 16,
        about: "25x25 with all 625 knights or with the largest total: time, counts and sums" },
];

fn wanted_count(rng: &mut SeededRng, knobs: &Knobs, shape: Shape) -> usize {
    match wanted_per_mille(knobs) {
        Some(share) => ((shape.area() * share + 500) / 1000).max(1),
        None => rng.knight_count(shape),
    }
}

fn scattered(rng: &mut SeededRng, shape: Shape, count: usize, levels: RangeInclusive<u8>) -> Board {
    let squares = rng.draw(shape.squares(), count).into_iter();
    Board::new(shape, squares.map(|square| Knight { square, level: rng.within(levels.clone()) }))
}

fn random(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.any_shape());
    let count = wanted_count(rng, knobs, shape);
    scattered(rng, shape, count, wanted_levels(knobs).unwrap_or(1..=MAX_LEVEL))
}

fn loose(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let Some(levels) = wanted_levels(knobs) else {
        let board = tight(rng, knobs);
        return rng.loosened(&board);
    };
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.any_shape());
    let (goal, count) = (rng.telling_square(shape), wanted_count(rng, knobs, shape));
    let able = exact_knights(shape, goal).filter(|knight| knight.level <= *levels.end());
    let board = Board::new(shape, rng.draw(able, count));
    relevelled(&board, |knight| rng.within(knight.level.max(*levels.start())..=*levels.end()))
}

fn tight(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.any_shape());
    let (goal, count) = (rng.telling_square(shape), wanted_count(rng, knobs, shape));
    rng.tight(shape, goal, count)
}

fn tiny(rng: &mut SeededRng, _: &Knobs) -> Board {
    let shape = Shape::new(rng.within(2..=5), rng.within(2..=5));
    let (count, highest) = (rng.count(2..=3), rng.pick(&[1, 2, 3, MAX_LEVEL]));
    scattered(rng, shape, count, 1..=highest)
}

fn star(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.any_shape());
    let (goal, most) = (rng.telling_square(shape), rng.pick(&[3, 3, 9]));
    let count = rng.count(2..=most);
    let board =
        Board::new(shape, rng.draw(exact_knights(shape, goal).filter(|k| k.level == 1), count));
    rng.loosened(&board)
}

fn lone(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shapes = [Shape::new(1, 1), Shape::new(3, 3), rng.strip(1), rng.any_shape(), LARGEST];
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.pick(&shapes));
    let squares = [rng.telling_square(shape), Square::new(shape.rows() / 2, shape.cols() / 2)];
    let square = rng.pick(&squares);
    let levels = [1, rng.within(1..=MAX_LEVEL), MAX_LEVEL];
    Board::new(shape, [Knight { square, level: rng.pick(&levels) }])
}

fn stranded(rng: &mut SeededRng, _: &Knobs) -> Board {
    let shapes = [rng.strip(1), rng.strip(2), rng.strip(2), Shape::new(3, 3)];
    let shape = rng.pick(&shapes);
    let goal = rng.telling_square(shape);
    let count = rng.count(1..=2);
    let mut board = relevelled(&rng.tight(shape, goal, count), |_| MAX_LEVEL);
    let cut_off = shape.squares().filter(|&square| shape.distance(goal, square).is_none());
    for square in rng.draw(cut_off, 1) {
        board.set(square, MAX_LEVEL);
    }
    board
}

fn narrow(rng: &mut SeededRng, _: &Knobs) -> Board {
    let width = rng.pick(&[2, 3, 3, 3, 4, 4]);
    let shape = rng.strip(width);
    if rng.one_in(2) {
        return rng.tight_anywhere(shape);
    }
    let goal = rng.telling_square(shape);
    let board = Board::new(shape, exact_knights(shape, goal));
    if rng.one_in(3) { rng.loosened(&board) } else { board }
}

fn corner(rng: &mut SeededRng, _: &Knobs) -> Board {
    let shapes = [rng.wide_shape(), Shape::new(rng.within(18..=25), rng.within(18..=25))];
    let shape = rng.pick(&shapes);
    let [rows, cols] = [shape.rows(), shape.cols()].map(|n| rng.pick(&[[0, 1], [n - 1, n - 2]]));
    let (one, other) = rng.pick(&[(0, 1), (1, 0)]);
    let count = rng.knight_count(shape);
    let mut board = rng.tight(shape, Square::new(rows[one], cols[one]), count);
    board.set(Square::new(rows[other], cols[other]), rng.pick(&[3, 4, 4, 4]));
    board
}

fn leash(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.wide_shape());
    let (goal, level) = (rng.telling_square(shape), rng.within(1..=MAX_LEVEL));
    let able: Vec<Knight> = exact_knights(shape, goal).collect();
    let reach = rng.pick(&[1, MAX_LEVEL - 1]);
    let far = rng.draw(able.iter().filter(|knight| knight.level >= reach), 1);
    let middle = far.first().map_or(goal, |knight| knight.square);
    let gap = |knight: &Knight| {
        knight.square.row.abs_diff(middle.row).max(knight.square.col.abs_diff(middle.col))
    };
    let count = rng.count(2..=20);
    let cluster = rng.draw(able.iter().filter(|knight| gap(knight) <= 2), count);
    let mut board = Board::new(shape, cluster.iter().map(|k| Knight { level: MAX_LEVEL, ..**k }));
    let held = able.iter().filter(|knight| knight.level == level).max_by_key(|knight| gap(knight));
    if let Some(knight) = held {
        board.set(knight.square, level);
    }
    board
}

fn decoy(rng: &mut SeededRng, _: &Knobs) -> Board {
    let shapes = [rng.any_shape(), LARGEST];
    let shape = rng.pick(&shapes);
    let (goal, count, lowest) = (rng.telling_square(shape), rng.count(2..=5), rng.pick(&[1, 7, 9]));
    let board = rng.tight(shape, goal, count);
    relevelled(&board, |knight| knight.level.max(lowest) + rng.within(0..=1))
}

/// Takes one jump from the first knight, the last, or any.
fn shortened(rng: &mut SeededRng, mut board: Board) -> Board {
    let knights: Vec<Knight> = board.knights().filter(|knight| knight.level > 1).collect();
    if let (Some(&first), Some(&last)) = (knights.first(), knights.last()) {
        let any = rng.pick(&knights);
        let knight = rng.pick(&[first, last, any, any]);
        board.set(knight.square, knight.level - 1);
    }
    board
}

fn one_short(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let board = tight(rng, knobs);
    shortened(rng, board)
}

fn apart(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shapes = [rng.any_shape(), LARGEST];
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.pick(&shapes));
    let (one, other) = (rng.telling_square(shape), rng.telling_square(shape));
    let gap = shape.distance(one, other).unwrap_or(2 * MAX_LEVEL);
    let levels = gap.saturating_sub(rng.pick(&[0, 1, 1])).clamp(2, 2 * MAX_LEVEL);
    let level = rng.within(levels.saturating_sub(MAX_LEVEL).max(1)..=(levels - 1).min(MAX_LEVEL));
    let knights = [Knight { square: one, level }, Knight { square: other, level: levels - level }];
    Board::new(shape, knights)
}

fn triangle(rng: &mut SeededRng, _: &Knobs) -> Board {
    loop {
        let shape = Shape::new(rng.within(4..=12), rng.within(4..=12));
        let count = rng.count(3..=5);
        let board = scattered(rng, shape, count, 1..=3);
        let in_touch = |a: Knight, b: Knight| {
            shape.distance(a.square, b.square).is_some_and(|gap| gap <= a.level + b.level)
        };
        if board.solve().is_none()
            && board.knights().all(|a| board.knights().all(|b| in_touch(a, b)))
        {
            return board;
        }
    }
}

fn packed(rng: &mut SeededRng, knobs: &Knobs) -> Board {
    let shapes = [rng.wide_shape(), LARGEST, LARGEST];
    let shape = wanted_shape(knobs).unwrap_or_else(|| rng.pick(&shapes));
    let goal = rng.telling_square(shape);
    let mut board = Board::new(shape, exact_knights(shape, goal));
    if board.count() > 1 && rng.one_in(2) {
        board.set(goal, 0);
    }
    if rng.one_in(6) { rng.loosened(&board) } else { board }
}

fn full(rng: &mut SeededRng, _: &Knobs) -> Board {
    let around = |goal| Board::new(LARGEST, exact_knights(LARGEST, goal));
    let centred = around(Square::new(12, rng.within(11..=13)));
    match rng.within(0..=3) {
        0 => relevelled(&centred, |_| MAX_LEVEL),
        1 => shortened(rng, centred),
        2 => centred,
        _ => around(HEAVIEST.square),
    }
}
