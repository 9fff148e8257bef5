//! A failure's reason and clues in words, with the program as the unspoken subject.

use knight_gen::support::terminal::shown;

use crate::evaluate::{Clue, Reason};
use crate::run::quoted_start;
use crate::sandbox::PRIVATE_MIB;

pub fn message(reason: &Reason, clues: &[Clue]) -> String {
    clues.iter().fold(of_reason(reason), |message, clue| message + &of_clue(clue, reason))
}

fn of_reason(reason: &Reason) -> String {
    match reason {
        Reason::Memory { used_kib, limit_mib } => {
            format!("used {} MiB of memory; the limit is {limit_mib} MiB", used_kib.div_ceil(1024))
        }
        Reason::OutOfMemory { limit_mib } => {
            format!("ran out of memory; the limit is {limit_mib} MiB")
        }
        Reason::Output { limit_mib } => format!("printed more than {limit_mib} MiB"),
        Reason::TemporaryFiles => format!("wrote more than {PRIVATE_MIB} MiB of temporary files"),
        Reason::StderrFlood { limit_mib } => {
            format!("flooded standard error with more than {limit_mib} MiB until its time ran out")
        }
        Reason::Sleeps { wall, cpu } => {
            let (wall, cpu) = (wall.as_secs_f64(), cpu.as_secs_f64());
            format!("sleeps or waits: after {wall:.1} s it had used only {cpu:.2} s of CPU time")
        }
        Reason::CpuTime { limit } => {
            format!("used more than {} s of CPU time", limit.as_secs_f64())
        }
        Reason::Deadlock => {
            "waits for the interactor, which waits for it: flush the output after each line"
                .to_owned()
        }
        Reason::Threads => "started too many threads".to_owned(),
        Reason::Ended(end) => end.to_string(),
        Reason::NoOutput => "printed nothing".to_owned(),
        Reason::OnlyBlanksDiffer => {
            "printed the right answer but for the spacing: only blanks differ".to_owned()
        }
        Reason::WrongAnswer => "printed a wrong answer".to_owned(),
        Reason::Rejected(said) => {
            format!("was rejected by the output validator{}", quoted_start(said))
        }
    }
}

fn of_clue(clue: &Clue, reason: &Reason) -> String {
    match clue {
        Clue::ReadsFile(name) => {
            let silent = if *reason == Reason::NoOutput { "" } else { " and printed nothing" };
            format!(
                "{silent}: it seems to read the file {name:?}, but the input comes on standard input"
            )
        }
        Clue::OutputWasRight => {
            ", though its output was right; it must end with exit code 0".to_owned()
        }
        Clue::Refused(refusal) => format!("; {refusal}"),
        Clue::Withheld { folder, variable } => {
            format!("; {} is left out of {variable}, as it holds tests or solutions", shown(folder))
        }
    }
}
