//! The solutions of a package, and what their tags promise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use knight_gen::support::terminal::shown;

use super::data::PolygonTest;
use super::descriptor::{Element, Package, all, attribute, is_for_solutions};
use crate::build::{Reach, SourceTree};
use crate::task::expectation::VerdictClass::*;
use crate::task::expectation::{ANY, Rule, Scope};
use crate::task::{ReferenceSource, Submission, Task};

fn rule_of(tag: &str) -> Option<Rule> {
    let rule = match tag {
        "main" | "accepted" => return Some(Rule::new(&[AC], &[])),
        "time-limit-exceeded" => return Some(Rule::new(&[AC, TLE], &[TLE])),
        "rejected" => Rule::new(ANY, &[WA, TLE, RTE]),
        "wrong-answer" | "presentation-error" => Rule::new(&[AC, WA], &[WA]),
        "memory-limit-exceeded" | "runtime-error" => Rule::new(&[AC, RTE], &[RTE]),
        "time-limit-exceeded-or-accepted" => Rule::new(&[AC, TLE], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    };
    Some(Rule { bound: None, ..rule })
}

/// The rule of a tag that holds for one group or testset, if that has any of `tests`.
fn extra_rule(tag: Element, testset: Element, tests: &[PolygonTest]) -> Option<Rule> {
    let (group, its_testset) = (attribute(tag, "group"), attribute(tag, "testset"));
    let own = tests.iter().filter(|test| group.is_none() || test.group.as_deref() == group);
    let tests: BTreeSet<_> = own.map(|test| test.listed.pair.name.clone()).collect();
    if tests.is_empty() || its_testset.is_some_and(|name| Some(name) != testset.attribute("name")) {
        return None;
    }
    let scope =
        group.map(|group| Scope { name: format!("group {group}"), tests, groups: [].into() });
    Some(Rule { scope, ..rule_of(tag.attribute("tag")?)? })
}

/// The graders and headers that are built into solutions, by the key of their language.
fn included(package: &Package) -> Result<BTreeMap<String, SourceTree>> {
    let mut files: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
    for resource in
        all(package.problem, "files/resources/file").into_iter().filter(|it| is_for_solutions(*it))
    {
        let (file, _) = package.code(resource, Reach::Package)?;
        // Such as `cpp.*;java*`.
        for kind in resource.attribute("for-types").unwrap_or_default().split(';') {
            let key =
                kind.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
            files
                .entry(if key.is_empty() { "default" } else { key })
                .or_default()
                .push(file.clone());
        }
    }
    Ok(files
        .into_iter()
        .map(|(key, files)| (key.to_owned(), SourceTree::default().beside(&files)))
        .collect())
}

pub fn add(
    package: &Package,
    testset: Element,
    tests: &[PolygonTest],
    task: &mut Task,
) -> Result<()> {
    task.included = Arc::new(included(package)?);
    for solution in all(package.problem, "assets/solutions/solution") {
        let (tag, source) = (
            solution.attribute("tag").unwrap_or_default(),
            task.completed(package.printing_program(solution)?),
        );
        if ["main", "accepted"].contains(&tag) {
            task.right_solutions.push(source.clone());
        }
        if tag == "main" {
            task.answer_maker = Some(source.clone());
            task.reference = Some(ReferenceSource::Programs(vec![source.clone()]));
        }
        let Some(rule) = rule_of(tag) else {
            if tag != "do-not-run" {
                task.unchecked.push(format!("{} (tagged {tag:?})", shown(&source.path)));
            }
            continue;
        };
        let mut rules = vec![rule];
        for extra in all(solution, "extra-tags/extra-tag") {
            match extra_rule(extra, testset, tests) {
                Some(rule) => rules.push(rule),
                None => task.unchecked.push(format!("an extra tag of {}", shown(&source.path))),
            }
        }
        task.submissions.push(Submission {
            source,
            folder: tag.to_owned(),
            rules,
            overall: None,
            is_legacy: false,
        });
    }
    Ok(())
}
