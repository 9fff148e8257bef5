//! Slow and plain answers. Nothing here comes from core: not the move rule, a table or a parser.

use std::sync::OnceLock;

const FAR: u8 = 100;

pub type Point = (usize, usize);

pub fn is_jump(a: Point, b: Point) -> bool {
    a.0.abs_diff(b.0) * a.1.abs_diff(b.1) == 2
}

/// The distances between all squares of one shape.
pub struct Table {
    cols: usize,
    jumps: Vec<Vec<u8>>,
}

impl Table {
    pub fn of(rows: usize, cols: usize) -> &'static Self {
        static TABLES: [[OnceLock<Table>; 25]; 25] =
            [const { [const { OnceLock::new() }; 25] }; 25];
        TABLES[rows - 1][cols - 1].get_or_init(|| Self::floyd_warshall(rows, cols))
    }

    fn floyd_warshall(rows: usize, cols: usize) -> Self {
        let points: Vec<Point> = (0..rows * cols).map(|at| (at / cols, at % cols)).collect();
        let edge = |a, b| {
            if a == b {
                0
            } else if is_jump(a, b) {
                1
            } else {
                FAR
            }
        };
        let mut jumps: Vec<Vec<u8>> =
            points.iter().map(|&a| points.iter().map(|&b| edge(a, b)).collect()).collect();
        for via in 0..points.len() {
            let onward = jumps[via].clone();
            for from in &mut jumps {
                let first = from[via];
                for (direct, &second) in from.iter_mut().zip(&onward) {
                    *direct = (*direct).min(first.saturating_add(second));
                }
            }
        }
        Self { cols, jumps }
    }

    pub fn distance(&self, a: Point, b: Point) -> Option<u8> {
        Some(self.jumps[a.0 * self.cols + a.1][b.0 * self.cols + b.1]).filter(|&jumps| jumps < FAR)
    }
}

/// The square with a name such as `e4`, counted from a8.
pub fn chess_square(name: &str) -> Point {
    (usize::from(b'8' - name.as_bytes()[1]), usize::from(name.as_bytes()[0] - b'a'))
}

/// The least total for a valid `gather` input in either spelling.
pub fn gather(input: &str) -> Option<u32> {
    let mut words = input.split_whitespace();
    let mut side =
        || words.next().and_then(|word| word.parse().ok()).expect("the input has a size");
    let table = Table::of(side(), side());
    let mut totals = vec![0u32; table.jumps.len()];
    let out_of_reach = 1_000_000;
    for (cell, row) in words.flat_map(str::chars).zip(&table.jumps) {
        let Some(level) = cell.to_digit(10) else { continue };
        for (total, &jumps) in totals.iter_mut().zip(row) {
            *total += if u32::from(jumps) <= level { jumps.into() } else { out_of_reach };
        }
    }
    totals.into_iter().min().filter(|&total| total < out_of_reach)
}
