//! Reads a Polygon package, which is untrusted.

mod data;
mod descriptor;
mod scoring;
mod solutions;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use descriptor::{Element, Package, all, attribute, first, number, text};
use knight_gen::package::StatedLimits;
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::shown;
use roxmltree::Document;

use super::{CheckerSource, OwnTests, Style, Task, links};

const DESCRIPTOR: &str = "problem.xml";
const MAX_DESCRIPTOR_MIB: u64 = 8;
/// Polygon sets no limit on output that a right solution would meet.
const OUTPUT_MIB: u64 = 256;

pub fn is_package(root: &Path) -> bool {
    let file = root.join(DESCRIPTOR);
    // Other tools have a file of this name too. A damaged one is known by what lies beside it.
    let has_parts = || {
        ["files", "solutions", "statements", "tests"].iter().any(|part| root.join(part).is_dir())
    };
    let is_ours =
        || read_text(&file, MAX_DESCRIPTOR_MIB).is_ok_and(|text| text.contains("<judging"));
    file.is_file() && (has_parts() || is_ours())
}

pub fn read(root: &Path) -> Result<Task> {
    let file = root.join(DESCRIPTOR);
    links::check_inside(&file, root)?;
    let text = read_text(&file, MAX_DESCRIPTOR_MIB)?;
    let read =
        || task(&Package { root, problem: Document::parse(text.trim_start())?.root_element() });
    read().with_context(|| shown(&file))
}

fn task(package: &Package) -> Result<Task> {
    let judging = first(package.problem, "judging").context("it has no judging element")?;
    let runs = number::<u64>("run-count", attribute(judging, "run-count"))?;
    ensure!(
        runs.is_none_or(|runs| runs == 1),
        "problems that run a solution twice are not supported"
    );
    let mut testsets = all(judging, "testset");
    testsets.sort_by_key(|testset| testset.attribute("name") != Some("tests"));
    let (&testset, others) = testsets.split_first().context("it has no testset")?;

    let mut task = Task { input_validator_style: Style::Testlib, ..Task::default() };
    task.limits = task.limits.restated(limits(testset)?);
    task.checker = checker(package)?;
    for validator in [
        all(package.problem, "assets/validators/validator"),
        all(package.problem, "assets/validator"),
    ]
    .concat()
    {
        task.input_validators.push(package.program(validator)?);
    }
    if task.input_validators.is_empty() {
        task.setter_notes.push("the package has no validator".to_owned());
        task.unchecked.push("the inputs".to_owned());
    }
    let others = others.iter().filter(|other| first(**other, "tests/test").is_some());
    task.unchecked.extend(
        others.map(|other| format!("the testset {}", other.attribute("name").unwrap_or_default())),
    );

    task.settings = data::settings(judging, task.has_plain_answers())?.into();
    task.validator_tests = data::validator_tests(package, &task.settings)?;
    let mut tests = data::read(package, testset, &mut task)?;
    task.scoring = scoring::read(testset, &mut tests, gives_points(&task.checker))?;
    solutions::add(package, testset, &tests, &mut task)?;
    task.own_tests = OwnTests::Listed(tests.into_iter().map(|test| test.listed).collect());
    Ok(task)
}

fn limits(testset: Element) -> Result<StatedLimits> {
    let whole = |name| number::<u64>(name, text(testset, name));
    Ok(StatedLimits {
        time: whole("time-limit")?
            .map(|milliseconds| Duration::from_millis(milliseconds.clamp(1, 1 << 30))),
        memory_mib: whole("memory-limit")?.map(|bytes| bytes.div_ceil(1 << 20).clamp(1, 1 << 20)),
        output_mib: Some(OUTPUT_MIB),
    })
}

fn checker(package: &Package) -> Result<CheckerSource> {
    let program =
        |path| first(package.problem, path).map(|element| package.program(element)).transpose();
    Ok(match (program("assets/interactor")?, program("assets/checker")?) {
        (Some(interactor), checker) => CheckerSource::TestlibInteractor { interactor, checker },
        (None, checker) => CheckerSource::Testlib(checker.context("it has no checker")?),
    })
}

/// Whether a program of the problem calls testlib's function that gives points.
fn gives_points(checker: &CheckerSource) -> bool {
    let programs = match checker {
        CheckerSource::TestlibInteractor { interactor, checker } => {
            [Some(interactor), checker.as_ref()]
        }
        CheckerSource::Testlib(checker) => [Some(checker), None],
        _ => [None; 2],
    };
    programs
        .into_iter()
        .flatten()
        .filter_map(|program| program.main_text())
        .any(|text| text.contains("quitp"))
}
