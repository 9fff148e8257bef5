//! The include folders that a user names. A compiler may read the headers in them, and not the
//! tests and solutions that often lie there too.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use knight_gen::support::files::{Links, read_text, walk};

use super::inspect::has_main;
use super::language::Language;
use super::secrets::Secrets;
use super::toolchain::folders_in;
use super::tree::MAX_SOURCE_MIB;

const HEADER_EXTENSIONS: [&str; 11] =
    ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp", "txx"];
const SOURCE_EXTENSIONS: [&str; 5] = ["c", "cc", "cpp", "cxx", "c++"];
const DIRECTIVES: [&str; 4] = ["#include", "#pragma", "#if", "#define"];

fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn is_header(file: &Path) -> bool {
    has_extension(file, &HEADER_EXTENSIONS)
}

#[derive(Default)]
pub struct IncludeFolders {
    /// Real paths of folders, and of single headers.
    places: Vec<PathBuf>,
    headers: OnceLock<Vec<PathBuf>>,
}

impl IncludeFolders {
    /// `flags` with the places that they name made absolute, since a build runs elsewhere.
    pub fn resolve(&mut self, language: &Language, flags: &[String]) -> Vec<String> {
        let options = language.includes.as_ref().map_or(&[][..], |includes| &includes.options);
        let (mut resolved, mut flags) = (Vec::new(), flags.iter());
        while let Some(flag) = flags.next() {
            let Some(option) = options.iter().find(|option| flag.starts_with(*option)) else {
                resolved.push(flag.clone());
                continue;
            };
            let value = if flag == option {
                flags.next().map(String::as_str)
            } else {
                flag.get(option.len()..)
            };
            let value = value.unwrap_or_default();
            let place = in_home(value).canonicalize().ok();
            // A relative folder also stands for that one among a program's own files.
            if place.as_ref().is_none_or(|place| place.is_dir() && Path::new(value).is_relative()) {
                resolved.push(format!("{option}{value}"));
            }
            if let Some(place) = place {
                resolved.push(self.add(option, place));
            }
        }
        resolved
    }

    /// Flags for the folders in the language's environment variables.
    pub fn resolve_variables(&mut self, language: &Language) -> Vec<String> {
        let Some(includes) = &language.includes else { return Vec::new() };
        let Some(option) = includes.options.first() else { return Vec::new() };
        let mut flags = Vec::new();
        for folder in includes.variables.iter().flat_map(|variable| folders_in(variable)) {
            flags.push(self.add(option, folder));
        }
        flags
    }

    fn add(&mut self, option: &str, place: PathBuf) -> String {
        let flag = format!("{option}{}", place.display());
        self.places.push(place);
        flag
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The real paths of the files that may be included.
    pub fn headers(&self, secrets: &Secrets) -> &[PathBuf] {
        self.headers.get_or_init(|| {
            let mut headers = Vec::new();
            for place in &self.places {
                let files = match place.is_dir() {
                    true => walk(place, Links::Anywhere, &[]).unwrap_or_default().files,
                    false => vec![place.clone()],
                };
                let real = files.iter().filter_map(|file| file.canonicalize().ok());
                headers.extend(real.filter(|file| may_include(file, place, secrets)));
            }
            headers
        })
    }
}

/// A shell leaves the `~` in `-I~/lib` as it is.
fn in_home(path: &str) -> PathBuf {
    let expanded = path.strip_prefix("~/").zip(std::env::home_dir());
    expanded.map_or(path.into(), |(rest, home)| home.join(rest))
}

/// Libraries also come as sources without `main`, and as files without an extension.
fn may_include(file: &Path, place: &Path, secrets: &Secrets) -> bool {
    let is_source = has_extension(file, &SOURCE_EXTENSIONS);
    // The user named `place` itself, whatever it lies in.
    let is_overruled =
        |secret: &PathBuf| place.starts_with(secret) && !(is_source && place == secret);
    if !secrets.around(file).all(is_overruled) {
        return false;
    }
    let text = || read_text(file, MAX_SOURCE_MIB).ok();
    let is_library = |text: String| {
        let has_directive =
            || text.lines().any(|line| DIRECTIVES.iter().any(|d| line.starts_with(d)));
        !has_main(&text) && (is_source || has_directive())
    };
    is_header(file) || ((is_source || file.extension().is_none()) && text().is_some_and(is_library))
}
