//! Finds the reports of runtimes, sanitizers and compilers in a text, and the author's line in each.
//!
//! Every pattern is tried on every language, since only a report with such a line counts.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::build::OwnSource;

/// What wrote a report, which decides how it is put into words.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A sanitizer, or the checks of a library or of Pascal.
    Check,
    /// The report tells the exception or the panic in the group `said`.
    Exception,
    Compiler,
}

struct Format {
    origin: Origin,
    /// Matches a whole report. Its frames are in the group `frames`, or else anywhere in it.
    pattern: &'static str,
    innermost_last: bool,
}

const fn format(origin: Origin, pattern: &'static str) -> Format {
    Format { origin, pattern, innermost_last: false }
}

const OF_RUNS: [Format; 9] = [
    // UBSan.
    format(
        Origin::Check,
        r"(?<place>[^ :\n]+:[0-9]+)(?::[0-9]+)?: runtime error: .*\n(?: +#.*\n)*",
    ),
    // AddressSanitizer, after whatever the library said before it aborted.
    format(
        Origin::Check,
        r"(?:(?:^Error: |terminate called|Assertion .* failed)(?:.*\n){1,40}?)?==[0-9]+==ERROR: AddressSanitizer: (?:.*\n)+?(?<frames>(?: +#.*\n)+)(?s:.*?)(?:\nSUMMARY|\z)",
    ),
    format(Origin::Check, r"^freed by thread .* here:\n(?: +#.*\n)+"),
    // Free Pascal, without and with its exceptions.
    format(Origin::Check, r"Runtime error [0-9]+ at \$.*\n(?: +\$.*\n)+"),
    format(Origin::Exception, r"unhandled exception occurred at \$.*\n(?<said>.*)\n(?: +\$.*\n)+"),
    // Rust.
    format(
        Origin::Exception,
        r"thread '.*' .*panicked at .*:\n(?<said>(?s:.*?))\n(?:note: run with|stack backtrace:\n(?: .*\n)*|\z)",
    ),
    // Java, Kotlin, C# and JavaScript.
    format(
        Origin::Exception,
        r#"(?:Exception in thread ".*?" (?<named>.*(?:\n.*){0,20}?)|^(?:Caused by: |.ERROR. FATAL UNHANDLED EXCEPTION: )?(?<said>[A-Za-z0-9_.$]*(?:Exception|Error)(?:[: ].*(?:\n.*){0,20}?)?))\n(?<frames>(?:[ \t]+at .*\n)+)"#,
    ),
    // Go.
    format(
        Origin::Exception,
        r"(?:panic|fatal error): (?<said>.*(?:\n[^\[\n].*)*)\n(?:\[.*\n)?\n(?s:.*)",
    ),
    // Python.
    Format {
        origin: Origin::Exception,
        pattern: r"(?<frames>^  File .*\n(?:  .*\n)*)(?<said>[^ \n].*(?:\n.+)*)",
        innermost_last: true,
    },
];

/// A warning in a library's code has the author's line before it, or in its note.
const OF_BUILDS: [Format; 1] = [format(
    Origin::Compiler,
    r"(?:^ +inlined from .*\n)*^.*: warning: .*\n(?: .*\n)*(?:.*: In .*\n)?(?<declared>.*: note: .* declared here.*\n)?",
)];

/// What runtimes say when a recursion does not end.
const OVERFLOW_SIGNS: [&str; 6] = [
    "stack-overflow",
    "stack overflow",
    "StackOverflow",
    "Maximum call stack size",
    "RecursionError",
    "Runtime error 202",
];

pub struct Trace<'a> {
    pub origin: Origin,
    pub text: &'a str,
    pub said: &'a str,
    pub source: &'a OwnSource,
    pub line: usize,
    /// The file and line at which UBSan saw it, if those are not the author's.
    pub elsewhere: Option<&'a str>,
    /// Where the variable that it is about is declared.
    pub declared: Option<(&'a OwnSource, usize)>,
    pub is_stack_overflow: bool,
}

pub fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){pattern}")).expect("our patterns are valid")
}

/// In the order in which they were written.
pub fn of_run<'a>(stderr: &'a str, sources: &'a [OwnSource]) -> Vec<Trace<'a>> {
    static PATTERNS: LazyLock<[Regex; 9]> =
        LazyLock::new(|| OF_RUNS.map(|it| compiled(it.pattern)));
    find(stderr, sources, &OF_RUNS, || &*PATTERNS)
}

pub fn of_build<'a>(messages: &'a str, sources: &'a [OwnSource]) -> Vec<Trace<'a>> {
    static PATTERNS: LazyLock<[Regex; 1]> =
        LazyLock::new(|| OF_BUILDS.map(|it| compiled(it.pattern)));
    find(messages, sources, &OF_BUILDS, || &*PATTERNS)
}

fn find<'a>(
    text: &'a str,
    sources: &'a [OwnSource],
    formats: &[Format],
    patterns: fn() -> &'static [Regex],
) -> Vec<Trace<'a>> {
    if !sources.iter().any(|source| text.contains(file_name(source))) {
        return Vec::new();
    }
    let mut traces = Vec::new();
    for (format, pattern) in formats.iter().zip(patterns()) {
        for groups in pattern.captures_iter(text) {
            let Some(whole) = groups.get_match() else { continue };
            let group = |name| groups.get_group_by_name(name).map(|span| &text[span]);
            let report = &text[whole.span()];
            let mut frames: Vec<_> = (group("frames").unwrap_or(report).lines())
                .filter_map(|frame| own_line(frame, sources))
                .collect();
            if format.innermost_last {
                frames.reverse();
            }
            let is_stack_overflow = OVERFLOW_SIGNS.iter().any(|sign| report.contains(sign));
            let frame = if is_stack_overflow { most_repeated(&frames) } else { frames.first() };
            if let Some(&(source, line)) = frame {
                let said = group("said").or(group("named")).unwrap_or_default();
                let (origin, source) = (format.origin, &sources[source]);
                let elsewhere = group("place").filter(|place| own_line(place, sources).is_none());
                let elsewhere = elsewhere
                    .filter(|place| !place.ends_with(":0"))
                    .and_then(|place| place.rsplit('/').next());
                let declared = group("declared").and_then(|note| own_line(note, sources));
                let declared = declared.map(|(source, line)| (&sources[source], line));
                let trace = Trace {
                    origin,
                    text: report,
                    said,
                    source,
                    line,
                    elsewhere,
                    declared,
                    is_stack_overflow,
                };
                traces.push((whole.start(), trace));
            }
        }
    }
    traces.sort_by_key(|(start, _)| *start);
    traces.into_iter().map(|(_, trace)| trace).collect()
}

/// The recursive call, and not whatever it happened to be doing when the stack ran out.
fn most_repeated(frames: &[(usize, usize)]) -> Option<&(usize, usize)> {
    let mut counts = HashMap::new();
    for frame in frames {
        *counts.entry(frame).or_insert(0) += 1;
    }
    frames.iter().rev().max_by_key(|frame| counts[frame])
}

/// Java's frames have no folder.
fn file_name(source: &OwnSource) -> &str {
    source.name.rsplit('/').next().unwrap_or_default()
}

/// The number of the source that `frame` lies in, and its line.
fn own_line(frame: &str, sources: &[OwnSource]) -> Option<(usize, usize)> {
    let number = |digits: &str| digits.parse().ok().filter(|&line| line > 0);
    let is_digit = |letter: char| letter.is_ascii_digit();
    sources.iter().enumerate().find_map(|(index, source)| {
        let mut names = [source.name.as_str(), file_name(source)].into_iter();
        let line = names.find_map(|name| {
            let (before, after) = frame.rsplit_once(name)?;
            let before = before.trim_end_matches("./");
            // The last is the build's folder, and so no library's.
            let is_whole = before.is_empty()
                || [" ", "\t", "(", "\"", "/files/"].iter().any(|end| before.ends_with(end));
            match after.strip_prefix(':').or(after.strip_prefix("\", line ")) {
                _ if !is_whole => None,
                Some(rest) => number(rest.split(|letter| !is_digit(letter)).next()?),
                None => number(before.strip_suffix(" of ")?.rsplit_once("line ")?.1),
            }
        });
        Some((index, line?))
    })
}
