//! Suites, families, shrinking and hints, through the library.

use std::collections::HashSet;

use knight_core::gather::{Board, Knight};
use knight_core::{Mode, Shape};
use knight_gen::{GENERATORS, Knobs, Observed, generator};

#[test]
fn every_seed_gives_a_full_and_strong_suite() {
    for (generator, seed) in
        GENERATORS.into_iter().flat_map(|g| [1, 2027, u64::MAX].map(|seed| (g, seed)))
    {
        let (tests, summary) = generator.set(seed, None);
        assert_eq!(tests.len(), generator.default_suite().len());
        assert_eq!(tests.iter().map(|test| &test.input).collect::<HashSet<_>>().len(), tests.len());
        assert!(tests.is_sorted_by_key(|test| &test.name));
        assert!(summary.bounds.iter().all(|&(_, reached)| reached), "{seed}: {summary:?}");
        assert!(summary.mistakes.iter().all(|&(_, catches)| catches >= 2), "{seed}: {summary:?}");
        assert_eq!(summary.families.len(), generator.families().len() + 1, "{seed}: {summary:?}");
    }
}

#[test]
fn every_family_makes_canonical_inputs_with_knights() {
    for generator in GENERATORS {
        for (family, _) in generator.families() {
            for seed in 0..60 {
                let input = generator.case(Some(family), seed, &Knobs::default()).unwrap();
                let canonical = generator.problem().canonical(input.as_bytes(), Mode::Strict);
                assert_eq!(canonical.as_ref(), Ok(&input));
                let has_knights = |board: Board| board.count() > 0;
                assert!(input.parse().map_or(true, has_knights), "{family}: {input}");
            }
        }
    }
}

#[test]
fn a_family_makes_boards_of_any_size_or_refuses_the_option() {
    let sized =
        ["random", "loose", "tight", "star", "lone", "leash", "one-short", "apart", "packed"];
    for gather in ["gather", "gather-spaced"].map(|name| generator(name).unwrap()) {
        for (family, _) in gather.families() {
            for seed in 0..60 {
                let (rows, cols) = ([1, 2, 3, 4, 25][seed % 5], [1, 2, 3, 25][seed % 4]);
                let knobs = Knobs::default().with("size", format!("{rows}x{cols}"));
                let made = gather.case(Some(family), seed as u64, &knobs);
                if !sized.contains(&family) {
                    assert!(made.unwrap_err().to_string().ends_with("does not take --size"));
                    continue;
                }
                let input = made.unwrap();
                assert!(gather.problem().canonical(input.as_bytes(), Mode::Strict).is_ok());
                let board: Board = input.parse().unwrap();
                assert!(board.shape() == Shape::new(rows, cols) && board.count() > 0, "{input}");
            }
        }
    }
}

#[test]
fn every_shrink_step_is_valid_and_smaller() {
    let size = |input: &[u8]| match str::from_utf8(input).unwrap().parse::<Board>() {
        Ok(board) => {
            let sum = |part: fn(Knight) -> u8| {
                board.knights().map(|knight| usize::from(part(knight))).sum()
            };
            assert!(board.count() > 0);
            [
                board.count(),
                board.shape().area(),
                sum(|k| k.level),
                sum(|k| k.square.row + k.square.col),
            ]
        }
        Err(_) => [input.len(), 0, 0, 0],
    };
    for (generator, index) in
        GENERATORS.into_iter().flat_map(|g| (0..60).map(move |index| (g, 2 * index + 1)))
    {
        let mut current = generator.stress_case(7, index).input.into_bytes();
        let mut steps = 0;
        let start = current.clone();
        let mut fails = |input: &[u8]| {
            assert!(generator.problem().canonical(input, Mode::Strict).is_ok());
            assert!(
                size(input) < size(&current),
                "{} after {}",
                input.escape_ascii(),
                current.escape_ascii()
            );
            steps += 1;
            let fails = steps % 23 == 0;
            if fails {
                current = input.to_vec();
            }
            fails
        };
        let mut left = 400;
        let smallest = generator.shrink(&start, &mut |inputs| {
            inputs.take(left).inspect(|_| left -= 1).position(|input| fails(&input))
        });
        assert_eq!(smallest, current);
    }
}

#[test]
fn a_hint_needs_more_than_the_failure_to_agree() {
    let gather = generator("gather").unwrap();
    let failing = b"3 3\n...\n...\n.11\n";
    let with_levels = |level: fn(u8) -> u8| {
        move |input: &[u8]| {
            let board: Board = str::from_utf8(input).unwrap().parse().unwrap();
            let board = Board::new(
                board.shape(),
                board.knights().map(|k| Knight { level: level(k.level), ..k }),
            );
            Observed::Output(
                board.solve().map_or(-1, |meeting| meeting.total as i32).to_string().into(),
            )
        }
    };
    assert_eq!(gather.diagnose(failing, &mut with_levels(|_| 9)).unwrap().name, "all-level-9");
    assert_eq!(gather.diagnose(failing, &mut with_levels(|level| level.max(3))), None);
}
