//! Files and folders as people have them.

mod layout;
mod staging;
mod walk;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
pub use layout::{Found, Pair, find_tests, pair_up};
pub use staging::{write_file, write_folder};
pub use walk::{Links, Listing, walk};

use crate::terminal::shown;

/// The largest input or answer file, in MiB.
pub const MAX_TEST_MIB: u64 = 256;
/// The most tests in a set or a folder.
pub const MAX_TESTS: usize = 1_000_000;

const EMFILE: i32 = 24;

/// Whether `error` means that too many files are open, which says nothing about any one file.
pub fn is_out_of_handles(error: &std::io::Error) -> bool {
    cfg!(unix) && error.raw_os_error() == Some(EMFILE)
}

/// The bytes of a regular file of at most `limit_mib`.
pub fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let read = || {
        // Opening a named pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(
            metadata.len() <= limit_mib << 20,
            "it is larger than the limit of {limit_mib} MiB"
        );
        read_stream(File::open(path)?, limit_mib)
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// The bytes of a test's input, which `-` takes from standard input.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    match path == Path::new("-") {
        true => read_stream(std::io::stdin(), MAX_TEST_MIB).context("cannot read standard input"),
        false => read(path, MAX_TEST_MIB),
    }
}

fn read_stream(stream: impl Read, limit_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take((limit_mib << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= limit_mib << 20,
        "it is larger than the limit of {limit_mib} MiB"
    );
    Ok(bytes)
}

/// A text as it would be if saved on Unix: UTF-16 decoded, no byte-order mark, LF line ends.
pub fn cleaned(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut text).expect("reading from memory cannot fail");
    if text.contains(&b'\r') {
        let mut after_return = false;
        text.retain_mut(|byte| {
            let second_half = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            *byte = if after_return { b'\n' } else { *byte };
            !second_half
        });
    }
    text
}

/// A source or settings file, [`cleaned`]. Bytes that are not UTF-8 become U+FFFD.
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&cleaned(&read(path, limit_mib)?)).into_owned())
}
