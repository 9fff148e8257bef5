//! `judge verify`: finds the packages, and joins their reports.

use std::path::{Path, PathBuf};

use knight_gen::support::files::{is_archive, metadata};
use knight_gen::support::terminal::{shown, spelled};

use super::args::VerifyArgs;
use super::session::Session;
use super::verify_package;
use crate::error::{Error, Result, refuse};
use crate::report::Report;
use crate::task::{check_inside, is_problem, problems_in, spelled_as_folder};

/// A contest's zip may hold a zip of each problem.
const MAX_NESTING: usize = 2;

pub fn run(args: &VerifyArgs) -> Result<Report> {
    let paths: Vec<_> = args.packages.iter().map(|path| spelled_as_folder(path)).collect();
    for path in &paths {
        if !metadata(path).map_err(Error::bad_call)?.is_dir() && !is_archive(path) {
            refuse!("{} is neither a folder nor a zip of a problem package", shown(path));
        }
    }
    let session = Session::open(&args.judging, &[&paths])?;
    let mut packages = Vec::new();
    for path in &paths {
        match packages_at(path, &session, MAX_NESTING) {
            none if none.is_empty() => packages.push((path.clone(), session.as_folder(path))),
            found => packages.extend(found),
        }
    }
    let verify = |(name, folder): &(PathBuf, Result<PathBuf>)| {
        verify_package::run(&session, args, name, &folder.clone()?)
    };
    if let ([only], [path]) = (&packages[..], &paths[..])
        && only.0 == *path
    {
        return verify(only);
    }
    let bar = session.progress(Some(packages.len()), "problems");
    let reports = session.pool.map(&packages, |package| {
        let report = verify(package);
        bar.inc(1);
        (spelled(&package.0), report)
    });
    let names: Vec<_> = paths.iter().map(|path| spelled(path)).collect();
    Ok(Report::of_problems(names.join(" "), session.is_contained(), reports))
}

/// Each problem at or within `path`: its name, and its folder unless that cannot be unpacked.
fn packages_at(path: &Path, session: &Session, nesting: usize) -> Vec<(PathBuf, Result<PathBuf>)> {
    match session.as_folder(path) {
        Ok(folder) if !is_problem(&folder) => {
            let inner = if nesting > 0 { problems_in(&folder) } else { Vec::new() };
            let packages = |inner: &PathBuf| match check_inside(inner, &folder) {
                Ok(()) => packages_at(inner, session, nesting - 1),
                Err(error) => vec![(inner.clone(), Err(Error::bad_call(error)))],
            };
            inner.iter().flat_map(packages).collect()
        }
        folder => vec![(path.to_owned(), folder)],
    }
}
