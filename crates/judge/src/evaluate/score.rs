//! Runs the tests of a scoring problem group by group, and adds up the score.

use std::collections::HashMap;

use knight_gen::support::terminal::printable;

use super::grader::{Grade, grade};
use super::{
    Evaluator, Find, Inputs, Measurement, Points, SolutionRunner, Sweep, SweepPlan, sweep,
};
use crate::error::{Result, fail};
use crate::task::{Grader, Group, Member, Scoring, StoredTest, Worth, is_same_score, is_within};
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Score {
    /// The solution's. It is `AC` only if no test fails, or none that costs it a point.
    pub verdict: Verdict,
    /// The grader's, which may accept a partial solution.
    pub total: Grade,
    pub best: Option<f64>,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug)]
pub struct GroupScore {
    pub name: String,
    /// `None` if it does not count, because an earlier group failed.
    pub grade: Option<Grade>,
}

impl Score {
    pub fn is_best(&self) -> bool {
        self.best.is_some_and(|best| is_same_score(self.total.score, best))
    }
}

struct Scorer<'a> {
    evaluator: &'a Evaluator<'a>,
    solution: &'a SolutionRunner<'a>,
    /// Its `ends_at` holds only where a group stops at a failure.
    plan: &'a SweepPlan<'a>,
    tests: HashMap<&'a str, &'a StoredTest>,
    runs: HashMap<String, Measurement>,
    find: Option<Find>,
    grades: HashMap<&'a str, Grade>,
}

/// `tests` are those that `scoring` names. With `runs_all`, also those are run that do not count.
pub fn sweep_groups(
    evaluator: &Evaluator,
    solution: &SolutionRunner,
    scoring: &Scoring,
    tests: &[&StoredTest],
    plan: &SweepPlan,
    runs_all: bool,
) -> Result<Sweep> {
    let by_name = tests.iter().map(|&test| (test.name.as_str(), test)).collect();
    let (runs, grades) = Default::default();
    let mut scorer = Scorer { evaluator, solution, plan, tests: by_name, runs, find: None, grades };
    let total = scorer.grade(&scoring.root)?;
    let of_group = |group: &Group| GroupScore {
        name: group.name.clone(),
        grade: scorer.grades.get(group.name.as_str()).copied(),
    };
    let groups = scoring.root.inner_groups().into_iter().map(of_group).collect();
    let mut score = Score { verdict: total.verdict, total, best: scoring.best, groups };
    let find = scorer.find.take().filter(|_| total.verdict != Verdict::AC || !score.is_best());
    score.verdict = find.as_ref().map_or(total.verdict, |find| find.outcome.verdict());
    if runs_all {
        let rest: Vec<_> =
            tests.iter().copied().filter(|test| !scorer.runs.contains_key(&test.name)).collect();
        scorer.run(&rest, false)?;
    }
    let runs: Vec<_> = tests.iter().filter_map(|test| scorer.runs.remove(&test.name)).collect();
    Ok(Sweep { is_on_given_tests: true, cases: runs.len(), runs, find, score: Some(score) })
}

/// A test with some of its points has not failed so badly that its group is settled.
fn fails_outright(run: &Measurement) -> bool {
    run.verdict != Verdict::AC
        && matches!(run.points, None | Some(Points::Absolute(0.0) | Points::Share(0.0)))
}

impl<'a> Scorer<'a> {
    fn run(&mut self, tests: &[&StoredTest], may_stop: bool) -> Result<()> {
        let ends_at =
            |run: &Measurement| may_stop && fails_outright(run) && (self.plan.ends_at)(run);
        let plan = SweepPlan { inputs: Inputs::Given(tests), ends_at: &ends_at, ..*self.plan };
        let Sweep { runs, find, .. } = sweep(self.solution, self.evaluator.pool, &plan)?;
        self.find = self.find.take().or(find);
        self.runs.extend(runs.into_iter().map(|run| (run.test.clone(), run)));
        Ok(())
    }

    /// Runs the tests at the start of `members`, up to the first group, at once.
    fn run_leading_tests(&mut self, members: &[Member], may_stop: bool) -> Result<()> {
        let tests = members.iter().map_while(|member| match member {
            Member::Test { name, .. } => self.tests.get(name.as_str()).copied(),
            Member::Group(_) => None,
        });
        self.run(&tests.collect::<Vec<_>>(), may_stop)
    }

    fn grade(&mut self, group: &'a Group) -> Result<Grade> {
        let is_passed = |name: &String| {
            self.grades.get(name.as_str()).is_some_and(|it| it.verdict == Verdict::AC)
        };
        if !group.requires.iter().all(is_passed) {
            return Ok(Grade { verdict: Verdict::WA, score: 0.0 });
        }
        let ignores_sample =
            matches!(group.grader, Grader::Default(grader) if grader.ignores_sample);
        let mut grades = Vec::new();
        for (index, member) in group.members.iter().enumerate() {
            let (grade, has_failed) = match member {
                Member::Group(inner) => {
                    let grade = self.grade(inner)?;
                    if ignores_sample && inner.name == "sample" {
                        self.find.take_if(|find| find.test.name.starts_with("sample/"));
                        continue;
                    }
                    (grade, grade.verdict != Verdict::AC)
                }
                Member::Test { name, worth } => {
                    if !self.runs.contains_key(name) {
                        self.run_leading_tests(&group.members[index..], group.stops_at_failure)?;
                    }
                    let Some(run) = self.runs.get(name) else {
                        fail!("the test {} is missing", printable(name))
                    };
                    (
                        Grade { verdict: run.verdict, score: score_of(run, *worth)? },
                        fails_outright(run),
                    )
                }
            };
            grades.push(grade);
            if has_failed && group.stops_at_failure {
                break;
            }
        }
        let grade = grade(&group.grader, self.evaluator.grader.as_ref(), &grades)?;
        if let Some(range @ (least, most)) = group.range
            && grade.verdict == Verdict::AC
            && !is_within(grade.score, range)
        {
            let name = if group.name.is_empty() {
                "the problem".to_owned()
            } else {
                printable(&group.name)
            };
            fail!("{name} gives the score {}, outside its range of {least} to {most}", grade.score);
        }
        self.grades.insert(&group.name, grade);
        Ok(grade)
    }
}

fn score_of(run: &Measurement, worth: Worth) -> Result<f64> {
    use {Points::*, Worth::*};
    let is_accepted = run.verdict == Verdict::AC;
    let fault = match (worth, run.points) {
        (Nothing, _) => return Ok(0.0),
        (Fixed(full) | AtMost(full), None) => return Ok(if is_accepted { full } else { 0.0 }),
        (AtMost(full), Some(Share(share))) if is_within(share, (0.0, 1.0)) => {
            return Ok(share * full);
        }
        (AtMost(full), Some(Absolute(score))) if is_within(score, (0.0, full)) => return Ok(score),
        (ByChecker { .. }, Some(Absolute(score))) => return Ok(score),
        (ByChecker { rejected, .. }, None) if !is_accepted => return Ok(rejected),
        (ByChecker { accepted: Some(score), .. }, None) => return Ok(score),
        (ByChecker { .. }, None) => "no score, though the problem needs one".to_owned(),
        (ByChecker { .. }, Some(Share(_))) => {
            "a multiplier, though the test has no maximum score".to_owned()
        }
        (Fixed(_), Some(_)) => "a score, though the test's group is pass-fail".to_owned(),
        (AtMost(_), Some(Share(share))) => {
            format!("the multiplier {share}, which is not from 0 to 1")
        }
        (AtMost(full), Some(Absolute(score))) => {
            format!("the score {score}, which is not from 0 to {full}")
        }
    };
    fail!("on {} the output validator gave {fault}", printable(&run.test))
}
