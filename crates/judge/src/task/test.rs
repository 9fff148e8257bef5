//! One test in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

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

#[derive(Clone, Default)]
pub struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub settings: Arc<Settings>,
    /// A warm run of the reference made the answer.
    pub has_warm_answer: bool,
    /// Of the three fields above, which do not change once it has been asked for.
    digest: OnceLock<String>,
}

impl Test {
    pub fn new(name: String, input: Vec<u8>, answer: Vec<u8>, settings: &Arc<Settings>) -> Self {
        Self {
            name,
            input,
            answer,
            settings: settings.clone(),
            has_warm_answer: false,
            digest: OnceLock::new(),
        }
    }

    /// The same only for tests that a solution and a checker cannot tell apart.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| {
            let mut settings = (*self.settings).clone();
            settings.working_folder.files.clear();
            // Input validators keep their own record, in which their arguments count.
            settings.input_validator_arguments.clear();
            let (settings, files) =
                (format!("{settings:?}"), self.settings.working_folder.files.iter());
            let files =
                files.flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
            cache::key([&self.input, &self.answer, settings.as_bytes()].into_iter().chain(files))
        })
    }
}
