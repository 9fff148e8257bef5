//! Records what members of a group write to each other, by passing it on.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

const CHUNK_BYTES: usize = 4096;
const KEPT_CHUNKS: usize = 256;

/// Pieces of output in the order in which they were passed on, each with its member's number.
pub type Transcript = VecDeque<(usize, Vec<u8>)>;

#[derive(Default)]
pub struct Relay {
    transcript: Arc<Mutex<Transcript>>,
    threads: Vec<JoinHandle<()>>,
}

impl Relay {
    /// A pipe that gives what `member` writes to `source`.
    pub fn tap(&mut self, member: usize, mut source: PipeReader) -> io::Result<PipeReader> {
        let ((pipe, mut sink), transcript) = (io::pipe()?, self.transcript.clone());
        let pass_on = move || {
            let mut chunk = [0; CHUNK_BYTES];
            while let Ok(length @ 1..) = source.read(&mut chunk) {
                let mut kept = transcript.lock().unwrap();
                if kept.len() == KEPT_CHUNKS {
                    kept.pop_front();
                }
                kept.push_back((member, chunk[..length].to_vec()));
                drop(kept);
                if sink.write_all(&chunk[..length]).is_err() {
                    break;
                }
            }
        };
        self.threads.push(std::thread::Builder::new().spawn(pass_on)?);
        Ok(pipe)
    }

    /// The end of what was said. All members must have ended, and all tapped pipes be closed.
    pub fn finish(self) -> Transcript {
        for thread in self.threads {
            let _ = thread.join();
        }
        std::mem::take(&mut self.transcript.lock().unwrap())
    }
}
