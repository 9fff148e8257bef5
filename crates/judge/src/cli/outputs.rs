//! Sends a report where the command line says.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use knight_gen::support::files::write_file;
use knight_gen::support::terminal::shown;

use super::args::{JudgingArgs, ReportsArgs};
use crate::error::{Exit, Result, refuse};
use crate::report::{self, Report, terminal};

type Render = fn(&Report) -> anyhow::Result<Vec<u8>>;

pub struct Outputs<'a> {
    files: Vec<(&'a Path, Render)>,
    has_shown_verdicts: AtomicBool,
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `path` holds an earlier report. It is an error if it holds anything else to lose.
fn holds_report(path: &Path) -> Result<bool> {
    let kept = |what: &str| refuse!("{} {what}; it will not be overwritten", shown(path));
    let Ok(file) = path.metadata() else {
        return if path.is_symlink() { kept("is a link to nothing") } else { Ok(false) };
    };
    if file.is_dir() {
        kept("is a folder")
    } else if !file.is_file() {
        Ok(false)
    } else if file.len() > 0 && !File::open(path).is_ok_and(report::is_report) {
        kept("exists and is not a report")
    } else if file.permissions().readonly() {
        kept("is read-only")
    } else {
        Ok(file.len() > 0)
    }
}

/// The same for every spelling of one file, whether it exists or not.
fn identity(path: &Path) -> PathBuf {
    let beside =
        || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    match is_stdout(path) {
        true => PathBuf::new(),
        false => path.canonicalize().ok().or_else(beside).unwrap_or(path.to_owned()),
    }
}

/// Writes a report, unless it is unfinished and would replace an earlier one.
fn write_report(path: &Path, bytes: &[u8], is_finished: bool) -> Result<()> {
    if is_stdout(path) {
        write_all(io::stdout(), bytes)
    } else if holds_report(path)? && !is_finished {
        let note = format!("note: interrupted, so the earlier {} is kept\n", shown(path));
        write_all(io::stderr(), note.as_bytes())
    } else {
        Ok(write_file(path, |file| Ok(file.write_all(bytes)?))?)
    }
}

/// Writes `bytes`. A reader that has left changes no exit code.
pub fn write_all(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

impl<'a> Outputs<'a> {
    /// Checks the destinations first, so that no long run is lost to a slip.
    pub fn new(judging: &'a JudgingArgs, reports: &'a ReportsArgs) -> Result<Self> {
        let wanted: [(_, Render); 4] = [
            (&judging.json, report::json),
            (&reports.junit, report::junit),
            (&reports.csv, report::csv),
            (&reports.html, report::html),
        ];
        let outputs: Vec<_> = wanted
            .into_iter()
            .filter_map(|(path, format)| Some((path.as_deref()?, format)))
            .collect();
        for (index, (path, _)) in outputs.iter().enumerate() {
            if outputs[..index].iter().any(|(earlier, _)| identity(earlier) == identity(path)) {
                refuse!("two reports cannot both go to {}", shown(path));
            }
            // `--json a.cpp b.cpp` is an easy slip, and must not cost anyone their source.
            if !is_stdout(path) {
                holds_report(path)?;
            }
        }
        Ok(Self { files: outputs, has_shown_verdicts: false.into() })
    }

    fn show(&self, text: &str) -> Result<()> {
        match self.files.iter().any(|(path, _)| is_stdout(path)) {
            true => write_all(anstream::stderr(), text.as_bytes()),
            false => write_all(anstream::stdout(), text.as_bytes()),
        }
    }

    /// For a lone solution whose causes are still to be found.
    pub fn show_verdict(&self, report: &Report) {
        // If this fails, the whole is tried again.
        self.has_shown_verdicts.store(self.show(&terminal::verdicts(report)).is_ok(), Relaxed);
    }

    pub fn publish(&self, report: &Report) -> Result<Exit> {
        let rest =
            if self.has_shown_verdicts.load(Relaxed) { terminal::causes } else { terminal::render };
        let mut written = self.show(&rest(report));
        let is_finished = report.exit() != Exit::Interrupted;
        for (path, format) in &self.files {
            written = written.and(
                format(report)
                    .map_err(Into::into)
                    .and_then(|bytes| write_report(path, &bytes, is_finished)),
            );
        }
        written.map(|()| report.exit())
    }
}
