//! The tests of a package, and how to make those that are absent.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::support::files::{MAX_TESTS, Pair};
use knight_gen::support::terminal::{shown, spelled};

use super::descriptor::{Element, Package, all, attribute, first, number, text};
use crate::run::WorkingFolder;
use crate::task::test_set::ListedTest;
use crate::task::{Recipe, Settings, Task, ValidatorTest, is_file_name};

pub struct PolygonTest {
    pub listed: ListedTest,
    pub group: Option<String>,
    pub points: Option<f64>,
}

/// Those of every test. Only a problem with plain answers can have named files.
pub fn settings(judging: Element, has_plain_answers: bool) -> Result<Settings> {
    let file = |key, stream| {
        let name = attribute(judging, key).filter(|&name| name != stream && has_plain_answers);
        ensure!(name.is_none_or(is_file_name), "{key} is not the name of a file");
        Ok(name.map(String::from))
    };
    let (input_file, output_file) = (file("input-file", "stdin")?, file("output-file", "stdout")?);
    Ok(Settings {
        working_folder: WorkingFolder { input_file, output_file, ..WorkingFolder::default() },
        ..Settings::default()
    })
}

fn with_validator_arguments(
    settings: &Settings,
    testset: Option<&str>,
    group: Option<&str>,
) -> Arc<Settings> {
    let options = [("--testset", testset), ("--group", group)];
    let words = options.into_iter().filter_map(|(option, value)| Some([option, value?]));
    let arguments = words.flatten().map(String::from).collect();
    Arc::new(Settings {
        input_validator_arguments: [(String::new(), arguments)].into(),
        ..settings.clone()
    })
}

/// Adds the generators that the absent tests need to `task`.
pub fn read(package: &Package, testset: Element, task: &mut Task) -> Result<Vec<PolygonTest>> {
    let described = all(testset, "tests/test");
    let count =
        number("test-count", text(testset, "test-count"))?.unwrap_or(0).max(described.len());
    ensure!(count <= MAX_TESTS, "it has more than {MAX_TESTS} tests");
    let mut tests = Vec::new();
    for index in 0..count {
        let value = |name| described.get(index).and_then(|&test| attribute(test, name));
        let input = package.test_file(testset, "input-path-pattern", index + 1)?;
        let answer = package.test_file(testset, "answer-path-pattern", index + 1)?;
        let recipe = match value("cmd") {
            _ if input.is_file() => None,
            Some(command) => Some(recipe(package, command, value("from-file"), task)?),
            None => bail!("{} is absent, and no generator makes it", shown(&input)),
        };
        // A generator may print another input here than where the answer was made.
        let answer = Some(answer).filter(|answer| answer.is_file() && recipe.is_none());
        let name = spelled(input.file_name().unwrap_or_default().as_ref());
        let settings =
            with_validator_arguments(&task.settings, attribute(testset, "name"), value("group"));
        let is_sample = value("sample") == Some("true");
        tests.push(PolygonTest {
            listed: ListedTest { pair: Pair { name, input, answer }, settings, recipe, is_sample },
            group: value("group").map(String::from),
            points: number("points", value("points"))?,
        });
    }
    let mut names: Vec<_> = tests.iter().map(|test| &test.listed.pair.name).collect();
    names.dedup();
    if names.len() < tests.len() {
        for (number, test) in (1..).zip(&mut tests) {
            test.listed.pair.name = format!("{number}");
        }
    }
    Ok(tests)
}

/// Only blanks and double quotes mean anything in a command: `#` and `\` are a grid's letters.
fn words(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = command.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

fn recipe(package: &Package, command: &str, file: Option<&str>, task: &mut Task) -> Result<Recipe> {
    let words = words(command);
    let (name, arguments) = words.split_first().context("a test has an empty command")?;
    let executables = all(package.problem, "files/executables/executable");
    let called = |stem: Option<&OsStr>| {
        executables.iter().find_map(|&executable| {
            let path = first(executable, "source")?.attribute("path")?;
            (Path::new(path).file_stem() == stem).then_some((executable, path))
        })
    };
    // A command may give the name with `.exe`.
    let found = called(Some(name.as_ref())).or_else(|| called(Path::new(name).file_stem()));
    let (executable, path) = found.with_context(|| format!("it has no generator {name:?}"))?;
    let known = task.generators.iter().position(|generator| generator.path.ends_with(path));
    if known.is_none() {
        task.generators.push(package.printing_program(executable)?);
    }
    let generator = known.unwrap_or(task.generators.len() - 1);
    Ok(Recipe { generator, arguments: arguments.to_vec(), file: file.map(String::from) })
}

/// The tests that come with the validator and the checker.
pub fn validator_tests(package: &Package, settings: &Settings) -> Result<Vec<ValidatorTest>> {
    let mut tests = Vec::new();
    let of_checker = all(package.problem, "assets/checker/testset");
    for testset in
        all(package.problem, "assets/validators/validator/testset").into_iter().chain(of_checker)
    {
        for (number, test) in (1..).zip(all(testset, "tests/test")) {
            let file = |name| {
                text(testset, name).map(|_| package.test_file(testset, name, number)).transpose()
            };
            let verdict = test.attribute("verdict").unwrap_or_default().to_lowercase();
            tests.push(ValidatorTest {
                is_sample: false,
                input: package.test_file(testset, "input-path-pattern", number)?,
                answer: file("answer-path-pattern")?,
                output: file("output-path-pattern")?,
                settings: with_validator_arguments(
                    settings,
                    attribute(test, "testset"),
                    attribute(test, "group"),
                ),
                is_valid: ["valid", "ok"].contains(&verdict.as_str()),
            });
        }
    }
    Ok(tests)
}
