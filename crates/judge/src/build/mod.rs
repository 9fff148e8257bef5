//! From a source to a program that can be run.

mod attempt;
pub mod cache;
mod compile;
mod includes;
mod inputs;
mod inspect;
mod java;
pub mod language;
mod program;
mod secrets;
mod source;
mod template;
mod toolchain;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cache::Cache;
use compile::{Bench, Compiler};
use knight_gen::terminal::{printable, shown};
use language::{Fallback, Language, Languages};
pub use program::Program;
use secrets::Secrets;
pub use source::Source;
use source::{MAX_SOURCE_MIB, Staged};
use template::mentions;
pub use toolchain::Missing;
use toolchain::Toolchain;

use crate::exit::Interrupted;
use crate::sandbox::{Access, Company, End, Facts, Job, Limits, Sandbox};

/// For programs that are not being judged: validators, generators and references.
pub const HELPER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory_kib: 2 << 20,
    output_bytes: knight_gen::files::MAX_TEST_MIB << 20,
};

/// A build may leave words in this file, for `{run_flags}`.
const RUN_FLAGS: &str = "run-flags";

/// A program, or what the compiler said against it.
pub type Built<'a> = Result<Program<'a>, String>;

/// Builds and runs programs. Toolchains are looked for when first needed.
pub struct Workshop {
    pub sandbox: Sandbox,
    pub languages: Languages,
    compilers: BTreeMap<String, OnceLock<Result<Compiler>>>,
    secrets: Secrets,
    announce: Box<dyn Fn(&str) + Sync>,
    pub cache: Cache,
}

impl Workshop {
    pub fn new(
        contained: bool,
        languages: Languages,
        secrets: &[&Path],
        announce: Box<dyn Fn(&str) + Sync>,
    ) -> Result<Self> {
        let cache = Cache::open()?;
        let sandbox = Sandbox::new(contained, &cache.root, cache.temporary()?)?;
        let secrets = if contained {
            Secrets::new(&[secrets, &[&cache.root]].concat())
        } else {
            Secrets::default()
        };
        secrets.check_hidden_from(&Access::system())?;
        let compilers = languages.0.keys().map(|key| (key.clone(), OnceLock::new())).collect();
        Ok(Self { sandbox, languages, compilers, secrets, announce, cache })
    }

    fn bench<'a>(&'a self, language: &'a Language) -> Bench<'a> {
        let Self { sandbox, cache, secrets, announce, .. } = self;
        Bench { language, sandbox, cache, secrets, announce }
    }

    fn compiler(&self, language: &Language) -> Result<&Compiler> {
        let find = || {
            let mut toolchain = Toolchain::find(language)?;
            // A build that could read any file must not pass for a contained one.
            toolchain.fingerprint += if self.sandbox.contained { "" } else { " uncontained" };
            self.secrets.check_hidden_from(&toolchain.access)?;
            if let Some(variable) = &language.search_path {
                toolchain.pass_search_path(variable, |folder| self.secrets.are_apart_from(folder));
            }
            Compiler::new(self.bench(language), toolchain)
        };
        self.compilers[&language.key].get_or_init(find).as_ref().map_err(|error| {
            match error.downcast_ref::<Missing>() {
                Some(missing) => missing.clone().into(),
                None if error.is::<Interrupted>() => Interrupted.into(),
                None => anyhow!("{error:#}"),
            }
        })
    }

    /// Builds `source`. An error is never the program's fault.
    pub fn build(&self, source: &Source) -> Result<Built<'_>> {
        let language = source.language(&self.languages);
        let language =
            language.ok_or_else(|| Missing("the judge does not have its language".to_owned()))?;
        if source.is_too_large(&self.languages) {
            return Ok(Err(format!("the source is larger than the limit of {MAX_SOURCE_MIB} MiB")));
        }
        let staged = source.stage(language, &self.languages)?;
        let own_name =
            source.path.file_name().filter(|_| self.languages.of(&source.path).is_some());
        let renames =
            own_name.map(|name| (staged.main().to_owned(), name.to_string_lossy().into_owned()));
        let built = self.build_staged(language, &staged, renames.into_iter().collect())?;
        if built.is_err() {
            self.prove(language)?;
        }
        Ok(built)
    }

    /// Builds a program that serves the judge. The inner error is its compile error.
    pub fn build_helper(&self, source: &Source) -> Result<Result<Program<'_>>> {
        let context = || format!("cannot build {}", shown(&source.path));
        let start = |errors: String| errors.lines().take(10).collect::<Vec<_>>().join("\n");
        Ok(self
            .build(source)
            .with_context(context)?
            .map_err(|errors| anyhow!("{}:\n{}", context(), start(errors))))
    }

    fn build_staged<'a>(
        &'a self,
        language: &'a Language,
        staged: &Staged,
        mut renames: Vec<(String, String)>,
    ) -> Result<Built<'a>> {
        let compiler = self.compiler(language)?;
        let entry = match compiler.build(self.bench(language), staged)? {
            Ok(entry) => entry,
            Err(errors) => return Ok(Err(program::renamed(&errors.message, &renames))),
        };
        let run_flags = fs::read_to_string(entry.folder.join(RUN_FLAGS)).unwrap_or_default();
        let values = (staged.describe(compiler.toolchain.values.clone(), &language.run))
            .with_list("flags", compiler.flags(&Fallback::default()))
            .with_list("run_flags", run_flags.split_whitespace().map(String::from).collect())
            .with("dir", entry.folder.display());
        let start = PathBuf::from(values.text(&language.run[0]));
        let lacks_class = mentions(&language.run, "{main_class}")
            && !staged.texts().any(|text| text.contains("main"));
        if lacks_class
            || (start.starts_with(&entry.folder)
                && !language.build.is_empty()
                && !language.forks
                && !source::is_executable(&start))
        {
            return Ok(Err("error: this builds, but not into a program: it has no main function or main package".to_owned()));
        }
        let access = compiler.toolchain.access.clone().reading([&entry.folder]);
        renames.insert(0, (format!("{}/", entry.folder.display()), String::new()));
        Ok(Ok(Program {
            language,
            note: entry.note.clone(),
            named_input: staged.texts().find_map(|text| inspect::named_input(&text)),
            encoding: staged.encoding,
            toolchain: &compiler.toolchain,
            rules: self.sandbox.rules(&access)?,
            access,
            values,
            renames,
            _entry: entry,
        }))
    }

    /// Shows that a right program builds and runs in a language, and returns the tool's version.
    /// This comes before any `CE` or `RE`, which a broken toolchain would cause too.
    pub fn prove(&self, language: &Language) -> Result<&str> {
        let version = &self.compiler(language)?.toolchain.version;
        let trivial = language.trivial.as_ref().and_then(|text| Staged::sample(language, text));
        let Some(trivial) = trivial else { return Ok(version) };
        let broken = |what: &str| {
            let first = what.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let flags = if language.added_flags.is_empty() { "" } else { " with these --flags" };
            format!(
                "even a trivial {} program fails here{flags}: {}",
                language.name,
                printable(first)
            )
        };
        let program = self
            .build_staged(language, &trivial, Vec::new())?
            .map_err(|errors| anyhow!(broken(&errors)))?;
        let job = program.job(&[], Limits { memory_kib: 256 << 10, ..HELPER_LIMITS });
        let (facts, _) = self.run(&program, &job, &[])?;
        ensure!(facts.end == End::Exited(0), broken(&facts.stderr));
        Ok(version)
    }

    pub fn run(&self, program: &Program, job: &Job, input: &[u8]) -> Result<(Facts, Vec<u8>)> {
        self.sandbox.run(job, &program.rules, input, Company::Shared)
    }
}
