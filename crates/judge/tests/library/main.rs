//! Jobs that run together, warm runs and build profiles, through the library. A sandbox changes its own
//! process's limits and signals, so these tests have a process of their own.

#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the rest serves the tests of the command")]
mod support;
mod warm;

use std::time::Duration;

use knight_judge::build::cache::Cache;
use knight_judge::build::language::Languages;
use knight_judge::build::{Builder, Profile, Program, SourceTree};
use knight_judge::sandbox::{Concurrency, End, JobLimits, Member, Run, Sandbox, Stdin, Stop};

use crate::support::{JUDGE, Workdir, c_main, has, need};

const LIMITS: JobLimits = JobLimits {
    cpu: Duration::from_secs(5),
    wall: Duration::from_secs(5),
    memory_kib: 256 << 10,
    output_bytes: 1 << 20,
};

fn builder(dir: &Workdir) -> Builder {
    let cache = Cache::at(dir.path("cache")).unwrap();
    let scratch = cache.temporary().unwrap();
    let sandbox = Sandbox::new(has("sandbox"), JUDGE.into(), &cache.root, scratch).unwrap();
    let languages =
        Languages::load(Some(&dir.write("none.toml", "").path("none.toml")), &[]).unwrap();
    Builder::new(sandbox, cache, languages, &[], Box::new(|_| ())).unwrap()
}

fn build<'a>(builder: &'a Builder, body: &str, profile: Profile) -> Program<'a> {
    builder.build(&SourceTree::text("a.c", &c_main(body)), profile).unwrap().ready().unwrap()
}

fn run_group(bodies: &[(&str, Stdin)]) -> Vec<Run> {
    let dir = Workdir::new();
    let builder = builder(&dir);
    let programs: Vec<_> =
        bodies.iter().map(|(body, _)| build(&builder, body, Profile::Release)).collect();
    let jobs: Vec<_> = programs.iter().map(|program| program.job(&[], LIMITS)).collect();
    let member = |number: usize| Member {
        job: &jobs[number],
        rules: &programs[number].rules,
        input: bodies[number].1,
        good_end: End::Exited(0),
        likely_bytes: 0,
        is_needless: &|| false,
    };
    let members: Vec<_> = (0..bodies.len()).map(member).collect();
    builder.sandbox.run_group(&members, Concurrency::Shared).unwrap().0
}

#[test]
fn two_programs_talk_and_each_sees_the_other_close_its_output() {
    need!("c");
    let asks = r#"int n = 0; while (n < 1000) { printf("%d\n", n); fflush(stdout); scanf("%d", &n); }
        fclose(stdout); scanf("%d", &n); return n != 42;"#;
    let answers = r#"int n; while (scanf("%d", &n) == 1) { printf("%d\n", n + 1); fflush(stdout); } puts("42");"#;
    let runs = run_group(&[(asks, Stdin::OutputOf(1)), (answers, Stdin::OutputOf(0))]);
    assert_eq!([runs[0].facts.end, runs[1].facts.end], [End::Exited(0); 2]);
}

#[test]
fn the_end_of_a_chain_reaches_the_judge() {
    need!("c");
    let doubles = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;
    let runs = run_group(&[(doubles, Stdin::Bytes(b"5")), (doubles, Stdin::OutputOf(0))]);
    assert_eq!([&runs[0].output[..], &runs[1].output], [&b""[..], b"20\n"]);
}

#[test]
fn two_programs_that_wait_for_each_other_are_stopped() {
    need!("c");
    let waits = [("getchar();", Stdin::OutputOf(1)), ("getchar();", Stdin::OutputOf(0))];
    let runs = run_group(&waits);
    assert!(runs.iter().any(|run| run.facts.stopped == Some(Stop::Deadlock)), "{runs:?}");
}

#[test]
fn each_profile_has_a_build_of_its_own() {
    need!("c");
    let dir = Workdir::new();
    let builder = builder(&dir);
    let body = "\n#ifdef __OPTIMIZE__\nputs(\"optimised\");\n#endif\n";
    let outputs = [Profile::Release, Profile::Debug, Profile::Release].map(|profile| {
        let program = build(&builder, body, profile);
        let run =
            builder.sandbox.run(&program.job(&[], LIMITS), &program.rules, Concurrency::Shared);
        String::from_utf8(run.unwrap().output).unwrap()
    });
    assert_eq!(outputs, ["optimised\n", "", "optimised\n"]);
}
