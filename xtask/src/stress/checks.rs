//! One comparison of the reference with the oracle for each kind of case.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow, ensure};
use knight_core::gather::{Board, Meeting};
use knight_core::moves::{self, Moves};
use knight_core::{Mode, Problem, Shape, Square};

use super::oracle::{self, Point, Table};

/// The parts of the reference that tests replace with broken ones.
#[derive(Clone, Copy)]
pub struct Subject {
    pub distance: fn(Shape, Square, Square) -> Option<u8>,
    pub solve: fn(&Board) -> Option<Meeting>,
    pub routes: fn(&Board, Square) -> Vec<Vec<Square>>,
}

pub const REFERENCE: Subject =
    Subject { distance: Shape::distance, solve: Board::solve, routes: Board::routes };

/// Runs a check, with a panic as one more way to fail.
pub fn guarded<T>(check: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err(anyhow!("the reference panicked")))
}

fn point(square: Square) -> Point {
    (square.row.into(), square.col.into())
}

/// The number of jumps of a route, if it is legal.
fn replay(route: &[Square], (rows, cols): Point, from: Point, to: Point) -> Result<u32> {
    let stops: Vec<Point> = route.iter().copied().map(point).collect();
    let legal = stops.first() == Some(&from)
        && stops.last() == Some(&to)
        && stops.iter().all(|stop| stop.0 < rows && stop.1 < cols)
        && stops.windows(2).all(|pair| oracle::is_jump(pair[0], pair[1]));
    ensure!(legal, "{stops:?} is no route from {from:?} to {to:?}");
    Ok(stops.len() as u32 - 1)
}

pub fn query(line: &str) -> Result<()> {
    let (a, b) = (&line[..2], &line[3..5]);
    let (from, to) = (oracle::chess_square(a), oracle::chess_square(b));
    let jumps = Table::of(8, 8).distance(from, to).expect("a chessboard is connected");
    // Three copies go through both the parser and the fast path for clean lines.
    let expected = format!("To get from {a} to {b} takes {jumps} knight moves.\n").repeat(3);
    let actual = String::from_utf8(Moves.answer(line.repeat(3).as_bytes())?)?;
    ensure!(actual == expected, "the oracle says {expected:?}, the reference {actual:?}");
    let route = moves::parse(line.as_bytes(), Mode::Strict)?[0].route();
    ensure!(
        replay(&route, (8, 8), from, to)? == u32::from(jumps),
        "the route is not a shortest one"
    );
    Ok(())
}

pub fn shape(subject: Subject, shape: Shape) -> Result<()> {
    let table = Table::of(shape.rows().into(), shape.cols().into());
    for from in shape.squares() {
        for to in shape.squares() {
            let (expected, actual) =
                (table.distance(point(from), point(to)), (subject.distance)(shape, from, to));
            ensure!(
                actual == expected,
                "from {from} to {to} the oracle says {expected:?}, the reference {actual:?}"
            );
        }
    }
    Ok(())
}

/// Checks a `gather` input, and tells whether it is solvable.
pub fn board(subject: Subject, problem: &dyn Problem, input: &str) -> Result<bool> {
    let (board, expected): (Board, _) = (input.parse()?, oracle::gather(input));
    let meeting = (subject.solve)(&board);
    let actual = meeting.map(|meeting| meeting.total);
    ensure!(actual == expected, "the oracle says {expected:?}, the reference {actual:?}");

    let impossible = if problem.name() == "gather-spaced" { 0 } else { -1 };
    let printed = String::from_utf8(problem.answer(input.as_bytes())?)?;
    let wanted = format!("{}\n", expected.map_or(impossible, i64::from));
    ensure!(printed == wanted, "the reference prints {printed:?}, not {wanted:?}");

    let Some(Meeting { square, total }) = meeting else { return Ok(false) };
    let size = (board.shape().rows().into(), board.shape().cols().into());
    let routes = (subject.routes)(&board, square);
    ensure!(routes.len() == board.count(), "{} routes for {} knights", routes.len(), board.count());
    let mut sum = 0;
    for (knight, route) in board.knights().zip(routes) {
        let jumps = replay(&route, size, point(knight.square), point(square))?;
        ensure!(jumps <= knight.level.into(), "the knight at {} jumps too often", knight.square);
        sum += jumps;
    }
    ensure!(sum == total, "the routes add up to {sum}, not {total}");
    Ok(true)
}
