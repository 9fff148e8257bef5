//! The end of what a program writes on standard error.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};

/// Room for a sanitizer's report.
const KEPT_BYTES: usize = 64 << 10;
/// Room for a Java stack trace of 1,024 frames, whose message comes first.
const HELD_BYTES: usize = 256 << 10;
const KEPT_FRAMES: usize = 40;

pub struct StderrTail {
    bytes: Vec<u8>,
    pub total: u64,
    copy: Option<File>,
}

impl StderrTail {
    pub fn copying_to(copy: Option<File>) -> Self {
        Self { bytes: Vec::new(), total: 0, copy }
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
            self.bytes.drain(..self.bytes.len() - HELD_BYTES);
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
        String::from_utf8_lossy(&kept[kept.len().saturating_sub(KEPT_BYTES)..]).into_owned()
    }
}
