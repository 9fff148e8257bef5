//! `judge doctor`.

use knight_gen::support::terminal::{printable, shown};

use super::args::ToolsArgs;
use super::outputs::write_all;
use super::session::open_builder;
use crate::build::cache::{self, Cache};
use crate::build::language::default_settings;
use crate::error::{Error, Exit, Result};
use crate::run::JobPool;

pub fn run(tools: &ToolsArgs) -> Result<Exit> {
    let open = |contained| open_builder(tools, Cache::open()?, contained, &[], Box::new(|_| ()));
    let (builder, protection, exit) = match open(!tools.no_sandbox) {
        Ok(builder) => {
            let protection = builder.sandbox.protections()?;
            (builder, protection, Exit::Done)
        }
        Err(error) => (open(false)?, format!("none: {error}"), Exit::ToolFailed),
    };

    let languages: Vec<_> =
        builder.languages.0.values().filter(|language| !language.extensions.is_empty()).collect();
    let rows = JobPool::new(4).map(&languages, |language| {
        let state = match builder.prove(language) {
            Ok(version) => format!("ok       {version}"),
            Err(error @ Error::MissingTool(_)) => format!("missing  {error}"),
            Err(error) => format!("broken   {error}"),
        };
        format!("  {}\n", printable(format!("{:<11} {state}", language.key).trim_end()))
    });

    let entries = builder.cache.entries();
    let used = entries.iter().map(|(_, bytes)| bytes).sum::<u64>().div_ceil(1 << 20);
    let cache = match builder.cache.is_kept() {
        true => format!(
            "{}: {} builds, {used} of {} MiB",
            shown(&builder.cache.root),
            entries.len(),
            cache::MAX_BYTES >> 20
        ),
        false => cache::NOT_KEPT.to_owned(),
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
