//! The little that the judge reads out of source text.

/// `source` in a C-like language, with comments and literals blanked out.
fn code_only(source: &str) -> String {
    let spans = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut code, mut rest) = (String::new(), source);
    while let Some(next) = rest.chars().next() {
        let Some((open, close)) = spans.iter().find(|(open, _)| rest.starts_with(open)) else {
            code.push(next);
            rest = &rest[next.len_utf8()..];
            continue;
        };
        let mut inside = rest[open.len()..].chars();
        while !inside.as_str().starts_with(close)
            && let Some(character) = inside.next()
        {
            if character == '\\' && open == close {
                inside.next();
            }
        }
        rest = inside.as_str().strip_prefix(close).unwrap_or_default();
        code.push('\n');
    }
    code
}

/// Whether the first thing in `source`, comments aside, is to include `header`.
pub fn starts_by_including(source: &str, header: &str) -> bool {
    let code = code_only(source);
    let first_line = code.trim_start().lines().next().unwrap_or_default();
    first_line.split_whitespace().collect::<String>() == format!("#include<{header}>")
}

/// The classes of a Java file that matter for building and running it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Classes {
    /// The public top-level class, after which the file must be named.
    pub public: Option<String>,
    /// The full name of the class with `main`: the public one's if several have it.
    pub main: Option<String>,
}

pub fn classes(source: &str) -> Classes {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$' || c == '.';
    let spaced = code_only(source).replace('{', " { ");
    let spaced = spaced.replace('}', " } ").replace(';', " ; ").replace('(', " ( ");
    let tokens: Vec<&str> =
        spaced.split(|c| !is_word(c) && !"{};(".contains(c)).filter(|t| !t.is_empty()).collect();

    let mut found = Classes::default();
    let (mut package, mut open, mut declared, mut statement) = (String::new(), Vec::new(), None, 0);
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().unwrap_or_default();
        match token {
            "package" if open.is_empty() => package = format!("{next}."),
            "class" | "interface" | "enum" | "record"
                if declared.is_none() && next.starts_with(is_word) =>
            {
                declared = Some(next);
                if open.is_empty()
                    && tokens[statement..at].iter().rev().take(16).any(|word| *word == "public")
                {
                    found.public = Some(next.to_owned());
                }
            }
            "void"
                if next == "main"
                    && open.len() < 16
                    && tokens[at + 2..]
                        .iter()
                        .take(4)
                        .any(|t| t.contains("String") || *t == "{") =>
            {
                let names: Vec<&str> = open.iter().flatten().copied().collect();
                if found.main.is_none() || names == [found.public.as_deref().unwrap_or_default()] {
                    found.main =
                        (!names.is_empty()).then(|| format!("{package}{}", names.join("$")));
                }
            }
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            ";" => declared = None,
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            statement = at + 1;
        }
    }
    found
}

/// The first quoted name in `source` that looks like an input file's.
pub fn named_input(source: &str) -> Option<String> {
    let is_input = |text: &&str| {
        let extension = text.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        text.len() < 100
            && !text.contains('\n')
            && matches!(extension.as_deref(), Some("in" | "inp" | "txt" | "dat"))
    };
    source.split(['"', '\'']).skip(1).find(is_input).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_classes_are_found_past_comments_literals_and_helpers() {
        let main = "public static void main(String[] a) {}";
        let cases = [
            (format!("// public class No\nclass A {{ char c = '{{'; {main} }}"), None, "A"),
            (
                format!(
                    "package 华为.od; class H {{ {main} }} public final class 跳马<T> {{ {main} }}"
                ),
                Some("跳马"),
                "华为.od.跳马",
            ),
            (
                format!(
                    "public class A {{ String s = \"\\\"}} class X {{\"; public static class B {{ {main} }} }}"
                ),
                Some("A"),
                "A$B",
            ),
            (
                format!(
                    "class A {{ Object record = A.class; void main(int x, int y) {{}} }} enum B {{ ; {main} }}"
                ),
                None,
                "B",
            ),
        ];
        for (source, public, main) in cases {
            let expected = Classes { public: public.map(String::from), main: Some(main.into()) };
            assert_eq!(classes(&source), expected, "{source}");
        }
    }

    #[test]
    fn only_comments_may_come_before_a_precompiled_header() {
        assert!(starts_by_including("/* a\nb */ // c\n# include <h> // d\nint x;", "h"));
        assert!(!starts_by_including("#define NDEBUG\n#include <h>\n", "h"));
        assert!(!starts_by_including("// #include <h>\n", "h"));
    }
}
