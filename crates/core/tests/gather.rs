//! Known answers, parse errors and seeded properties of `gather`.

use knight_core::gather::{Board, Knight, Meeting, Spelling};
use knight_core::{Mode, Shape, Square};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn total(board: &Board) -> Option<u32> {
    board.solve().map(|meeting| meeting.total)
}

fn board(text: &str) -> Board {
    text.replace('/', "\n").parse().unwrap()
}

#[test]
fn known_answers() {
    let known = [
        ("3 2/../2./..", Some(0)),
        ("3 5/47.48/4744./7....", Some(17)),
        ("1 2/11", None),
        ("2 3/..1/1..", Some(1)),
        ("3 3/.../.../.11", None),
        ("3 3/1../.9./...", None),
        ("4 4/3..3/..../..../....", Some(5)),
        ("1 1/.", Some(0)),
    ];
    for (text, answer) in known {
        assert_eq!(total(&board(text)), answer, "{text}");
    }
    assert_eq!(format!("{:?}", board("1 2/. 3")), "1 2\n.3\n");
    let full = format!("25 25{}", format!("/{}", "9".repeat(25)).repeat(25));
    assert_eq!((board(&full).count(), total(&board(&full))), (625, Some(3264)));

    // Four squares tie on a crowded board with even sides.
    let even = board(&format!("12 12{}", format!("/{}", "9".repeat(12)).repeat(12)));
    assert_eq!(even.solve(), solve_naively(&even));
}

#[test]
fn errors_name_the_place_and_the_cause() {
    use {Mode::*, Spelling::*};
    let cases = [
        (Compact, Forgiving, "26 1/", (1, 1), "\"26\"", "the number of rows"),
        (Compact, Forgiving, "1 0/", (1, 3), "\"0\"", "the number of columns"),
        (Compact, Forgiving, "/2 3/.../..\r/", (4, 3), "the end of the line", "cell 3 of 3"),
        (Compact, Forgiving, "2 1/./", (3, 1), "the end of the input", "row 2 of 2"),
        (Compact, Forgiving, "1 2/.10/", (2, 3), "\"0\"", "the end of the line"),
        (Compact, Forgiving, "1 3/. 12/", (2, 3), "\"12\"", "one cell"),
        (Compact, Forgiving, "1 1/1//x", (4, 1), "\"x\"", "the end of the input"),
        (Compact, Forgiving, "1 1/\x1b", (2, 1), "\"\\u{1b}\"", "cell 1 of 1"),
        (Compact, Strict, "01 1/1/", (1, 1), "\"01\"", "the number of rows"),
        (Compact, Strict, "1  1/1/", (1, 3), "a space", "the number of columns"),
        (Compact, Strict, "1\t1/1/", (1, 2), "a tab", "the number of columns"),
        (Compact, Strict, "1 1\r/1/", (1, 4), "a carriage return", "the end of the line"),
        (Compact, Strict, "\u{feff}1 1/1/", (1, 1), "a byte-order mark", "the number of rows"),
        (Compact, Strict, "1 1/1", (2, 2), "the end of the input", "the end of the line"),
        (Compact, Strict, "1 1/1//", (3, 1), "the end of the line", "the end of the input"),
        (Compact, Strict, "1 2/1 1/", (2, 2), "a space", "cell 2 of 2"),
        (Spaced, Strict, "1 2/11/", (2, 1), "\"11\"", "one cell"),
    ];
    for (spelling, mode, text, place, found, expected) in cases {
        let error = spelling.parse(text.replace('/', "\n").as_bytes(), mode).unwrap_err();
        assert_eq!((error.line, error.column), place, "{text:?}: {error}");
        assert!(error.found.starts_with(found), "{text:?}: {error}");
        assert!(error.expected.starts_with(expected), "{text:?}: {error}");
    }
}

/// Sparse and crowded boards. Levels sit near what a planted square needs, so many are solvable.
fn boards() -> impl Strategy<Value = Board> {
    let knight = (any::<(u8, u8)>(), 0..4u8);
    let knights = prop_oneof![0..6usize, 20..40usize, 40..400usize]
        .prop_flat_map(move |count| prop::collection::vec(knight.clone(), count));
    (1..=25u8, 1..=25u8, any::<(u8, u8)>(), knights, 0..3usize).prop_map(
        |(rows, cols, goal, knights, strays)| {
            let shape = Shape::new(rows, cols);
            let square = |(row, col): (u8, u8)| Square::new(row % rows, col % cols);
            let knights = knights.into_iter().enumerate().filter_map(|(index, (at, slack))| {
                let needed = shape.distance(square(at), square(goal)).filter(|&jumps| jumps <= 9);
                let level = if index < strays { slack * 3 } else { needed? + slack };
                Some(Knight { square: square(at), level: level.clamp(1, 9) })
            });
            Board::new(shape, knights)
        },
    )
}

fn solve_naively(board: &Board) -> Option<Meeting> {
    let meeting = |square| {
        let jumps = board.knights().map(|k| k.jumps_to(square, board.shape()).map(u32::from));
        Some(Meeting { square, total: jumps.sum::<Option<u32>>()? })
    };
    board.shape().squares().filter_map(meeting).min_by_key(|meeting| meeting.total)
}

fn moved(board: &Board, shape: Shape, to: impl Fn(Square) -> Square) -> Board {
    Board::new(shape, board.knights().map(|k| Knight { square: to(k.square), ..k }))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(439),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_solver_agrees_with_its_naive_twin(board in boards()) {
        prop_assert_eq!(board.solve(), solve_naively(&board));
    }

    #[test]
    fn printing_then_parsing_gives_the_same_board(board in boards()) {
        for spelling in Spelling::ALL {
            let text = spelling.print(&board);
            prop_assert_eq!(&spelling.parse(text.as_bytes(), Mode::Strict)?, &board);
            let messy = text.replace(' ', " \t").replace('\n', " \r\n\r\n\t");
            prop_assert_eq!(&messy.trim_end().parse::<Board>()?, &board);
        }
    }

    #[test]
    fn mirroring_and_transposing_keep_the_answer(board in boards()) {
        let (rows, cols) = (board.shape().rows(), board.shape().cols());
        let mirrored = moved(&board, board.shape(), |s| Square::new(s.row, cols - 1 - s.col));
        let transposed = moved(&board, Shape::new(cols, rows), |s| Square::new(s.col, s.row));
        prop_assert_eq!(total(&mirrored), total(&board));
        prop_assert_eq!(total(&transposed), total(&board));
    }

    #[test]
    fn raising_a_level_never_makes_it_worse(board in boards()) {
        for knight in board.knights().take(8) {
            let mut raised = board.clone();
            raised.set(knight.square, (knight.level + 1).min(9));
            prop_assert!(total(&raised).unwrap_or(u32::MAX) <= total(&board).unwrap_or(u32::MAX));
        }
    }

    #[test]
    fn a_conflict_is_impossible_and_minimal(board in boards()) {
        let conflict = board.conflict();
        let group = Board::new(board.shape(), conflict.iter().copied());
        prop_assert_eq!(group.solve().is_some(), board.solve().is_some());
        for knight in conflict {
            prop_assert_eq!(board.level(knight.square), knight.level);
            let rest = Board::new(board.shape(), group.knights().filter(|&other| other != knight));
            prop_assert!(rest.solve().is_some());
        }
    }
}
