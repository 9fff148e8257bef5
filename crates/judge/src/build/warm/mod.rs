//! How a language's programs are started once for many runs.
//!
//! A server starts in place of the program, with the same three streams and a socket as descriptor
//! 3, on which it writes an empty line once it is ready. Each request there is a list of words: a
//! working folder or nothing, then the arguments. Each word has `:` before it and a zero byte after
//! it, and one more zero byte ends the list. The server runs the program, and replies with a line:
//! the exit code, or the signal as a negative number, and then, if it knows them, the CPU time in
//! µs and the peak memory in KiB. Between requests the judge replaces what standard input holds,
//! and empties the other two streams.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::SourceTree;
use super::inspect::hashes_by_identity;
use super::staged::Staged;

const SERVERS: [(&str, &str); 2] = [
    ("fork_server.py", include_str!("fork_server.py")),
    ("KnightServer.java", include_str!("KnightServer.java")),
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WarmForm {
    pub server: String,
    /// They go before the last word of `run`. `{server}` is the folder that it is built in.
    pub words: Vec<String>,
    /// Each run is a copy of a process in which none of the program's code has run.
    pub copies_itself: bool,
    /// Words in a source that show state which the server cannot reset.
    pub unless: Vec<String>,
}

impl WarmForm {
    pub(super) fn suits(&self, staged: &Staged) -> bool {
        let may_differ =
            !self.copies_itself && staged.texts().any(|text| hashes_by_identity(&text));
        !(may_differ || staged.has_other_files || staged.has_any(&self.unless))
    }

    pub fn source(&self) -> Result<SourceTree> {
        let found = SERVERS.iter().find(|(name, _)| *name == self.server);
        let (name, text) =
            found.with_context(|| format!("there is no server {:?}", self.server))?;
        Ok(SourceTree::text(name, text))
    }
}
