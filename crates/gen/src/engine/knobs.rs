//! A user's wishes for one case, such as its size.

use clap::builder::ValueParser;

/// An option of `gen case` that some families obey.
pub struct Knob {
    /// The option's long name.
    pub name: &'static str,
    /// What the help calls its value.
    pub value_name: &'static str,
    /// The option's line in the help.
    pub help: &'static str,
    /// Rejects a value that the families could not read.
    pub parser: fn() -> ValueParser,
}

/// The knobs that are set, each with its value as typed.
#[derive(Clone, Debug, Default)]
pub struct Knobs(Vec<(&'static str, String)>);

impl Knobs {
    /// With the knob called `name` set to `value`.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.0.push((name, value.to_string()));
        self
    }

    pub(crate) fn get(&self, knob: &Knob) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| *name == knob.name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }
}
