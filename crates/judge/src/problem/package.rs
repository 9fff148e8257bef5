//! Reads an ICPC problem package, which is untrusted.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use knight_gen::files::{Links, Pair, pair_up, read_text, walk};
use knight_gen::package::{KEYWORD_PREFIX, OUTPUT_VALIDATOR};
use knight_gen::terminal::shown;

use super::metadata::{self, Group, Metadata, words};
use super::{Overrides, OwnTests, Problem, Settings, expectation, remark_on};
use crate::build::{Source, cache};
use crate::compare::{Comparison, TokenRules};

const UNSUPPORTED_FOLDERS: [(&str, &str); 3] = [
    ("include", "included files"),
    ("static_validator", "static validators"),
    ("graders", "graders"),
];

/// The folders in which a file that looks like a test is none.
const OTHER_PARTS: [&str; 9] = [
    "attachments",
    "generators",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "problem_statement",
    "statement",
    "submissions",
];
/// The [`cache::key`] of the output validator in packages from 0.1.0. It overlooks a CR within a
/// line, so the judge's own comparison takes its place too.
const FIRST_OUTPUT_VALIDATOR: &str = "6d1c61cae204a14e62b0d597f9579537";

pub fn is_package(root: &Path) -> bool {
    ["problem.yaml", "data/secret", "data/sample"].iter().any(|part| root.join(part).exists())
}

struct Package<'a> {
    root: &'a Path,
    /// Sorted. Listed once, with every link checked. Nothing is read that this listing has not passed.
    files: Vec<PathBuf>,
    metadata: Metadata,
    constants: Vec<(String, String)>,
}

/// Fills in `problem`, and returns the limits that the package states.
pub fn read(root: &Path, problem: &mut Problem) -> Result<Overrides> {
    let mut files = walk(root, Links::Inside, &["__pycache__"])?.whole()?;
    files.sort();
    let path = root.join("problem.yaml");
    let metadata: Metadata = metadata::read(&path, &[])?;
    let mut limits = metadata
        .check_supported()
        .and_then(|()| metadata.limits())
        .with_context(|| shown(&path))?;
    let package = Package { root, files, constants: metadata.constants(), metadata };
    package.check_supported()?;
    limits.time = limits.time.map_or_else(|| package.time_limit_beside(), |time| Ok(Some(time)))?;

    let keywords = words(&package.metadata.keywords);
    problem.generator =
        keywords.iter().find_map(|word| knight_gen::generator(word.strip_prefix(KEYWORD_PREFIX)?));
    problem.input_validators =
        [package.programs("input_validators"), package.programs("input_format_validators")]
            .concat();
    problem.output_validators = package.output_validators()?;
    let is_custom = !problem.output_validators.is_empty();
    problem.notes.extend(package.remarks(problem));

    // The validators that `gen package` ships do what the judge does without starting a process.
    let shipped = problem.generator.map_or(Vec::new(), |generator| generator.assets().files);
    problem.input_validators.retain(|validator| {
        !only_text(validator).is_some_and(|own| shipped.iter().any(|(_, text)| *text == own))
    });
    if let [only] = &problem.output_validators[..]
        && let Some(text) = only_text(only)
        && (text == OUTPUT_VALIDATOR || cache::key([text.as_bytes()]) == FIRST_OUTPUT_VALIDATOR)
    {
        problem.output_validators.clear();
    }

    let mut groups = Groups { package: &package, is_custom, known: HashMap::new() };
    problem.settings = groups.of(&root.join("data/secret"))?.1;
    let with_settings = |pair: Pair| groups.of_test(&pair.input).map(|settings| (pair, settings));
    problem.own_tests = OwnTests::Package(
        package.pairs(&mut problem.notes)?.into_iter().map(with_settings).collect::<Result<_>>()?,
    );

    let submissions =
        package.programs("submissions").into_iter().filter(|folder| folder.path.is_dir());
    let submissions = submissions.flat_map(|folder| package.programs_in(&folder.path)).collect();
    problem.submissions =
        expectation::of(root, submissions, package.metadata.is_legacy(), &mut problem.notes)?;
    Ok(limits)
}

/// The text of a program that has one file.
fn only_text(source: &Source) -> Option<String> {
    let files =
        if source.files.is_empty() { std::slice::from_ref(&source.path) } else { &source.files };
    let [only] = files else { return None };
    read_text(only, 1).ok()
}

impl Package<'_> {
    fn under(&self, folder: impl AsRef<Path>) -> impl Iterator<Item = &PathBuf> {
        let start = self.files.partition_point(|file| file <= folder.as_ref());
        self.files[start..].iter().take_while(move |file| file.starts_with(&folder))
    }

    fn check_supported(&self) -> Result<()> {
        for (folder, what) in UNSUPPORTED_FOLDERS {
            if self.under(self.root.join(folder)).next().is_some() {
                bail!("{}: {what} are not supported", shown(&self.root.join(folder)));
            }
        }
        let is_attachment =
            |folder: &&Path| folder.extension().is_some_and(|extension| extension == "files");
        let data =
            self.under(self.root.join("data")).filter_map(|file| file.strip_prefix(self.root).ok());
        match data.flat_map(|file| file.ancestors().skip(1)).find(is_attachment) {
            Some(folder) => bail!("{}: tests with extra files are not supported", shown(folder)),
            None => Ok(()),
        }
    }

    /// What is missing, and what is there but plays no part.
    fn remarks(&self, problem: &Problem) -> Vec<String> {
        let lacks = |folder: &str| self.under(self.root.join(folder)).next().is_none();
        let remarks = [
            (!self.root.join("problem.yaml").exists(), "the package has no problem.yaml"),
            (problem.input_validators.is_empty(), "the package has no input validator"),
            (lacks("submissions/accepted"), "the package has no accepted submission"),
            (
                problem.output_validators.is_empty() && !lacks("output_validators"),
                "output_validators is not used without `validation: custom` in problem.yaml",
            ),
        ];
        (remarks.iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned()))
            .chain(self.stray_test().map(|file| {
                format!(
                    "tests outside data/sample and data/secret, such as {}, are not run",
                    shown(&file)
                )
            }))
            .chain(
                self.metadata
                    .unknown_keys()
                    .map(|key| format!("problem.yaml has the unknown key {key:?}")),
            )
            .collect()
    }

    /// The legacy format has no time limit, so DOMjudge's files hold it.
    fn time_limit_beside(&self) -> Result<Option<std::time::Duration>> {
        for name in [".timelimit", "domjudge-problem.ini"] {
            let path = self.root.join(name);
            if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                let text = read_text(&path, 1)?;
                let setting = text.lines().find_map(|line| {
                    line.trim().strip_prefix("timelimit")?.trim().strip_prefix('=')
                });
                if let Some(limit) =
                    if name == ".timelimit" { Some(text.as_str()) } else { setting }
                {
                    return metadata::time_limit(limit).map(Some).with_context(|| shown(&path));
                }
            }
        }
        Ok(None)
    }

    fn program(&self, path: PathBuf) -> Source {
        Source {
            files: self.under(&path).cloned().collect(),
            path,
            constants: self.constants.clone(),
        }
    }

    /// Each file or folder directly in `folder`.
    fn programs_in(&self, folder: &Path) -> Vec<Source> {
        let child =
            |file: &PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
        let children: BTreeSet<PathBuf> = self.under(folder).filter_map(child).collect();
        children.into_iter().map(|child| self.program(child)).collect()
    }

    fn programs(&self, folder: &str) -> Vec<Source> {
        self.programs_in(&self.root.join(folder))
    }

    fn output_validators(&self) -> Result<Vec<Source>> {
        let (wanted, several) =
            (self.metadata.wants_custom_validation(), self.programs("output_validators"));
        Ok(match &self.programs("output_validator")[..] {
            [] if wanted && several.is_empty() => {
                bail!("problem.yaml asks for a custom output validator, but there is none")
            }
            [] if wanted || !self.metadata.is_legacy() => several,
            [] => Vec::new(),
            [only] if only.path.is_dir() => vec![only.clone()],
            _ => vec![self.program(self.root.join("output_validator"))],
        })
    }

    /// The name of the folder under `data` that `file` lies in, in lower case.
    fn group_of(&self, file: &Path) -> Option<String> {
        let folder = file.parent()?.strip_prefix(self.root.join("data")).ok()?;
        Some(folder.iter().next()?.to_string_lossy().to_lowercase())
    }

    /// The tests. A file among them that looks like part of one, and is not, is an error or a note.
    fn pairs(&self, notes: &mut Vec<String>) -> Result<Vec<Pair>> {
        let data = self.root.join("data");
        let is_in =
            |file: &PathBuf, group: &str| self.group_of(file).is_some_and(|own| own == group);
        let judged =
            self.under(&data).filter(|file| is_in(file, "sample") || is_in(file, "secret"));
        let mut found = pair_up(&data, &judged.cloned().collect::<Vec<_>>())?;
        // A sample may be there only to be shown.
        let (secret, samples): (Vec<_>, Vec<_>) =
            found.orphans.into_iter().partition(|file| is_in(file, "secret"));
        if let Some(remark) = remark_on(&secret, "has no input") {
            bail!(remark);
        }
        notes.extend(remark_on(&samples, "has no input"));
        // A sample's `.out` file is the output to show.
        found
            .unused
            .retain(|file| is_in(file, "secret") || file.extension().is_none_or(|e| e != "out"));
        notes.extend(remark_on(&found.unused, "is not used: its input has another answer file"));
        notes.extend(remark_on(&found.unplaced, "is neither input nor answer by its name"));
        found
            .pairs
            .sort_by_cached_key(|pair| (is_in(&pair.input, "secret"), PathBuf::from(&pair.name)));
        Ok(found.pairs)
    }

    /// An input outside the folders that the format has for it.
    fn stray_test(&self) -> Option<PathBuf> {
        let is_outside = |file: &&PathBuf| match self.group_of(file) {
            Some(group) => {
                !["sample", "secret", "bad"].contains(&&*group)
                    && !group.starts_with("invalid")
                    && !group.starts_with("valid_")
            }
            None => !OTHER_PARTS.iter().any(|part| file.starts_with(self.root.join(part))),
        };
        let mut outside = self.files.iter().filter(is_outside);
        let is_input = |file: &&PathBuf| {
            pair_up(self.root, std::slice::from_ref(file))
                .is_ok_and(|found| !found.pairs.is_empty())
        };
        outside.find(is_input).cloned()
    }
}

/// The settings of each folder of tests, which inherit from the folder above.
struct Groups<'a> {
    package: &'a Package<'a>,
    is_custom: bool,
    known: HashMap<PathBuf, (Group, Arc<Settings>)>,
}

impl Groups<'_> {
    fn of(&mut self, folder: &Path) -> Result<(Group, Arc<Settings>)> {
        if !self.known.contains_key(folder) {
            let above = folder.parent().filter(|_| folder != self.package.root.join("data"));
            let parent = above.map(|above| self.of(above)).transpose()?.map(|(group, _)| group);
            let current = folder.join("test_group.yaml");
            let file = if current.exists() { current } else { folder.join("testdata.yaml") };
            self.known.insert(folder.to_owned(), self.refined(&parent.unwrap_or_default(), &file)?);
        }
        Ok(self.known[folder].clone())
    }

    fn of_test(&mut self, input: &Path) -> Result<Arc<Settings>> {
        let (group, settings) = self.of(input.parent().context("a test lies in a folder")?)?;
        let own = input.with_extension("yaml");
        Ok(if own.exists() { self.refined(&group, &own)?.1 } else { settings })
    }

    fn refined(&self, parent: &Group, file: &Path) -> Result<(Group, Arc<Settings>)> {
        let group = metadata::read::<Group>(file, &self.package.constants)?.inheriting(parent);
        let own = group.output_validator_args.iter().flat_map(words);
        let flags: Vec<String> =
            words(&self.package.metadata.validator_flags).into_iter().chain(own).collect();
        let origin = || shown(if file.exists() { file } else { Path::new("problem.yaml") });
        let comparison = match self.is_custom {
            true => Comparison::Lines,
            false => Comparison::Tokens(TokenRules::parse(&flags).with_context(origin)?),
        };
        let settings = Settings {
            comparison,
            arguments: group.args.iter().flat_map(words).collect(),
            output_validator_arguments: flags,
            input_validator_arguments: group.input_validator_arguments(),
        };
        Ok((group, Arc::new(settings)))
    }
}
