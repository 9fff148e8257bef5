//! `moves`.

mod families;
mod mistakes;

use std::time::Duration;

use knight_core::moves::{self, Moves, Query};
use knight_core::{Mode, Problem};

use crate::engine::assets::{Assets, assets};
use crate::engine::shrink::without_runs;
use crate::engine::spec::{Bound, BuiltInLimits, Bulk, Fact, Family, Mistake, ProblemSpec};

/// The most lines in a generated test: a plain search in Python passes with room.
const MAX_QUERIES: usize = 5000;

#[derive(Hash)]
enum LineFact {
    /// The first or last line has this answer.
    End { last: bool, jumps: u8 },
    /// About this many lines.
    Length(u32),
    /// Which ends of a query are ends of the one before it.
    Follows([bool; 4]),
}

impl ProblemSpec for Moves {
    type Case = Vec<Query>;

    const LIMITS: BuiltInLimits =
        BuiltInLimits { time: Duration::from_secs(3), slow_factor: 1, memory_mib: 256 };
    const FAMILIES: &'static [Family<Vec<Query>>] = families::FAMILIES;
    const BOUNDS: &'static [Bound<Vec<Query>>] = &[
        ("1 line", |queries| queries.len() == 1),
        ("5000 lines", |queries| queries.len() == MAX_QUERIES),
        ("all 4096 pairs", |queries| {
            queries.iter().collect::<std::collections::HashSet<_>>().len() == 4096
        }),
    ];

    fn problem(&self) -> &dyn Problem {
        self
    }

    fn print(&self, queries: &Vec<Query>) -> String {
        moves::print(queries)
    }

    fn parse(&self, input: &[u8]) -> Option<Vec<Query>> {
        moves::parse(input, Mode::Forgiving).ok()
    }

    fn answer(&self, queries: &Vec<Query>) -> String {
        mistakes::lines(queries.iter().map(|query| query.solve()))
    }

    fn samples(&self) -> Vec<Vec<Query>> {
        self.parse(b"e2 e4\na1 b2\nb2 c3\na1 h8\na1 h7\nh8 a1\nb1 c3\nf6 f6\n")
            .into_iter()
            .collect()
    }

    fn pinned(&self) -> Option<&'static str> {
        Some(include_str!("../suites/moves.txt"))
    }

    fn mistakes(&self) -> Vec<Mistake<Vec<Query>>> {
        mistakes::catalogue()
    }

    fn assets(&self) -> Option<Assets> {
        let files = assets!("moves":
            "statement/problem.en.tex",
            "input_validators/input.cpp", "answer_validators/answer.cpp",
            "submissions/accepted/bfs.c", "submissions/accepted/bfs.py",
            "submissions/accepted/table.rs",
            "submissions/wrong_answer/no_corner_rule.c",
            "submissions/wrong_answer/remembers_offsets.py",
            "submissions/time_limit_exceeded/no_visited_set.py",
            "submissions/run_time_error/room_for_1000.py",
        );
        let uuid = "c19e6b70-4a35-4d8c-9f02-b3d75a1e48c6";
        Some(Assets {
            titles: vec![("en", "Knight Moves")],
            source: "UVa Online Judge 439",
            uuid,
            files,
        })
    }

    fn facts(queries: &Vec<Query>) -> Vec<(Fact, u32)> {
        let ends = [(false, queries.first()), (true, queries.last())].into_iter();
        let ends = ends
            .filter_map(|(last, query)| Some(LineFact::End { last, jumps: query?.solve().jumps }));
        let follows = queries.windows(2).map(|pair| {
            let (a, b) = (pair[0], pair[1]);
            LineFact::Follows([a.from == b.from, a.from == b.to, a.to == b.from, a.to == b.to])
        });
        let length = (LineFact::Length(queries.len().ilog2().div_ceil(2)), 100);
        ends.chain(follows)
            .map(|fact| (fact, 20))
            .chain([length])
            .map(|(fact, worth)| (Fact::of(fact), worth))
            .collect()
    }

    fn size(&self, queries: &Vec<Query>) -> [usize; 4] {
        [queries.len(), 0, 0, 0]
    }

    fn bulk(queries: &Vec<Query>) -> Bulk {
        if queries.len() <= 2 { Bulk::Tiny } else { Bulk::Large }
    }

    fn is_heavy(queries: &Vec<Query>) -> bool {
        queries.len() > 4096
    }

    fn smaller(queries: &Vec<Query>) -> impl Iterator<Item = Vec<Query>> {
        without_runs(queries.clone())
    }
}
