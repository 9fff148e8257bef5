//! The groups of a scoring problem, by the legacy rules or by those of 2025-09.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::package::{Format, Words};
use knight_gen::support::terminal::shown;

use super::groups::Groups;
use crate::task::{DefaultGrader, Grader, Group, Member, ScoreMode, Scoring, VerdictMode, Worth};

const DEFAULT_MAX_SCORE: f64 = 100.0;

/// What the legacy keys mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Format,
    /// Samples score nothing, and `accept_score` is for passing a whole group.
    Domjudge,
}

/// `tests` are the names of all, in order.
pub fn read(groups: &mut Groups, tests: &[&str], dialect: Dialect) -> Result<Scoring> {
    let (package, data) = (groups.package, groups.package.root.join("data"));
    // Some packages name a later format, and still have the keys of the legacy one.
    let mut is_legacy = package.metadata.format() == Format::Legacy;
    for test in tests {
        is_legacy |= groups.of_folder(&data.join(test).with_file_name(""))?.0.grading.is_used();
    }
    if !is_legacy {
        return current(groups, tests);
    }
    let root = legacy_group(groups, "", tests, dialect)?;
    let minimises = package.metadata.minimises();
    let best = root.range.map(|(least, most)| if minimises { least } else { most });
    let is_custom = |group: &&Group| matches!(group.grader, Grader::Custom(_));
    let mut custom_grader = None;
    if root.inner_groups().iter().chain([&&root]).any(is_custom) {
        let [only] = &package.programs("graders")[..] else {
            bail!(
                "`grading: custom` needs one program in {}",
                shown(&package.root.join("graders"))
            );
        };
        custom_grader = Some(only.clone());
    }
    Ok(Scoring { root, best: best.filter(|best| best.is_finite()), minimises, custom_grader })
}

/// What lies directly in the folder `name`: each test by itself, and each folder with its tests.
fn children<'a>(
    name: &str,
    tests: &'a [&'a str],
) -> impl Iterator<Item = (Option<&'a str>, &'a [&'a str])> {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let folder = move |test: &'a str| Some(&test[..start + test[start..].find('/')?]);
    let runs =
        tests.chunk_by(move |one, next| folder(one).is_some() && folder(one) == folder(next));
    runs.map(move |run| (folder(run[0]), run))
}

fn words(value: &Option<Words>) -> Vec<String> {
    value.iter().flat_map(Words::to_vec).collect()
}

/// The value of a key that holds `N` numbers.
fn numbers<const N: usize>(
    key: &str,
    value: &Option<Words>,
    file: &Path,
) -> Result<Option<[f64; N]>> {
    let words = words(value);
    let parsed: Option<Vec<f64>> =
        words.iter().map(|word| word.parse().ok().filter(|it: &f64| !it.is_nan())).collect();
    match parsed.and_then(|parsed| parsed.try_into().ok()) {
        None if !words.is_empty() => {
            bail!("{}: {key} cannot be {:?}", shown(file), words.join(" "))
        }
        numbers => Ok(numbers),
    }
}

fn legacy_group(
    groups: &mut Groups,
    name: &str,
    tests: &[&str],
    dialect: Dialect,
) -> Result<Group> {
    let folder = groups.package.root.join("data").join(name);
    let (keys, file) = (groups.of_folder(&folder)?.0.grading, groups.file_of(&folder));
    let accept_score = numbers("accept_score", &keys.accept_score, &file)?.map(|[score]| score);
    let [rejected] = numbers("reject_score", &keys.reject_score, &file)?.unwrap_or([0.0]);
    let worth = match dialect {
        Dialect::Domjudge if name == "sample" => Worth::Nothing,
        _ if groups.package.metadata.has_scoring_validator() => {
            Worth::ByChecker { accepted: None, rejected }
        }
        Dialect::Domjudge => Worth::ByChecker { accepted: Some(0.0), rejected },
        Dialect::Format => Worth::ByChecker { accepted: accept_score.or(Some(1.0)), rejected },
    };
    let mut members = Vec::new();
    for (inner, tests) in children(name, tests) {
        members.push(match inner {
            Some(inner) => Member::Group(legacy_group(groups, inner, tests, dialect)?),
            None => Member::Test { name: tests[0].to_owned(), worth },
        });
    }
    let stops_at_failure = match words(&keys.on_reject).concat().as_str() {
        "" | "break" | "first_error" => true,
        "continue" | "grade" => false,
        other => bail!("{}: on_reject cannot be {other:?}", shown(&file)),
    };
    let has_only_tests = members.iter().all(|member| matches!(member, Member::Test { .. }));
    let of_whole =
        accept_score.filter(|_| dialect == Dialect::Domjudge && has_only_tests && name != "sample");
    let grader = match words(&keys.grading).concat().as_str() {
        "" if of_whole.is_some() => {
            Grader::taking(ScoreMode::AllOrNothing(of_whole.unwrap_or_default()))
        }
        "" | "default" => Grader::Default(
            default_grader(&words(&keys.grader_flags)).with_context(|| shown(&file))?,
        ),
        "custom" => Grader::Custom(words(&keys.grader_flags)),
        other => bail!("{}: grading cannot be {other:?}", shown(&file)),
    };
    let range = numbers("range", &keys.range, &file)?.map(|[least, most]| (least, most));
    Ok(Group {
        name: name.to_owned(),
        members,
        stops_at_failure,
        requires: Vec::new(),
        grader,
        range,
    })
}

fn default_grader(flags: &[String]) -> Result<DefaultGrader> {
    let mut grader = DefaultGrader { verdict: VerdictMode::WorstError, ..DefaultGrader::default() };
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => grader.verdict = VerdictMode::WorstError,
            "first_error" => grader.verdict = VerdictMode::FirstError,
            "always_accept" => grader.verdict = VerdictMode::AlwaysAccept,
            "sum" => grader.score = ScoreMode::Sum,
            "avg" => grader.score = ScoreMode::Average,
            "min" => grader.score = ScoreMode::Min,
            "max" => grader.score = ScoreMode::Max,
            "ignore_sample" => grader.ignores_sample = true,
            "accept_if_any_accepted" => grader.accepts_if_any_is_accepted = true,
            other => bail!("the default grader has no flag {other:?}"),
        }
    }
    Ok(grader)
}

fn current(groups: &mut Groups, tests: &[&str]) -> Result<Scoring> {
    let (mut root, mut best) = (Group::default(), None);
    for (name, tests) in children("", tests) {
        let name = name.unwrap_or_default();
        let group = if name.eq_ignore_ascii_case("secret") {
            let secret = current_group(groups, name, tests, true)?;
            best = secret.range.map(|(_, most)| most);
            secret
        } else {
            Group {
                name: name.to_owned(),
                members: each_worth(Worth::Nothing, tests),
                ..Group::default()
            }
        };
        root.members.push(Member::Group(group));
    }
    let mut earlier = Vec::new();
    for group in root.inner_groups() {
        if let Some(name) = group.requires.iter().find(|name| !earlier.contains(name)) {
            bail!("data/{}: require_pass names {name:?}, which is no earlier group", group.name);
        }
        earlier.push(&group.name);
    }
    Ok(Scoring { root, best, minimises: false, custom_grader: None })
}

fn each_worth(worth: Worth, tests: &[&str]) -> Vec<Member> {
    tests.iter().map(|&name| Member::Test { name: name.to_owned(), worth }).collect()
}

fn current_group(
    groups: &mut Groups,
    name: &str,
    tests: &[&str],
    is_secret: bool,
) -> Result<Group> {
    let data = groups.package.root.join("data");
    let (settings, file) =
        (groups.of_folder(&data.join(name))?.0, groups.file_of(&data.join(name)));
    let keys = settings.aggregation();
    let most = match words(&keys.max_score).concat().as_str() {
        "" => is_secret.then_some(DEFAULT_MAX_SCORE),
        "unbounded" => None,
        _ => numbers("max_score", &keys.max_score, &file)?.map(|[most]| most),
    };
    let stated = words(&keys.score_aggregation).pop();
    let aggregation = stated.as_deref().unwrap_or(if is_secret { "sum" } else { "pass-fail" });
    let by_checker = Worth::ByChecker { accepted: None, rejected: 0.0 };
    let (mode, worth) = match (aggregation, most) {
        ("sum", _) => (
            ScoreMode::Sum,
            most.map_or(by_checker, |most| Worth::AtMost(most / tests.len() as f64)),
        ),
        ("min", _) => (ScoreMode::Min, most.map_or(by_checker, Worth::AtMost)),
        ("pass-fail", Some(most)) => (ScoreMode::Min, Worth::Fixed(most)),
        ("pass-fail", None) => bail!("{}: a pass-fail group needs a max_score", shown(&file)),
        (other, _) => bail!("{}: score_aggregation cannot be {other:?}", shown(&file)),
    };

    let is_group =
        |inner: &str| is_secret && groups.package.has_file(&groups.file_of(&data.join(inner)));
    let (inner, loose): (Vec<_>, Vec<_>) =
        children(name, tests).partition(|(inner, _)| inner.is_some_and(is_group));
    ensure!(
        inner.is_empty() || loose.is_empty(),
        "{} has groups, and also tests that are in none of them",
        shown(&data.join(name))
    );
    let mut members = if inner.is_empty() { each_worth(worth, tests) } else { Vec::new() };
    for (name, tests) in inner {
        members.push(Member::Group(current_group(groups, name.unwrap_or_default(), tests, false)?));
    }
    let grader = match (worth, &members[..]) {
        (Worth::Fixed(most), [Member::Group(_), ..]) => {
            Grader::taking(ScoreMode::AllOrNothing(most))
        }
        _ => Grader::taking(mode),
    };
    // Without samples there is no such group, and nothing to pass.
    let mut requires = words(&keys.require_pass);
    requires.retain(|name| name != "sample" || groups.package.has("data/sample"));
    Ok(Group {
        name: name.to_owned(),
        stops_at_failure: aggregation != "sum" && matches!(members[..], [Member::Test { .. }, ..]),
        members,
        requires,
        grader,
        range: most.map(|most| (0.0, most)),
    })
}
