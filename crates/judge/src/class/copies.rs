//! A program's text without its comments and spacing.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::build::cache;
use crate::build::language::Language;

const WORD_OR_SIGN: &str = r"[0-9A-Za-z_\x{80}-\x{10ffff}]+|[^ \t\r\n]";
const QUOTED: &str = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;

/// A comment, in the pattern's one group, or else a token.
fn pattern(language: Option<&Language>) -> &'static Regex {
    fn of(comment: &str, quoted: &str) -> Regex {
        Regex::new(&format!("({comment})|{quoted}|{WORD_OR_SIGN}")).expect("our patterns are valid")
    }
    static BRACES: LazyLock<Regex> = LazyLock::new(|| of(r"//.*|/\*(?s:.*?)\*/", QUOTED));
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
        let long = r#""{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}"#;
        // A text by itself on its lines is a docstring.
        of(&format!(r"#.*|\\\n|(?m:^[ \t]*(?:{long})[ \t]*$)"), &format!("{long}|{QUOTED}"))
    });
    static PASCAL: LazyLock<Regex> =
        LazyLock::new(|| of(r"//.*|\{[^$][^}]*\}|\(\*(?s:.*?)\*\)", r"'[^'\n]*'"));
    match language.map(|language| &*language.key) {
        Some("python") => &PYTHON,
        Some("pascal") => &PASCAL,
        _ => &BRACES,
    }
}

/// Without a language, comments are those of C.
pub fn tokens<'a>(language: Option<&Language>, text: &'a str) -> Vec<&'a str> {
    let found = pattern(language).captures_iter(text).filter(|it| it.get_group(1).is_none());
    let spans = found.filter_map(|it| Some(it.get_match()?.range()));
    let counts_indents = language.is_some_and(|language| language.key == "python");
    let (mut all, mut indents, mut brackets, mut end) = (Vec::new(), vec![0], 0, 0);
    for span in spans {
        let between = &text[end..span.start];
        if counts_indents && brackets == 0 && between.replace("\\\n", "").contains('\n') {
            let indent = between.rsplit('\n').next().unwrap_or_default().len();
            indents.retain(|&outer| outer < indent);
            all.extend(indents.iter().map(|_| "\t").chain(["\n"]).filter(|_| end > 0));
            indents.push(indent);
        }
        let token = &text[span.clone()];
        brackets += i32::from(matches!(token, "(" | "[" | "{"))
            - i32::from(matches!(token, ")" | "]" | "}"));
        all.push(token);
        end = span.end;
    }
    all
}

/// The same for programs that differ only in comments, spacing and the names of their files.
pub fn fingerprint(language: &Language, files: &[(PathBuf, String)]) -> String {
    let of_file = |(_, text): &(_, String)| {
        cache::key(tokens(Some(language), text).into_iter().map(str::as_bytes))
    };
    let mut each: Vec<_> = files.iter().map(of_file).collect();
    each.sort();
    cache::key(each.iter().map(String::as_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_copies(key: &str, one: &str, other: &str) -> bool {
        let language = Language { key: key.to_owned(), ..Language::default() };
        let [one, other] =
            [one, other].map(|text| fingerprint(&language, &[("".into(), text.into())]));
        one == other
    }

    #[test]
    fn only_comments_and_spacing_make_no_difference() {
        assert!(are_copies("c", "int a=1; // it's\n/* x */ f('\"');", "int\ta = 1;f( '\"' );//张"));
        assert!(!are_copies("c", "f(\"a // b\");", "f(\"a // c\");"));
        assert!(!are_copies("c", "f(\"a b\");", "f(\"a  b\");"));
        assert!(!are_copies("c", "int a;", "inta;"));
        let python = "if a:\n  b(1,\n 2)\nc // 2\n";
        assert!(are_copies(
            "python",
            python,
            "# x\n\"\"\"Mine.\"\"\"\nif a :\n\n\tb(1, 2) # y\nc//2"
        ));
        assert!(!are_copies("python", python, "if a:\n  b(1, 2)\n  c // 2\n"));
        assert!(!are_copies("python", python, "if a:\n  b(1, 2)\nc // 3\n"));
        assert!(are_copies("pascal", "begin { a } end.", "begin (* b *) end."));
    }
}
