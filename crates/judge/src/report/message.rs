//! Reasons, clues and surprises in words, with the program as the unspoken subject.

use knight_core::counted;
use knight_gen::Hint;
use knight_gen::support::terminal::shown;

use super::excerpt;
use super::mapping::rounded;
use crate::evaluate::{Clue, DebugGap, OutputSlip, Reason, Surprise};
use crate::run::quoted_start;
use crate::sandbox::PRIVATE_MIB;
use crate::verdict::Verdict;

/// `judge` is what to call the program that rejects outputs.
pub fn message(reason: &Reason, clues: &[Clue], judge: &str) -> String {
    clues.iter().fold(of_reason(reason, judge), |message, clue| message + &of_clue(clue))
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
        Surprise::NotAsTagged(got) => format!("{got}, which its @EXPECTED_RESULTS@ does not name"),
        Surprise::BestScore => format!("the best score in {folder}"),
        Surprise::Message(text) => format!("the output validator never says {text:?}"),
        Surprise::Margin(factor) => {
            format!("under {factor} times the time limit, so no limit keeps both margins")
        }
    }
}

pub fn of_slip(slip: &OutputSlip) -> Hint {
    let short = |text: &str| excerpt::line(&text.chars().take(40).collect::<String>());
    let (name, sentence) = match slip {
        OutputSlip::ExtraText(text) => (
            "extra-text",
            format!(
                "prints the right answer with other text, such as \"{}\": prompts and debug output belong on standard error",
                short(text)
            ),
        ),
        OutputSlip::Case { answer, output } => (
            "letter-case",
            format!(
                "prints {} for {}; if the problem takes either, add --ignore-case",
                short(output),
                short(answer)
            ),
        ),
        OutputSlip::LateDigits { answer, output, tolerance } => {
            let advice = match tolerance {
                Some(power) => format!(
                    "if the problem allows an error, add --tolerance 1e{power}, or the one that it states"
                ),
                None => "that is past the tolerance, so print more digits or keep more".to_owned(),
            };
            (
                "late-digits",
                format!(
                    "prints {} for {}, which differs only in late digits; {advice}",
                    short(output),
                    short(answer)
                ),
            )
        }
        OutputSlip::Order => (
            "other-order",
            "prints the right values in another order; if the problem allows that, add a --checker"
                .to_owned(),
        ),
    };
    Hint { name: name.to_owned(), sentence }
}

pub fn of_debug_gap(gap: &DebugGap) -> String {
    match gap {
        DebugGap::NoRuns(why) => {
            format!("there is no debug run to name a line{}", quoted_start(&why.to_string()))
        }
        DebugGap::Unfinished(count) => {
            format!(
                "the debug build did not finish {}, for lack of time or stack",
                counted(*count, "test")
            )
        }
        DebugGap::NoLine => {
            "the debug build aborts or makes a bad memory access, and its sanitizer names no line"
                .to_owned()
        }
        DebugGap::Differs(verdict, test) => {
            format!(
                "the debug build gets {verdict} on test {test}, so the program may pass by luck"
            )
        }
    }
}

fn of_reason(reason: &Reason, judge: &str) -> String {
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
            format!("was rejected by the {judge}{}", quoted_start(said))
        }
        Reason::Partial(said) => format!("got only some of the points{}", quoted_start(said)),
    }
}

fn of_clue(clue: &Clue) -> String {
    match clue {
        Clue::ReadsFile(name) => {
            format!("; it tries to read the file {name:?}, but the input comes on standard input")
        }
        Clue::WritesFile(name) => {
            format!("; it writes the file {name:?}, but the answer goes to standard output")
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
