//! Writes a file or a folder whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::support::terminal::shown;

const DRAFT_PREFIX: &str = ".partial-";

/// A hidden folder in `parent` that is removed when dropped.
fn stage_in(parent: &Path) -> Result<TempDir> {
    fs::create_dir_all(parent)?;
    Ok(tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(parent)?)
}

fn stage_beside(path: &Path) -> Result<TempDir> {
    stage_in(std::path::absolute(path)?.parent().context("it has no parent folder")?)
}

/// Gives `draft` the mode of the file that it will replace, and its owner as far as we may.
fn copy_access(earlier: &fs::Metadata, draft: &File) -> Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(earlier.gid()));
        let _ = fchown(draft, Some(earlier.uid()), None);
    }
    Ok(draft.set_permissions(earlier.permissions())?)
}

/// Makes or replaces the file `path` with what `fill` writes.
pub fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    let write = || {
        // A device or a pipe is written to, never replaced.
        let earlier = fs::metadata(path).ok();
        let special = earlier.as_ref().is_some_and(|metadata| !metadata.is_file());
        let path = path.canonicalize().unwrap_or(path.to_owned());
        let stage = if special { None } else { Some(stage_beside(&path)?) };
        let draft = stage.as_ref().map_or(path.clone(), |stage| stage.path().join("draft"));
        let mut file = BufWriter::new(File::create(&draft)?);
        let replaced = earlier.filter(|_| !special);
        if let Some(earlier) = &replaced {
            copy_access(earlier, file.get_ref())?;
        }
        fill(&mut file)?;
        file.flush()?;
        if replaced.is_some() {
            file.get_ref().sync_all()?;
        }
        if !special {
            fs::rename(draft, path)?;
        }
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Makes the folder `path`, which must be missing or empty, from what `fill` puts in a draft.
pub fn write_folder<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    // A killed run leaves its draft behind.
    let is_stale_draft = |entry: std::io::Result<fs::DirEntry>| {
        entry.is_ok_and(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX))
    };
    let exists = match fs::read_dir(path).map(|mut entries| entries.all(is_stale_draft)) {
        Ok(true) => true,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        _ => bail!("{} already exists and is not an empty folder; name a new one", shown(path)),
    };
    let write = || {
        // An existing folder may be a mount point or someone's working folder, so it stays.
        let stage = if exists { stage_in(path)? } else { stage_beside(path)? };
        let draft = stage.path().join("draft");
        fs::create_dir(&draft)?;
        let filled = fill(&draft)?;
        if exists {
            for entry in fs::read_dir(&draft)?.collect::<Result<Vec<_>, _>>()? {
                fs::rename(entry.path(), path.join(entry.file_name()))?;
            }
        } else {
            fs::rename(&draft, path)?;
        }
        anyhow::Ok(filled)
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}
