//! Whether a program's warm runs have all been like its fresh ones.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::IsNeedless;

#[derive(Default)]
pub struct Trust(AtomicBool);

impl Trust {
    /// No more warm runs are made, and a search that has used some starts again.
    pub fn withdraw(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_withdrawn(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn withdraw_all<'a>(trusts: impl IntoIterator<Item = &'a Self>) {
        trusts.into_iter().for_each(Self::withdraw);
    }
}

/// The result of a `search` during which none of `trusts` is withdrawn. It is given a way to ask
/// whether one has been, so that it can give up.
pub fn search_again_if_withdrawn<T>(
    trusts: &[&Trust],
    mut search: impl FnMut(IsNeedless) -> T,
) -> T {
    let withdrawn = || trusts.iter().filter(|trust| trust.is_withdrawn()).count();
    loop {
        let before = withdrawn();
        let found = search(&|| withdrawn() > before);
        if withdrawn() == before {
            return found;
        }
    }
}
