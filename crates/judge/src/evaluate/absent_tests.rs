//! Makes the inputs and answers that a package leaves out, and keeps them in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use knight_gen::support::files::{MAX_TEST_MIB, cleaned, read};
use knight_gen::support::terminal::{printable, shown};

use super::{Evaluator, Reference};
use crate::build::cache::{self, Entry};
use crate::error::{Error, Result, fail};
use crate::run::{Folders, Helper, Start};
use crate::sandbox::End;
use crate::task::{Recipe, Stored, StoredTest, TestSet};

/// In a cache entry, the file with what the program printed.
const PRINTED: &str = ".printed";

impl Evaluator<'_> {
    /// `set` with all its inputs and answers, and with each invalid test replaced by its fault.
    pub fn complete(&self, set: TestSet) -> Result<TestSet> {
        let mut set = self.with_valid_inputs(set)?;
        if set.faults.is_empty() {
            self.make_answers(&mut set)?;
        }
        Ok(set)
    }

    /// The same without making answers.
    pub fn with_valid_inputs(&self, mut set: TestSet) -> Result<TestSet> {
        self.make_inputs(&mut set)?;
        self.screen(set)
    }

    /// The entry that depends on `parts`. If there is none, `make` fills a folder for it.
    fn kept(&self, parts: &[&str], make: impl Fn(&Path) -> Result<Vec<u8>>) -> Result<Entry> {
        let (cache, key) =
            (&self.builder.cache, cache::key(parts.iter().map(|part| part.as_bytes())));
        if let Some(entry) = cache.get(&key) {
            return Ok(entry);
        }
        let draft = cache.draft()?;
        fs::write(draft.folder().join(PRINTED), make(&draft.folder())?)?;
        Ok(cache.put(&key, draft, None)?)
    }

    fn make_inputs(&self, set: &mut TestSet) -> Result<()> {
        if set.recipes.is_empty() {
            return Ok(());
        }
        let generators =
            self.pool.map(&self.task.generators, |tree| Helper::build(self.builder, tree));
        let generators = generators.into_iter().collect::<Result<Vec<_>>>()?;
        // One call may make several tests.
        let mut calls: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, test) in set.tests.iter().enumerate() {
            if let Some(Recipe { generator, arguments, file }) = set.recipes.get(&test.name) {
                calls.entry((*generator, arguments)).or_default().push((index, file.as_deref()));
            }
        }
        let made = self.pool.map(&Vec::from_iter(calls), |((generator, arguments), wanted)| {
            let entry = self.generate(&generators[*generator], arguments)?;
            wanted
                .iter()
                .map(|&(index, file)| Ok((index, self.store.keep(generated_input(&entry, file)?)?)))
                .collect::<Result<Vec<_>>>()
        });
        for inputs in made {
            for (index, input) in inputs? {
                set.tests[index].set_input(input);
            }
        }
        Ok(())
    }

    fn generate(&self, generator: &Helper, arguments: &[String]) -> Result<Entry> {
        self.kept(&["input", &generator.identity, &format!("{arguments:?}")], |folder| {
            let run = generator.run(
                arguments,
                &[],
                Some(Folders { readable: folder, writable: folder, scratch: None }),
                Start::Fresh,
            )?;
            if run.facts.end != End::Exited(0) {
                let call =
                    format!("{} {}", shown(&generator.path), printable(&arguments.join(" ")));
                fail!("the generator {} failed: {}", call.trim_end(), generator.ending(&run));
            }
            Ok(run.output)
        })
    }

    fn make_answers(&self, set: &mut TestSet) -> Result<()> {
        let Some(source) = self.task.answer_maker.as_ref().filter(|_| !set.unanswered.is_empty())
        else {
            return Ok(());
        };
        let context = format!("the answers come from {}", shown(&source.path));
        let blamed = |error| match error {
            Error::BadCall(message) => source.fault(message).within(&context),
            other => other.within(&context),
        };
        let reference = Reference::build(self, source).map_err(blamed)?;
        reference.check_against(self, set)?;
        let answers = self.pool.map(&set.tests, |test| {
            set.unanswered.contains(&test.name).then(|| self.answer(&reference, test))
        });
        for (test, answer) in set.tests.iter_mut().zip(answers) {
            if let Some(answer) = answer.transpose().map_err(blamed)? {
                test.set_answer(answer);
            }
        }
        Ok(())
    }

    fn answer(&self, reference: &Reference, test: &StoredTest) -> Result<Stored> {
        let parts = ["answer", &reference.identity(), test.digest()?];
        let entry = self.kept(&parts, |_| {
            Ok(reference.answer(&test.load()?, Start::Forked(End::Exited(0)), &|| false)?.0)
        })?;
        Ok(self.store.keep(read(&entry.folder.join(PRINTED), MAX_TEST_MIB)?)?)
    }
}

/// What a generator printed, or the file that it wrote, whose number may have zeros in front.
fn generated_input(entry: &Entry, file: Option<&str>) -> Result<Vec<u8>> {
    let name = Path::new(file.unwrap_or(PRINTED)).file_name().unwrap_or_default().to_string_lossy();
    match ["", "0", "00"]
        .map(|zeros| entry.folder.join(format!("{zeros}{name}")))
        .into_iter()
        .find(|path| path.is_file())
    {
        Some(path) => Ok(cleaned(&read(&path, MAX_TEST_MIB)?)),
        None => fail!("a generator did not write the file {name:?}"),
    }
}
