//! From a source tree to a program that can be run.

mod attempt;
mod built;
pub mod cache;
mod compile;
mod includes;
mod inputs;
mod inspect;
mod java;
pub mod language;
mod program;
mod secrets;
mod staged;
mod template;
mod toolchain;
mod tree;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

pub use built::{Built, CompileErrors};
use cache::Cache;
pub use compile::Profile;
use compile::{BuildContext, Compiler};
use knight_gen::support::terminal::printable;
use language::{Fallback, Language, Languages};
pub use program::{Program, ProgramInfo, Renames};
use secrets::Secrets;
use staged::Staged;
use template::{Values, mentions};
use toolchain::Toolchain;
use tree::MAX_SOURCE_MIB;
pub use tree::SourceTree;

use crate::error::{Error, Result};
use crate::sandbox::{Access, Concurrency, End, JobLimits, Sandbox};

/// A build may leave words in this file, for `{run_flags}`.
const RUN_FLAGS: &str = "run-flags";
const TRIVIAL_LIMITS: JobLimits = JobLimits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory_kib: 256 << 10,
    output_bytes: 1 << 20,
};

/// Builds programs. Toolchains are looked for when first needed.
pub struct Builder {
    pub sandbox: Sandbox,
    pub languages: Languages,
    tools: BTreeMap<String, LanguageTools>,
    secrets: Secrets,
    announce: Box<dyn Fn(&str) + Sync>,
    pub cache: Cache,
}

/// What is found out once for each language.
#[derive(Default)]
struct LanguageTools {
    compiler: OnceLock<Result<Compiler>>,
    proof: OnceLock<Result<()>>,
}

impl Builder {
    /// `secrets` are the tests and solutions, which no program may read. `announce` tells the user
    /// of a one-off wait.
    pub fn new(
        sandbox: Sandbox,
        cache: Cache,
        languages: Languages,
        secrets: &[&Path],
        announce: Box<dyn Fn(&str) + Sync>,
    ) -> Result<Self> {
        let secrets = match sandbox.contained {
            true => Secrets::new(&[secrets, &[&cache.root]].concat()),
            false => Secrets::default(),
        };
        secrets.check_hidden_from(&Access::system())?;
        let tools = languages.0.keys().map(|key| (key.clone(), LanguageTools::default())).collect();
        Ok(Self { sandbox, languages, tools, secrets, announce, cache })
    }

    /// Builds `tree`. A rejection comes only from a toolchain that is known to work.
    pub fn build(&self, tree: &SourceTree, profile: Profile) -> Result<Built<Program<'_>>> {
        let Some(language) = tree.language(&self.languages) else {
            return Err(Error::MissingTool("the judge does not have its language".to_owned()));
        };
        if tree.is_too_large(&self.languages) {
            let message = format!("the source is larger than the limit of {MAX_SOURCE_MIB} MiB");
            return Ok(Built::Rejected(CompileErrors::new(message)));
        }
        let built = self.build_in(language, tree, profile)?;
        if let Built::Rejected(_) = built {
            self.prove(language)?;
        }
        Ok(built)
    }

    /// Shows that a right program builds and runs in a language, and returns the tool's version.
    /// This comes before any `CE` or `RE`, which a broken toolchain would cause too.
    pub fn prove(&self, language: &Language) -> Result<&str> {
        let version = &self.compiler(language)?.toolchain.version;
        self.tools[&language.key].proof.get_or_init(|| self.run_trivial(language)).clone()?;
        Ok(version)
    }

    fn context<'a>(&'a self, language: &'a Language) -> BuildContext<'a> {
        let Self { languages, sandbox, cache, secrets, announce, .. } = self;
        BuildContext { language, languages, sandbox, cache, secrets, announce }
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
            Compiler::new(self.context(language), toolchain)
        };
        self.tools[&language.key].compiler.get_or_init(find).as_ref().map_err(Error::clone)
    }

    fn build_in<'a>(
        &'a self,
        language: &'a Language,
        tree: &SourceTree,
        profile: Profile,
    ) -> Result<Built<Program<'a>>> {
        let staged = Staged::of(tree, language, &self.languages)?;
        if language.key == "python" && staged.texts().any(|text| inspect::asks_for_python_2(&text))
        {
            let message = "its #! line asks for Python 2, which the judge does not have";
            return Err(Error::MissingTool(message.to_owned()));
        }
        let mut renames = Renames::default();
        if let Some(main) =
            tree.main.as_ref().filter(|main| self.languages.of(&main.name).is_some())
        {
            renames.0.push((staged.main().to_owned(), main.name.to_string_lossy().into_owned()));
        }
        let compiler = self.compiler(language)?;
        let entry = match compiler.build(self.context(language), &staged, profile)? {
            Built::Ready(entry) => entry,
            Built::Rejected(errors) => {
                let messages = renames.apply(&errors.messages);
                return Ok(Built::Rejected(CompileErrors { messages, ..errors }));
            }
        };
        let toolchain = &compiler.toolchain;
        let run_flags = fs::read_to_string(entry.folder.join(RUN_FLAGS)).unwrap_or_default();
        let values = (staged.describe(toolchain.values.clone(), &language.run))
            .with_list("flags", compiler.flags(&Fallback::default()))
            .with_list("run_flags", run_flags.split_whitespace().map(String::from).collect())
            .with("dir", entry.folder.display());
        if is_library(language, &staged, &values, &entry.folder) {
            return Ok(Built::Rejected(CompileErrors::new(
                "error: this builds, but not into a program: it has no main function or main package",
            )));
        }

        renames.0.insert(0, (format!("{}/", entry.folder.display()), String::new()));
        let info = ProgramInfo {
            language,
            note: entry.note.clone(),
            named_input: staged.texts().find_map(|text| inspect::named_input(&text)),
            encoding: staged.encoding,
            withheld: toolchain.withheld.as_deref(),
            renames,
        };
        let access = toolchain.access.clone().reading([&entry.folder]);
        let rules = self.sandbox.rules(&access)?;
        Ok(Built::Ready(Program { info, access, rules, toolchain, values, _entry: entry }))
    }

    fn run_trivial(&self, language: &Language) -> Result<()> {
        let trivial = language.trivial.as_ref().and_then(|text| compile::sample(language, text));
        let Some(trivial) = trivial else { return Ok(()) };
        let complaint = match self.build_in(language, &trivial, Profile::Release)? {
            Built::Rejected(errors) => errors.messages,
            Built::Ready(program) => {
                let job = program.job(&[], TRIVIAL_LIMITS);
                let facts = self.sandbox.run(&job, &program.rules, &[], Concurrency::Shared)?.facts;
                if facts.end == End::Exited(0) {
                    return Ok(());
                }
                facts.stderr
            }
        };
        let first = complaint.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let flags = if language.added_flags.is_empty() { "" } else { " with these --flags" };
        let name = &language.name;
        Err(Error::Failed(format!(
            "even a trivial {name} program fails here{flags}: {}",
            printable(first)
        )))
    }
}

/// Whether a build in `folder` left nothing to start.
fn is_library(language: &Language, staged: &Staged, values: &Values, folder: &Path) -> bool {
    if mentions(&language.run, "{main_class}") {
        return !staged.texts().any(|text| text.contains("main"));
    }
    let start = PathBuf::from(values.text(&language.run[0]));
    let is_compiled = start.starts_with(folder) && !language.build.is_empty() && !language.forks;
    is_compiled && !tree::is_executable(&start)
}
