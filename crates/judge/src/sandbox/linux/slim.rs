//! Lowers the floor under every memory figure.
//!
//! The kernel counts a parent's peak as its child's, and most of a worker's peak is code that it
//! ran once while starting.

use std::fs;

/// Lets go of this process's clean file pages and resets its peak. A failure only leaves the
/// floor higher.
pub fn forget_start_up() {
    let maps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
    let mut read_only_file = None;
    for line in maps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [range, "r--p" | "r-xp", _, _, _, path, ..] if path.starts_with('/') => {
                let address = |hex| usize::from_str_radix(hex, 16).ok();
                read_only_file =
                    range.split_once('-').and_then(|(start, end)| address(start).zip(address(end)));
            }
            ["Anonymous:", changed_kib, _] => {
                if let Some((start, end)) = read_only_file.take().filter(|_| changed_kib == "0") {
                    // SAFETY: no page of this mapping differs from its file, so each reads back the same.
                    unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
                }
            }
            _ => {}
        }
    }
    let _ = fs::write("/proc/self/clear_refs", "5");
}
