//! `gather` in process, from a parsed board to its answer.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use knight_core::gather::{Board, Knight};
use knight_core::{JUMPS, Shape};
use knight_gen::Knobs;

use super::setup::{Setup, Target, gather, in_turn, row};

const BOARDS: u64 = 100;
/// Under this, a queue search is too quick for a ratio to matter.
const NOTICEABLE: Duration = Duration::from_micros(5);

/// One queue search for each knight, stopping at its level, on flat arrays.
fn queue_search(board: &Board) -> Option<u32> {
    let shape = board.shape();
    let (mut totals, mut reached) = ([0u32; 625], [0usize; 625]);
    for knight in board.knights() {
        let (mut seen, mut queue, mut head, mut tail) =
            ([false; 625], [(knight.square, 0u8); 625], 0, 1);
        seen[shape.index(knight.square)] = true;
        while head < tail {
            let (at, jumps) = queue[head];
            head += 1;
            totals[shape.index(at)] += u32::from(jumps);
            reached[shape.index(at)] += 1;
            for jump in if jumps < knight.level { &JUMPS[..] } else { &[] } {
                if let Some(to) = shape.step(at, *jump)
                    && !std::mem::replace(&mut seen[shape.index(to)], true)
                {
                    queue[tail] = (to, jumps + 1);
                    tail += 1;
                }
            }
        }
    }
    (0..shape.area()).filter(|&at| reached[at] == board.count()).map(|at| totals[at]).min()
}

/// The time for one board: ours, and the queue search's.
fn timed(boards: &[Board]) -> Result<[Duration; 2]> {
    let ours = |board: &Board| board.solve().map(|meeting| meeting.total);
    ensure!(boards.iter().all(|board| ours(board) == queue_search(board)), "the solvers disagree");
    let repeat = |times: u32, solve: &dyn Fn(&Board) -> Option<u32>| {
        (0..times).flat_map(|_| boards).for_each(|board| _ = black_box(solve(black_box(board))));
        Ok(())
    };
    let [fast, slow] = in_turn(7, [&|| repeat(100, &ours), &|| repeat(2, &queue_search)])?;
    Ok([fast / 100, slow / 2].map(|time| time / boards.len() as u32))
}

pub fn measure(setup: &Setup) -> Result<()> {
    let boards = |family: &str, knobs: &Knobs| -> Result<Vec<Board>> {
        (0..BOARDS)
            .map(|index| Ok(gather().case(Some(family), setup.seed + index, knobs)?.parse()?))
            .collect()
    };
    let large = Shape::new(25, 25);
    let sixty =
        Knobs::default().with("size", "25x25").with("density", "9.6%").with("levels", "8-9");
    let quarter = Knobs::default().with("size", "8x8").with("density", "25%");
    let sets = [
        (
            "25×25, all 9s",
            vec![Board::new(large, large.squares().map(|square| Knight { square, level: 9 }))],
            1000.0,
        ),
        ("25×25, solvable, 60 knights of 8 and 9", boards("loose", &sixty)?, 100.0),
        ("8×8, a quarter full", boards("random", &quarter)?, 10.0),
    ];
    for (name, boards, least) in sets {
        let [ours, theirs] = timed(&boards)?;
        row(
            &format!("`gather` in process: {name}"),
            ours,
            "queue BFS",
            theirs,
            Target::Faster(least),
        );
    }

    let mut noticeable = Vec::new();
    for (family, _) in gather().families() {
        for board in boards(family, &Knobs::default())? {
            let [ours, theirs] = timed(std::slice::from_ref(&board))?;
            noticeable.extend((theirs > NOTICEABLE).then(|| {
                (format!("{family}, {} on {}", board.count(), board.shape()), ours, theirs)
            }));
        }
    }
    let speed_up =
        |(_, ours, theirs): &(String, Duration, Duration)| theirs.div_duration_f64(*ours);
    if let Some((board, ours, theirs)) =
        noticeable.iter().min_by(|a, b| speed_up(a).total_cmp(&speed_up(b)))
    {
        let work = format!(
            "`gather` in process: the worst of {} boards from every family ({board})",
            noticeable.len()
        );
        row(&work, *ours, "queue BFS", *theirs, Target::Faster(10.0));
    }
    Ok(())
}
