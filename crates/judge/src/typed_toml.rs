//! TOML as people type it, or copy it from a page.

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

/// An error names a character that only looks right.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let rest = error.span().and_then(|span| text.get(span.start..)).unwrap_or_default();
        let cause = rest.lines().next().unwrap_or_default().chars().find_map(|it| match it {
            '\u{a0}' | '\u{3000}' => Some("a no-break or wide space: type a plain one"),
            '“' | '”' | '‘' | '’' => Some("typographic quotes: type straight ones"),
            _ => None,
        });
        match cause {
            Some(cause) => anyhow!("{error}This line has {cause}."),
            None => error.into(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_that_only_looks_right_is_named() {
        let error = |text| parse::<toml::Table>(text).unwrap_err().to_string();
        assert!(error("a =\u{a0}1").contains("no-break"));
        assert!(error("a\u{a0}= 1").contains("no-break"));
        assert!(error("a = “b”").contains("typographic quotes"));
        assert!(!error("a = b\nc = '“'").contains("This line"));
    }
}
