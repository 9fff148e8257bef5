//! `judge doctor`.

use anyhow::Result;
use knight_gen::terminal::{printable, shown};

use super::outputs::write_all;
use super::session::languages;
use crate::build::language::default_settings;
use crate::build::{Missing, Workshop, cache};
use crate::cli::Tools;
use crate::exit::Exit;
use crate::judging::Crew;

pub fn run(tools: &Tools) -> Result<Exit> {
    let open = |contained| Workshop::new(contained, languages(tools)?, &[], Box::new(|_| ()));
    let (workshop, protection, exit) = match open(!tools.no_sandbox) {
        Ok(workshop) => {
            let protection = workshop.sandbox.protections()?;
            (workshop, protection, Exit::Done)
        }
        Err(error) => (open(false)?, format!("none: {error:#}"), Exit::ToolFailed),
    };

    let languages: Vec<_> =
        workshop.languages.0.values().filter(|language| !language.extensions.is_empty()).collect();
    let rows = Crew::new(4).map(&languages, |language| {
        let state = match workshop.prove(language) {
            Ok(version) => format!("ok       {version}"),
            Err(error) if error.is::<Missing>() => format!("missing  {error:#}"),
            Err(error) => format!("broken   {error:#}"),
        };
        format!("  {}\n", printable(format!("{:<11} {state}", language.key).trim_end()))
    });

    let entries = workshop.cache.entries();
    let used = entries.iter().map(|(_, bytes)| bytes).sum::<u64>().div_ceil(1 << 20);
    let cache = match workshop.cache.is_kept() {
        true => format!(
            "{}: {} builds, {used} of {} MiB",
            shown(&workshop.cache.root),
            entries.len(),
            cache::MAX_BYTES >> 20
        ),
        false => "the cache folder cannot be written, so builds are not kept".to_owned(),
    };
    let settings = tools.languages.clone().or_else(default_settings).unwrap_or_default();
    let text = format!(
        "Toolchains\n{}Protections\n  {protection}\nCache\n  {cache}\nSettings\n  {}{}\n",
        rows.concat(),
        shown(&settings),
        if settings.exists() { "" } else { " (not there; the built-in languages apply)" },
    );
    write_all(std::io::stdout(), text.as_bytes()).map(|()| exit)
}
