//! Builds staged files with one language's tools: its flags, its fallbacks and the cache.

use std::path::Path;
use std::sync::OnceLock;

use super::attempt::Attempt;
use super::built::{Built, CompileErrors};
use super::cache::{self, Cache, Draft, Entry};
use super::debug::DebugForm;
use super::headers::{Headers, Precompiled};
use super::includes::IncludeFolders;
use super::language::{Fallback, Language, Languages};
use super::secrets::Secrets;
use super::staged::Staged;
use super::template::mentions;
use super::toolchain::Toolchain;
use super::tree::SourceTree;
use crate::error::Result;
use crate::sandbox::Sandbox;

pub struct Compiler {
    pub toolchain: Toolchain,
    pub includes: IncludeFolders,
    pub shared: Option<Entry>,
    /// The language's flags, after those of its optional ones that work here.
    usual_flags: Vec<String>,
    /// From the command line and the environment. They come last, so that they win.
    added_flags: Vec<String>,
    /// Those of the language's speed flags that work here.
    speed_flags: Vec<String>,
    /// Those of the optional flags for a debug build that work here.
    debug_flags: OnceLock<Result<Vec<String>>>,
    headers: Headers,
}

/// What a program is built for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// As on a judge. Verdicts come only from these.
    Release,
    /// In the language's `debug` form, and with nothing that only serves speed.
    Debug,
    /// As for release, with hooks on a generator's random draws.
    Draws,
}

impl Profile {
    pub(super) fn debug_form(self, language: &Language) -> Option<&DebugForm> {
        language.debug.as_ref().filter(|_| self == Self::Debug)
    }
}

/// What a build works with.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub language: &'a Language,
    pub languages: &'a Languages,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub secrets: &'a Secrets,
    /// Tells the user of a one-off wait.
    pub announce: &'a (dyn Fn(&str) + Sync),
}

impl Compiler {
    pub fn new(context: BuildContext, toolchain: Toolchain) -> Result<Self> {
        let language = context.language;
        let mut shared = None;
        if mentions(language.env.values().chain(&language.build), "{shared}") {
            shared = Some(context.cache.shared(&cache::key([toolchain.fingerprint.as_bytes()]))?);
        }
        let mut includes = IncludeFolders::default();
        let usual_flags = includes.resolve(language, &language.flags);
        let mut added_flags = includes.resolve(language, &language.added_flags);
        added_flags.extend(includes.resolve_variables(language));
        let mut compiler = Self {
            toolchain,
            includes,
            shared,
            usual_flags,
            added_flags,
            speed_flags: Vec::new(),
            debug_flags: OnceLock::new(),
            headers: Default::default(),
        };

        let trivial = language.trivial.as_ref();
        let optional = compiler.working(context, &language.optional_flags, trivial)?;
        compiler.usual_flags.splice(..0, optional);
        // What the user's own flags and headers bring is not known to be safe with them.
        if let Some(speed) = language.speed.as_ref().filter(|_| compiler.added_flags.is_empty()) {
            let probe = speed.probe.as_ref().or(trivial);
            compiler.speed_flags = compiler.working(context, &speed.flags, probe)?;
        }
        Ok(compiler)
    }

    /// Those of `candidates` with which `probe` builds. The cache remembers them.
    fn working(
        &self,
        context: BuildContext,
        candidates: &[String],
        probe: Option<&String>,
    ) -> Result<Vec<String>> {
        let probe = probe.and_then(|text| sample(context.language, text));
        let Some(probe) = probe.filter(|_| !candidates.is_empty()) else {
            return Ok(candidates.to_vec());
        };
        let probe = Staged::of(&probe, context.language, context.languages)?;
        let flags = self.flags(&Fallback::default());
        let key = self.key(&probe, &("working", &context.language.build, candidates, &flags));
        if let Some(known) = context.cache.get(&key).and_then(|entry| entry.note) {
            return Ok(serde_json::from_str(&known)?);
        }
        let attempt =
            |extra: &[String]| self.attempt(context, &probe, [extra, &flags].concat(), None);

        let (working, proof) = match attempt(candidates)? {
            Built::Ready(proof) => (candidates.to_vec(), proof),
            Built::Rejected(_) => {
                // If nothing builds, the toolchain may yet be mended: that is not remembered.
                let Built::Ready(mut proof) = attempt(&[])? else { return Ok(Vec::new()) };
                let mut working = Vec::new();
                for flag in candidates {
                    let more = [&working[..], std::slice::from_ref(flag)].concat();
                    if let Built::Ready(draft) = attempt(&more)? {
                        (working, proof) = (more, draft);
                    }
                }
                (working, proof)
            }
        };
        let mut memo = context.cache.draft()?;
        memo.inputs = proof.inputs;
        context.cache.put(&key, memo, Some(serde_json::to_string(&working)?))?;
        Ok(working)
    }

    /// The flags of the first attempt, or of a fallback.
    pub fn flags(&self, fallback: &Fallback) -> Vec<String> {
        let usual = self.usual_flags.iter().filter(|flag| !fallback.without.contains(flag));
        usual.chain(&fallback.flags).chain(&self.added_flags).cloned().collect()
    }

    /// The flags that come with `staged` itself: for its extension, and for the folder it is from.
    fn own_flags(&self, language: &Language, staged: &Staged) -> Vec<String> {
        let extension = Path::new(staged.main()).extension().and_then(|own| own.to_str());
        let flags = extension.and_then(|extension| language.extension_flags.get(extension));
        let beside = language.includes.as_ref().zip(staged.origin.as_ref());
        let beside = beside.filter(|_| !self.includes.is_empty());
        let beside =
            beside.map(|(includes, folder)| format!("{}{}", includes.beside, folder.display()));
        flags.into_iter().flatten().cloned().chain(beside).collect()
    }

    pub(super) fn key(&self, staged: &Staged, recipe: &impl std::fmt::Debug) -> String {
        let recipe = format!("{} {:?} {recipe:?}", self.toolchain.fingerprint, staged.main());
        let files = staged.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        cache::key(files.chain([recipe.as_bytes()]))
    }

    /// The build of `staged`, or the errors of its first attempt.
    pub fn build(
        &self,
        context: BuildContext,
        staged: &Staged,
        profile: Profile,
    ) -> Result<Built<Entry>> {
        let language = context.language;
        let own_flags = self.own_flags(language, staged);
        let of_profile = self.flags_of(context, profile)?;
        let without = profile.debug_form(language).map_or(&[][..], |debug| &debug.without);
        let shared_flags = |fallback: &Fallback| {
            let usual = self.flags(fallback).into_iter().filter(|flag| !without.contains(flag));
            usual.chain(of_profile.iter().cloned()).collect::<Vec<_>>()
        };
        let flags = |fallback: &Fallback| [own_flags.clone(), shared_flags(fallback)].concat();
        let none = Fallback::default();
        let is_known = |it: &&Fallback| staged.known_fallback.as_ref() == Some(&it.note);
        let first = language.fallbacks.iter().find(is_known).unwrap_or(&none);
        let plain = flags(first);
        let extra = self.extra_flags(language, staged, profile);
        // A header that is new may stand before one that the last build read.
        let headers = self.includes.headers(context.secrets);
        let key = self.key(staged, &(language, &plain, extra, headers));
        if let Some(entry) = context.cache.get(&key) {
            return Ok(Built::Ready(entry));
        }
        let store = |draft, note| Ok(Built::Ready(context.cache.put(&key, draft, note)?));

        // A failure with the extra flags or the precompiled header is tried again without.
        let header = self.headers.for_sources(context, self, staged, profile, shared_flags(first));
        if !extra.is_empty() || header.is_some() {
            match self.attempt(context, staged, [extra, &plain].concat(), header.as_deref())? {
                Built::Ready(draft) => return store(draft, None),
                Built::Rejected(errors) if staged.is_mutant && !errors.lines().is_empty() => {
                    return Ok(Built::Rejected(errors));
                }
                Built::Rejected(_) => {}
            }
        }
        let errors = match self.attempt(context, staged, plain, None)? {
            Built::Ready(draft) => return store(draft, None),
            Built::Rejected(errors) if staged.is_mutant => return Ok(Built::Rejected(errors)),
            Built::Rejected(errors) => errors,
        };
        let attempt = |fallback: &Fallback| self.attempt(context, staged, flags(fallback), None);
        match first_that_builds(&language.fallbacks, &errors, attempt)? {
            Some((draft, fallback)) => store(draft, Some(fallback.note.clone())),
            None => Ok(Built::Rejected(errors)),
        }
    }

    /// The flags that every attempt in `profile` adds.
    fn flags_of(&self, context: BuildContext, profile: Profile) -> Result<Vec<String>> {
        let language = context.language;
        let Some(debug) = profile.debug_form(language) else {
            // They must not decide whether a source builds.
            let are_errors = self.flags(&Fallback::default()).iter().any(|flag| flag == "-Werror");
            return Ok(if are_errors { Vec::new() } else { language.warning_flags.clone() });
        };
        let probe = || self.working(context, &debug.optional_flags, language.trivial.as_ref());
        Ok([debug.flags.clone(), self.debug_flags.get_or_init(probe).clone()?].concat())
    }

    /// The flags for speed or for more checks, if they suit `staged`.
    fn extra_flags<'a>(
        &'a self,
        language: &'a Language,
        staged: &Staged,
        profile: Profile,
    ) -> &'a [String] {
        match profile.debug_form(language) {
            Some(DebugForm { checks: Some(checks), .. }) if checks.suit(staged) => &checks.flags,
            None if language.speed.as_ref().is_some_and(|speed| speed.suit(staged)) => {
                &self.speed_flags
            }
            _ => &[],
        }
    }

    fn attempt(
        &self,
        context: BuildContext,
        staged: &Staged,
        flags: Vec<String>,
        header: Option<&Precompiled>,
    ) -> Result<Built<Draft>> {
        Attempt { staged, command: &context.language.build, flags, header }.run(context, self)
    }
}

/// A program from the language's own row.
pub fn sample(language: &Language, text: &str) -> Option<SourceTree> {
    Some(SourceTree::text(&format!("solution.{}", language.extensions.first()?), text))
}

/// The first of `fallbacks` that mends `errors`. The telling ones go first, so that a slip which
/// none mends, the usual case, costs only those.
fn first_that_builds<'a>(
    fallbacks: &'a [Fallback],
    errors: &CompileErrors,
    attempt: impl Fn(&Fallback) -> Result<Built<Draft>>,
) -> Result<Option<(Draft, &'a Fallback)>> {
    if errors.was_stopped {
        return Ok(None);
    }
    let first_line = |errors: &CompileErrors| errors.first().map(|(_, line)| line.to_owned());
    let mut tried: Vec<_> = fallbacks.iter().map(|_| None).collect();
    let mut is_hopeless = false;
    for (fallback, tried) in fallbacks.iter().zip(&mut tried).filter(|(one, _)| one.telling) {
        let built = attempt(fallback)?;
        is_hopeless =
            matches!(&built, Built::Rejected(again) if first_line(again) == first_line(errors));
        *tried = Some(built);
        if !is_hopeless {
            break;
        }
    }
    for (fallback, tried) in fallbacks.iter().zip(tried) {
        let may_help =
            fallback.when.as_ref().map_or(!is_hopeless, |sign| errors.messages.contains(sign));
        if may_help && let Built::Ready(draft) = tried.map_or_else(|| attempt(fallback), Ok)? {
            return Ok(Some((draft, fallback)));
        }
    }
    Ok(None)
}
