//! Builds staged files with one language's tools: its flags, its fallbacks and the cache.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;

use super::attempt::{Attempt, Errors};
use super::cache::{self, Cache, Draft, Entry};
use super::includes::IncludeFolders;
use super::inspect::starts_by_including;
use super::language::{Fallback, Language};
use super::secrets::Secrets;
use super::source::Staged;
use super::template::mentions;
use super::toolchain::Toolchain;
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
    header: OnceLock<Option<Entry>>,
}

/// What a build works with.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub language: &'a Language,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub secrets: &'a Secrets,
    /// Tells the user of a one-off wait.
    pub announce: &'a (dyn Fn(&str) + Sync),
}

impl Compiler {
    pub fn new(bench: Bench, toolchain: Toolchain) -> Result<Self> {
        let language = bench.language;
        let shared = mentions(language.env.values().chain(&language.build), "{shared}")
            .then(|| bench.cache.shared(&cache::key([toolchain.fingerprint.as_bytes()])));
        let mut includes = IncludeFolders::default();
        let usual_flags = includes.resolve(language, &language.flags);
        let mut added_flags = includes.resolve(language, &language.added_flags);
        added_flags.extend(includes.resolve_variables(language));
        let mut compiler = Self {
            toolchain,
            includes,
            shared: shared.transpose()?,
            usual_flags,
            added_flags,
            speed_flags: Vec::new(),
            header: OnceLock::new(),
        };

        let trivial = language.trivial.as_ref();
        let optional = compiler.working(bench, &language.optional_flags, trivial)?;
        compiler.usual_flags.splice(..0, optional);
        // What the user's own flags and headers bring is not known to be safe with them.
        if let Some(speed) = language.speed.as_ref().filter(|_| compiler.added_flags.is_empty()) {
            let probe = speed.probe.as_ref().or(trivial);
            compiler.speed_flags = compiler.working(bench, &speed.flags, probe)?;
        }
        Ok(compiler)
    }

    /// Those of `candidates` with which `probe` builds. The cache remembers them.
    fn working(
        &self,
        bench: Bench,
        candidates: &[String],
        probe: Option<&String>,
    ) -> Result<Vec<String>> {
        let probe = probe.and_then(|text| Staged::sample(bench.language, text));
        let Some(probe) = probe.filter(|_| !candidates.is_empty()) else {
            return Ok(candidates.to_vec());
        };
        let flags = self.flags(&Fallback::default());
        let key = self.key(&probe, &("working", &bench.language.build, candidates, &flags));
        if let Some(known) = bench.cache.get(&key).and_then(|entry| entry.note) {
            return Ok(serde_json::from_str(&known)?);
        }
        let attempt =
            |extra: &[String]| self.attempt(bench, &probe, [extra, &flags].concat(), None);

        let mut working = candidates.to_vec();
        let mut proof = attempt(&working)?.ok();
        if proof.is_none() {
            working.clear();
            proof = attempt(&working)?.ok();
            for flag in candidates.iter().filter(|_| proof.is_some()).collect::<Vec<_>>() {
                working.push(flag.clone());
                match attempt(&working)? {
                    Ok(draft) => proof = Some(draft),
                    Err(_) => drop(working.pop()),
                }
            }
        }
        // If nothing builds, the toolchain may yet be mended.
        if let Some(proof) = proof {
            let mut memo = bench.cache.draft()?;
            memo.inputs = proof.inputs;
            bench.cache.put(&key, memo, Some(serde_json::to_string(&working)?))?;
        }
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

    fn key(&self, staged: &Staged, recipe: &impl std::fmt::Debug) -> String {
        let recipe = format!("{} {recipe:?}", self.toolchain.fingerprint);
        let files = staged.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        cache::key(files.chain([recipe.as_bytes()]))
    }

    /// The build of `staged`, or the errors of its first attempt.
    pub fn build(&self, bench: Bench, staged: &Staged) -> Result<Result<Entry, Errors>> {
        let language = bench.language;
        let own_flags = self.own_flags(language, staged);
        let flags = |fallback: &Fallback| [own_flags.clone(), self.flags(fallback)].concat();
        let plain = flags(&Fallback::default());
        // A header that is new may stand before one that the last build read.
        let headers = self.includes.headers(bench.secrets);
        let key = self.key(staged, &(language, &plain, &self.speed_flags, headers));
        if let Some(entry) = bench.cache.get(&key) {
            return Ok(Ok(entry));
        }
        let store = |draft, note| Ok(Ok(bench.cache.put(&key, draft, note)?));

        // A failure with the speed flags or the precompiled header is tried again without.
        let (speed, header) =
            (self.speed_flags_for(language, staged), self.header_for(bench, staged));
        if (!speed.is_empty() || header.is_some())
            && let Ok(draft) = self.attempt(bench, staged, [speed, &plain].concat(), header)?
        {
            return store(draft, None);
        }
        let errors = match self.attempt(bench, staged, plain, None)? {
            Ok(draft) => return store(draft, None),
            Err(errors) if errors.stopped => return Ok(Err(errors)),
            Err(errors) => errors,
        };
        let attempt = |fallback: &Fallback| self.attempt(bench, staged, flags(fallback), None);
        match first_that_builds(&language.fallbacks, &errors, attempt)? {
            Some((draft, fallback)) => store(draft, Some(fallback.note.clone())),
            None => Ok(Err(errors)),
        }
    }

    fn speed_flags_for(&self, language: &Language, staged: &Staged) -> &[String] {
        let words = language.speed.as_ref().map_or(&[][..], |speed| &speed.unless);
        let mut texts = staged.files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes));
        let is_unsafe = texts.any(|text| words.iter().any(|word| text.contains(word)));
        if is_unsafe { &[] } else { &self.speed_flags }
    }

    fn header_for(&self, bench: Bench, staged: &Staged) -> Option<&Entry> {
        let header = bench.language.header.as_ref().filter(|_| bench.cache.is_kept())?;
        if !staged.texts().all(|text| starts_by_including(&text, &header.name)) {
            return None;
        }
        let precompile = || {
            let forward = format!("#include_next <{}>\n", header.name);
            let staged = Staged::single(header.name.clone(), forward.into());
            let flags = self.flags(&Fallback::default());
            let key = self.key(&staged, &(&header.build, &flags));
            bench.cache.get(&key).or_else(|| {
                (bench.announce)(&format!(
                    "Precompiling <{}>, once for this compiler.",
                    header.name
                ));
                let attempt =
                    Attempt { staged: &staged, command: &header.build, flags, header: None };
                bench.cache.put(&key, attempt.run(bench, self).ok()?.ok()?, None).ok()
            })
        };
        self.header.get_or_init(precompile).as_ref()
    }

    fn attempt(
        &self,
        bench: Bench,
        staged: &Staged,
        flags: Vec<String>,
        header: Option<&Entry>,
    ) -> Result<Result<Draft, Errors>> {
        Attempt { staged, command: &bench.language.build, flags, header }.run(bench, self)
    }
}

/// The first of `fallbacks` that mends `errors`. The telling ones go first, so that a slip which
/// none mends, the usual case, costs only those.
fn first_that_builds<'a>(
    fallbacks: &'a [Fallback],
    errors: &Errors,
    attempt: impl Fn(&Fallback) -> Result<Result<Draft, Errors>>,
) -> Result<Option<(Draft, &'a Fallback)>> {
    let mut tried: Vec<_> = fallbacks.iter().map(|_| None).collect();
    let mut is_hopeless = false;
    for (fallback, tried) in fallbacks.iter().zip(&mut tried).filter(|(one, _)| one.telling) {
        let outcome = tried.insert(attempt(fallback)?);
        is_hopeless = outcome.as_ref().is_err_and(|again| again.first() == errors.first());
        if !is_hopeless {
            break;
        }
    }
    for (fallback, tried) in fallbacks.iter().zip(tried).filter(|_| !is_hopeless) {
        if let Ok(draft) = tried.map_or_else(|| attempt(fallback), Ok)? {
            return Ok(Some((draft, fallback)));
        }
    }
    Ok(None)
}
