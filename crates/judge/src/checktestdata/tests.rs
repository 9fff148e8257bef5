use std::time::Duration;

use proptest::prelude::*;

use super::*;

fn check(script: &str, input: &str) -> Result<()> {
    Script::parse(script)?.check(input.as_bytes(), Duration::from_millis(500))
}

#[test]
fn each_command_accepts_exactly_what_it_describes() {
    let cases: [(&str, &[&str], &[&str]); 16] = [
        (
            "INT(-5, 10^20)",
            &["0", "-5", "100000000000000000000"],
            &["-0", "01", "+1", "-6", "100000000000000000001", "", "1\n"],
        ),
        (
            "INT(0,9) SPACE INT(0,9) NEWLINE # two",
            &["1 2\n"],
            &["1  2\n", "1 2\r\n", "1 2", "\u{feff}1 2\n"],
        ),
        (
            "FLOAT(0.1, 1e3)",
            &["0.1", "1000", "1.5E+2", "1e-1"],
            &["0.09999999999999999999", ".5", "1.", "01.5", "1e", "1e99999999999"],
        ),
        ("FLOAT(0, 9, x, FIXED) ASSERT(x / 2 == 0.5)", &["1", "1.00"], &["1e0", "2"]),
        ("FLOATP(0, 99, 1, 2)", &["1.0", "10.25", "1.5e1"], &["1", "1.250", "10.0e0"]),
        ("FLOAT(0, 99, x, SCIENTIFIC)", &["1e1"], &["10"]),
        (r#"STRING("a\"\101\t\q")"#, &["a\"A\t\\q"], &["a"]),
        (
            r#"REGEX("[a-z[&]{2,3}\.", s) ASSERT(STRLEN(s) < 4 && s > "a")"#,
            &["b[.", "z&."],
            &["bcd.", "b.", "&b.", "bcx"],
        ),
        ("REGEX(\"N|NE|E\")", &["N", "NE"], &["NEE"]),
        ("INT(0,9,n) REP(n, SPACE) STRING(\"x\") END", &["0", "2x x"], &["2x x ", "2xx", "1"]),
        (
            "WHILEI(i, !ISEOF, NEWLINE) INT(i, i) END ASSERT(i < 3)",
            &["", "0\n1"],
            &["0\n0", "0\n1\n2"],
        ),
        ("IF(MATCH(\"ab\")) REGEX(\".\") ELSE INT(0, 1) END", &["a", "1"], &["c", "2"]),
        (
            "REPI(i, 2) INT(0,9,x[i]) SPACE INT(0,9,y[i]) SPACE END ASSERT(UNIQUE(x, y))",
            &["1 2 1 3 "],
            &["1 2 1 2 "],
        ),
        (
            "REPI(i, 3, SPACE) INT(0,9,v) ASSERT(!INARRAY(v, a)) SET(a[0, 0] = v) END",
            &["1 2 1"],
            &["1 2 2"],
        ),
        (
            "SET(a[1] = 1, b = a[1]) UNSET(a) INT(0, 9, v) ASSERT(!INARRAY(v, a) && v == b)",
            &["1"],
            &["2"],
        ),
        (
            "INT(-99, 99, v) ASSERT(v == -2^2 + -7 / 2 * 10 + -7 % 2 - 1 - 1 || v == 1 && 1 > 2)",
            &["-37"],
            &["1"],
        ),
    ];
    for (script, valid, invalid) in cases {
        for input in valid {
            assert_eq!(check(script, input), Ok(()), "{script} on {input:?}");
        }
        for input in invalid {
            assert!(
                matches!(check(script, input), Err(Failure::Invalid(_))),
                "{script} on {input:?}"
            );
        }
    }
}

#[test]
fn a_rejection_names_the_place_in_the_input_and_in_the_script() {
    let message =
        "line 2, column 3: expected a number from 1 to 5, found \"77\" (line 3 of the script)";
    let script = "NEWLINE\nINT(0, 9) SPACE\nINT(1, 5)";
    assert_eq!(check(script, "\n1 77\n"), Err(Failure::Invalid(message.into())));
}

#[test]
fn a_wrong_or_boundless_script_is_never_blamed_on_the_input() {
    let (deep, long) =
        (format!("ASSERT({}", "(".repeat(9999)), format!("SET(a = 1{})", "+1".repeat(9999)));
    let cases = [
        ("\nREP(1) SPACE", "line 2: expected END"),
        ("STRING(\"a)", "does not end"),
        ("INT(0, n)", "n has no value"),
        ("SET(a = 1 / 0)", "divides by zero"),
        ("SET(a = 9^9^9^9^9^9^9^9)", "too large"),
        ("ASSERT(1 < \"a\")", "does not compare"),
        ("REGEX(\"(\")", "no regular expression"),
        ("WHILE(1 == 1) END", "too long"),
        (&deep, "less nesting"),
        (&long, "less nesting"),
    ];
    for (script, part) in cases {
        assert!(
            matches!(check(script, ""), Err(Failure::Broken(said)) if said.contains(part)),
            "{part}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_integer_is_valid_only_as_rust_would_print_it(text in "[-+]?[0-9]{0,3}") {
        let is_valid = text.parse::<i32>().is_ok_and(|number| number.to_string() == text && number <= 500);
        prop_assert_eq!(check("INT(-999, 500)", &text).is_ok(), is_valid);
    }
}
