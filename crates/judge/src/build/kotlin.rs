//! The class that a Kotlin source's `main` ends up in.

use std::path::Path;

/// The name that follows `keyword` in the first of `lines` that starts with it.
fn name_after<'a>(keyword: &str, mut lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let rest = lines.find_map(|line| line.strip_prefix(keyword))?.trim_start();
    rest.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)).next()
}

/// As `java` takes it. `None` if the source has no `main`.
pub fn main_class(file: &str, text: &str) -> Option<String> {
    let is_main = |rest: &str| rest.trim_start().starts_with('(');
    let (at, _) =
        text.match_indices("fun main").find(|(at, word)| is_main(&text[at + word.len()..]))?;
    let before = &text[..at];
    let class = if before.trim_end().ends_with("@JvmStatic") {
        let declares = |line: &str| {
            name_after("object ", line.lines())
                .or(name_after("class ", line.lines()))
                .map(String::from)
        };
        before.lines().rev().find_map(declares)?
    } else if let Some(name) = name_after("@file:JvmName(\"", text.lines()) {
        name.to_owned()
    } else {
        let stem = Path::new(file).file_stem()?.to_str()?;
        let mut class = stem.replace(|letter: char| !letter.is_alphanumeric(), "_") + "Kt";
        if class.starts_with(|first: char| first.is_ascii_digit()) {
            class.insert(0, '_');
        }
        if let Some(first) = class.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        class
    };
    Some(match name_after("package ", text.lines()) {
        Some(package) => format!("{package}.{class}"),
        None => class,
    })
}

#[cfg(test)]
mod tests {
    use super::main_class;

    #[test]
    fn the_class_is_named_after_the_file_unless_the_source_names_it() {
        let cases = [
            ("a-b.kt", "fun main() {}", Some("A_bKt")),
            (
                "1.kt",
                "package x.y;\nfun mainLoop() {}\nfun main (a: Array<String>) {}",
                Some("x.y._1Kt"),
            ),
            ("a.kt", "@file:JvmName(\"Start\")\nfun main() {}", Some("Start")),
            ("a.kt", "class P\nobject Run {\n  @JvmStatic\n  fun main() {}\n}", Some("Run")),
            (
                "a.kt",
                "class Run {\n  companion object {\n @JvmStatic fun main() {} } }",
                Some("Run"),
            ),
            ("a.kt", "fun mainly() {}", None),
        ];
        for (file, text, class) in cases {
            assert_eq!(main_class(file, text).as_deref(), class, "{text}");
        }
    }
}
