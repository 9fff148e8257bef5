//! Fills the `{placeholders}` in a language's commands.

#[derive(Clone, Default)]
pub struct Values(Vec<(String, Vec<String>)>);

impl Values {
    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.with_list(name, vec![value.to_string()])
    }

    /// A value that becomes several words where its placeholder is a whole word.
    pub fn with_list(mut self, name: &str, words: Vec<String>) -> Self {
        self.0.insert(0, (format!("{{{name}}}"), words));
        self
    }

    /// Fills in one pass, so that braces in a value stay as they are.
    pub fn text(&self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(start) = rest.find('{') {
            text += &rest[..start];
            rest = &rest[start..];
            let known = self.0.iter().find(|(name, _)| rest.starts_with(name));
            let (name, value) =
                known.map_or(("{", "{".to_owned()), |(name, words)| (name, words.join(" ")));
            text += &value;
            rest = &rest[name.len()..];
        }
        text + rest
    }

    pub fn command(&self, template: &[String]) -> Vec<String> {
        let fill = |word: &String| match self.0.iter().find(|(name, _)| name == word) {
            Some((_, words)) => words.clone(),
            None => vec![self.text(word)],
        };
        template.iter().flat_map(fill).collect()
    }
}

pub fn mentions<'a>(words: impl IntoIterator<Item = &'a String>, placeholder: &str) -> bool {
    words.into_iter().any(|word| word.contains(placeholder))
}
