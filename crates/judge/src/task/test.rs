//! One test.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Stored;
use crate::build::cache;
use crate::compare::Comparison;
use crate::run::WorkingFolder;

/// What a package can set for a test.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub comparison: Comparison,
    /// For the solution.
    pub arguments: Vec<String>,
    pub working_folder: WorkingFolder,
    /// The name of the one output validator to use, where there are several.
    pub output_validator: Option<String>,
    pub output_validator_arguments: Vec<String>,
    /// The points from a testlib checker that mean a whole solution. Fewer are a share of the test's worth.
    pub full_points: Option<f64>,
    /// By the validator's name. The empty name stands for all.
    pub input_validator_arguments: BTreeMap<String, Vec<String>>,
}

/// One random draw of a generator program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// The same for the draws of one place in the source.
    pub site: u64,
    /// From 0 to `most`.
    pub value: u64,
    pub most: u64,
}

#[derive(Clone, Default)]
pub struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub settings: Arc<Settings>,
    /// For which a generator program printed the input.
    pub seed: Option<u64>,
    /// Those that it was given in place of its own.
    pub planned_draws: Vec<Draw>,
    /// A warm run of the reference made the answer.
    pub has_warm_answer: bool,
}

impl Test {
    pub fn new(name: String, input: Vec<u8>, answer: Vec<u8>, settings: &Arc<Settings>) -> Self {
        Self { name, input, answer, settings: settings.clone(), ..Self::default() }
    }
}

/// A test of a set, which is in memory only while it is used, unless it is small.
#[derive(Clone)]
pub struct StoredTest {
    pub name: String,
    pub settings: Arc<Settings>,
    input: Stored,
    answer: Stored,
    /// Of the three fields above, which do not change once it has been asked for.
    digest: OnceLock<String>,
}

impl From<Test> for StoredTest {
    fn from(Test { name, input, answer, settings, .. }: Test) -> Self {
        Self::new(name, Stored::Held(input), Stored::Held(answer), &settings)
    }
}

impl StoredTest {
    pub fn new(name: String, input: Stored, answer: Stored, settings: &Arc<Settings>) -> Self {
        Self { name, input, answer, settings: settings.clone(), digest: OnceLock::new() }
    }

    pub fn set_input(&mut self, input: Stored) {
        (self.input, self.digest) = (input, OnceLock::new());
    }

    pub fn set_answer(&mut self, answer: Stored) {
        (self.answer, self.digest) = (answer, OnceLock::new());
    }

    /// About its length.
    pub fn input_bytes(&self) -> u64 {
        self.input.len()
    }

    pub fn load(&self) -> Result<Test> {
        Ok(Test::new(self.name.clone(), self.input.load()?, self.answer.load()?, &self.settings))
    }

    /// The same only for tests that a solution and a checker cannot tell apart.
    pub fn digest(&self) -> Result<&str> {
        if let Some(known) = self.digest.get() {
            return Ok(known);
        }
        let Test { input, answer, .. } = self.load()?;
        let mut settings = (*self.settings).clone();
        settings.working_folder.files.clear();
        // Input validators keep their own record, in which their arguments count.
        settings.input_validator_arguments.clear();
        let (settings, files) =
            (format!("{settings:?}"), self.settings.working_folder.files.iter());
        let files = files.flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
        let digest = cache::key([&input, &answer, settings.as_bytes()].into_iter().chain(files));
        Ok(self.digest.get_or_init(|| digest))
    }
}
