//! Known answers of `moves`, and its fast stream held to the plain parser.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Write};

use knight_core::moves::{self, Moves, Query};
use knight_core::{Error, InputKind, Mode, Options, Problem};

fn sentences(queries: &[Query]) -> String {
    queries.iter().map(|query| format!("{}\n", query.solve())).collect()
}

#[test]
fn the_official_sample() {
    let input = b"e2 e4\na1 b2\nb2 c3\na1 h8\na1 h7\nh8 a1\nb1 c3\nf6 f6\n";
    let queries = moves::parse(input, Mode::Strict).unwrap();
    let jumps: Vec<u8> = queries.iter().map(|query| query.solve().jumps).collect();
    assert_eq!(jumps, [2, 4, 2, 6, 5, 6, 1, 0]);
    assert_eq!(queries[6].solve().to_string(), "To get from b1 to c3 takes 1 knight moves.");
    assert_eq!(queries[0].to_string(), "e2 e4");
    assert_eq!(moves::print(&queries).as_bytes(), input);
}

#[test]
fn only_the_forgiving_mode_takes_untidy_input() {
    for input in ["", "E2 e4\n", "e2 e4", "e2 e4\r\n", "e2  e4\n", " e2 e4\n", "e2 e4\n\n"] {
        assert!(moves::parse(input.as_bytes(), Mode::Strict).is_err(), "{input:?}");
        let clean = if input.is_empty() { "" } else { "e2 e4\n" };
        assert_eq!(Moves.canonical(input.as_bytes(), Mode::Forgiving).unwrap(), clean);
    }
}

#[test]
fn the_stream_answers_every_pair_however_it_is_cut() {
    let queries: Vec<Query> = Query::all().collect();
    let clean = moves::print(&queries);
    let forms = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("3\n", "3\t\n\n").replace('c', "C"),
        clean.to_uppercase(),
        clean,
    ];
    for (form, capacity) in forms.iter().flat_map(|form| [1, 7, 64, 1 << 16].map(|c| (form, c))) {
        let mut input = BufReader::with_capacity(capacity, form.as_bytes());
        let mut output = Vec::new();
        Moves.solve(&mut input, &mut output, Options::default()).unwrap();
        assert!(output == sentences(&queries).as_bytes(), "{capacity}: {:?}", &form[..20]);
    }
}

#[test]
fn the_stream_checks_every_byte_as_the_parser_does() {
    for clean in ["a1 h8\nh8 a1\nd4 e5\nb2 c3\n", "a1 h8\r\nh8 a1\r\nd4 e5\r\nb2 c3\r\n"] {
        for (at, byte) in (0..clean.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut input = clean.as_bytes().to_vec();
            input[at] = byte;
            let mut output = Vec::new();
            let streamed = Moves.solve(&mut &input[..], &mut output, Options::default());
            match (moves::parse(&input, Mode::Forgiving), streamed) {
                (Ok(queries), Ok(())) => assert_eq!(output, sentences(&queries).as_bytes()),
                (Err(parsed), Err(Error::Parse(streamed))) => {
                    assert_eq!(parsed, streamed);
                    assert!(output.len() >= 43 * (at / (clean.len() / 4)), "{input:?}");
                }
                other => panic!("{input:?}: {other:?}"),
            }
        }
    }
}

/// Both ends of a pipe, which note each read as 0 and each write by its number of answers.
struct Ends<'a>(&'a RefCell<Vec<usize>>, std::slice::Iter<'a, &'a str>);

impl Read for Ends<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().push(0);
        self.1.next().unwrap_or(&"").as_bytes().read(buffer)
    }
}

impl Write for Ends<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().push(bytes.iter().filter(|&&byte| byte == b'\n').count());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn answers_wait_for_more_lines_only_where_those_are_at_hand() {
    let chunks = ["a1 a2\na1 a3\na1 a4\na1 a5\n", "a1 a6\na1", " a7\n"];
    let events = |source| {
        let events = RefCell::default();
        let mut input = BufReader::new(Ends(&events, chunks.iter()));
        let options = Options { source, ..Options::default() };
        Moves.solve(&mut input, &mut Ends(&events, [].iter()), options).unwrap();
        events.into_inner()
    };
    assert_eq!(events(InputKind::File), [0, 0, 0, 0, 6]);
    assert_eq!(events(InputKind::Pipe), [0, 3, 1, 0, 1, 0, 1, 0]);
}
