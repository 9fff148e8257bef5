//! How a build ended.

/// A finished build, or what the compiler said against its source.
pub enum Built<T> {
    Ready(T),
    Rejected(CompileErrors),
}

impl<T> Built<T> {
    pub fn ready(self) -> Option<T> {
        match self {
            Self::Ready(built) => Some(built),
            Self::Rejected(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct CompileErrors {
    pub messages: String,
    /// The build was stopped at a limit, so other flags would not help.
    pub was_stopped: bool,
}

impl CompileErrors {
    pub fn new(messages: impl Into<String>) -> Self {
        Self { messages: messages.into(), was_stopped: false }
    }

    /// The numbers of the source lines that are named in errors, or as what led to one.
    pub fn lines(&self) -> Vec<usize> {
        let is_blame = |said: &&str| {
            ["error", "required from here", "requested here", "in expansion of macro"]
                .iter()
                .any(|sign| said.contains(sign))
        };
        let line = |said: &str| {
            let (file, rest) = said.split_once(':')?;
            rest.split_once(':')?.0.parse().ok().filter(|_| !file.starts_with('/'))
        };
        self.messages.lines().filter(is_blame).filter_map(line).collect()
    }

    /// Whether the linker or `javac` met two definitions of one name.
    pub fn defines_twice(&self) -> bool {
        let signs = ["multiple definition", "duplicate symbol", "duplicate class"];
        signs.iter().any(|sign| self.messages.contains(sign))
    }

    /// The first error or, if no line is one, all that was said.
    pub fn gist(&self) -> &str {
        self.first().map_or(&self.messages, |(_, line)| line)
    }

    /// The first line that is an error and no warning, with its number from 0.
    pub fn first(&self) -> Option<(usize, &str)> {
        self.messages.lines().enumerate().find(|(_, line)| line.to_lowercase().contains("error"))
    }
}
