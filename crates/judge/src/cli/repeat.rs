//! The command that repeats a search's find, made from the parsed arguments.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};

use super::args::Cli;

/// These are replaced, or would do more than repeat the find.
const LEFT_OUT: [&str; 5] = ["seed", "cases", "budget", "save", "json"];

/// The command, ready for a shell, without [`LEFT_OUT`].
pub struct Repeat(String);

impl Repeat {
    pub fn of(matches: &ArgMatches) -> Self {
        let cli = Cli::command();
        let (name, matches) = matches.subcommand().expect("a command is required");
        let mut given = Vec::new();
        for argument in cli.find_subcommand(name).into_iter().flat_map(|own| own.get_arguments()) {
            let id = argument.get_id().as_str();
            if matches.value_source(id) == Some(ValueSource::CommandLine) && !LEFT_OUT.contains(&id)
            {
                let values = matches.get_raw(id).into_iter().flatten();
                let words = values.map(|value| spell(argument, &value.to_string_lossy()));
                given.extend(matches.indices_of(id).into_iter().flatten().zip(words));
            }
        }
        given.sort();
        let words: Vec<_> = given.into_iter().map(|(_, words)| words).collect();
        Self(format!("judge {name} {}", words.join(" ")))
    }

    /// With the seed and the number of cases that reach the same find.
    pub fn reaching(&self, seed: u64, cases: usize) -> String {
        format!("{} --seed {seed} --cases {cases}", self.0)
    }
}

/// A value that starts with `-` must not be taken for an option.
fn spell(argument: &Arg, value: &str) -> String {
    let quoted = |text: &str| shlex::try_quote(text).map_or(text.to_owned(), Into::into);
    match (argument.get_long(), value.starts_with('-')) {
        (None, true) => quoted(&format!("./{value}")),
        (None, false) => quoted(value),
        (Some(long), _) if !argument.get_action().takes_values() => format!("--{long}"),
        (Some(long), true) => format!("--{long}={}", quoted(value)),
        (Some(long), false) => format!("--{long} {}", quoted(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_keeps_what_shapes_the_find_in_any_spelling() {
        let line = "judge stress -j2 --seed=4 --exact 'my problem' --flags c=-O1 --save out \
                    --generator=-g.py --json - --flags 'cpp=-O1 -g' -- -a.c";
        let matches = Cli::command().get_matches_from(shlex::split(line).unwrap());
        assert_eq!(
            Repeat::of(&matches).reaching(4, 17),
            "judge stress --jobs 2 --exact 'my problem' --flags 'c=-O1' --generator=-g.py \
             --flags 'cpp=-O1 -g' ./-a.c --seed 4 --cases 17"
        );
    }
}
