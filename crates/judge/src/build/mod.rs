//! From a source tree to a program that can be run.

mod attempt;
mod built;
pub mod cache;
mod compile;
mod debug;
mod draws;
mod headers;
mod includes;
mod inputs;
mod inspect;
mod java;
mod kotlin;
pub mod language;
pub mod memo;
mod program;
mod python_2;
mod secrets;
mod staged;
mod template;
mod toolchain;
mod tree;
mod warm;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

pub use built::{Built, CompileErrors};
use cache::{Cache, Entry};
pub use compile::Profile;
use compile::{BuildContext, Compiler};
pub use debug::DebugForm;
pub use draws::MARK as DRAWS_MARK;
pub use includes::is_header;
pub use inspect::{end_of_leading_includes, included, named_input};
use knight_gen::support::terminal::printable;
use language::{Fallback, Language, Languages, SCRIPTS};
pub use program::{OwnSource, Program, ProgramInfo, Renames};
use secrets::Secrets;
use staged::Staged;
pub use template::Values;
use template::mentions;
use toolchain::Toolchain;
pub use tree::{
    BUILD_FOLDERS, Changes, MAX_SOURCE_MIB, MadeFor, Reach, SourceTree, is_called, is_leftover,
};
pub use warm::WarmForm;

use crate::error::{Error, Result, refuse};
use crate::sandbox::{Access, Concurrency, End, JobLimits, Sandbox};

/// A build may leave words in this file, for `{run_flags}`.
const RUN_FLAGS: &str = "run-flags";
const MESSAGES_WITHHELD: &str = "error: it does not build; the messages are not shown, as it uses a file from outside the package";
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
    state: OnceLock<String>,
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
        if let Some(limit) = tree.exceeded_limit(&self.languages) {
            let message = format!("the source is larger than the limit of {limit}");
            return Ok(Built::Rejected(CompileErrors::new(message)));
        }
        let staged = self.staged(tree, language, profile)?;
        python_2::check_first_line(language, &staged)?;

        let is_for_contest = tree.made_for == MadeFor::Contest;
        let mut not_in_contest_form = None;
        if let Some(form) = self.languages.contest_form_of(language).filter(|_| is_for_contest) {
            let name = &form.name;
            not_in_contest_form = Some(match self.build_in(form, tree, &staged, profile) {
                Ok(Built::Ready(program)) if self.prove(form).is_ok() => {
                    return Ok(Built::Ready(program));
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(Error::MissingTool(_)) => format!("{name}, which is not installed"),
                Ok(Built::Rejected(_)) => format!("{name}, which lacks something that it needs"),
                _ => format!("{name}, which does not work here"),
            });
        }
        match self.build_in(language, tree, &staged, profile)? {
            Built::Ready(mut program) => {
                program.info.not_in_contest_form = not_in_contest_form;
                Ok(Built::Ready(program))
            }
            Built::Rejected(errors) => {
                if is_for_contest {
                    python_2::check_errors(language, &errors)?;
                }
                self.prove(language)?;
                Ok(Built::Rejected(match tree.reach {
                    Reach::Package => errors,
                    _ => CompileErrors::new(MESSAGES_WITHHELD),
                }))
            }
        }
    }

    /// The files of `tree`, with those that `profile` adds.
    fn staged(&self, tree: &SourceTree, language: &Language, profile: Profile) -> Result<Staged> {
        let mut staged = Staged::of(tree, language, &self.languages)?;
        if let Some(debug) = profile.debug_form(language) {
            staged.add_ours(debug.files().map_err(Error::bad_call)?);
        }
        if let Some(hooks) = language.draws.filter(|_| profile == Profile::Draws) {
            hooks.add_to(&mut staged);
        }
        if let Some(entry) = &tree.entry_point
            && mentions(language.build.iter().chain(&language.run), "{main}")
            && !Path::new(staged.main()).ends_with(entry)
        {
            refuse!("its entrypoint {entry:?} is none of its files");
        }
        Ok(staged)
    }

    /// Shows that a right program builds and runs in a language, and returns the tool's version.
    /// This comes before any `CE` or `RE`, which a broken toolchain would cause too.
    pub fn prove(&self, language: &Language) -> Result<&str> {
        let version = &self.compiler(language)?.toolchain.version;
        self.tools[&language.key].proof.get_or_init(|| self.run_trivial(language)).clone()?;
        Ok(version)
    }

    /// Changes with a language's tools, and with the libraries and headers that its programs can use.
    pub fn state_of_tools(&self, language: &Language) -> Result<&str> {
        let Compiler { toolchain, includes, .. } = self.compiler(language)?;
        Ok(self.tools[&language.key].state.get_or_init(|| {
            let headers = includes.headers(&self.secrets).iter().cloned();
            let (files, _) = inputs::state(&toolchain.library_files().chain(headers).collect());
            cache::key([toolchain.fingerprint.as_bytes(), toolchain.located.as_bytes(), &files])
        }))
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
        staged: &Staged,
        profile: Profile,
    ) -> Result<Built<Program<'a>>> {
        let mut renames = Renames::default();
        if let Some(main) = tree.main.as_ref().filter(|_| !language.extensions.is_empty()) {
            renames
                .0
                .push((staged.first_source().to_owned(), main.name.to_string_lossy().into_owned()));
        }
        let compiler = self.compiler(language)?;
        let entry = match compiler.build(self.context(language), staged, profile)? {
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
        if is_library(language, staged, &values, &entry.folder) {
            return Ok(Built::Rejected(CompileErrors::new(
                "error: this builds, but not into a program: it has no main function or main package",
            )));
        }

        renames.0.insert(0, (format!("{}/", entry.folder.display()), String::new()));
        let info = ProgramInfo {
            language,
            note: entry.note.clone(),
            sources: if tree.reach == Reach::Package { staged.own_sources() } else { Vec::new() }
                .into(),
            warnings: fs::read_to_string(entry.folder.join(attempt::WARNINGS)).unwrap_or_default(),
            main_class: mentions(&language.run, "{main_class}")
                .then(|| values.text("{main_class}")),
            encoding: staged.encoding,
            withheld: toolchain.withheld.as_deref(),
            renames,
            identity: identity(&entry, &values.command(&language.run), toolchain),
            not_in_contest_form: None,
        };
        let access = toolchain.access.clone().reading([&entry.folder]);
        let rules = self.sandbox.rules(&access)?;
        let (has_own_files, debug) = (staged.has_other_files, profile.debug_form(language));
        let warm =
            language.warm.as_ref().filter(|form| profile != Profile::Debug && form.suits(staged));
        Ok(Built::Ready(Program {
            warm,
            info,
            access,
            rules,
            toolchain,
            values,
            entry,
            debug,
            has_own_files,
        }))
    }

    fn run_trivial(&self, language: &Language) -> Result<()> {
        let trivial = language.trivial.as_ref().and_then(|text| compile::sample(language, text));
        let Some(trivial) = trivial else { return Ok(()) };
        let staged = Staged::of(&trivial, language, &self.languages)?;
        let complaint = match self.build_in(language, &trivial, &staged, Profile::Release)? {
            Built::Rejected(errors) => errors.messages,
            Built::Ready(program) => {
                let job = program.job(&[], TRIVIAL_LIMITS);
                let facts = self.sandbox.run(&job, &program.rules, Concurrency::Shared)?.facts;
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

/// The command holds the build's folder, which is named after all that went into it.
fn identity(entry: &Entry, command: &[String], toolchain: &Toolchain) -> String {
    cache::key([format!("{} {command:?} {:?}", entry.checksum, toolchain.env).as_bytes()])
}

/// Whether a build in `folder` left nothing to start.
fn is_library(language: &Language, staged: &Staged, values: &Values, folder: &Path) -> bool {
    if mentions(&language.run, "{main_class}") {
        return !staged.texts().any(|text| text.contains("main"));
    }
    let start = PathBuf::from(values.text(&language.run[0]));
    let is_compiled =
        start.starts_with(folder) && !language.build.is_empty() && language.key != SCRIPTS;
    is_compiled && !tree::is_executable(&start)
}
