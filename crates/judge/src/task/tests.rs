//! Which parts each kind of problem supplies.

use std::fs;
use std::time::Duration;

use knight_gen::package::{self, Format};
use tempfile::TempDir;

use super::*;
use crate::build::language::Language;
use crate::compare::Comparison;
use crate::verdict::Verdict;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn open(name: impl AsRef<Path>) -> Task {
    Task::open(name.as_ref(), &Choices::default()).unwrap()
}

/// Whether it has a parser, a solver, a case maker, its own steps, a hinter and an illustrator.
fn in_process_parts(task: &Task) -> [bool; 6] {
    let Task { input_parser, case_maker, own_steps, hinter, illustrator, .. } = task;
    let solves = task.solver().is_some();
    [
        input_parser.is_some(),
        solves,
        case_maker.is_some(),
        own_steps.is_some(),
        hinter.is_some(),
        illustrator.is_some(),
    ]
}

fn seconds(task: &Task, slow: bool) -> u64 {
    task.limits.of(&Language { slow, ..Language::default() }).time.as_secs()
}

fn store() -> Store {
    Store::new(&std::env::temp_dir())
}

#[test]
fn a_built_in_problem_has_every_part_and_extra_time_that_the_user_overrides() {
    let task = open("gather");
    assert_eq!(in_process_parts(&task), [true; 6]);
    assert_eq!((seconds(&task, false), seconds(&task, true)), (1, 2));
    assert_eq!((task.tests(None, &store()).unwrap().tests.len(), task.notes.len()), (100, 0));

    let given = StatedLimits { time: Some(Duration::from_secs(5)), ..StatedLimits::default() };
    assert_eq!(
        seconds(
            &Task::open("gather".as_ref(), &Choices { limits: given, ..Choices::default() })
                .unwrap(),
            true
        ),
        5
    );
}

#[test]
fn a_plain_folder_has_only_tests() {
    let root = folder(&[("1.in", "1\r\n"), ("1.ans", "2"), ("2.in", ""), ("3.ans", "")]);
    let task = open(&root);
    assert_eq!(in_process_parts(&task), [false; 6]);
    assert!(task.reference.is_none() && task.limits.notes().len() == 2);

    let TestSet { tests, faults, notes, .. } = task.tests(None, &store()).unwrap();
    assert!(matches!(&tests[..], [only] if only.load().unwrap().input == b"1\n"));
    assert!(matches!(&faults[..], [only] if only.contains("2.in: it has no answer file")));
    assert!(matches!(&notes[..], [only] if only.ends_with("3.ans has no input")));
}

#[test]
fn a_package_brings_programs_settings_and_expectations() {
    let root = folder(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nconstants: {n: 9}\nlimits: {time_limit: 4}",
        ),
        ("data/test_group.yaml", "args: [a{{n}}]"),
        ("data/secret/big/test_group.yaml", "output_validator_args: [deep]"),
        ("data/secret/big/1.in", ""),
        ("data/secret/big/1.ans", ""),
        ("input_validators/v.c", ""),
        ("output_validator/c.c", ""),
        ("submissions/accepted/a.c", ""),
        ("submissions/wrong_answer/w.c", ""),
    ]);
    let task = open(&root);
    assert_eq!((in_process_parts(&task), seconds(&task, true)), ([false; 6], 4));
    assert!(matches!(&task.checker, CheckerSource::Icpc(validators) if validators.len() == 1));
    assert!(matches!(&task.reference, Some(ReferenceSource::Programs(all)) if all.len() == 1));
    assert_eq!(task.input_validators.len(), 1);

    let settings = task.tests(None, &store()).unwrap().tests.remove(0).settings;
    assert_eq!([&settings.arguments, &settings.output_validator_arguments], [&["a9"], &["deep"]]);
    let wrong = &task.submissions[1];
    let [rule] = &wrong.rules[..] else { panic!("one rule is expected") };
    assert!(rule.permits(Verdict::AC) && rule.requires(Verdict::WA) && !rule.permits(Verdict::RE));
}

#[test]
fn an_exported_package_has_its_problems_parts_in_place_of_its_programs() {
    let gather = knight_gen::generator("gather").unwrap();
    for format in [Format::Legacy, Format::V2025] {
        let root = folder(&[]);
        let files = package::files(gather, &gather.default_suite()[..3], format).unwrap();
        package::write(root.path(), &files).unwrap();
        let task = open(&root);
        assert_eq!((in_process_parts(&task), seconds(&task, true)), ([true; 6], 2));
        assert!(
            matches!(task.checker, CheckerSource::Comparison) && task.input_validators.is_empty()
        );
        assert_eq!((task.settings.comparison, &task.notes[..]), (Comparison::Lines, &[][..]));
        assert_eq!(task.tests(None, &store()).unwrap().tests.len(), 3);
    }
}

#[test]
fn a_parser_and_a_solver_each_work_without_the_other() {
    let root = folder(&[("1.in", "A1  b3\n"), ("1.ans", "wrong")]);
    let moves = || open("moves");
    let parsed =
        Task { reference: None, ..moves() }.tests(Some(root.path()), &store()).unwrap().tests[0]
            .load()
            .unwrap();
    assert_eq!([parsed.input, parsed.answer], [&b"a1 b3\n"[..], b"wrong"]);
    let solved = Task { input_parser: None, ..moves() }.tests(Some(root.path()), &store()).unwrap();
    assert!(solved.faults[0].contains("line 1 is \"wrong\", but the reference says \"To get"));
}
