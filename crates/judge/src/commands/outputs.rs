//! Sends a report where the command line says.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Result;
use knight_gen::files::{read_text, write_file};
use knight_gen::terminal::shown;

use crate::cli::{Judging, Reports};
use crate::exit::{Exit, refuse};
use crate::report::{self, Report};

type Format = fn(&Report) -> Result<Vec<u8>>;

pub struct Outputs<'a>(Vec<(&'a Path, Format)>);

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `path` is free, or holds what looks like an earlier report.
fn may_replace(path: &Path) -> bool {
    let is_named_so = ["json", "xml", "csv", "html"]
        .iter()
        .any(|known| path.extension().is_some_and(|e| e == *known));
    let starts_so = |text: String| {
        text.is_empty()
            || ["{\n  \"schema\"", "<?xml", "<!doctype", "solution,"]
                .iter()
                .any(|start| text.starts_with(start))
    };
    !path.is_dir() && (!path.is_file() || is_named_so || read_text(path, 256).is_ok_and(starts_so))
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
    pub fn new(judging: &'a Judging, reports: &'a Reports) -> Result<Self> {
        let wanted: [(_, Format); 4] = [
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
            if outputs[..index].iter().any(|(earlier, _)| earlier == path) {
                refuse!("two reports cannot both go to {}", shown(path));
            }
            // `--json a.cpp b.cpp` is an easy slip, and must not cost anyone their source.
            if !is_stdout(path) && !may_replace(path) {
                refuse!("{} exists and is not a report; it will not be overwritten", shown(path));
            }
        }
        Ok(Self(outputs))
    }

    pub fn publish(&self, report: &Report) -> Result<Exit> {
        let text = report::terminal(report);
        let mut written = match self.0.iter().any(|(path, _)| is_stdout(path)) {
            true => write_all(anstream::stderr(), text.as_bytes()),
            false => write_all(anstream::stdout(), text.as_bytes()),
        };
        for (path, format) in &self.0 {
            written = written.and(format(report).and_then(|bytes| match is_stdout(path) {
                true => write_all(io::stdout(), &bytes),
                false => write_file(path, |file| Ok(file.write_all(&bytes)?)),
            }));
        }
        written.map(|()| report.exit())
    }
}
