//! The places that no program may be able to read.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use knight_gen::support::terminal::shown;

use crate::sandbox::Access;

/// Real paths. Empty without the sandbox.
#[derive(Default)]
pub struct Secrets {
    /// The problem, its tests, the solutions and the cache.
    judged: Vec<PathBuf>,
    /// Toolchains and libraries may lie in it, but it is never granted as a whole.
    home: Option<PathBuf>,
}

impl Secrets {
    pub fn new(judged: &[&Path]) -> Self {
        let home = std::env::home_dir().filter(|home| home.components().count() > 1);
        Self {
            judged: judged.iter().filter_map(|path| path.canonicalize().ok()).collect(),
            home: home.and_then(|home| home.canonicalize().ok()),
        }
    }

    /// A secret that lies in the real folder `granted`.
    fn under(&self, granted: &Path) -> Option<&PathBuf> {
        self.judged.iter().chain(&self.home).find(|secret| secret.starts_with(granted))
    }

    /// The places of tests and solutions that hold the real `path`.
    pub fn around<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.judged.iter().filter(move |secret| path.starts_with(secret))
    }

    /// Whether the real `folder` neither holds a secret nor is part of one.
    pub fn are_apart_from(&self, folder: &Path) -> bool {
        self.under(folder).is_none() && self.around(folder).next().is_none()
    }

    /// Landlock has no rule that denies, so a secret under a granted folder cannot be hidden.
    pub fn check_hidden_from(&self, access: &Access) -> Result<()> {
        for granted in access.read.iter().filter_map(|path| path.canonicalize().ok()) {
            if let Some(secret) = self.under(&granted) {
                bail!(
                    "programs must be able to read {}, and so could read {}: move it elsewhere",
                    shown(&granted),
                    shown(secret)
                );
            }
        }
        Ok(())
    }
}
