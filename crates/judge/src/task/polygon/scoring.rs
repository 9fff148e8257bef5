//! Polygon's groups and points.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::data::PolygonTest;
use super::descriptor::{Element, all, attribute, number};
use crate::task::{Grader, Group, Member, ScoreMode, Scoring, Worth};

const AS_PERCENT: &str = "treat-points-from-checker-as-percent";

/// `None` unless the tests have points, or the checker `gives_points`. Tells each test which points
/// from the checker are full ones.
pub fn read(
    testset: Element,
    tests: &mut [PolygonTest],
    gives_points: bool,
) -> Result<Option<Scoring>> {
    let in_percent =
        testset.ancestors().any(|element| element.attribute(AS_PERCENT) == Some("true"));
    let member = |test: &mut PolygonTest, worth: f64, is_bounded: bool| {
        let full = if in_percent {
            Some(100.0)
        } else {
            test.points.filter(|&own| own > 0.0).or(Some(worth))
        };
        Arc::make_mut(&mut test.listed.settings).full_points = full.filter(|&full| full > 0.0);
        let worth = match worth {
            0.0 if is_bounded => Worth::Nothing,
            0.0 => Worth::ByChecker { accepted: Some(0.0), rejected: 0.0 },
            _ => Worth::AtMost(worth),
        };
        Member::Test { name: test.listed.pair.name.clone(), worth }
    };

    let described = all(testset, "groups/group");
    let mut stated = tests.iter().filter_map(|test| test.points).sum::<f64>();
    for group in &described {
        stated += number::<f64>("points", attribute(*group, "points"))?.unwrap_or(0.0);
    }
    let is_bounded = stated > 0.0;
    if !is_bounded && !gives_points {
        return Ok(None);
    }

    let mut names: Vec<Option<String>> = Vec::new();
    for test in &*tests {
        if !names.contains(&test.group) {
            names.push(test.group.clone());
        }
    }
    let (mut root, mut waiting, mut best) = (Group::default(), Vec::new(), 0.0);
    for name in &names {
        let element = described
            .iter()
            .find(|group| name.is_some() && group.attribute("name") == name.as_deref());
        let value = |key| element.and_then(|&group| attribute(group, key));
        let own: Vec<_> = tests.iter_mut().filter(|test| test.group == *name).collect();
        let is_complete = value("points-policy") == Some("complete-group");
        let of_group =
            number::<f64>("points", value("points"))?.filter(|&points| is_complete && points > 0.0);
        let total = of_group.unwrap_or(own.iter().filter_map(|test| test.points).sum());
        best += total;
        let worth =
            |test: &PolygonTest| if is_complete { total } else { test.points.unwrap_or(0.0) };
        let members = own.into_iter().map(|test| member(test, worth(test), is_bounded));
        let Some(name) = name.clone() else {
            root.members.extend(members);
            continue;
        };
        let dependencies =
            element.into_iter().flat_map(|&group| all(group, "dependencies/dependency"));
        let requires =
            dependencies.filter_map(|dependency| dependency.attribute("group").map(String::from));
        waiting.push(Group {
            name,
            members: members.collect(),
            stops_at_failure: is_complete,
            requires: requires.filter(|name| names.contains(&Some(name.clone()))).collect(),
            grader: Grader::taking(if is_complete { ScoreMode::Min } else { ScoreMode::Sum }),
            range: is_bounded.then_some((0.0, total)),
        });
    }
    root.members.extend(in_running_order(waiting)?.into_iter().map(Member::Group));
    Ok(Some(Scoring {
        root,
        best: is_bounded.then_some(best),
        minimises: false,
        custom_grader: None,
    }))
}

/// Each group after those that it depends on.
fn in_running_order(mut waiting: Vec<Group>) -> Result<Vec<Group>> {
    let mut ordered: Vec<Group> = Vec::new();
    while let Some(first) = waiting.first() {
        let is_ready = |group: &Group| {
            group.requires.iter().all(|name| ordered.iter().any(|earlier| earlier.name == *name))
        };
        let Some(next) = waiting.iter().position(is_ready) else {
            bail!("the dependencies of group {:?} go round in a circle", first.name);
        };
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}
