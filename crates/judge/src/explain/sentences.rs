//! What a sanitizer's report or a compiler's warning means, in one plain sentence.
//!
//! One that no row matches is no finding: many are about things that do a solution no harm.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::traces::{Origin, Trace, compiled};

pub const NO_RETURN: &str = "this function ends without returning a value";
const HARMLESS: &str = "";
const ENDLESS: &str = "the recursion here does not end, or goes too deep";

/// A pattern, and the sentence for the first report that it matches.
#[rustfmt::skip]
const OF_CHECKS: &[(&str, &str)] = &[
    // A debug build fills variables that are never set with the byte 0xFE.
    (r"runtime error: .*(?:-16843010|-72340172838076674|value 254,)|index (?:-16843010|-72340172838076674)", "this uses a variable that is never set"),
    (r"runtime error: index (-?[0-9]+) out of bounds for type '[^\[]*\[([0-9]+)\]", "index $1 is out of bounds for an array of $2 elements"),
    (r"runtime error: index (-?[0-9]+) out of bounds", "index $1 is out of bounds for the array"),
    (r"signed integer overflow: (.*) cannot be represented in type '(.*?)'", "$1 overflows $2"),
    (r"runtime error: (negation of [-0-9]+|division of [-0-9]+ by -1) cannot be represented in type '(.*?)'", "the $1 overflows $2"),
    (r"runtime error: division by zero", "this divides by zero"),
    (r"shift exponent ([0-9]+) is too large for ([0-9]+)-bit", "a shift by $1 is too much for a value of $2 bits"),
    (r"shift exponent (-[0-9]+) is negative", "this shifts by $1, which is negative"),
    (r"left shift of 1 by 31 places", HARMLESS),
    (r"left shift of ([0-9]+) by ([0-9]+) places cannot be represented in type '(.*?)'", "$1 << $2 overflows $3"),
    (r"runtime error: (.*) is outside the range of representable values of type '(.*?)'", "$1 does not fit into $2"),
    (r"variable length array bound evaluates to non-positive value (-[0-9]+)", "this array gets the size $1"),
    (r"runtime error: load of value ([0-9]+), which is not a valid value", "this bool holds $1: it is never set, or was overwritten"),
    (r"runtime error: passing zero to ([a-z_]+)", "$1 is not defined for 0"),
    (r"reached the end of a value-returning function", NO_RETURN),

    (r"Error: attempt to subscript container with out-of-bounds index (-?[0-9]+), but container only holds ([0-9]+)", "index $1 is out of bounds for a container of $2 elements"),
    (r"Error: attempt to access an element in an empty container|Assertion '(?:! ?(?:this->)?empty\(\)|__builtin_expect\(! ?this->empty)", "this takes an element from an empty container"),
    (r"Error: attempt to dereference a past-the-end iterator", "this reads through end(), as from an empty container or after a search that found nothing"),
    (r"Error: attempt to erase from container with a past-the-end iterator", "this erases end(), as after a search that found nothing"),
    (r"Error: attempt to [^.]*singular", "this uses an iterator after its element was erased or its container changed"),
    (r"Error: attempt to (?:increment|decrement|advance|retreat|subscript)", "this moves an iterator outside its container"),
    (r"Error: comparison doesn't meet irreflexive", "the comparison is true for equal elements: use < and not <="),
    (r"Error: elements in iterator range .* are not (?:partitioned|sorted)", "this needs a sorted range, and the range is not sorted"),
    (r"Error: function requires a valid iterator range", "the range ends before it starts, or its ends are from different containers"),
    (r"Error: (.*?)\.? (?:Objects involved|AddressSanitizer)", "the library objects: $1"),
    (r"Assertion '__[a-z]+ <=? (?:this->)?(?:size\(\)|_Nm|_M_len)", "the index is out of bounds"),
    (r"instance of '(.*?)' what\(\): (.*?) AddressSanitizer", "this throws $1, and nothing catches it: $2"),
    (r"instance of '(.*?)'", "this throws $1, and nothing catches it"),
    (r"Assertion [`'](.*?)' failed", "the assertion $1 fails"),

    (r"^freed by thread", "this frees or moves the memory that is used afterwards"),
    (r"heap-use-after-free", "this uses memory that was freed, as through a reference into a vector that has since grown"),
    (r"stack-use-after-(?:scope|return)", "this uses a local variable that no longer exists"),
    (r"(?:double-free|attempting free)", "this frees memory twice, or memory that was never allocated"),
    (r"(?:overflow|underflow|unknown-crash) on address .*? WRITE of size|write outside a local array", "this writes outside the bounds of an array"),
    (r"(?:overflow|underflow|unknown-crash) on address", "this reads outside the bounds of an array"),
    (r"param-overlap", "this copies between ranges that overlap"),
    (r"negative-size-param|allocation.size|calloc parameters overflow|out.of.memory", "this asks for a negative or an enormous size"),
    (r"address points to the zero page", "this uses a null pointer, or a number in place of an address"),
    (r"AddressSanitizer: (?:SEGV|BUS)", "this touches memory that is not the program's, as with an index far out of bounds"),
    (r"AddressSanitizer: FPE", "this divides by zero"),
    (r"AddressSanitizer: (?:ABRT|ILL)", "the program aborts here"),

    (r"Runtime error 200", "this divides by zero"),
    (r"Runtime error 201", "an index or a value is out of its range"),
    (r"Runtime error 215", "the arithmetic overflows"),
    (r"Runtime error 216", "this touches memory that is not the program's, as through nil"),
    (r"Runtime error 106", "the input here is not a number"),
    (r"Runtime error ([0-9]+)", "this ends the program with run-time error $1"),
];

/// The warnings that always mean a bug.
#[rustfmt::skip]
const OF_SURE_WARNINGS: &[(&str, &str)] = &[
    (r"warning: (?:variable )?'([^']+)' is (?:used uninitialized \[|uninitialized when|used uninitialized in)", "$1 is used, but never set"),
    (r"warning: (?:no return statement in function returning non-void|non-void function does not return a value \[)", "this function has no return, but must give a value"),
    (r"warning: (?:reference to|address of) (?:local variable|stack memory)|returns address of local variable", "this returns a local variable, which then no longer exists"),
    (r"warning: format '(.*?)' expects argument of type '[^']*\*', but argument ([0-9]+) has type '[^'*]*'", "$1 needs an address: an & is missing"),
    (r"warning: format '(%[0-9]*[du])' expects argument of type '[^']*', but argument [0-9]+ has type '[^']*(?:' \{aka ')?(long long int|long long unsigned int|double) ?\*?'", "$1 does not fit a $2"),
    (r"warning: format '(%[0-9.]*(?:ll[du]|I64d|l?f))' expects argument of type '[^']*', but argument [0-9]+ has type '(int|float|double|long double) ?\*?'", "$1 does not fit this $2"),
    (r"warning: format '(.*?)' expects a matching", "nothing is given for $1"),
    (r"warning: integer overflow in expression", "this constant overflows its type"),
    (r"warning: overflow in conversion from .* to '(.*?)' changes value", "this constant does not fit into $1"),
    (r"warning: iteration ([0-9]+) invokes undefined behavior", "step $1 of this loop goes out of bounds or overflows"),
];

/// Those that right programs get too.
#[rustfmt::skip]
const OF_UNSURE_WARNINGS: &[(&str, &str)] = &[
    (r"warning: (?:variable )?'([^']+)' (?:may be used uninitialized|is used uninitialized whenever)", "$1 may be used before it is set"),
];
const MAY_NOT_RETURN: &[(&str, &str)] = &[(
    r"warning: (?:control reaches end of non-void|non-void .* does not return a value in all)",
    "this function can reach its end without returning a value",
)];

/// How likely a finding is to be a bug.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    Unsure,
    /// Some debug builds can tell whether it happens.
    MayNotReturn,
}

type Rows = Vec<(Regex, &'static str, Certainty)>;

fn rows(tables: &[(&[(&str, &'static str)], Certainty)]) -> Rows {
    let mut rows = Vec::new();
    for &(table, certainty) in tables {
        rows.extend(table.iter().map(|&(pattern, words)| (compiled(pattern), words, certainty)));
    }
    rows
}

/// For the declaration of a variable that a warning takes for one that is not set.
pub fn of_declaration(trace: &Trace) -> Option<String> {
    let name =
        trace.text.rsplit_once("note: ")?.1.split(' ').next()?.trim_matches(['‘', '’', '\'']);
    trace.text.contains("uninitialized").then(|| format!("{name} gets no value here"))
}

pub fn of(trace: &Trace) -> Option<(String, Certainty)> {
    use Certainty::*;
    static CHECKS: LazyLock<Rows> = LazyLock::new(|| rows(&[(OF_CHECKS, Sure)]));
    static WARNINGS: LazyLock<Rows> = LazyLock::new(|| {
        rows(&[
            (OF_SURE_WARNINGS, Sure),
            (OF_UNSURE_WARNINGS, Unsure),
            (MAY_NOT_RETURN, MayNotReturn),
        ])
    });
    let rows = match trace.origin {
        Origin::Exception if trace.is_stack_overflow => {
            return Some((format!("{ENDLESS}: {}", trace.said), Sure));
        }
        // Rust's main thread says this when it joins one that has panicked.
        Origin::Exception if trace.said.ends_with("Any { .. }") => return None,
        Origin::Exception => return Some((trace.said.trim().to_owned(), Sure)),
        Origin::Check if trace.is_stack_overflow => return Some((ENDLESS.to_owned(), Sure)),
        Origin::Check => &*CHECKS,
        Origin::Compiler => &*WARNINGS,
    };
    // The library wraps its lines, and the compiler's quotes depend on the locale.
    let text = trace.text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['‘', '’'], "'");
    let (words, certainty) = rows.iter().find_map(|(pattern, words, certainty)| {
        Some((pattern.captures_iter(&text).next()?.interpolate_string(&text, words), *certainty))
    })?;
    let place =
        trace.elsewhere.map_or(String::new(), |place| format!("in a call from here, at {place}, "));
    (words != HARMLESS).then(|| (place + &words, certainty))
}

/// `line` is the source line of a finding with this `message`.
pub fn for_line(message: String, line: &str) -> String {
    static END_ADDRESS: LazyLock<Regex> = LazyLock::new(|| compiled(r", *& *[A-Za-z0-9_]+\["));
    let numbers: Vec<_> = message.split(' ').filter(|word| word.parse::<u64>().is_ok()).collect();
    match numbers[..] {
        [index, size] if index == size && message.contains("container") && END_ADDRESS.is_match(line) => {
            "&v[n] for the end of a range stops the debug run, though it is seldom the bug: write v.end() to see further".to_owned()
        }
        _ => message,
    }
}
