//! Precompiles the headers that sources start with.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::attempt::Attempt;
use super::cache::Entry;
use super::compile::{BuildContext, Compiler, Profile};
use super::includes::is_header;
use super::inspect::leading_includes;
use super::memo::Memo;
use super::staged::Staged;

/// Precompiling a list of headers costs about as much as it saves in this many builds.
const BUILDS_BEFORE_A_LIST: u32 = 3;

pub struct Precompiled {
    pub entry: Entry,
    /// Has a build use it.
    pub flag: String,
}

#[derive(Default)]
pub struct Headers {
    /// By key. A build goes without one that is still being made.
    made: Mutex<HashMap<String, Option<Arc<Precompiled>>>>,
    /// How many builds have started with each list.
    uses: OnceLock<Option<Memo<u32>>>,
}

impl Headers {
    /// The language's large header, or else a list of headers that has often been seen.
    pub fn for_sources(
        &self,
        context: BuildContext,
        compiler: &Compiler,
        sources: &Staged,
        profile: Profile,
        mut flags: Vec<String>,
    ) -> Option<Arc<Precompiled>> {
        let header = context.language.header.as_ref().filter(|_| context.cache.is_kept())?;
        let texts: Vec<_> = sources.texts().collect();
        let lists: Vec<_> = texts.iter().map(|text| leading_includes(text)).collect();
        let is_large = lists.iter().all(|list| list.first() == Some(&&*header.name));
        let text = match &lists[..] {
            _ if is_large => format!("#include_next <{}>\n", header.name),
            [list]
                if !list.is_empty()
                    && profile != Profile::Debug
                    && compiler.includes.is_empty() =>
            {
                list.iter().map(|name| format!("#include <{name}>\n")).collect()
            }
            _ => return None,
        };
        let mut staged = Staged::single(header.name.clone(), text.into());
        let mut purpose = "";
        if let Some(debug) = profile.debug_form(context.language) {
            let mut files = debug.files().ok()?;
            files.retain(|(name, _)| is_header(name.as_ref()));
            staged.add_ours(files);
            flags.extend(debug.checks.iter().flat_map(|checks| checks.flags.clone()));
            purpose = " for debug builds";
        }
        let key = compiler.key(&staged, &(&header.build, &flags));
        if !is_large && self.count_use(context, &key) <= BUILDS_BEFORE_A_LIST {
            return None;
        }
        let mut made = self.made.lock().unwrap();
        if let Some(known) = made.get(&key) {
            return known.clone();
        }
        made.insert(key.clone(), None);
        let kept = context.cache.get(&key);
        // Finding a kept one is quick enough for the other builds to wait.
        let made = kept.is_some().then_some(made);
        let entry = kept.or_else(|| {
            if is_large {
                (context.announce)(&format!(
                    "Precompiling <{}>{purpose}, once for this compiler.",
                    header.name
                ));
            }
            let attempt = Attempt { staged: &staged, command: &header.build, flags, header: None };
            context.cache.put(&key, attempt.run(context, compiler).ok()?.ready()?, None).ok()
        })?;
        let flag = match is_large {
            true => format!("-I{}", entry.folder.display()),
            false => format!("-include{}", entry.folder.join(&header.name).display()),
        };
        let precompiled = Some(Arc::new(Precompiled { entry, flag }));
        made.unwrap_or_else(|| self.made.lock().unwrap()).insert(key, precompiled.clone());
        precompiled
    }

    fn count_use(&self, context: BuildContext, key: &str) -> u32 {
        let Some(uses) =
            self.uses.get_or_init(|| Memo::open(context.cache, "lists of headers").ok())
        else {
            return 0;
        };
        let count = uses.get(key).map_or(0, |known| known.result).saturating_add(1);
        uses.put(key, count);
        count
    }
}
