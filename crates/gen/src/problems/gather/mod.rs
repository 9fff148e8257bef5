//! `gather` in both spellings.

mod facts;
mod families;
mod knobs;
mod mistakes;
mod models;
mod plant;
mod steps;

use std::time::Duration;

use knight_core::gather::{Board, Spelling};
use knight_core::{Mode, Problem, Shape};

use crate::engine::assets::{Assets, assets};
use crate::engine::spec::{
    Bound, BuiltInLimits, Bulk, Dialect, Fact, Family, Mistake, ProblemSpec,
};

const ABOVE_ANY_TOTAL: i64 = 5000;

fn total(board: &Board) -> Option<u32> {
    board.solve().map(|meeting| meeting.total)
}

fn cell_gap(spelling: Spelling) -> &'static str {
    if spelling.has_spaces() { "single spaces" } else { "no spaces" }
}

impl ProblemSpec for Spelling {
    type Case = Board;

    const LIMITS: BuiltInLimits =
        BuiltInLimits { time: Duration::from_secs(1), slow_factor: 2, memory_mib: 256 };
    const SUITE_SIZE: usize = 100;
    const FAMILIES: &'static [Family<Board>] = families::FAMILIES;
    const BOUNDS: &'static [Bound<Board>] = &[
        ("1x1", |board| board.shape() == Shape::new(1, 1)),
        ("1x25", |board| board.shape() == Shape::new(1, 25)),
        ("25x1", |board| board.shape() == Shape::new(25, 1)),
        ("25x25", |board| board.shape() == Shape::new(25, 25)),
        ("1 knight", |board| board.count() == 1),
        ("625 knights", |board| board.count() == 625),
        ("total 0", |board| total(board) == Some(0)),
        ("largest total", |board| total(board) == Some(plant::HEAVIEST.total)),
    ];

    fn problem(&self) -> &dyn Problem {
        self
    }

    fn print(&self, board: &Board) -> String {
        Spelling::print(*self, board)
    }

    fn parse(&self, input: &[u8]) -> Option<Board> {
        Spelling::parse(*self, input, Mode::Forgiving).ok()
    }

    fn answer(&self, board: &Board) -> String {
        self.print_answer(total(board))
    }

    fn samples(&self) -> Vec<Board> {
        let samples = ["3 2\n..\n2.\n..\n", "3 5\n47.48\n4744.\n7....\n"];
        samples.map(|sample| sample.parse().expect("the samples are valid")).into()
    }

    fn pinned(&self) -> Option<&'static str> {
        match self {
            Self::Compact => Some(include_str!("../suites/gather.txt")),
            Self::Spaced => Some(include_str!("../suites/gather-spaced.txt")),
            Self::SpacedNegative => Some(include_str!("../suites/gather-spaced-neg.txt")),
        }
    }

    fn mistakes(&self) -> Vec<Mistake<Board>> {
        mistakes::catalogue(*self)
    }

    fn assets(&self) -> Option<Assets> {
        let (titles, uuid) = match self {
            Self::Compact => {
                (["Gathering Knights", "跳马"], "5d0c7a52-9b1e-4f63-8a47-2e6b90c3d1f8")
            }
            Self::Spaced => (
                ["Gathering Knights, Spaced", "跳马（空格版）"],
                "a83f14e6-27cd-4b09-b5d2-7c41e8f06a93",
            ),
            Self::SpacedNegative => (
                ["Gathering Knights, Spaced with -1", "跳马（空格版，无解输出 -1）"],
                "3e7b92d4-60a1-4c58-9d3f-81f5c2a7b046",
            ),
        };
        // Only languages that every contest system builds alike.
        let mut files = assets!("gather":
            "statement/problem.en.tex", "statement/problem.zh.tex",
            "input_validators/input.cpp", "answer_validators/answer.cpp",
            "submissions/accepted/bfs.c", "submissions/accepted/bfs.cpp",
            "submissions/accepted/bfs.py", "submissions/accepted/bfs.rs",
            "submissions/accepted/formula.c",
            "submissions/wrong_answer/ignores_levels.rs",
            "submissions/wrong_answer/open_board_formula.cpp",
            "submissions/wrong_answer/occupied_only.py",
            "submissions/time_limit_exceeded/bfs_for_each_pair.py",
            "submissions/time_limit_exceeded/no_visited_set.c",
            "submissions/run_time_error/assumes_a_meeting.py",
        );
        let impossible = self.impossible();
        let mut respellings = vec![
            ("impossible = -1", format!("impossible = {impossible}")),
            ("$-1$", format!("${impossible}$")),
            ("{Gathering Knights}", format!("{{{}}}", titles[0])),
            ("{跳马}", format!("{{{}}}", titles[1])),
        ];
        if self.has_spaces() {
            respellings.extend([
                ("spaced = false", "spaced = true".to_owned()),
                ("with nothing between them", "with one space between neighbours".to_owned()),
                ("字符之间没有空格", "相邻字符之间有一个空格".to_owned()),
            ]);
        }
        for (_, text) in &mut files {
            for (old, new) in &respellings {
                *text = text.replace(old, new);
            }
        }
        let titles = vec![("en", titles[0]), ("zh", titles[1])];
        Some(Assets { titles, source: "Huawei OD exam, papers C and D", uuid, files })
    }

    fn is_plausible(output: &str) -> bool {
        output.trim().parse().is_ok_and(|total: i64| (-1..ABOVE_ANY_TOTAL).contains(&total))
    }

    fn dialects(&self) -> Vec<Dialect<Self>> {
        let wording = |other: Self| {
            let (gap, impossible, name) = (cell_gap(other), other.impossible(), other.name());
            let sentence = format!(
                "is a correct solution to the other wording ({gap} between cells, {impossible} for \
                 an impossible board): judge it as `{name}`"
            );
            Dialect { name: "other-wording", sentence, reads: other, writes: other }
        };
        let mut dialects: Vec<_> =
            Self::ALL.into_iter().filter(|other| other != self).map(wording).collect();
        // No wording has touching cells and the answer 0.
        if *self == Self::Spaced {
            let sentence =
                "expects no spaces between cells, but here there are single spaces".to_owned();
            dialects.push(Dialect {
                name: "other-cells",
                sentence,
                reads: Self::Compact,
                writes: *self,
            });
        }
        dialects
    }

    fn is_impossible(board: &Board) -> Option<bool> {
        Some(board.solve().is_none())
    }

    fn facts(board: &Board) -> Vec<(Fact, u32)> {
        facts::decided_by(board).into_iter().map(|(fact, worth)| (Fact::of(fact), worth)).collect()
    }

    fn size(&self, board: &Board) -> [usize; 4] {
        let levels = board.knights().map(|knight| usize::from(knight.level)).sum();
        let places = board.knights().map(|k| usize::from(k.square.row + k.square.col)).sum();
        [board.count(), board.shape().area(), levels, places]
    }

    fn bulk(board: &Board) -> Bulk {
        match (board.count(), board.shape().area()) {
            (..=3, ..=12) => Bulk::Tiny,
            (..=3, ..=25) => Bulk::Small,
            _ => Bulk::Large,
        }
    }

    fn is_heavy(board: &Board) -> bool {
        board.count() * board.shape().area() > 20_000
    }

    fn smaller(board: &Board) -> impl Iterator<Item = Board> {
        steps::smaller(board)
    }
}
