//! What the commands share at a terminal.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// The folder that an archive is unpacked in. A path is shown from just after it.
pub const UNPACKED: &str = ".unpacked-by-knight-judge";

/// `text` with every character that could steer a terminal, break a line or hide from the eye
/// written as an escape. What is left is also valid in XML.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let invisible = matches!(
            character,
            '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
                | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        );
        match invisible || character.is_control() {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}

/// `path` as text. Bytes that are not UTF-8 are written as `\xNN`, so that names stay distinct.
pub fn spelled(path: &Path) -> String {
    let scratch = path.ancestors().find(|above| above.ends_with(UNPACKED));
    let path = scratch.and_then(|scratch| path.strip_prefix(scratch).ok()).unwrap_or(path);
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// `path`, made [`printable`].
pub fn shown(path: &Path) -> String {
    printable(&spelled(path))
}

/// A progress bar that counts `unit`s, up to `total` if there is one. Off a terminal it is hidden.
pub fn progress(total: Option<u64>, unit: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "[{bar:30}] {human_pos}/{human_len}"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos}"),
    };
    let style = ProgressStyle::with_template(&format!("{template} {unit}, {{elapsed}}"));
    bar.with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Reads a command-line value in seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds from 0.001 to 1000000, such as 2.5")
}
