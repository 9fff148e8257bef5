//! Reads an ICPC problem package, which is untrusted.

mod data;
mod listing;
mod submissions;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use data::Groups;
use knight_gen::Generator;
use knight_gen::package::{OUTPUT_VALIDATOR, Protocol};
use knight_gen::support::files::cleaned;
use knight_gen::support::terminal::shown;
use listing::Package;

use super::{CheckerSource, OwnTests, ReferenceSource, Task, built_in};
use crate::build::{SourceTree, cache};

/// The [`cache::key`] of the output validator in packages from 0.1.0. It overlooks a CR within a
/// line, so the judge's own comparison takes its place too.
const FIRST_OUTPUT_VALIDATOR: &str = "6d1c61cae204a14e62b0d597f9579537";

pub fn is_package(root: &Path) -> bool {
    ["problem.yaml", "data/secret", "data/sample"].iter().any(|part| root.join(part).exists())
}

pub fn read(root: &Path) -> Result<Task> {
    let package = Package::open(root)?;
    let mut limits =
        package.metadata.limits().with_context(|| shown(&root.join("problem.yaml")))?;
    if limits.time.is_none() {
        limits.time = package.time_limit_beside()?;
    }
    let mut input_validators =
        [package.programs("input_validators"), package.programs("input_format_validators")]
            .concat();
    let output_validators = package.output_validators()?;
    let mut notes = remarks(&package, &input_validators, &output_validators);

    let mut groups = Groups::new(&package, !output_validators.is_empty());
    let settings = groups.of_folder(&root.join("data/secret"))?;
    let mut tests = Vec::new();
    for pair in package.pairs(&mut notes)? {
        let settings = groups.of_test(&pair.input)?;
        tests.push((pair, settings));
    }
    let mut unchecked = package.unchecked_parts();
    let submissions = submissions::read(&package, &mut notes, &mut unchecked)?;
    let accepted = submissions.iter().filter(|submission| submission.folder == "accepted");
    let accepted = ReferenceSource::Programs(accepted.map(|one| one.source.clone()).collect());

    // A package that `gen` exported gets the parts of its built-in problem. The validators that
    // `gen` ships do what the judge does without starting a process.
    let generator =
        package.metadata.built_in_names().iter().find_map(|name| knight_gen::generator(name));
    let base = generator.map(built_in::task).unwrap_or_default();
    let shipped = generator.and_then(Generator::assets).map_or(Vec::new(), |assets| assets.files);
    input_validators.retain(|validator| {
        text_of(validator).is_none_or(|own| shipped.iter().all(|(_, text)| text.as_bytes() != own))
    });
    Ok(Task {
        limits: base.limits.restated(limits),
        own_tests: OwnTests::Listed(tests),
        settings,
        checker: checker(output_validators, package.metadata.protocol()?)?,
        input_validators,
        reference: base.reference.or(Some(accepted)),
        submissions,
        notes,
        unchecked,
        ..base
    })
}

fn text_of(program: &SourceTree) -> Option<Vec<u8>> {
    Some(cleaned(&program.only_file()?))
}

fn checker(mut validators: Vec<SourceTree>, protocol: Option<Protocol>) -> Result<CheckerSource> {
    if let Some(protocol) = protocol {
        ensure!(
            validators.len() == 1,
            "an interactive or multi-pass problem needs one output validator"
        );
        return Ok(CheckerSource::Conversation(validators.remove(0), protocol));
    }
    let is_ours = |text: Vec<u8>| {
        text == OUTPUT_VALIDATOR.as_bytes() || cache::key([&text[..]]) == FIRST_OUTPUT_VALIDATOR
    };
    Ok(match &validators[..] {
        [] => CheckerSource::Comparison,
        [only] if text_of(only).is_some_and(is_ours) => CheckerSource::Comparison,
        _ => CheckerSource::Icpc(validators),
    })
}

/// What is missing, and what is there but plays no part.
fn remarks(package: &Package, of_input: &[SourceTree], of_output: &[SourceTree]) -> Vec<String> {
    let lacks = |folder: &str| package.under(package.root.join(folder)).next().is_none();
    let gaps = [
        (!package.root.join("problem.yaml").exists(), "the package has no problem.yaml"),
        (of_input.is_empty(), "the package has no input validator"),
        (lacks("submissions/accepted"), "the package has no accepted submission"),
        (
            of_output.is_empty() && !lacks("output_validators"),
            "output_validators is not used without `validation: custom` in problem.yaml",
        ),
    ];
    let gaps = gaps.into_iter().filter(|(applies, _)| *applies).map(|(_, gap)| gap.to_owned());
    let stray = package.stray_test().map(|file| {
        format!("tests outside data/sample and data/secret, such as {}, are not run", shown(&file))
    });
    let unknown = package.metadata.unknown_keys();
    gaps.chain(stray)
        .chain(unknown.map(|key| format!("problem.yaml has the unknown key {key:?}")))
        .collect()
}
