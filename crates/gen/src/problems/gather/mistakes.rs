//! The catalogue of ways to get `gather` wrong.

use knight_core::gather::{Board, Knight, Spelling};
use knight_core::{JUMPS, Shape, Square};

use super::models::*;
use super::plant::relevelled;
use super::total;
use crate::engine::spec::{Mistake, Prediction};

type BoardSolver = fn(&Board) -> Option<u32>;

#[rustfmt::skip]
const LEVELS: &[(&str, &str, BoardSolver)] = &[
    ("levels-ignored", "a knight's level were no limit", |b| with_levels(b, |_| u8::MAX)),
    ("level-plus-one", "a knight could jump once more than its level",
        |b| with_levels(b, |k| k.level + 1)),
    ("level-minus-one", "a knight could jump once less than its level",
        |b| with_levels(b, |k| k.level - 1)),
    ("all-level-9", "every knight had level 9", |b| total(&relevelled(b, |_| 9))),
    ("all-level-1", "every knight could jump only once", |b| total(&relevelled(b, |_| 1))),
    ("highest-level", "every knight had the highest level on the board",
        |b| with_level_of(b, b.knights().max_by_key(|k| k.level))),
    ("first-level", "every knight had the first knight's level",
        |b| with_level_of(b, b.knights().next())),
    ("last-level", "every knight had the last knight's level",
        |b| with_level_of(b, b.knights().last())),
    ("nine-is-eight", "no knight could jump more than 8 times", |b| with_levels(b, |k| k.level.min(8))),
    ("nine-is-more", "level 9 allowed more than 9 jumps",
        |b| with_levels(b, |k| if k.level == 9 { u8::MAX } else { k.level })),
    ("no-nines", "a 9 were an empty square", |b| total(&relevelled(b, |k| k.level % 9))),
    ("no-ones", "a 1 were an empty square",
        |b| total(&relevelled(b, |k| if k.level == 1 { 0 } else { k.level }))),
];

#[rustfmt::skip]
const ROUTES: &[(&str, &str, BoardSolver)] = &[
    ("endless-board", "a knight could leave the board on its way", endless),
    ("no-corner-rule", "a corner were 2 jumps from its diagonal neighbour, not 4",
        |b| if b.shape().is_narrow() { total(b) } else { endless(b) }),
    ("narrow-is-open", "a narrow board had the distances of a large one",
        |b| if b.shape().is_narrow() { endless(b) } else { total(b) }),
    ("swapped-bounds", "rows and columns were swapped in the check that a jump stays on the board",
        |b| landing(b, |from, jump| swapped(b.shape()).step(from, jump))),
    ("square-bounds", "rows and columns were mixed up, so that jumps stayed within the shorter side",
        |b| landing_on(b, |s| swapped(b.shape()).contains(s))),
    ("swapped-size", "rows and columns were swapped in the first line", swapped_size),
    ("blocked-leg", "a knight beside the start blocked a jump, like a horse's leg in Chinese chess",
        blocked_leg),
    ("occupied-blocks", "a knight could not land where another one starts",
        |b| landing_on(b, |s| b.level(s) == 0)),
    ("wraps-around", "a jump off the side came back on the other side", wraps_around),
    ("no-first-row", "a knight could not land in the first row", |b| landing_on(b, |s| s.row > 0)),
    ("no-first-column", "a knight could not land in the first column",
        |b| landing_on(b, |s| s.col > 0)),
    ("no-first-lines", "a knight could not land in the first row or column",
        |b| landing_on(b, |s| s.row > 0 && s.col > 0)),
    ("no-last-row", "a knight could not land in the last row",
        |b| landing_on(b, |s| s.row + 1 < b.shape().rows())),
    ("no-last-column", "a knight could not land in the last column",
        |b| landing_on(b, |s| s.col + 1 < b.shape().cols())),
    ("depth-first", "the first route that a depth-first search finds were the shortest", depth_first),
    ("must-move", "a knight had to jump away and back to stay where it is", must_move),
    ("glued-keys", "(1,10) and (11,0) were one square, as when row and column are glued into a key",
        |b| keyed(b, |row, col| row * if col < 10 { 10 } else { 100 } + col)),
    ("decimal-keys", "squares were numbered row * 10 + column", |b| keyed(b, |row, col| row * 10 + col)),
    ("nibble-keys", "squares were numbered row * 16 + column", |b| keyed(b, |row, col| row * 16 + col)),
    ("swapped-keys", "squares were numbered row * rows + column, not row * columns + column",
        |b| keyed(b, |row, col| row * usize::from(b.shape().rows()) + col)),
];

#[rustfmt::skip]
const MEETINGS: &[(&str, &str, BoardSolver)] = &[
    ("occupied-only", "the knights could meet only where one of them starts",
        |b| meeting_on(b, |s| b.level(s) > 0)),
    ("empty-only", "the knights could meet only on an empty square",
        |b| meeting_on(b, |s| b.level(s) == 0)),
    ("at-first-knight", "all had to come to the first knight",
        |b| meeting_on(b, |s| b.knights().next().is_some_and(|k| k.square == s))),
    ("skips-first-row", "the knights could not meet in the first row", |b| meeting_on(b, |s| s.row > 0)),
    ("skips-first-column", "the knights could not meet in the first column",
        |b| meeting_on(b, |s| s.col > 0)),
    ("skips-last-row", "the knights could not meet in the last row",
        |b| meeting_on(b, |s| s.row + 1 < b.shape().rows())),
    ("skips-last-column", "the knights could not meet in the last column",
        |b| meeting_on(b, |s| s.col + 1 < b.shape().cols())),
    ("skips-first-square", "the knights could not meet on the first square",
        |b| meeting_on(b, |s| b.shape().index(s) > 0)),
    ("skips-last-square", "the knights could not meet on the last square",
        |b| meeting_on(b, |s| b.shape().index(s) + 1 < b.shape().area())),
    ("swapped-search", "rows and columns were swapped in the search for the meeting square",
        |b| meeting_on(b, |s| swapped(b.shape()).contains(s))),
    ("inside-box", "the meeting square had to lie between the knights", inside_box),
    ("near-middle", "the meeting square had to lie near the knights' middle", near_middle),
    ("first-square", "the first square that all can reach were the best",
        |b| true_totals(b).first().map(|&(_, total)| total)),
    ("last-square", "the last square that all can reach were the best",
        |b| true_totals(b).last().map(|&(_, total)| total)),
    ("good-enough", "no total could be below the number of knights",
        |b| true_totals(b).iter().map(|&(_, t)| t).find(|&t| t <= b.count() as u32).or(total(b))),
    ("stops-when-worse", "no better square could follow a worse row", stops_when_worse),
    ("worst-square", "the largest total were wanted, not the least",
        |b| true_totals(b).iter().map(|&(_, total)| total).max()),
    ("longest-route", "only the longest route counted, not the sum", longest_route),
    ("levels-checked-last", "the best square were chosen first and the levels checked afterwards",
        levels_checked_last),
];

#[rustfmt::skip]
const COUNTING: &[(&str, &str, BoardSolver)] = &[
    ("unreachable-is-free", "a square that a knight cannot reach cost it nothing",
        |b| least(add_up(b, |k| move |to| k.jumps_to(to, b.shape()).or(Some(0))))),
    ("starts-over", "the knights so far were forgotten once they have no square in common", starts_over),
    ("stuck-is-ignored", "a knight that cannot move were not there",
        |b| total(&relevelled(b, |k| if is_stuck(b, k) { 0 } else { k.level }))),
    ("counts-squares", "a route cost one more than its jumps",
        |b| total(b).map(|total| total + b.count() as u32)),
    ("drops-first-knight", "the first knight were not there", |b| of_knights(b, 1..usize::MAX)),
    ("drops-last-knight", "the last knight were not there",
        |b| of_knights(b, 0..b.count().saturating_sub(1))),
    ("64-knights", "there were room for only 64 knights", |b| of_knights(b, 0..64)),
    ("256-knights", "there were room for only 256 knights", |b| of_knights(b, 0..256)),
    ("byte-count", "the count of knights that reach a square overflowed a byte",
        |b| total(b).filter(|_| b.count() < 256)),
    ("byte-total", "the total overflowed a byte",
        |b| true_totals(b).iter().map(|&(_, total)| total % 256).min()),
    ("small-infinity", "a total of 1000 or more meant impossible", |b| total(b).filter(|&t| t < 1000)),
];

/// Mistakes that turn 0 into "impossible", which the spaced wording prints as 0 too.
#[rustfmt::skip]
const ZEROES: &[(&str, &str, BoardSolver)] = &[
    ("zero-is-impossible", "a total of 0 meant impossible", |b| total(b).filter(|&t| t > 0)),
    ("stuck-is-impossible", "a knight that cannot move made any board impossible",
        |b| total(b).filter(|_| !b.knights().any(|k| is_stuck(b, k)))),
];

pub(super) fn catalogue(spelling: Spelling) -> Vec<Mistake<Board>> {
    let mut catalogue = Vec::new();
    let mut add = |name: &str, as_if: &str, predict| {
        catalogue.push(Mistake { name: name.to_owned(), as_if: as_if.to_owned(), predict });
    };
    let print = move |total: Option<u32>| -> Prediction { Some(spelling.print_answer(total)) };

    let other = if spelling.impossible() == 0 { Spelling::Compact } else { Spelling::Spaced };
    let (wrong, right) = (other.impossible(), spelling.impossible());
    add(
        "impossible-misprinted",
        &format!("an impossible board had the answer {wrong}, not {right}"),
        Box::new(move |board: &Board| Some(other.print_answer(total(board)))) as _,
    );
    add(
        "impossible-unhandled",
        &format!("every board had a meeting square: an impossible one should print {right}"),
        Box::new(move |board| print(Some(total(board)?))),
    );
    let zeroes = if right != 0 { ZEROES } else { &[] };
    for &(name, as_if, model) in [LEVELS, ROUTES, MEETINGS, COUNTING, zeroes].concat().iter() {
        add(name, as_if, Box::new(move |board| print(model(board))));
    }
    for lost in JUMPS {
        let (name, as_if) = crate::problems::jumping::missing_jump(lost);
        let model = move |board: &Board| {
            print(landing(board, |from, jump| {
                board.shape().step(from, jump).filter(|_| jump != lost)
            }))
        };
        add(&name, &as_if, Box::new(model));
    }
    catalogue
}

fn with_level_of(board: &Board, knight: Option<Knight>) -> Option<u32> {
    total(&relevelled(board, |own| knight.unwrap_or(own).level))
}

fn of_knights(board: &Board, kept: std::ops::Range<usize>) -> Option<u32> {
    total(&Board::new(board.shape(), board.knights().take(kept.end).skip(kept.start)))
}

fn swapped(shape: Shape) -> Shape {
    Shape::new(shape.cols(), shape.rows())
}

fn swapped_size(board: &Board) -> Option<u32> {
    let shape = swapped(board.shape());
    let cells = shape.squares().zip(board.shape().squares());
    total(&Board::new(shape, cells.map(|(square, old)| Knight { square, level: board.level(old) })))
}

fn blocked_leg(board: &Board) -> Option<u32> {
    landing(board, |from, (down, right)| {
        let leg = board.shape().step(from, (down / 2, right / 2))?;
        board.shape().step(from, (down, right)).filter(|_| board.level(leg) == 0)
    })
}

fn wraps_around(board: &Board) -> Option<u32> {
    let (shape, cols) = (board.shape(), isize::from(board.shape().cols()));
    landing(board, |from, (down, right)| {
        let to = shape.index(from) as isize + isize::from(down) * cols + isize::from(right);
        (0..shape.area() as isize)
            .contains(&to)
            .then(|| Square::new((to / cols) as u8, (to % cols) as u8))
    })
}

fn must_move(board: &Board) -> Option<u32> {
    least(totals(board, |knight, jumps| match jumps {
        0 => (knight.level >= 2 && !is_stuck(board, knight)).then_some(2),
        _ => (jumps <= knight.level).then_some(jumps),
    }))
}

fn inside_box(board: &Board) -> Option<u32> {
    let (first, last) = bounding_box(board);
    meeting_on(board, |s| {
        (first.row..=last.row).contains(&s.row) && (first.col..=last.col).contains(&s.col)
    })
}

fn near_middle(board: &Board) -> Option<u32> {
    let middle = centroid(board);
    meeting_on(board, |s| s.row.abs_diff(middle.row).max(s.col.abs_diff(middle.col)) <= 3)
}

fn starts_over(board: &Board) -> Option<u32> {
    let mut kept = Board::empty(board.shape());
    for knight in board.knights() {
        if kept.solve().is_none() {
            kept = Board::empty(board.shape());
        }
        kept.set(knight.square, knight.level);
    }
    total(&kept)
}

fn stops_when_worse(board: &Board) -> Option<u32> {
    let totals = true_totals(board);
    let rows = totals.chunk_by(|a, b| a.0.row == b.0.row).filter_map(|row| least(row.to_vec()));
    let mut best = u32::MAX;
    rows.take_while(|&total| total <= std::mem::replace(&mut best, total)).last()
}

fn longest_route(board: &Board) -> Option<u32> {
    let longest = |to| board.knights().filter_map(|k| k.jumps_to(to, board.shape())).max();
    true_totals(board).iter().map(|&(square, _)| longest(square).map_or(0, u32::from)).min()
}

fn levels_checked_last(board: &Board) -> Option<u32> {
    let unlimited = totals(board, |_, jumps| Some(jumps));
    let (best, _) = unlimited.into_iter().min_by_key(|&(_, total)| total)?;
    meeting_on(board, |square| square == best)
}
