//! From a source to a program that can be run.

pub mod cache;
mod compile;
mod inspect;
pub mod language;
mod program;
mod source;
mod template;
mod toolchain;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cache::Cache;
use compile::{Bench, Compiler};
use knight_gen::terminal::{printable, shown};
use language::{Fallback, Language, Languages};
pub use program::Program;
pub use source::Source;
use source::{MAX_SOURCE_MIB, Staged};
use tempfile::TempDir;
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

/// A program, or what the compiler said against it.
pub type Built<'a> = Result<Program<'a>, String>;

/// Builds and runs programs. Toolchains are looked for when first needed.
pub struct Workshop {
    pub sandbox: Sandbox,
    pub languages: Languages,
    compilers: BTreeMap<String, OnceLock<Result<Compiler>>>,
    /// Real paths that no program may be able to read.
    secrets: Vec<PathBuf>,
    announce: Box<dyn Fn(&str) + Sync>,
    /// The working folder of every run: empty, and not writable.
    empty: TempDir,
    pub cache: Cache,
}

impl Workshop {
    pub fn new(
        contained: bool,
        languages: Languages,
        secrets: &[&Path],
        announce: Box<dyn Fn(&str) + Sync>,
    ) -> Result<Self> {
        let (sandbox, cache) = (Sandbox::new(contained)?, Cache::open()?);
        let empty = cache.temporary()?;
        fs::set_permissions(&empty, fs::Permissions::from_mode(0o500))?;
        let own = [cache.root.clone()]
            .into_iter()
            .chain(std::env::home_dir().filter(|home| home.components().count() > 1));
        let secrets = secrets
            .iter()
            .map(PathBuf::from)
            .chain(own)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let compilers = languages.0.keys().map(|key| (key.clone(), OnceLock::new())).collect();
        let workshop = Self { sandbox, languages, compilers, secrets, announce, empty, cache };
        workshop.check_hidden(&Access::system())?;
        Ok(workshop)
    }

    /// Landlock has no rule that denies, so a secret under a granted folder cannot be hidden.
    fn check_hidden(&self, access: &Access) -> Result<()> {
        match access.exposes(&self.secrets).filter(|_| self.sandbox.contained) {
            None => Ok(()),
            Some((secret, granted)) => bail!(
                "programs must be able to read {}, and so could read {}: move it elsewhere",
                shown(&granted),
                shown(secret)
            ),
        }
    }

    fn bench<'a>(&'a self, language: &'a Language) -> Bench<'a> {
        Bench { language, sandbox: &self.sandbox, cache: &self.cache, announce: &*self.announce }
    }

    fn compiler(&self, language: &Language) -> Result<&Compiler> {
        let find = || {
            let mut toolchain = Toolchain::find(language)?;
            // A build that could read any file must not pass for a contained one.
            toolchain.fingerprint += if self.sandbox.contained { "" } else { " uncontained" };
            self.check_hidden(&toolchain.access)?;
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
        let renames: Vec<_> = renames.into_iter().collect();
        let mut built = self.build_staged(language, &staged, renames.clone())?;
        // Some compilers refuse a file for a comment in an old encoding.
        if built.is_err()
            && let Some(mended) = staged.as_utf8()
        {
            built = self.build_staged(language, &mended, renames)?.map(|mut program| {
                program.note.get_or_insert(
                    "builds only with its bytes that are not UTF-8 replaced".to_owned(),
                );
                program
            });
        }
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
        let values = (staged.describe(compiler.toolchain.values.clone()))
            .with_list("flags", compiler.flags(language, &Fallback::default()))
            .with("dir", entry.folder.display());
        let start = PathBuf::from(values.text(&language.run[0]));
        let lacks_class = language.run.iter().any(|word| word.contains("{main_class}"))
            && !staged.texts().any(|text| text.contains("main"));
        if lacks_class
            || (start.starts_with(&entry.folder)
                && !language.build.is_empty()
                && !language.forks
                && !source::is_executable(&start))
        {
            return Ok(Err("error: this builds, but not into a program: it has no main function or main package".to_owned()));
        }
        let access = compiler.toolchain.access.clone().reading([&entry.folder, self.empty.path()]);
        renames.insert(0, (format!("{}/", entry.folder.display()), String::new()));
        Ok(Ok(Program {
            language,
            note: entry.note.clone(),
            named_input: staged.texts().find_map(|text| inspect::named_input(&text)),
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
        let Some(trivial) = compile::trivial(language) else { return Ok(version) };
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
        let job = self.job(&program, &[], Limits { memory_kib: 256 << 10, ..HELPER_LIMITS });
        let (facts, _) = self.run(&program, &job, &[])?;
        ensure!(facts.end == End::Exited(0), broken(&facts.stderr));
        Ok(version)
    }

    /// A run of `program` in the empty folder.
    pub fn job(&self, program: &Program, arguments: &[String], limits: Limits) -> Job {
        program.job(arguments, self.empty.path(), limits)
    }

    pub fn run(&self, program: &Program, job: &Job, input: &[u8]) -> Result<(Facts, Vec<u8>)> {
        self.sandbox.run(job, &program.rules, input, Company::Shared)
    }
}
