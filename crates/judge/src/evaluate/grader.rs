//! Makes one result of those of a group's members.

use knight_gen::support::terminal::shown;

use crate::error::{Result, fail};
use crate::run::{Helper, Start};
use crate::sandbox::End;
use crate::task::{DefaultGrader, Grader, ScoreMode, VerdictClass, VerdictMode};
use crate::verdict::Verdict::{self, *};

const WORST_FIRST: [Verdict; 5] = [RE, MLE, TLE, OLE, WA];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

pub fn grade(grader: &Grader, custom: Option<&Helper>, members: &[Grade]) -> Result<Grade> {
    match (grader, custom) {
        _ if members.is_empty() => Ok(Grade { verdict: AC, score: 0.0 }),
        (Grader::Default(grader), _) => Ok(by_default(grader, members)),
        (Grader::Custom(arguments), Some(program)) => by_program(program, arguments, members),
        (Grader::Custom(_), None) => fail!("the problem has no grader"),
    }
}

fn by_default(grader: &DefaultGrader, members: &[Grade]) -> Grade {
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    let first_error = members.iter().map(|member| member.verdict).find(|&verdict| verdict != AC);
    let error = match grader.verdict {
        _ if grader.accepts_if_any_is_accepted && has(&AC) => None,
        VerdictMode::AlwaysAccept => None,
        VerdictMode::FirstError => first_error,
        VerdictMode::WorstError => WORST_FIRST.into_iter().find(has),
    };
    let scores = members.iter().map(|member| member.score);
    let score = match grader.score {
        ScoreMode::Sum => scores.sum(),
        ScoreMode::Average => scores.sum::<f64>() / members.len() as f64,
        ScoreMode::Min => scores.fold(f64::INFINITY, f64::min),
        ScoreMode::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        ScoreMode::AllOrNothing(full) => first_error.map_or(full, |_| 0.0),
    };
    Grade { verdict: error.unwrap_or(AC), score }
}

fn by_program(program: &Helper, arguments: &[String], members: &[Grade]) -> Result<Grade> {
    let line = |member: &Grade| {
        Some(format!("{:?} {}\n", VerdictClass::of(member.verdict)?, member.score))
    };
    let run = program.run(
        arguments,
        members.iter().filter_map(line).collect::<String>().as_bytes(),
        None,
        Start::Fresh,
    )?;
    let parsed = || {
        let [verdict, score] =
            str::from_utf8(&run.output).ok()?.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let verdict = [("AC", AC), ("WA", WA), ("TLE", TLE), ("RTE", RE)]
            .into_iter()
            .find(|(code, _)| *code == verdict)?
            .1;
        Some(Grade { verdict, score: score.parse().ok().filter(|score: &f64| score.is_finite())? })
    };
    match parsed() {
        _ if run.facts.end != End::Exited(0) => {
            fail!("the grader {} failed: {}", shown(&program.path), program.ending(&run))
        }
        Some(grade) => Ok(grade),
        None => fail!(
            "the grader {} must print a verdict and a score, such as AC 10",
            shown(&program.path)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_without_members_scores_nothing() {
        let least = Grader::Default(DefaultGrader { score: ScoreMode::Min, ..Default::default() });
        assert_eq!(grade(&least, None, &[]), Ok(Grade { verdict: AC, score: 0.0 }));
    }
}
