//! Files and folders as people have them.

mod archive;
mod layout;
mod staging;
mod walk;

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use archive::{decoded_names, extract, is_archive, unpack, unpack_whole, write_zip};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub use layout::{Found, Pair, find_tests, pair_up};
pub use staging::{write_file, write_folder};
pub use walk::{Links, Listing, is_hidden, walk};

use crate::support::terminal::shown;

/// The largest input or answer file, in MiB.
pub const MAX_TEST_MIB: u64 = 256;
/// The most tests in a set or a folder.
pub const MAX_TESTS: usize = 1_000_000;

const EMFILE: i32 = 24;

/// Whether `error` means that too many files are open, which says nothing about any one file.
pub fn is_out_of_handles(error: &std::io::Error) -> bool {
    cfg!(unix) && error.raw_os_error() == Some(EMFILE)
}

/// Of a file or folder that the user has named.
pub fn metadata(path: &Path) -> Result<Metadata> {
    path.metadata().with_context(|| format!("cannot read {}", shown(path)))
}

/// A regular file of at most `limit_mib`.
pub fn open(path: &Path, limit_mib: u64) -> Result<(File, Metadata)> {
    let open = || {
        // Opening a named pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(
            metadata.len() <= limit_mib << 20,
            "it is larger than the limit of {limit_mib} MiB"
        );
        Ok((File::open(path)?, metadata))
    };
    open().with_context(|| format!("cannot read {}", shown(path)))
}

/// The bytes of such a file.
pub fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let (file, metadata) = open(path, limit_mib)?;
    read_stream(file, metadata.len(), limit_mib)
        .with_context(|| format!("cannot read {}", shown(path)))
}

/// The bytes of a test's input, which `-` takes from standard input.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    match path == Path::new("-") {
        true => {
            read_stream(std::io::stdin(), 0, MAX_TEST_MIB).context("cannot read standard input")
        }
        false => read(path, MAX_TEST_MIB),
    }
}

fn read_stream(stream: impl Read, likely_bytes: u64, limit_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(likely_bytes as usize);
    stream.take((limit_mib << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= limit_mib << 20,
        "it is larger than the limit of {limit_mib} MiB"
    );
    Ok(bytes)
}

/// A text as it would be if saved on Unix: UTF-16 decoded, no byte-order mark, LF line ends.
/// A CR by itself ends a line only in a text without any LF.
pub fn cleaned(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut text).expect("reading from memory cannot fail");
    if !text.contains(&b'\r') {
        return text;
    }
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut unix = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == line_end) {
        let length =
            line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        unix.extend(&line[..length]);
        unix.extend((length < line.len()).then_some(b'\n'));
    }
    unix
}

/// [`cleaned`], with no copy of a text that is clean already.
pub fn into_clean(bytes: Vec<u8>) -> Vec<u8> {
    if is_clean(&bytes) { bytes } else { cleaned(&bytes) }
}

/// Whether [`cleaned`] would leave `bytes` as they are.
pub fn is_clean(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none() && memchr::memchr(b'\r', bytes).is_none()
}

/// The text that the author of `bytes` saw, and the encoding that it was saved in.
pub fn decoded(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}

/// A settings file or a message, [`cleaned`] and [`decoded`].
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String> {
    Ok(decoded(&cleaned(&read(path, limit_mib)?)).0)
}

#[cfg(test)]
mod tests {
    use super::cleaned;

    #[test]
    fn only_a_cr_that_ends_a_line_is_dropped() {
        let cases = [
            ("1\r\n\r\n2\r\n", "1\n\n2\n"),
            ("1\r\r\n2\r", "1\n2\n"),
            ("1\r\r2\r", "1\n\n2\n"),
            ("4\r2\r\n3", "4\r2\n3"),
        ];
        for (saved, unix) in cases {
            assert_eq!(cleaned(saved.as_bytes()), unix.as_bytes(), "{saved:?}");
        }
    }
}
