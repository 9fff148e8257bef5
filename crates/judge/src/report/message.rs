//! Reasons, clues and surprises in words, with the program as the unspoken subject.

use knight_gen::support::terminal::shown;

use super::mapping::rounded;
use crate::evaluate::{Clue, Reason, Surprise};
use crate::run::quoted_start;
use crate::sandbox::PRIVATE_MIB;
use crate::verdict::Verdict;

pub fn message(reason: &Reason, clues: &[Clue]) -> String {
    clues.iter().fold(of_reason(reason), |message, clue| message + &of_clue(clue, reason))
}

/// `folder` is where the submission lies.
pub fn of_surprise(surprise: &Surprise, folder: &str) -> String {
    let on =
        |part: &Option<String>| part.as_ref().map_or(String::new(), |part| format!(" on {part}"));
    match surprise {
        Surprise::Verdicts { got, scope } => {
            let got: Vec<_> = got.iter().map(Verdict::to_string).collect();
            let got = if got.is_empty() { "no run".to_owned() } else { got.join(" and ") };
            format!("{got}{} in {folder}", on(scope))
        }
        Surprise::Score { got, wanted: (least, most), group } => {
            let [got, least, most] = [*got, *least, *most].map(rounded);
            let wanted =
                if least == most { format!("{least}") } else { format!("{least} to {most}") };
            format!("the score {got}{}, and not {wanted}", on(group))
        }
        Surprise::BestScore => format!("the best score in {folder}"),
        Surprise::Message(text) => format!("the output validator never says {text:?}"),
        Surprise::Margin(factor) => {
            format!("under {factor} times the time limit, so no limit keeps both margins")
        }
    }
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
        Reason::Partial(said) => format!("got only some of the points{}", quoted_start(said)),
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
        Clue::MayNotWrite(name) => {
            format!("; it tried to write {name:?}, but the problem has no allow_file_writing")
        }
        Clue::NamedFiles { input, output } => {
            let [input, output] = [(input, "input"), (output, "output")]
                .map(|(file, stream)| file.clone().unwrap_or(format!("standard {stream}")));
            format!("; on this problem it must read {input} and write {output}")
        }
        Clue::NotInContestForm(form) => format!("; the limit may be set for {form}"),
        Clue::Withheld { folder, variable } => {
            format!("; {} is left out of {variable}, as it holds tests or solutions", shown(folder))
        }
    }
}
