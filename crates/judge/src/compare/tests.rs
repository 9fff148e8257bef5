//! The comparisons on chosen texts, and on random ones.

use proptest::prelude::*;

use super::*;

fn tokens(flags: &str) -> Result<Comparison> {
    TokenRules::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>())
        .map(Comparison::Tokens)
}

#[test]
fn lines_keep_their_structure() {
    for output in ["1 2\n3\n", "1 2\r\n3\r\n", "1 2\r \t\n3\r", "1 2\n3\n \n\n"] {
        assert!(Comparison::Lines.accepts(b"1 2\n3\n", output.as_bytes()), "{output:?}");
        assert_eq!(Comparison::Bytes.accepts(b"1 2\n3\n", output.as_bytes()), output == "1 2\n3\n");
    }
    for output in [
        "1  2\n3\n",
        " 1 2\n3\n",
        "1 2 3\n",
        "\n1 2\n3\n",
        "1 2\n\n3\n",
        "12\n3\x0b",
        "1\r 2\n3",
        "1 2\n\r3",
    ] {
        assert!(!Comparison::Lines.accepts(b"1 2\n3\n", output.as_bytes()), "{output:?}");
        assert!(only_blanks_differ(b"1 2\n3\n", output.as_bytes()));
    }
    assert!(!only_blanks_differ(b"1 2\n", b"1 3\n"));
    assert_eq!(Comparison::Lines.first_difference(b"a\nb\nc\n", b"a \r\nx\nc\n"), 1);
    assert_eq!(Comparison::Lines.first_difference(b"ab\ncd\ne\n", b"ab\ncd\nx\n"), 2);
}

#[test]
fn the_answer_settles_the_encoding_of_a_short_text() {
    use encoding_rs::{EUC_KR, GBK};
    let saved = GBK.encode("你好").0;
    let misread = EUC_KR.decode(&saved).0;
    let accepts = |answer: &[u8], output: &str, source| {
        Comparison::Lines.accepts_as_text(answer, output.as_bytes(), source)
    };
    assert!(accepts("你好".as_bytes(), &misread, Some(EUC_KR)));
    assert!(accepts(&saved, &misread, Some(EUC_KR)) && accepts(&saved, "你好", None));
    assert!(!accepts("你好".as_bytes(), &misread, None));
    assert!(!accepts("再见".as_bytes(), &misread, Some(EUC_KR)) && !accepts(&saved, "再见", None));
}

#[test]
fn tokens_follow_the_package_format() {
    let cases = [
        ("", "Yes 1\n", " yes\x0b\n1", true),
        ("", "1 2", "1", false),
        ("", "1", "1 2", false),
        ("", "1.0", "1", false),
        ("case_sensitive", "Yes", "yes", false),
        ("case_sensitive", "Yes", "Yes ", true),
        ("space_change_sensitive", "a b\n", "A b\n", true),
        ("space_change_sensitive", "a b\n", "a b", false),
        ("space_change_sensitive", "a b\n", "a\tb\n", false),
        ("float_absolute_tolerance 0.5", "100", "100.5", true),
        ("float_absolute_tolerance 0.5", "100", "99.4", false),
        ("float_relative_tolerance 0.25", "-100", "-1.25e2", true),
        ("float_relative_tolerance 0.25", "100", "126", false),
        ("float_relative_tolerance 0.25", "0", ".1", false),
        ("float_tolerance 0.25", "0 100 x", "+.1 120. X", true),
        ("float_tolerance 0", "1", "1.0", true),
        ("float_tolerance 1e9", "1", "nan", false),
        ("float_tolerance 1e9", "1", "0x1", false),
        ("float_tolerance 1", "inf", "INF", true),
    ];
    for (flags, answer, output, accepted) in cases {
        assert_eq!(
            tokens(flags).unwrap().accepts(answer.as_bytes(), output.as_bytes()),
            accepted,
            "{flags}: {output:?}"
        );
    }
    for flags in [
        "ignore_case",
        "float_tolerance",
        "float_tolerance -1",
        "float_tolerance 1 float_absolute_tolerance 1",
    ] {
        assert!(tokens(flags).is_err(), "{flags}");
    }
}

#[test]
fn loosening_changes_only_what_it_names() {
    let cases = [
        (Some(1e-6), false, "0.3333333 x\n2", "0.33333333 x \r\n2.0000001\n\n", true),
        (Some(1e-6), false, "1000000007", "1000000008", false),
        (Some(1e-6), false, "0", "-0", true),
        (Some(1e-6), false, "1.5 YES", "1.5 yes", false),
        (Some(1e-6), false, "1.5 2.5", "1.5\n2.5", false),
        (Some(1e-6), false, "1.5", "nan", false),
        (None, true, "YES ДА", "yes да\n", true),
        (None, true, "1.5", "1.50", false),
    ];
    for (tolerance, ignores_case, answer, output, accepted) in cases {
        let comparison = Comparison::Lines.loosened(tolerance, ignores_case);
        assert_eq!(comparison.accepts(answer.as_bytes(), output.as_bytes()), accepted, "{output}");
    }
}

/// Each for an answer and for an output.
const PIECES: [[&str; 2]; 18] = [
    ["a", "a"],
    ["a", "A"],
    ["1", "1"],
    ["1.5", "1.50"],
    ["1.5001", "1.5009"],
    ["1.50", "1.509"],
    ["e2", "e2"],
    [" ", " "],
    [" ", " "],
    ["\n", "\n"],
    ["\n", "\n"],
    ["\n", " \r\n"],
    [" ", "\n"],
    ["", " "],
    ["", "\n"],
    ["\x0b", "\x0b"],
    ["", "\x0c"],
    ["0123456789 123456789", "0123456789 123456789"],
];

/// The rules as they are stated.
fn run_by_run(rules: TokenRules, answer: &[u8], output: &[u8]) -> bool {
    let [answer, output] = [answer, output].map(|text| {
        let text = if rules.loosen_lines { tidy(text) } else { text.to_vec() };
        let runs = text.chunk_by(|a, b| is_blank(a) == is_blank(b));
        runs.filter(|run| rules.space_change_sensitive || !is_blank(&run[0]))
            .map(Vec::from)
            .collect::<Vec<_>>()
    });
    answer.len() == output.len()
        && answer.iter().zip(&output).all(|(a, b)| rules.accept_token(a, b))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(439),
        failure_persistence: None,
        cases: 4000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn skipping_what_is_common_changes_no_result(pieces in prop::collection::vec(0..PIECES.len(), 0..12)) {
        let [answer, output] = [0, 1].map(|side| pieces.iter().map(|&piece| PIECES[piece][side]).collect::<String>());
        let flags = ["", "case_sensitive", "space_change_sensitive", "float_tolerance 0.01", "float_absolute_tolerance 0.001"];
        let loosened = [(None, false), (Some(0.01), false), (None, true)].map(|(tolerance, case)| Comparison::Lines.loosened(tolerance, case));
        for comparison in flags.map(|flags| tokens(flags).unwrap()).into_iter().chain(loosened) {
            let (rules, answer, output) = (comparison.rules(), answer.as_bytes(), output.as_bytes());
            prop_assert_eq!(rules.accept(answer, output), run_by_run(rules, answer, output), "{:?}", rules);
            prop_assert_eq!(rules.accept(output, answer), run_by_run(rules, output, answer), "{:?}", rules);
        }
    }

    #[test]
    fn line_ends_never_matter_and_a_changed_word_always_does(lines in prop::collection::vec("[a1 ]{0,4}", 0..6), at in 0..30usize) {
        let answer = lines.join("\n").into_bytes();
        prop_assert!(Comparison::Lines.accepts(&answer, (lines.join(" \r\n") + "\n\n").as_bytes()));
        let mut changed = answer.clone();
        changed.insert(at.min(answer.len()), b'1');
        prop_assert!(!Comparison::Lines.accepts(&answer, &changed));
        prop_assert!(!tokens("").unwrap().accepts(&answer, &changed));
    }
}
