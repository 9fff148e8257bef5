//! The statement, validators and solutions that a problem ships.

/// What a problem's package holds beside the tests.
pub struct Assets {
    /// The title for each language code, English first.
    pub titles: Vec<(&'static str, &'static str)>,
    /// Where the problem comes from.
    pub source: &'static str,
    /// The problem's lasting identity.
    pub uuid: &'static str,
    /// Statements, validators and solutions, by their paths in the 2025-09 format.
    pub files: Vec<(&'static str, String)>,
}

macro_rules! assets {
    ($problem:literal: $($path:literal,)*) => {
        vec![$((
            $path,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $problem, "/", $path))
                .to_owned(),
        )),*]
    };
}
pub(crate) use assets;
