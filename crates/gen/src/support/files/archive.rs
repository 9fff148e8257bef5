//! Zips. One that is read is untrusted, and is unpacked so that it can be read as a folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::GBK;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::walk::is_hidden;
use crate::support::terminal::{UNPACKED, printable, shown, spelled};

/// The most that an archive may unpack to, in MiB.
const MAX_UNPACKED_MIB: u64 = 4096;
const MAX_ENTRIES: usize = 250_000;
const UTF8_FLAG: u16 = 1 << 11;
const MAX_NAME_BYTES: usize = 255;
const MAX_LINK_BYTES: u64 = 4096;
/// Windows uses the last for large files. Others let an entry ask for any amount of memory.
const METHODS: [CompressionMethod; 3] =
    [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64];

/// Whether `path` is a file that is named as a zip or a Kattis package.
pub fn is_archive(path: &Path) -> bool {
    let is_named = |own: &OsStr| ["zip", "kpp"].iter().any(|known| own.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_named) && path.is_file()
}

/// Unpacks `archive` in the empty folder `scratch`, and returns the folder with all its entries.
/// Paths in there are [`shown`] as if the archive were that folder.
pub fn unpack_whole(archive: &Path, scratch: &Path) -> Result<PathBuf> {
    let name: PathBuf =
        archive.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let root = scratch.join(UNPACKED).join(name);
    extract(archive, &root, MAX_UNPACKED_MIB)
        .with_context(|| format!("cannot unpack {}", shown(archive)))?;
    Ok(root)
}

/// The same, but returns the folder that was zipped.
pub fn unpack(archive: &Path, scratch: &Path) -> Result<PathBuf> {
    let root = unpack_whole(archive, scratch)?;
    // A zip holds either a folder's contents or the folder. `data` is part of a package's contents.
    let entries = fs::read_dir(&root)?.flatten().map(|entry| entry.path());
    Ok(match &entries.filter(|path| !is_hidden(path)).collect::<Vec<_>>()[..] {
        [only] if only.is_dir() && !only.ends_with("data") => only.clone(),
        _ => root,
    })
}

/// Writes the entries of `archive` under `root`, unless they take more than `limit_mib`.
pub fn extract(archive: &Path, root: &Path, limit_mib: u64) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive)?))
        .context("it is no zip, or only a part of one")?;
    let paths = checked_paths(&mut zip, limit_mib)?;
    fs::create_dir_all(root)?;
    let mut links = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let (entry, path) = (zip.by_index(index)?, root.join(path));
        if entry.is_dir() {
            fs::create_dir_all(&path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        if entry.is_symlink() {
            links.push((io::read_to_string(entry.take(MAX_LINK_BYTES))?, path));
        } else {
            let mut file = File::create_new(&path).with_context(|| shown(&path))?;
            let size = entry.size();
            let copied =
                io::copy(&mut entry.take(size + 1), &mut file).with_context(|| shown(&path))?;
            ensure!(copied == size, "{} is not of the size that it claims", shown(&path));
        }
    }
    // Last, so that nothing is written through one.
    for (target, link) in &links {
        make_link(target, link).with_context(|| shown(link))?;
    }
    let real_root = root.canonicalize()?;
    links.retain(|(_, link)| !link.canonicalize().is_ok_and(|real| real.starts_with(&real_root)));
    // One that leaves the archive now leads to itself, and so matters only if it is used.
    for (_, link) in &links {
        fs::remove_file(link)?;
        make_link(&link.file_name().unwrap_or_default().to_string_lossy(), link)?;
    }
    Ok(())
}

/// The path of each entry. This reads only the headers, so that a refusal is quick.
fn checked_paths(zip: &mut ZipArchive<BufReader<File>>, limit_mib: u64) -> Result<Vec<PathBuf>> {
    ensure!(zip.len() <= MAX_ENTRIES, "it holds more than {MAX_ENTRIES} entries");
    let is_chinese =
        (0..zip.len()).any(|index| zip.by_index_raw(index).is_ok_and(|it| is_gbk(it.name_raw())));
    let (mut paths, mut bytes) = (Vec::new(), 0u64);
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let is_absolute = matches!(entry.name_raw(), [b'/' | b'\\', ..] | [_, b':', ..]);
        let says_utf8 = entry.flags().as_u16() & UTF8_FLAG != 0;
        let path = match from_gbk(entry.name_raw()).filter(|_| is_chinese && !says_utf8) {
            Some(name) => Some(name.replace('\\', "/").into()),
            None => entry.enclosed_name(),
        };
        let is_inside = |path: &PathBuf| {
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let Some(path) = path.filter(|path| !is_absolute && is_inside(path)) else {
            bail!(
                "its entry {} would lie outside it",
                printable(&String::from_utf8_lossy(entry.name_raw()))
            );
        };
        ensure!(!entry.encrypted(), "it needs a password");
        ensure!(
            METHODS.contains(&entry.compression()),
            "it is compressed in an unusual way: zip it again with Deflate"
        );
        bytes = bytes.saturating_add(entry.size());
        ensure!(bytes <= limit_mib << 20, "it unpacks to more than the limit of {limit_mib} MiB");
        paths.push(path.iter().map(shortened).collect());
    }
    Ok(paths)
}

/// Whether a name is as Chinese Windows saves it. Names are too short for a detector of encodings,
/// but Western ones seldom have two high bytes in a row.
fn is_gbk(name: &[u8]) -> bool {
    str::from_utf8(name).is_err()
        && !GBK.decode_without_bom_handling(name).1
        && name.windows(2).any(|pair| pair.iter().all(|&byte| byte >= 0xa1))
}

/// For a name that stands beside one in GBK, unless it is UTF-8. Some GBK passes for that, but never
/// for Chinese in it.
fn from_gbk(name: &[u8]) -> Option<String> {
    let is_utf8 = str::from_utf8(name)
        .is_ok_and(|text| text.is_ascii() || text.chars().any(|it| it.len_utf8() > 2));
    (!is_utf8).then(|| GBK.decode_without_bom_handling(name).0.into_owned())
}

/// Paths as their author saw them, even if a zip from Chinese Windows was unpacked as it is.
pub fn decoded_names(names: &[PathBuf]) -> Vec<String> {
    let bytes = || names.iter().map(|name| name.as_os_str().as_encoded_bytes());
    let is_chinese = bytes().any(is_gbk);
    let decoded = |(name, bytes): (&PathBuf, _)| {
        from_gbk(bytes).filter(|_| is_chinese).unwrap_or_else(|| spelled(name))
    };
    names.iter().zip(bytes()).map(decoded).collect()
}

/// `part` of a path without its middle, if file systems would refuse it for its length.
fn shortened(part: &OsStr) -> PathBuf {
    let letters = Vec::from_iter(part.to_string_lossy().chars());
    let ends = (1..MAX_NAME_BYTES.min(letters.len()) / 2)
        .rev()
        .map(|kept| [&letters[..kept], &letters[letters.len() - kept..]].concat());
    let mut shorter = ends.map(String::from_iter).take_while(|_| part.len() > MAX_NAME_BYTES);
    shorter.find(|name| name.len() <= MAX_NAME_BYTES).map_or(part.into(), PathBuf::from)
}

/// Writes a zip of `files` by their names. The same files give the same bytes.
pub fn write_zip(
    output: impl Write + Seek,
    files: impl IntoIterator<Item = Result<(String, impl AsRef<[u8]>)>>,
) -> Result<()> {
    let mut archive = ZipWriter::new(output);
    for file in files {
        let (name, bytes) = file?;
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes.as_ref())?;
    }
    archive.finish()?;
    Ok(())
}

#[cfg(unix)]
fn make_link(target: &str, link: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink(target, link)?)
}

#[cfg(not(unix))]
fn make_link(_: &str, _: &Path) -> Result<()> {
    bail!("a link can be unpacked only on Unix")
}

#[cfg(all(test, unix))]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// An entry `name -> target` is a link. Any other holds `text`.
    fn zipped(entries: &[&str]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for entry in entries {
            match entry.split_once(" -> ") {
                Some((link, target)) => {
                    zip.add_symlink(link, target, SimpleFileOptions::default()).unwrap()
                }
                None => {
                    zip.start_file(entry, SimpleFileOptions::default()).unwrap();
                    zip.write_all(b"text").unwrap();
                }
            }
        }
        zip.finish().unwrap().into_inner()
    }

    fn unpacked(bytes: &[u8]) -> (TempDir, Result<PathBuf>) {
        let scratch = TempDir::new().unwrap();
        let archive = scratch.path().join("p.zip");
        fs::write(&archive, bytes).unwrap();
        let root = unpack(&archive, scratch.path());
        (scratch, root)
    }

    #[test]
    fn a_folder_or_its_contents_give_the_same_files() {
        let ways: [&[&str]; 4] = [
            &["data/1.in"],
            &["p/data/1.in", "__MACOSX/p/._data", ".DS_Store", "desktop.ini"],
            &["p\\data\\1.in", "p\\problem.yaml"],
            &["data/1.in -> ../common/1", "common/1"],
        ];
        for entries in ways {
            let (_scratch, root) = unpacked(&zipped(entries));
            let file = root.unwrap().join("data/1.in");
            assert_eq!(fs::read(&file).unwrap(), b"text", "{entries:?}");
            assert!(shown(&file).contains("p.zip/") && !shown(&file).contains(UNPACKED));
        }
    }

    #[test]
    fn names_in_gbk_and_very_long_ones_can_be_used() {
        use std::os::unix::ffi::OsStrExt;
        let in_gbk = |name| PathBuf::from(OsStr::from_bytes(&GBK.encode(name).0));
        let names = [in_gbk("郑伟"), in_gbk("张伟.c"), "李娜".into()];
        assert_eq!(decoded_names(&names), ["郑伟", "张伟.c", "李娜"]);
        let (_scratch, root) = unpacked(&zipped(&[&format!("a{}.c", "长".repeat(100))]));
        let file = fs::read_dir(root.unwrap()).unwrap().next().unwrap().unwrap().file_name();
        assert!(
            file.to_str().is_some_and(|name| name.starts_with("a长") && name.ends_with("长.c"))
        );
    }

    #[test]
    fn what_would_leave_the_archive_is_refused() {
        let outside = TempDir::new().unwrap();
        let way_out = format!("a -> {}", outside.path().display());
        let ways: [&[&str]; 5] = [
            &["../1.in"],
            &["a/../../1.in"],
            &["/1.in"],
            &[&way_out, "a/1.in"],
            &[&way_out, "a/b -> ."],
        ];
        for entries in ways {
            assert!(unpacked(&zipped(entries)).1.is_err(), "{entries:?}");
        }
        let (_scratch, root) = unpacked(&zipped(&[&way_out, "b -> a", "1.in"]));
        let root = root.unwrap();
        assert!(
            ["a", "b"].iter().all(|link| root.join(link).is_symlink() && !root.join(link).exists())
        );
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
    }

    #[test]
    fn what_cannot_be_unpacked_is_refused_with_its_cause() {
        let error = |bytes: &[u8]| format!("{:#}", unpacked(bytes).1.unwrap_err());
        let mut bytes = zipped(&["1.in"]);
        assert!(error(&bytes[..bytes.len() / 2]).contains("only a part of one"));
        let header = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
        // LZMA.
        bytes[header + 10] = 14;
        assert!(error(&bytes).contains("zip it again"));
    }

    #[test]
    fn sizes_are_checked_before_unpacking_and_held_to_during_it() {
        let claiming = |size: u32| {
            let mut bytes = zipped(&["1.in", "2.in"]);
            let headers: Vec<_> =
                (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
            for header in headers {
                bytes[header + 24..][..4].copy_from_slice(&size.to_le_bytes());
            }
            format!("{:#}", unpacked(&bytes).1.unwrap_err())
        };
        assert!(claiming(3 << 30).ends_with("more than the limit of 4096 MiB"));
        assert!(claiming(2).contains("1.in"));
    }
}
