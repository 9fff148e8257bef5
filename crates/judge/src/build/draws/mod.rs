//! Builds a generator so that its random draws can be recorded and replayed.
//!
//! Such a generator first reads all of its standard input, as 64-bit words. With none, it is the
//! plain generator. The first word holds flags: 1 to record, and 2 to take its randomness from the
//! seed that is the second word. Then come plans: a call site, a number of values, a zero, and the
//! values that the draws at that site are to have, modulo their range. When it ends, a recording
//! one prints [`MARK`], the number of draws, and for each its site, its value and its largest value.

use serde::Deserialize;

use super::debug::FOLDER;
use super::includes::is_header;
use super::inspect::included;
use super::staged::Staged;

pub const MARK: &[u8] = b"\0knight's draws\0";

/// Each of testlib's draws goes through one of these: its own heading, and the hook before it.
const TESTLIB_HOOKS: [(&str, &str); 3] = [
    ("int next(int n) {", "return knight_draw(own_next(n), n - 1); } int own_next(int n) {"),
    (
        "long long next(long long n) {",
        "return knight_draw(own_next(n), n - 1); } long long own_next(long long n) {",
    ),
    (
        "double next() {",
        "return knight_draw(own_next() * (1LL << 53), (1LL << 53) - 1) / 1.0 / (1LL << 53); } double own_next() {",
    ),
];
const DECLARATION: &str =
    "extern \"C\" unsigned long long knight_draw(unsigned long long, unsigned long long); ";

/// Which of the judge's files suit a language.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DrawHooks {
    C,
    Python,
}

impl DrawHooks {
    pub(super) fn add_to(self, staged: &mut Staged) {
        let main = staged.main().trim_start_matches("./").to_owned();
        let mut moved = None;
        for (name, bytes) in &mut staged.files {
            match (self, str::from_utf8(bytes)) {
                (Self::Python, _) if *name == main => {
                    moved = Some(std::mem::replace(bytes, include_bytes!("draws.py").into()))
                }
                (Self::C, Ok(text)) if name.ends_with("testlib.h") => {
                    *bytes = hooked_testlib(text).into()
                }
                (Self::C, Ok(text))
                    if *name == main || is_header(name.as_ref()) && !name.contains('/') =>
                {
                    *bytes = with_header(text).into()
                }
                _ => {}
            }
        }
        match moved {
            Some(source) => staged.files.push(("knight_generator.py".to_owned(), source)),
            None => {
                let files =
                    [("draws.c", include_str!("draws.c")), ("draws.h", include_str!("draws.h"))];
                staged
                    .add_ours(files.map(|(name, text)| (format!("{FOLDER}/{name}"), text)).into());
            }
        }
    }
}

/// `source` with our header after its last standard include or testlib, and outside any `#if`.
fn with_header(source: &str) -> String {
    let (lines, mut depth, mut is_due, mut place) = (Vec::from_iter(source.lines()), 0, false, 0);
    for (number, line) in (1..).zip(&lines) {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        is_due |= included(line).is_some_and(|name| {
            line[name.start..].starts_with('<') || line[name].contains("testlib") || place == 0
        });
        if is_due && depth == 0 {
            (place, is_due) = (number, false);
        }
    }
    let [before, after] = [&lines[..place], &lines[place..]].map(|lines| lines.join("\n"));
    format!("{before}\n#include \"{FOLDER}/draws.h\"\n#line {}\n{after}\n", place + 1)
}

fn hooked_testlib(text: &str) -> String {
    let declared = text.replacen("class random_t;", &format!("{DECLARATION}class random_t;"), 1);
    TESTLIB_HOOKS.iter().fold(declared, |text, (heading, hook)| {
        text.replacen(&format!("  {heading}"), &format!("  {heading} {hook}"), 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_follows_the_last_include_and_keeps_the_line_numbers() {
        let hooked = with_header("#include <a>\n#ifdef X\n# include <b>\n#endif\nint x;\n");
        assert!(
            hooked.ends_with("#endif\n#include \"knight-debug/draws.h\"\n#line 5\nint x;\n"),
            "{hooked}"
        );
    }
}
