//! `gen set` and `gen package`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use knight_core::counted;
use knight_gen::package::{self, Format};
use knight_gen::support::files::{write_file, write_folder};
use knight_gen::support::terminal::{progress, shown};
use knight_gen::{NamedInput, SetSummary};
use rayon::prelude::*;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli;

const MANIFEST_FORMAT: u32 = 1;

/// Defers Ctrl-C to a check, so that the draft is removed on the way out.
fn interruption() -> Result<impl Fn() -> io::Result<()>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(move || match flag.load(Ordering::Relaxed) {
        true => Err(io::Error::new(ErrorKind::Interrupted, "interrupted; nothing was written")),
        false => Ok(()),
    })
}

pub fn set(args: &cli::SetArgs) -> Result<String> {
    rayon::ThreadPoolBuilder::new().num_threads(args.jobs.unwrap_or(0)).build_global()?;
    let (problem, extension) = (args.problem.problem(), &args.answer_ext);
    let check = interruption()?;
    let (count, summary) = write_folder(&args.out, |draft| {
        let (tests, summary) = args.problem.set(args.seed, args.count);
        let bar = progress(Some(tests.len() as u64), "tests");
        tests.par_iter().try_for_each(|NamedInput { name, input, .. }| {
            check()?;
            fs::write(draft.join(format!("{name}.in")), input)?;
            fs::write(
                draft.join(format!("{name}.{extension}")),
                problem.answer(input.as_bytes())?,
            )?;
            bar.inc(1);
            anyhow::Ok(())
        })?;
        let (name, seed, count) = (problem.name(), args.seed, tests.len());
        let manifest = serde_json::json!({
            "format": MANIFEST_FORMAT,
            "version": env!("CARGO_PKG_VERSION"),
            "problem": name,
            "seed": seed,
            "count": count,
            "command": format!("gen set {name} --out DIR --seed {seed} --count {count} --answer-ext {extension}"),
        });
        fs::write(draft.join("manifest.json"), format!("{manifest:#}\n"))?;
        Ok((count, summary))
    })?;
    let (tests, out) = (counted(count, "test"), shown(&args.out));
    Ok(format!("Wrote {tests} to {out} with seed {}.\n{}", args.seed, describe(&summary, count)))
}

fn describe(summary: &SetSummary, count: usize) -> String {
    let families: Vec<_> = summary.families.iter().map(|(name, n)| format!("{name} {n}")).collect();
    let mut text = format!("families    {}\n", families.join(", "));
    if let Some(impossible) = summary.impossible {
        text +=
            &format!("impossible  {impossible} ({}%)\n", (impossible * 100 + count / 2) / count);
    }
    let bounds = |reached: bool| -> Vec<&str> {
        summary.bounds.iter().filter(|bound| bound.1 == reached).map(|bound| bound.0).collect()
    };
    let caught = |times: usize| summary.mistakes.iter().filter(|(_, n)| *n >= times).count();
    let (all, wanted) = (summary.mistakes.len(), summary.wanted_catches);
    text += &format!("bounds      {}\n", bounds(true).join(", "));
    text += &format!(
        "mistakes    {} of {all} caught, {} of them by {wanted} tests or more\n",
        caught(1),
        caught(wanted)
    );
    let uncaught = summary.mistakes.iter().filter(|(_, n)| *n == 0).map(|(name, _)| name.as_str());
    if let bounds @ [_, ..] = &bounds(false)[..] {
        text += &format!("No test reaches these bounds: {}.\n", bounds.join(", "));
    }
    if let mistakes @ [_, ..] = &Vec::from_iter(uncaught)[..] {
        text += &format!(
            "No test catches these mistakes, which `gen list --mistakes` describes: {}.\n",
            mistakes.join(", ")
        );
    }
    text
}

pub fn package(args: &cli::PackageArgs) -> Result<String> {
    let check = interruption()?;
    let (tests, _) = args.problem.set(args.seed, None);
    let files = package::files(args.problem, &tests, args.format)?;
    check()?;
    let name = args.out.file_stem().unwrap_or_default().to_string_lossy();
    if args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        // The 2025-09 format zips the package's folder; older systems want its contents.
        let prefix = if args.format == Format::Legacy { String::new() } else { format!("{name}/") };
        write_zip(&args.out, &prefix, &files)?;
    } else {
        package::write(&args.out, &files)?;
    }
    let mut text = format!("Wrote a package of {} tests to {}.\n", tests.len(), shown(&args.out));
    if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        text += "Contest systems take only a-z and 0-9 in a package's name: rename it for them.\n";
    }
    Ok(text)
}

fn write_zip(path: &Path, prefix: &str, files: &[(String, Vec<u8>)]) -> Result<()> {
    ensure!(path.symlink_metadata().is_err(), "{} already exists; name a new file", shown(path));
    let named = files.iter().map(|(name, bytes)| Ok((format!("{prefix}{name}"), bytes)));
    write_file(path, |file| knight_gen::support::files::write_zip(file, named))
}
