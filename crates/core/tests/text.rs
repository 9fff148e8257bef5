//! Problems as text: detection, explanations, and streams that misbehave.

use std::io::{self, BufReader, Read};

use knight_core::{Error, InputKind, Mode, Options, problem, solve_any};

fn solved(input: impl Read, options: Options) -> Result<String, Error> {
    let mut output = Vec::new();
    solve_any(&mut BufReader::new(input), &mut output, options)?;
    Ok(String::from_utf8(output).unwrap())
}

fn explained(input: &str) -> String {
    solved(input.as_bytes(), Options { explain: true, ..Options::default() }).unwrap()
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("unplugged"))
    }
}

#[test]
fn each_problem_goes_by_its_name() {
    assert_eq!(problem("gather").unwrap().answer(b"1 2\n11").unwrap(), b"-1\n");
    assert_eq!(
        problem("gather-spaced").unwrap().canonical(b"1 2\n11", Mode::Forgiving).unwrap(),
        "1 2\n1 1\n"
    );
    assert_eq!(problem("gather-spaced").unwrap().answer(b"1 2\n1 1").unwrap(), b"0\n");
    assert_eq!(problem("moves").unwrap().answer(b" \t").unwrap(), b"");
    assert!(problem("gathe").is_none());
}

#[test]
fn explanations_draw_the_routes_or_the_conflict() {
    assert_eq!(explained("b1 c3"), "To get from b1 to c3 takes 1 knight moves.\n  b1 -> c3\n");
    let meeting = "2\n\nThe knights meet at (row,column) (0,2) in 2 jumps.\n\n    0  1  2  3  4\n 0  .  . [3] .  .\n 1  1  .  .  .  2\n\n\
        level 3, stays at (0,2)\nlevel 1, 1 jump: (1,0) -> (0,2)\nlevel 2, 1 jump: (1,4) -> (0,2)\n";
    assert_eq!(explained("2 5\n..3..\n1...2"), meeting);
    let conflict = "-1\n\nNo square is in reach of these 2 knights together.\n\n    0  1  2\n 0 <1><2> .\n 1  .  .  9\n\n\
        level 1 at (0,0) reaches (1,2)\nlevel 2 at (0,1) cannot move\n";
    assert_eq!(explained("2 3\n12.\n..9"), conflict);

    let second = problem("moves").unwrap().diagram(b"a1 a1\na1 b2\n", 1).unwrap();
    assert_eq!((second.headline.as_str(), second.routes[0].len()), ("a1 to b2 takes 4 jumps.", 5));
    assert_eq!(
        problem("gather").unwrap().diagram(b"1 1\n1\n", 0).unwrap().shape.to_string(),
        "1x1"
    );
}

#[test]
fn errors_count_what_detection_passed_over() {
    let endless = "a".repeat(40);
    let cases: [(&[u8], &str); 4] = [
        (b"\n\n   a1 x", "line 3, column 7: found \"x\""),
        (b"\n\n  1 1\nx", "line 4, column 1: found \"x\""),
        (b"\xff\xfe1\0", "line 1, column 1: found a UTF-16 byte-order mark, expected two squares"),
        (endless.as_bytes(), "aaa\"..., expected a square"),
    ];
    for (input, message) in cases {
        let error = solved(input, Options::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_read_error_is_not_the_end_and_a_terminal_is_not_read_past_the_board() {
    for start in ["", "a1 a1\n", "1 1\n1\n"] {
        assert!(matches!(
            solved(start.as_bytes().chain(Broken), Options::default()),
            Err(Error::Read(_))
        ));
    }
    let typed = Options { source: InputKind::Terminal, ..Options::default() };
    assert_eq!(solved(b"1 1\n1\n".chain(Broken), typed).unwrap(), "0\n");
}
