use super::*;

/// Each mutant of `source` as its slip and its changed line.
fn changes(language: &str, source: &str) -> Vec<String> {
    let change = |mutant: &Mutant| {
        let applied = mutant.applied(source);
        let line = applied.lines().nth(mutant.line(source) - 1).unwrap();
        format!("{}: {}", mutant.slip, line.trim())
    };
    mutants_of(Dialect::named(language).unwrap(), source, "", 1000).iter().map(change).collect()
}

#[track_caller]
fn expect(language: &str, source: &str, wanted: &[&str], unwanted: &[&str]) {
    let changes = changes(language, source);
    for one in wanted {
        assert!(changes.iter().any(|it| it == one), "{language} lacks {one:?}: {changes:#?}");
    }
    for one in unwanted {
        assert!(!changes.iter().any(|it| it.contains(one)), "{language} has {one:?}: {changes:#?}");
    }
}

const BODY: &str = "
    for (int i = 0; i < n; i++)
        for (int j = 1; j <= m; j++) {
            count = 0;
            if (a[i][j] > 0 && ok)
                best = min(best, i);
            sum = (sum + i) % mod;
        }
";
const SLIPS_IN_BODY: [&str; 10] = [
    "bound off by one: for (int i = 0; i <= n; i++)",
    "bound off by one: for (int i = 0; i < n - 1; i++)",
    "wrong start value: for (int j = 0; j <= m; j++) {",
    "dropped reset: ;",
    "swapped indices: if (a[j][i] > 0 && ok)",
    "swapped comparison: if (a[i][j] < 0 && ok)",
    "dropped condition: if (ok)",
    "min for max: best = max(best, i);",
    "swapped operator: sum = (sum - i) % mod;",
    "dropped modulo: sum = (sum + i);",
];

#[test]
fn c_and_its_kin_get_each_kind_of_slip() {
    let head = "#define N 100005\nint a[N][9];\nint dx[] = {0, 1, 0, -1};\nint count, sum;\n\
                int main() {\nlong long best = 1e18;\n";
    for language in ["c", "cpp"] {
        let more = [
            "too small an array: #define N 10000",
            "too small an array: int a[N / 2][9];",
            "missing direction: int dx[] = {0, 0, 0, -1};",
            "32-bit type: int best = 1e18;",
            "too small an infinity: long long best = 1000000000;",
        ];
        let source = format!("{head}{BODY}return dx[0];\n}}");
        expect(language, &source, &[&SLIPS_IN_BODY[..], &more].concat(), &["return dx[1]"]);
    }
    let source =
        format!("class A {{ int count, sum; void f() {{\nlong best = Long.MAX_VALUE;{BODY}}} }}");
    let more =
        ["32-bit type: int best = Long.MAX_VALUE;", "too small an infinity: long best = 1000;"];
    expect("java", &source, &[&SLIPS_IN_BODY[..], &more].concat(), &[]);
}

#[test]
fn python_gets_each_kind_of_slip() {
    let source = "best = -float('inf')\nfor i in range(n):\n  for x, y in [(0, 1), (1, 0), (0, -1)]:\n    \
                  if a[x][y] >= 0 and ok:\n      best = max(best, i % 7)\n";
    let wanted = [
        "wrong start value: best = 0",
        "bound off by one: for i in range(1, n):",
        "missing direction: for x, y in [(1, 0), (1, 0), (0, -1)]:",
        "swapped indices: if a[y][x] >= 0 and ok:",
        "bound off by one: if a[x][y] > 0 and ok:",
        "dropped branch: if False:",
        "dropped statement: pass",
        "min for max: best = min(best, i % 7)",
        "dropped modulo: best = max(best, i)",
    ];
    expect("python", source, &wanted, &[]);
}

#[test]
fn dead_code_input_and_first_values_are_left_alone() {
    let source = "int unused(int a) { return a + 2; }\nint main() {\nint x;\nx = n;\nscanf(\"%d\", &n);\n\
                  assert(n < 7);\n// n < 8\n#ifdef LOCAL\nn += 9;\n#endif\nreturn 0;\n}";
    assert_eq!(changes("cpp", source), [""; 0]);
    assert_eq!(changes("python", "import sys\nx = sys.argv\nprint(x)\nassert x < 3\n"), [""; 0]);
}

#[test]
fn a_long_source_keeps_mutants_from_its_start_to_its_end() {
    let source = "x = 5\n".repeat(100);
    let mutants = mutants_of(Dialect::named("python").unwrap(), &source, "", 4);
    assert_eq!(Vec::from_iter(mutants.iter().map(|it| it.line(&source))), [1, 26, 51, 76]);
}

#[test]
fn a_shared_source_knows_the_lines_of_each_mutant() {
    let (dialect, source) = (Dialect::named("cpp").unwrap(), format!("int main() {{{BODY}}}"));
    let mutants = mutants_of(dialect, &source, "", 1000);
    let shared = shared_source(dialect, "a.cpp", &source, "", &mutants);
    let lines: Vec<_> = shared.changes.files[0].1.lines().collect();
    assert!(mutants.len() > 20);
    for (number, (mutant, own)) in (1..).zip(mutants.iter().zip(shared.lines)) {
        let own = lines[own.start - 1..own.end - 1].join("\n");
        assert!(own.matches("knight_mutant").count() == 1 && own.contains(&format!("== {number}")));
        assert!(own.contains(&mutant.replacement), "{own}");
    }
}

#[test]
fn no_kind_of_slip_crowds_out_another_and_other_files_count_as_uses() {
    let arrays: String = (0..12).map(|number| format!("int a{number}[100];\n")).collect();
    let source = format!("#define int long long\n{arrays}int twice(int a) {{ return 2 * a; }}");
    let slips = |others| {
        let mutants = mutants_of(Dialect::named("cpp").unwrap(), &source, others, 1000);
        Vec::from_iter(mutants.iter().map(|mutant| mutant.slip))
    };
    assert!(slips("").contains(&"32-bit type") && !slips("").contains(&"swapped operator"));
    assert!(slips("twice(1)").contains(&"swapped operator"));
}

#[test]
fn a_python_mutant_lacks_no_name_and_no_loop() {
    let source = "from bisect import bisect_left\nwhile bisect_left(a, x):\n  break\n";
    let wanted = ["bound off by one: while __import__('bisect').bisect_right(a, x):"];
    expect("python", source, &wanted, &["dropped loop", "while bisect_right"]);
}
