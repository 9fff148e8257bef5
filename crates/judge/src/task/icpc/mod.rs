//! Reads an ICPC problem package, which is untrusted.

mod data;
mod domjudge;
mod groups;
mod listing;
mod scoring;
mod submissions;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use groups::Groups;
use knight_core::counted;
use knight_gen::Generator;
use knight_gen::package::{OUTPUT_VALIDATOR, Protocol, StatedLimits};
use knight_gen::support::terminal::shown;
use listing::Package;
use scoring::Dialect;

use super::test_set::{ListedTest, remark_on};
use super::{
    CheckerSource, MissingChecker, OwnTests, ReferenceSource, Submission, Task, TaskLimits,
    built_in, other_layouts,
};
use crate::build::{MadeFor, SourceTree, cache, is_called};

/// What the format calls the typical default of a system.
const DEFAULT_MEMORY_MIB: u64 = 2048;
/// The [`cache::key`] of the output validator in packages from 0.1.0. It overlooks a CR within a
/// line, so the judge's own comparison takes its place too.
const FIRST_OUTPUT_VALIDATOR: &str = "6d1c61cae204a14e62b0d597f9579537";

pub fn is_package(root: &Path) -> bool {
    ["problem.yaml", "data/secret", "data/sample"].iter().any(|part| root.join(part).exists())
}

pub fn read(root: &Path) -> Result<Task> {
    let package = Package::open(root)?;
    let metadata = &package.metadata;
    // A package that `gen` exported gets the parts of its built-in problem.
    let generator = metadata.built_in_names().iter().find_map(|name| knight_gen::generator(name));
    let mut task = generator.map(built_in::task).unwrap_or_default();
    task.has_strict_files = true;
    task.is_timed_for_pypy = generator.is_none();
    task.limits = limits(&package, task.limits)?;
    task.code_limit_kib = metadata.limits().code_kib()?;
    task.included = Arc::new(package.included());

    task.input_validators =
        [package.programs("input_validators"), package.programs("input_format_validators")]
            .concat();
    let (output_validators, protocol) = (package.output_validators(), metadata.protocol()?);
    let is_custom = !output_validators.as_ref().is_ok_and(Vec::is_empty);
    add_remarks(&package, is_custom, &mut task);
    // The validators that `gen` ships do what the judge does without starting a process.
    let shipped = generator.and_then(Generator::assets).map_or(Vec::new(), |assets| assets.files);
    task.input_validators.retain(|validator| {
        validator.main_text().is_none_or(|own| shipped.iter().all(|(_, text)| *text != own))
    });

    let is_read_only = !metadata.allows_file_writing() && generator.is_none();
    let mut groups = Groups::new(&package, is_custom, is_read_only);
    match output_validators.and_then(|validators| checker(validators, protocol)) {
        Ok(checker) => task.checker = checker,
        Err(why) => {
            task.missing_checker =
                Some(MissingChecker { why: format!("{why:#}"), talks: protocol.is_some() })
        }
    }
    task.settings = groups.of_folder(&root.join("data/secret"))?.1;
    task.validator_tests = package.validator_tests(&mut groups, &mut task.unchecked)?;
    let mut tests = Vec::new();
    for pair in package.pairs(&mut task.notes)? {
        let (settings, is_sample) =
            (groups.of_test(&pair.input)?, pair.name.starts_with("sample/"));
        tests.push(ListedTest { settings, pair, recipe: None, is_sample });
    }
    let names: Vec<_> = tests.iter().map(|test| test.pair.name.as_str()).collect();
    add_absent_tests(&package, &names, &mut task);
    add_unused_settings(&groups, &tests, &mut task);
    add_submissions(&package, &names, &mut task)?;
    match package.stray_test() {
        Some(stray) if tests.is_empty() => {
            for folder in stray.ancestors().skip(1).take_while(|above| above.starts_with(root)) {
                other_layouts::check_plain(folder)?;
            }
            // It is a plain folder that states limits, unless it says how to compare too.
            if task.settings.output_validator_arguments.is_empty() {
                task.settings = Arc::default();
            }
            return Ok(Task { own_tests: OwnTests::Folder(root.to_owned()), ..task });
        }
        Some(stray) => task.notes.push(format!(
            "tests outside data/sample and data/secret, such as {}, are not run",
            shown(&stray)
        )),
        None => {}
    }
    if metadata.is_scoring() {
        let has_score_tag = |it: &Submission| domjudge::Tags::of(&it.source).score.is_some();
        let dialect = if task.submissions.iter().any(has_score_tag) {
            Dialect::Domjudge
        } else {
            Dialect::Format
        };
        task.scoring = Some(scoring::read(&mut groups, &names, dialect)?);
    }
    task.own_tests = OwnTests::Listed(tests);
    Ok(task)
}

fn limits(package: &Package, built_in: TaskLimits) -> Result<TaskLimits> {
    let (section, file) = (package.metadata.limits(), || shown(&package.root.join("problem.yaml")));
    let mut stated = section.stated().with_context(file)?;
    if stated.time.is_none() {
        stated.time = domjudge::time_limit(package.root)?;
    }
    let typical = StatedLimits { memory_mib: Some(DEFAULT_MEMORY_MIB), ..StatedLimits::default() };
    let mut limits = built_in.restated(stated).or(typical);
    limits.timing = Some(section.timing(package.metadata.format()).with_context(file)?);
    Ok(limits)
}

fn add_submissions(package: &Package, tests: &[&str], task: &mut Task) -> Result<()> {
    let submissions::Submissions { mut listed, remarks } = submissions::read(package, tests)?;
    for submission in &mut listed {
        submission.source = task.completed(std::mem::take(&mut submission.source));
        if !task.is_timed_for_pypy {
            submission.source.made_for = MadeFor::ThisMachine;
        }
    }
    if !remarks.is_empty() {
        task.unchecked.push("some of what is expected of the submissions".to_owned());
    }
    task.setter_notes.extend(remarks);
    let accepted = listed.iter().filter(|submission| submission.folder == "accepted");
    task.right_solutions = accepted.map(|one| one.source.clone()).collect();
    task.reference.get_or_insert(ReferenceSource::Programs(task.right_solutions.clone()));
    task.submissions = listed;
    Ok(())
}

fn add_absent_tests(package: &Package, tests: &[&str], task: &mut Task) {
    let Some(generated) = &package.generated else { return };
    match generated.as_ref().map(|generated| generated.count_absent(tests)) {
        Ok(0) => {}
        Ok(count) => {
            let absent = format!("{} that generators.yaml names", counted(count, "absent test"));
            task.notes.push(format!("the package lacks tests: `bt generate` makes the {absent}"));
            task.unchecked.push(absent);
        }
        Err(error) => {
            task.setter_notes.push(error.to_string());
            task.unchecked.push("generators.yaml".to_owned());
        }
    }
}

fn add_unused_settings(groups: &Groups, tests: &[ListedTest], task: &mut Task) {
    task.notes.extend(groups.remarks.iter().cloned());
    let named = tests.iter().flat_map(|test| test.settings.input_validator_arguments.keys());
    for name in named.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>() {
        if !task.input_validators.iter().any(|validator| is_called(&validator.path, name)) {
            task.setter_notes
                .push(format!("there are arguments for {name:?}, which is no input validator"));
        }
    }
}

fn checker(mut validators: Vec<SourceTree>, protocol: Option<Protocol>) -> Result<CheckerSource> {
    if let Some(protocol) = protocol {
        ensure!(
            validators.len() == 1,
            "an interactive or multi-pass problem needs one output validator"
        );
        return Ok(CheckerSource::Conversation(validators.remove(0), protocol));
    }
    let is_ours = |text: String| {
        text == OUTPUT_VALIDATOR || cache::key([text.as_bytes()]) == FIRST_OUTPUT_VALIDATOR
    };
    Ok(match &validators[..] {
        [] => CheckerSource::Comparison,
        [only] if only.main_text().is_some_and(is_ours) => CheckerSource::Comparison,
        _ => CheckerSource::Icpc(validators),
    })
}

/// What is missing, and what is there but plays no part.
fn add_remarks(package: &Package, has_output_validator: bool, task: &mut Task) {
    let Task { notes, setter_notes, unchecked, .. } = task;
    if !package.has("problem.yaml") {
        notes.push("the package has no problem.yaml".to_owned());
    }
    if !has_output_validator && package.has("output_validators") {
        notes.push(
            "output_validators is not used without `validation: custom` in problem.yaml".to_owned(),
        );
    }
    notes.extend(remark_on(&package.ignored, "is ignored for its name, as the format says"));
    notes.extend(
        package
            .metadata
            .unknown_keys()
            .map(|key| format!("problem.yaml has the unknown key {key:?}")),
    );
    if let codes @ [_, ..] = &package.metadata.languages()[..] {
        notes.push(format!(
            "the problem allows only {}; the judge takes any language",
            codes.join(", ")
        ));
    }

    let gaps = [
        (task.input_validators.is_empty(), "input validator", Some("the inputs")),
        (!package.has("submissions/accepted"), "accepted submission", Some("the answers")),
        (!package.has("data/secret"), "secret test", None),
        (!package.has("statement") && !package.has("problem_statement"), "statement", None),
    ];
    for (_, part, consequence) in gaps.into_iter().filter(|(is_missing, ..)| *is_missing) {
        setter_notes.push(format!("the package has no {part}"));
        unchecked.extend(consequence.map(String::from));
    }
    if let keys @ [_, ..] = &package.metadata.limits().guarantees()[..] {
        setter_notes.push(format!("the judge has its own limits in place of {}", keys.join(", ")));
    }
    // A built-in problem's answers are held to its reference.
    if package.has("answer_validators") && task.reference.is_none() {
        unchecked.push("answer_validators".to_owned());
    }
}
