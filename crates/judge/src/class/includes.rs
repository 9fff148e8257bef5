//! Finds a student's own headers as their compiler did: in any case, with either slash, and on the
//! path that their build tool sets.

use std::path::Path;

use crate::build::included;

/// Whether `line` includes `file`, or one of its name.
pub fn includes(line: &str, file: &Path) -> bool {
    included(line).is_some_and(|span| {
        let name =
            line[span.start + 1..span.end - 1].rsplit(['/', '\\']).next().unwrap_or_default();
        let is_on_path = file.iter().any(|folder| folder == "include");
        file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
            && (is_on_path || line[span].starts_with('"'))
    })
}

/// The source `own`, with each include of one of `files` by the path to that. Lines keep their numbers.
pub fn with_exact_includes(source: &[u8], own: &Path, files: &[&Path]) -> Vec<u8> {
    let way_up = "../".repeat(own.iter().count() - 1);
    let exact = |line: &[u8]| {
        let text = String::from_utf8_lossy(line);
        let (file, span) = files.iter().find(|file| includes(&text, file)).zip(included(&text))?;
        let path = match file.strip_prefix(own.parent()?) {
            Ok(below) => below.display().to_string(),
            Err(_) => format!("{way_up}{}", file.display()),
        };
        Some(
            [line.get(..span.start)?, format!("\"{path}\"").as_bytes(), line.get(span.end..)?]
                .concat(),
        )
    };
    let lines = source.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| exact(line).unwrap_or_else(|| line.to_vec())).collect()
}
