//! The end of what a program writes on standard error.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};

use memchr::{memmem, memrchr};

/// Room for a sanitizer's report.
const KEPT_BYTES: usize = 64 << 10;
/// Room for a Java stack trace of 1,024 frames, whose message comes first.
const HELD_BYTES: usize = 256 << 10;
const KEPT_FRAMES: usize = 40;
/// UBSan lets a program go on after its report, and Mono prints every frame of a full stack.
const REPORT_MARKS: [&str; 2] = [": runtime error: ", "FATAL UNHANDLED EXCEPTION"];
const REPORT_BYTES: usize = 2 << 10;
const MAX_EARLY_BYTES: usize = 8 << 10;

pub struct StderrTail {
    bytes: Vec<u8>,
    /// The starts of reports that later output has pushed out.
    early: Vec<u8>,
    pub total: u64,
    copy: Option<File>,
}

impl StderrTail {
    pub fn copying_to(copy: Option<File>) -> Self {
        Self { bytes: Vec::new(), early: Vec::new(), total: 0, copy }
    }

    /// Takes what the pipe holds now, and no more, so that a flood cannot keep the worker busy.
    pub fn drain(&mut self, pipe: &PipeReader) -> io::Result<()> {
        let waiting = rustix::io::ioctl_fionread(pipe)?;
        let earlier = self.bytes.len();
        self.total += pipe.take(waiting).read_to_end(&mut self.bytes)? as u64;
        if self.copy.as_mut().is_some_and(|copy| copy.write_all(&self.bytes[earlier..]).is_err()) {
            self.copy = None;
        }
        if self.bytes.len() > 2 * HELD_BYTES {
            let dropped = self.bytes.len() - HELD_BYTES;
            add_reports(&self.bytes, dropped, &mut self.early);
            self.bytes.drain(..dropped);
        }
        Ok(())
    }

    /// The end, with each stack trace cut short.
    pub fn text(&self) -> String {
        let (mut kept, mut frames) = (Vec::new(), 0);
        for line in self.bytes.split_inclusive(|&byte| byte == b'\n') {
            frames = if line.starts_with(b"\tat ") { frames + 1 } else { 0 };
            if frames <= KEPT_FRAMES {
                kept.extend(line);
            }
        }
        let (dropped, mut text) = (kept.len().saturating_sub(KEPT_BYTES), self.early.clone());
        add_reports(&kept, dropped, &mut text);
        text.extend(&kept[dropped..]);
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// Adds the first lines of each report that starts before `end`, as long as there is room.
fn add_reports(bytes: &[u8], end: usize, reports: &mut Vec<u8>) {
    for found in REPORT_MARKS.iter().flat_map(|mark| memmem::find_iter(&bytes[..end], mark)) {
        if reports.len() >= MAX_EARLY_BYTES {
            return;
        }
        let start = memrchr(b'\n', &bytes[..found]).map_or(0, |line_end| line_end + 1);
        let report = &bytes[start..bytes.len().min(start + REPORT_BYTES)];
        reports.extend(&report[..memrchr(b'\n', report).map_or(0, |line_end| line_end + 1)]);
    }
}
