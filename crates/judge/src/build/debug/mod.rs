//! How a language's programs are built and run to find the line of a bug.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::language::ExtraFlags;
use crate::verdict::Verdict;

/// Where the files below lie in a build's folder.
pub const FOLDER: &str = "knight-debug";
const FILES: [(&str, &str); 3] = [
    ("start.c", include_str!("start.c")),
    ("start.py", include_str!("start.py")),
    ("debug/debug.h", include_str!("debug.h")),
];

/// A trace for an abort too, in few words, and no report of what does a solution no harm.
pub const SANITIZER_OPTIONS: [&str; 11] = [
    "handle_abort=1",
    "handle_sigill=1",
    "print_legend=0",
    "stack_trace_format='    #%n %S'",
    "quarantine_size_mb=64",
    "verify_asan_link_order=0",
    "detect_leaks=0",
    "detect_odr_violation=0",
    "detect_stack_use_after_return=0",
    "alloc_dealloc_mismatch=0",
    "new_delete_type_mismatch=0",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebugForm {
    /// The verdicts about which it can tell more than the usual run. Without any, all.
    pub after: Vec<Verdict>,
    pub flags: Vec<String>,
    pub without: Vec<String>,
    pub optional_flags: Vec<String>,
    pub checks: Option<ExtraFlags>,
    pub files: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub run: Vec<String>,
    pub stack_mib: Option<u64>,
    /// A run reports a function that ends without its `return`.
    pub checks_returns: bool,
}

impl DebugForm {
    pub fn helps_with(&self, verdict: Verdict) -> bool {
        self.after.is_empty() || self.after.contains(&verdict)
    }

    /// Whether it asks for a pattern in variables that are never set.
    pub fn fills_variables(&self) -> bool {
        self.optional_flags.iter().any(|flag| flag.starts_with("-ftrivial-auto-var-init"))
    }

    /// The name in the build folder and the text of each of its files.
    pub(super) fn files(&self) -> Result<Vec<(String, &'static str)>> {
        let find = |name: &String| {
            let found = FILES.iter().find(|(known, _)| known == name);
            let (_, text) = found.with_context(|| format!("there is no debug file {name:?}"))?;
            Ok((format!("{FOLDER}/{name}"), *text))
        };
        self.files.iter().map(find).collect()
    }
}
