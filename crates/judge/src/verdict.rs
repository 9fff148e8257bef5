//! From the facts of a run to a verdict, as far as the output's content plays no part.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::build::language::Language;
use crate::sandbox::{self, Company, End, Facts, Job, PRIVATE_MIB, Refusal, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are their names in reports")]
pub enum Verdict {
    AC,
    WA,
    TLE,
    MLE,
    OLE,
    RE,
    CE,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What one run of one solution may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: u64,
    pub output_mib: u64,
    /// The output limit is the problem's or the user's, and not a default.
    pub output_is_stated: bool,
}

impl Limits {
    /// With room for `answer` twice over, as blanks and line ends may differ. A stated limit gives
    /// way only if the answer itself would not fit.
    pub fn fitting(self, answer: &[u8]) -> Self {
        let length = answer.len() as u64;
        let stands = self.output_is_stated && length <= self.output_mib << 20;
        let room = if stands { 0 } else { (2 * length).div_ceil(1 << 20) };
        Self { output_mib: self.output_mib.max(room), ..self }
    }

    /// Where to stop a program. In company it gets twice its time, which tells a run that the
    /// others slowed down from one that is hopeless.
    pub fn enforced(self, company: Company) -> sandbox::Limits {
        sandbox::Limits {
            cpu: if company == Company::Shared { 2 * self.time } else { self.time },
            wall: 2 * self.time + Duration::from_millis(500),
            memory_kib: self.memory_mib << 10,
            output_bytes: self.output_mib << 20,
        }
    }
}

/// The verdict and its reason, unless the run ended well within its limits.
pub fn breach(
    facts: &Facts,
    printed: usize,
    limits: Limits,
    language: &Language,
) -> Option<(Verdict, String)> {
    let Limits { time, memory_mib, output_mib, .. } = limits;
    let seconds = time.as_secs_f64();
    let gave_up = facts.end != End::Exited(0) && complains_of_memory(facts, language);
    let late = facts.cpu > time || matches!(facts.stopped, Some(Stop::Cpu | Stop::Wall));

    // Memory comes first: a program that runs out of it often crashes or crawls as well.
    Some(if facts.memory_kib > (memory_mib + u64::from(language.runtime_mib)) << 10 {
        (
            Verdict::MLE,
            format!(
                "used {} MiB of memory; the limit is {memory_mib} MiB",
                facts.memory_kib.div_ceil(1024)
            ),
        )
    } else if gave_up {
        out_of_memory(limits)
    } else if printed as u64 > output_mib << 20 {
        (Verdict::OLE, format!("printed more than {output_mib} MiB"))
    } else if facts.stopped == Some(Stop::Files) {
        (Verdict::OLE, format!("wrote more than {PRIVATE_MIB} MiB of temporary files"))
    } else if late && facts.stderr_bytes > output_mib << 20 {
        (
            Verdict::OLE,
            format!(
                "flooded standard error with more than {output_mib} MiB until its time ran out"
            ),
        )
    } else if facts.stopped == Some(Stop::Wall) && facts.cpu <= time {
        let (wall, cpu) = (facts.wall.as_secs_f64(), facts.cpu.as_secs_f64());
        (
            Verdict::TLE,
            format!("sleeps or waits: after {wall:.1} s it had used only {cpu:.2} s of CPU time"),
        )
    } else if late {
        (Verdict::TLE, format!("used more than {seconds} s of CPU time"))
    } else if facts.stopped == Some(Stop::Threads) {
        (Verdict::RE, "started too many threads".to_owned())
    } else if facts.end != End::Exited(0) {
        (Verdict::RE, describe(facts.end))
    } else {
        return None;
    })
}

pub fn complains_of_memory(facts: &Facts, language: &Language) -> bool {
    language.out_of_memory.iter().any(|sign| facts.stderr.contains(sign))
}

pub fn out_of_memory(limits: Limits) -> (Verdict, String) {
    (Verdict::MLE, format!("ran out of memory; the limit is {} MiB", limits.memory_mib))
}

/// A failure that one of the judge's own limits may have caused is no verdict.
pub fn check_inherited_limits(job: &Job, facts: &Facts) -> Result<()> {
    match sandbox::inherited_cause(job, facts, &facts.stderr) {
        None => Ok(()),
        Some(limit) => bail!(
            "a run failed, maybe for the judge's own hard limit on {limit}; lift it (see ulimit)"
        ),
    }
}

/// What the sandbox refused, ready to follow a reason.
pub fn refusal_clause(facts: &Facts) -> Option<String> {
    let what = match facts.refusal()? {
        Refusal::Process => "start a process".to_owned(),
        Refusal::Network => "use the network".to_owned(),
        Refusal::OtherProcess => "signal or change another process".to_owned(),
        Refusal::SharedMemory => "make memory to share with other processes".to_owned(),
        Refusal::Link => "make a link or a special file".to_owned(),
        Refusal::Attributes => "change a file's mode, owner, size or dates".to_owned(),
        Refusal::Read(path) => format!("read {path}"),
        Refusal::Write(path) => format!("write {path}"),
        Refusal::Call(number) => format!("make system call {number}"),
    };
    Some(format!("; the sandbox had refused to let it {what}"))
}

pub fn describe(end: End) -> String {
    match end {
        End::Exited(code) => format!("ended with exit code {code}"),
        End::Signalled(signal) => format!("was killed by {}", signal_name(signal)),
    }
}

fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal)
        .map_or(format!("signal {signal}"), str::to_owned);
    match signal {
        libc::SIGSEGV | libc::SIGBUS => format!("{name} (a bad memory access)"),
        libc::SIGFPE => format!("{name} (such as a division by zero)"),
        libc::SIGABRT => format!("{name} (an abort, a failed assertion or an uncaught exception)"),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits = Limits {
        time: Duration::from_secs(1),
        memory_mib: 100,
        output_mib: 2,
        output_is_stated: true,
    };
    const OUTPUT: usize = 2 << 20;

    /// Judges a run that is exactly at every limit, after `change`.
    fn judged(printed: usize, change: impl Fn(&mut Facts)) -> String {
        let language = Language {
            runtime_mib: 28,
            out_of_memory: vec!["no heap".into()],
            ..Language::default()
        };
        let mut facts = Facts {
            end: End::Exited(0),
            stopped: None,
            cpu: LIMITS.time,
            wall: Duration::from_secs(3),
            memory_kib: 128 << 10,
            stderr: String::new(),
            stderr_bytes: OUTPUT as u64,
            requests: None,
        };
        change(&mut facts);
        breach(&facts, printed, LIMITS, &language)
            .map_or("fine".into(), |(verdict, why)| format!("{verdict} {why}"))
    }

    #[test]
    fn each_limit_holds_to_the_unit_and_the_cause_wins_over_its_effects() {
        let tick = Duration::from_nanos(1);
        let cases = [
            (judged(OUTPUT, |_| ()), "fine"),
            (judged(0, |f| (f.stderr, f.stderr_bytes) = ("no heap".into(), u64::MAX)), "fine"),
            (
                judged(OUTPUT + 1, |f| f.end = End::Signalled(libc::SIGXFSZ)),
                "OLE printed more than 2 MiB",
            ),
            (
                judged(0, |f| (f.memory_kib, f.end) = (f.memory_kib + 1, End::Exited(1))),
                "MLE used 129 MiB",
            ),
            (judged(0, |f| (f.stderr, f.end) = ("no heap".into(), End::Exited(1))), "MLE ran out"),
            (judged(0, |f| f.cpu += tick), "TLE used more than 1 s"),
            (judged(0, |f| f.stopped = Some(Stop::Cpu)), "TLE used more"),
            (judged(0, |f| (f.cpu, f.stopped) = (f.cpu + tick, Some(Stop::Wall))), "TLE used more"),
            (judged(0, |f| f.stopped = Some(Stop::Wall)), "TLE sleeps or waits: after 3.0 s"),
            (
                judged(0, |f| (f.cpu, f.stderr_bytes) = (f.cpu + tick, f.stderr_bytes + 1)),
                "OLE flooded",
            ),
            (judged(0, |f| f.stopped = Some(Stop::Threads)), "RE started too many threads"),
            (judged(0, |f| f.end = End::Exited(3)), "RE ended with exit code 3"),
            (
                judged(0, |f| f.end = End::Signalled(libc::SIGSEGV)),
                "RE was killed by SIGSEGV (a bad",
            ),
            (judged(0, |f| f.end = End::Signalled(libc::SIGFPE)), "RE was killed by SIGFPE (such"),
            (
                judged(0, |f| f.end = End::Signalled(libc::SIGABRT)),
                "RE was killed by SIGABRT (an abort",
            ),
        ];
        for (actual, expected) in cases {
            assert!(actual.starts_with(expected), "{actual:?} is not {expected:?}");
        }
    }

    #[test]
    fn the_output_limit_makes_room_for_the_answer() {
        let default = Limits { output_is_stated: false, ..LIMITS };
        let room = |limits: Limits, length| limits.fitting(&vec![0; length]).output_mib;
        assert_eq!([room(LIMITS, OUTPUT), room(LIMITS, OUTPUT + 1)], [2, 5]);
        assert_eq!([room(default, 1), room(default, OUTPUT)], [2, 4]);
    }

    #[test]
    fn company_buys_cpu_time_and_nothing_else() {
        let [shared, alone] =
            [Company::Shared, Company::Alone].map(|company| LIMITS.enforced(company));
        assert_eq!((shared.cpu.as_millis(), alone.cpu.as_millis()), (2000, 1000));
        for limits in [shared, alone] {
            assert_eq!(
                (limits.wall.as_millis(), limits.memory_kib, limits.output_bytes),
                (2500, 102_400, 2 << 20)
            );
        }
    }
}
