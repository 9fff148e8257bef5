//! The facts that a board's answer hangs on. A program that has one wrong fails on that board.

use knight_core::gather::{Board, Knight, MAX_LEVEL, Meeting};
use knight_core::{Shape, Square};

use super::models::{bounding_box, centroid, is_stuck, true_totals};
use super::plant::{HEAVIEST, relevelled};
use super::total;
use crate::problems::jumping::{LARGEST, open_distance};

/// A shape as far as it changes distances: (short side, long side), each capped.
type Build = (u8, u8);
type Offset = (i8, i8);

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum BoardFact {
    /// A shape of the statement's bounds.
    Extreme(Shape),
    /// A knight in the last row or column of a side this long counts.
    Side { rows: bool, length: u8 },
    /// A knight on this square counts.
    Start(Square),
    /// The distance at an offset, on a board this narrow.
    Distance(u8, Offset),
    /// A route that the edges lengthen, whichever way the board is turned.
    Detour(Build, (u8, u8)),
    /// The same, at one end of one kind of board and in one direction.
    DetourAt(Build, Offset, (u8, u8), bool),
    /// The same at the far end of a large board.
    FarDetour((u8, u8)),
    /// The same in one corner of a wide board that is not square.
    SkewDetour { tall: bool, corner: (bool, bool) },
    /// The only best square is this near each edge, on a board this narrow.
    Place(Build, (u8, u8)),
    /// The only best square is on this edge or corner of the largest board.
    FarPlace(u8, u8),
    /// The only best square is empty, on this edge or corner of a narrow, wide or largest board.
    EmptyPlace { size: u8, place: (u8, u8) },
    /// Two knights are at least this many jumps apart.
    PairGap(u32),
    /// Knights stand at both ends of 25 rows or columns, on a board this narrow.
    Span { rows: bool, width: u8, few: bool },
    /// Before the best square, a search by rows or columns meets at least this much of a setback.
    Setback { rows: bool, kind: Setback, size: u32 },
    /// The only best square is occupied or not, among about so many that would do.
    Choice { occupied: bool, among: u32 },
    /// The only best square lies this far beyond the knights on one side.
    Outside { side: u8, by: u8 },
    /// The only best square lies this far from the knights' middle, counting rows, columns or both.
    OffCentre { rows: bool, cols: bool, by: u8 },
    /// A knight in this corner of the largest board must start with the jump to this square.
    WayOut(Square),
    /// A knight of this level stands on the only best square.
    Host(u8),
    /// A knight uses up this level.
    Spent(u8),
    /// One more jump for this level would change the answer.
    Binding { level: u8, possible: bool },
    /// A kind of shape, tall or not, with one knight, several that meet, or several that cannot.
    Outcome(Build, bool, Option<bool>),
    /// About this many knights.
    Crowd { size: u32, possible: bool },
    /// A single knight, which may be unable to move, on a board this narrow.
    Lone { stuck: bool, width: u8 },
    /// The next best square costs this much more, and comes earlier or later.
    RunnerUp { margin: u32, earlier: bool },
    /// About this many squares that would do come before the only best one, or after it.
    Rank { before: bool, size: u32 },
    /// No knight needs more than one jump.
    OneJumpEach { occupied: bool, knights: u32 },
    /// All 625 knights have the top level, which takes a plain search longest.
    Slowest,
    /// About this total.
    Total(u32),
    /// This many knights are needed to show that the board is impossible.
    Conflict(usize),
    /// Without the first or the last of several knights, the rest could meet.
    Spoiler { last: bool },
}

/// What may tempt a search to give up early.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Setback {
    /// Lines since the best so far.
    Lull,
    /// Lines in a row without a square that would do, after one with.
    Gap,
    /// How much worse a line is than the best so far.
    Rise,
    /// The same, in jumps for each knight.
    Steep,
}

type BoardFacts = Vec<(BoardFact, u32)>;

fn build(shape: Shape) -> Build {
    let (short, long) = (shape.rows().min(shape.cols()), shape.rows().max(shape.cols()));
    match short {
        3 => (short, long.min(6)),
        2 | 4 => (short, long.min(short + 1)),
        1 => (short, long.min(2)),
        _ => (5, 5),
    }
}

/// Along each axis: on the first edge, next to it, inside, next to the last edge, or on it.
fn place(shape: Shape, square: Square) -> (u8, u8) {
    let along = |at: u8, side: u8| match (at, side - 1 - at) {
        (0, _) => 0,
        (_, 0) => 4,
        (1, _) => 1,
        (_, 1) => 3,
        _ => 2,
    };
    (along(square.row, shape.rows()), along(square.col, shape.cols()))
}

pub(super) fn decided_by(board: &Board) -> BoardFacts {
    let (shape, meeting) = (board.shape(), board.solve());
    let (possible, tall) = (meeting.is_some(), shape.rows() > shape.cols());
    let outcome = (board.count() > 1).then_some(possible);
    let worth = if build(shape).0 <= 2 || outcome == Some(true) { 40 } else { 12 };
    let size = if board.count() == 625 { 625 } else { board.count().ilog2() };
    let mut facts = vec![
        (BoardFact::Outcome(build(shape), tall, outcome), worth),
        (BoardFact::Crowd { size, possible }, if possible || size == 625 { 70 } else { 8 }),
    ];
    if [shape.rows(), shape.cols()].iter().all(|side| matches!(side, 1 | 25)) {
        facts.push((BoardFact::Extreme(shape), 300));
    }
    if board.count() == 625 && board.knights().all(|knight| knight.level == MAX_LEVEL) {
        facts.push((BoardFact::Slowest, 500));
    }
    if board.count() == 1 {
        let stuck = board.knights().all(|knight| is_stuck(board, knight));
        facts
            .push((BoardFact::Lone { stuck, width: build(shape).0 }, if stuck { 150 } else { 10 }));
    }
    let answer = total(board);
    for level in (1..MAX_LEVEL).filter(|&level| board.knights().any(|k| k.level == level)) {
        if total(&relevelled(board, |k| k.level + u8::from(k.level == level))) != answer {
            facts.push((BoardFact::Binding { level, possible }, 50));
        }
    }
    match meeting {
        Some(meeting) => of_meeting(board, meeting, &mut facts),
        None => of_conflict(board, &mut facts),
    }
    facts
}

fn of_conflict(board: &Board, facts: &mut BoardFacts) {
    facts.push((BoardFact::Conflict(board.conflict().len().min(4)), 60));
    let ends = [(false, board.knights().next()), (true, board.knights().last())];
    for (last, end) in ends.into_iter().filter(|_| board.count() > 3) {
        if relevelled(board, |k| if Some(k) == end { 0 } else { k.level }).solve().is_some() {
            facts.push((BoardFact::Spoiler { last }, 50));
        }
    }
}

fn of_meeting(board: &Board, meeting: Meeting, facts: &mut BoardFacts) {
    facts.push(match meeting.total {
        total if total == HEAVIEST.total => (BoardFact::Total(total), 500),
        total @ ..=2 => (BoardFact::Total(total), 70),
        total => (BoardFact::Total(2 + total.ilog2()), 15),
    });
    let squares = true_totals(board);
    let unique = squares.iter().filter(|&&(_, total)| total == meeting.total).count() == 1;
    for knight in board.knights().filter(|knight| knight.square != meeting.square) {
        of_route(board.shape(), knight, meeting.square, unique, facts);
    }
    of_spread(board, meeting, &squares, facts);
    let rank = squares.partition_point(|&(square, _)| square < meeting.square);
    for (before, others) in
        [(true, rank), (false, squares.len() - 1 - rank)].into_iter().filter(|_| unique)
    {
        facts.extend((0..=others as u32 / 32).map(|size| (BoardFact::Rank { before, size }, 40)));
    }
    if !unique || board.count() == 1 {
        return;
    }
    let (shape, goal) = (board.shape(), meeting.square);
    let (short, _) = build(shape);
    let (row, col) = place(shape, goal);
    let tall = u8::from(short < 5 && shape.rows() > shape.cols());
    facts.push((BoardFact::Place((short, tall), (row, col)), if short == 5 { 25 } else { 5 }));
    if shape == LARGEST && row % 2 == 0 && col % 2 == 0 {
        facts.push((BoardFact::FarPlace(row, col), 150));
    }
    if board.level(goal) == 0 && row % 2 == 0 && col % 2 == 0 {
        let sizes = 0..=u8::from(short == 5) + u8::from(shape == LARGEST);
        facts.extend(sizes.map(|size| (BoardFact::EmptyPlace { size, place: (row, col) }, 40)));
    }
    facts.push((BoardFact::Host(board.level(goal)), 25));
    let among = squares.len().ilog2().div_ceil(2);
    facts.push((BoardFact::Choice { occupied: board.level(goal) > 0, among }, 50));
    for &(square, total) in
        squares.iter().filter(|&&(_, total)| (1..=2).contains(&(total - meeting.total)))
    {
        facts.push((
            BoardFact::RunnerUp { margin: total - meeting.total, earlier: square < goal },
            40,
        ));
    }
    if board.knights().all(|knight| shape.distance(knight.square, goal) <= Some(1)) {
        facts.push((
            BoardFact::OneJumpEach {
                occupied: board.level(goal) > 0,
                knights: board.count().ilog2().min(2),
            },
            40,
        ));
    }
    let (first, last) = bounding_box(board);
    let beyond =
        [(first.row, goal.row), (goal.row, last.row), (first.col, goal.col), (goal.col, last.col)];
    for (side, (one, other)) in (0..).zip(beyond) {
        let margins = [1, 2, 3, 5].into_iter().filter(|&by| one >= other + by);
        facts.extend(margins.map(|by| (BoardFact::Outside { side, by }, 18)));
    }
    let middle = centroid(board);
    let (down, across) = (middle.row.abs_diff(goal.row), middle.col.abs_diff(goal.col));
    for (rows, cols, far) in
        [(true, false, down), (false, true, across), (true, true, down + across)]
    {
        facts.extend((1..=far).map(|by| (BoardFact::OffCentre { rows, cols, by }, 20)));
    }
}

fn of_spread(board: &Board, meeting: Meeting, squares: &[(Square, u32)], facts: &mut BoardFacts) {
    if board.count() == 2 {
        facts.extend((1..=meeting.total).map(|gap| (BoardFact::PairGap(gap), 25)));
    }
    let (first, last) = bounding_box(board);
    for (rows, span) in [(true, last.row - first.row), (false, last.col - first.col)] {
        if span == 24 {
            facts.push((BoardFact::Span { rows, width: build(board.shape()).0, few: false }, 70));
            facts.extend(
                (board.count() == 2)
                    .then_some((BoardFact::Span { rows, width: 0, few: true }, 120)),
            );
        }
        of_setbacks(squares, meeting.total, board.count(), rows, facts);
    }
}

fn of_setbacks(
    squares: &[(Square, u32)],
    answer: u32,
    knights: usize,
    rows: bool,
    facts: &mut BoardFacts,
) {
    let mut lines = [u32::MAX; Shape::MAX_SIDE as usize];
    for &(square, total) in squares {
        let line = &mut lines[usize::from(if rows { square.row } else { square.col })];
        *line = total.min(*line);
    }
    let (mut best, mut lull, mut gap) = (u32::MAX, 0, 0);
    for total in
        lines.into_iter().skip_while(|&total| total == u32::MAX).take_while(|&total| total > answer)
    {
        lull = if total < best { 0 } else { lull + 1 };
        gap = if total == u32::MAX { gap + 1 } else { 0 };
        best = best.min(total);
        let rise = if gap == 0 { total - best } else { 0 };
        let steep = rise.saturating_sub(1) / knights as u32;
        for (kind, size, worth) in [
            (Setback::Lull, lull, 30),
            (Setback::Gap, gap, 70),
            (Setback::Rise, rise.min(6), 25),
            (Setback::Steep, steep, 90),
        ] {
            facts.extend((1..=size).map(|size| (BoardFact::Setback { rows, kind, size }, worth)));
        }
    }
}

fn of_route(shape: Shape, knight: Knight, goal: Square, unique: bool, facts: &mut BoardFacts) {
    let Knight { square, level } = knight;
    let jumps = shape.distance(square, goal);
    let offset = (goal.row as i8 - square.row as i8, goal.col as i8 - square.col as i8);
    let (rows, cols) = (offset.0.unsigned_abs(), offset.1.unsigned_abs());
    let (build, tall) = (build(shape), shape.rows() > shape.cols());

    facts.push((BoardFact::Start(square), 1));
    if square.row == shape.rows() - 1 {
        facts.push((BoardFact::Side { rows: true, length: shape.rows() }, 8));
    }
    if square.col == shape.cols() - 1 {
        facts.push((BoardFact::Side { rows: false, length: shape.cols() }, 8));
    }
    if jumps != Some(open_distance(square, goal)) {
        let worth = if shape.is_narrow() { 5 } else { 100 };
        let along = if tall && shape.is_narrow() { (cols, rows) } else { (rows, cols) };
        facts.push((BoardFact::Detour(build, along), 60));
        let tall = tall && shape.is_narrow();
        facts.push((BoardFact::DetourAt(build, offset, place(shape, goal), tall), worth));
        if shape.rows().min(shape.cols()) >= 18 {
            facts.push((BoardFact::FarDetour(place(shape, goal)), 60));
        }
        if !shape.is_narrow() && shape.rows().abs_diff(shape.cols()) > 1 {
            facts.push((
                BoardFact::SkewDetour {
                    tall: shape.rows() > shape.cols(),
                    corner: (goal.row > 1, goal.col > 1),
                },
                60,
            ));
        }
    }
    if shape == LARGEST && shape.jumps(square).count() == 2 {
        let mut ways = shape.jumps(square).filter(|&next| shape.distance(next, goal) < jumps);
        facts.extend(
            ways.next().filter(|_| ways.next().is_none()).map(|way| (BoardFact::WayOut(way), 60)),
        );
    }
    if unique {
        let offset = if shape.is_narrow() { (rows as i8, cols as i8) } else { offset };
        facts.push((BoardFact::Distance(build.0, offset), 1));
        facts.extend((jumps == Some(level)).then_some((BoardFact::Spent(level), 50)));
    }
}
