//! `cargo xtask stress`: the reference against the oracle.

mod checks;
mod oracle;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use checks::{REFERENCE, Subject, guarded};
use knight_core::Shape;
use knight_gen::support::terminal::{progress, seconds};
use knight_gen::{Generator, generator};
use rayon::prelude::*;

const DEFAULT_CASES: u64 = 500_000;
const BATCH: u64 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// Random gather boards to check [default: 500000, or no end with --budget]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Stop drawing boards after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// A difference, and how many boards a run needs to meet it again.
#[derive(Debug)]
struct Disagreement {
    input: String,
    error: anyhow::Error,
    cases: u64,
}

pub fn main(args: &Args) -> bool {
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let started = Instant::now();
    let checked = queries().and_then(|queries| {
        Ok([queries, shapes(REFERENCE)?, boards(REFERENCE, args, seed, started)?].join("\n"))
    });
    match &checked {
        Ok(covered) => {
            println!("{covered}\nNo difference in {:.1?}, with seed {seed}.", started.elapsed())
        }
        Err(Disagreement { input, error, cases }) => println!(
            "Difference: {error}\n\n{input}\nRepeat with: cargo xtask stress --seed {seed} --cases {cases}"
        ),
    }
    checked.is_ok()
}

fn queries() -> Result<String, Disagreement> {
    let names = || ('a'..='h').flat_map(|file| (1..=8).map(move |rank| format!("{file}{rank}")));
    let lines: Vec<String> =
        names().flat_map(|a| names().map(move |b| format!("{a} {b}\n"))).collect();
    for input in &lines {
        guarded(|| checks::query(input)).map_err(|error| Disagreement {
            input: input.clone(),
            error,
            cases: 0,
        })?;
    }
    Ok(format!("moves      {} pairs, with their routes", lines.len()))
}

fn shapes(subject: Subject) -> Result<String, Disagreement> {
    let shapes: Vec<Shape> = Shape::all().collect();
    let bar = progress(Some(shapes.len() as u64), "shapes");
    let find = shapes.par_iter().with_max_len(1).find_map_first(|&shape| {
        bar.inc(1);
        let error = guarded(|| checks::shape(subject, shape)).err()?;
        Some(Disagreement { input: format!("a board of {shape}\n"), error, cases: 0 })
    });
    let pairs: usize = shapes.iter().map(|shape| shape.area().pow(2)).sum();
    find.map_or(Ok(format!("distances  {pairs} pairs on {} shapes", shapes.len())), Err)
}

fn spelling(index: u64) -> &'static dyn Generator {
    let name = match index % 16 {
        7 => "gather-spaced",
        15 => "gather-spaced-neg",
        _ => "gather",
    };
    generator(name).expect("all are built in")
}

fn boards(
    subject: Subject,
    args: &Args,
    seed: u64,
    started: Instant,
) -> Result<String, Disagreement> {
    let cases = args.cases.or(args.budget.is_none().then_some(DEFAULT_CASES));
    let (bar, cases) = (progress(cases, "boards"), cases.unwrap_or(u64::MAX));
    let check = |index: u64, input: &str| {
        guarded(|| checks::board(subject, spelling(index).problem(), input))
    };
    let (mut done, mut impossible, mut families) = (0, 0, BTreeSet::new());
    while done < cases && args.budget.is_none_or(|budget| started.elapsed() < budget) {
        let batch = (done..cases.min(done + BATCH)).into_par_iter().map(|index| {
            let test = spelling(index).stress_case(seed, index);
            (check(index, &test.input), test)
        });
        for (outcome, test) in batch.collect::<Vec<_>>() {
            let solvable = outcome.map_err(|error| {
                let check = |input: &[u8]| check(done, &String::from_utf8_lossy(input));
                let small = spelling(done).shrink(test.input.as_bytes(), &mut |inputs| {
                    inputs.map(|input| check(&input)).position(|it| it.is_err())
                });
                let error = check(&small).err().unwrap_or(error);
                Disagreement {
                    input: String::from_utf8_lossy(&small).into_owned(),
                    error,
                    cases: done + 1,
                }
            })?;
            impossible += u64::from(!solvable);
            families.extend(test.name.split_once('-').map(|(_, family)| family.to_owned()));
            done += 1;
        }
        bar.set_position(done);
    }
    families.remove("sample");
    let share = 100.0 * impossible as f64 / done.max(1) as f64;
    Ok(format!(
        "gather     {done} boards of {} families, with their routes; {share:.1}% impossible",
        families.len()
    ))
}

#[cfg(test)]
mod tests {
    use knight_core::gather::{Board, Knight};

    use super::*;

    fn run(subject: Subject) -> Result<String, Disagreement> {
        boards(subject, &Args { cases: Some(60), budget: None, seed: None }, 1, Instant::now())
    }

    #[test]
    fn the_reference_passes() {
        assert!(queries().unwrap().contains("4096 pairs"));
        assert!(run(REFERENCE).unwrap().contains("60 boards"));
    }

    #[test]
    fn a_solver_that_ignores_levels_is_caught_and_its_board_shrunk() {
        let solve = |board: &Board| {
            Board::new(board.shape(), board.knights().map(|k| Knight { level: 9, ..k })).solve()
        };
        let find = run(Subject { solve, ..REFERENCE }).unwrap_err();
        assert!(find.input.parse::<Board>().unwrap().count() <= 3, "{find:?}");
    }

    #[test]
    fn a_panic_a_false_route_and_a_wrong_distance_are_caught() {
        let panics = run(Subject { solve: |_| panic!("broken"), ..REFERENCE }).unwrap_err();
        assert_eq!(
            (panics.error.to_string().as_str(), panics.cases),
            ("the reference panicked", 1)
        );

        let routes = |board: &Board, to| board.knights().map(|k| vec![k.square, to]).collect();
        assert!(
            run(Subject { routes, ..REFERENCE })
                .unwrap_err()
                .error
                .to_string()
                .contains("no route")
        );

        let distance = |_, from, to| Shape::new(25, 25).distance(from, to);
        assert_eq!(
            shapes(Subject { distance, ..REFERENCE }).unwrap_err().input,
            "a board of 1x2\n"
        );
    }
}
