//! Limits count what the program does, and not what the machine or the judge's shell does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::support::{Ended, JUDGE, Workdir, c_main, need};

const MAPPING: &str = "#define _GNU_SOURCE\n#include <sys/mman.h>\n#include <sys/stat.h>\n\
    #define SHARED(bytes) mmap(0, bytes, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0)\n\
    static char block[1 << 20];\n";

fn program(body: &str) -> String {
    format!("{MAPPING}{}", c_main(&format!("{body} puts(\"ok\");")))
}

#[test]
fn a_thread_that_waits_for_a_core_is_not_asleep() {
    need!("c");
    let dir = Workdir::new();
    let work = "void *work(void *a) { while (clock() < 150000); return a; }\n";
    let in_thread =
        "unsigned long t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); puts(\"ok\");";
    dir.write("a.c", format!("#include <time.h>\n{work}{}", c_main(in_thread)));
    dir.judge("test one a.c").expect(0, "AC");

    // Threads and processes started from here on share this one core.
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core).unwrap();
    let (judged, started) = (AtomicBool::new(false), Instant::now());
    let run = std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                while !judged.load(Ordering::Relaxed) && started.elapsed() < Duration::from_secs(60)
                {
                    std::hint::spin_loop();
                }
            });
        }
        let run = dir.judge("test one a.c --time-limit 0.25 --jobs 1");
        judged.store(true, Ordering::Relaxed);
        run
    });
    run.expect(0, "AC");
}

#[test]
fn a_failure_under_an_inherited_limit_is_no_verdict() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    let deep = "int f(int n) { volatile char pad[64]; pad[0] = 1; return n ? f(n - 1) + pad[0] : 0; } f(1000000);";
    dir.write("deep.c", program(deep))
        .write(
            "large.c",
            program("volatile char *p = malloc(900 << 20); if (!p) return 1; *p = 1;"),
        )
        .write("slow.c", format!("#include <time.h>\n{}", program("while (clock() < 1500000);")))
        .write("wrong.c", program("puts(\"no\");"))
        .write("exits.c", program("exit(1);"));
    let cases = [
        ("-s 8192", "deep.c", 3, "hard limit on stack;"),
        ("-S -s 8192", "deep.c", 0, "AC"),
        ("-s 8192", "exits.c", 1, "RE"),
        ("-v 800000", "large.c", 3, "hard limit on address space;"),
        ("-d 800000", "large.c", 3, "hard limit on data size;"),
        ("-v 800000", "wrong.c", 1, "WA"),
        ("-t 1", "slow.c", 3, "hard limit on CPU time;"),
    ];
    for (limit, solution, code, text) in cases {
        let line = format!("-c 'ulimit {limit}; exec \"$0\" test one {solution}' {JUDGE}");
        Ended::of(&mut dir.command_of("sh", &line)).expect(code, text);
    }
}

#[test]
fn shared_mappings_count_as_memory_even_when_let_go() {
    need!("c");
    let fill = |then: &str| {
        program(&format!(
            "for (int i = 0; i < 100; i++) {{ char *p = SHARED(2 << 20); memset(p, 1, 2 << 20); {then}; }} usleep(99000);"
        ))
    };
    let cases = [
        ("resident.c", fill(""), "MLE", ""),
        ("dropped.c", fill("madvise(p, 2 << 20, MADV_DONTNEED)"), "MLE", ""),
        ("shrunk.c", fill("munmap(p + 4096, (2 << 20) - 4096)"), "MLE", ""),
        ("sparse.c", program("*(char *)SHARED(1 << 30) = 1; usleep(99000);"), "AC", ""),
    ];
    Workdir::new().expect_verdicts("--memory-limit 64 --time-limit 20", &cases);
    let churn = "*(char *)SHARED(1 << 30) = 1; for (int i = 0; i < 90; i++) { \
        char *p = mmap(0, 8 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0); munmap(p, 8 << 20); }";
    Workdir::new().expect_verdicts("--memory-limit 512", &[("churn.c", program(churn), "AC", "")]);
    need!("supervisor");
    let freed = [("freed.c", fill("munmap(p, 2 << 20)"), "AC", "")];
    Workdir::new().expect_verdicts("--memory-limit 64 --time-limit 20", &freed);
}

#[test]
fn the_private_folder_is_capped() {
    need!("supervisor", "c");
    let files = |open: &str, then: &str| {
        program(&format!(
            "for (int i = 0; i < 99; i++) {{ char name[9]; sprintf(name, \"%d\", i); FILE *f = {open}; \
             fwrite(block, 1, sizeof block, f); fflush(f); {then}; }} usleep(99000);"
        ))
    };
    let named = "fopen(name, \"w+\")";
    let too_much = "more than 64 MiB of temporary files";
    let cases = [
        ("named.c", files(named, "fclose(f)"), "OLE", too_much),
        ("nameless.c", files("tmpfile()", ""), "OLE", too_much),
        (
            "mapped.c",
            files(named, "mmap(0, 1, 1, MAP_PRIVATE, fileno(f), 0); unlink(name); fclose(f)"),
            "OLE",
            too_much,
        ),
        ("one.c", files("fopen(\"/tmp/one\", \"a\")", ""), "OLE", too_much),
        (
            "one_nameless.c",
            program("FILE *f = tmpfile(); while (fwrite(block, 1, sizeof block, f));"),
            "OLE",
            too_much,
        ),
        (
            "too_deep.c",
            program(
                "char name[250] = {0}, inner[300]; memset(name, 'a', 249); sprintf(inner, \"b/%s\", name); mkdir(name, 0700); for (int i = 0; i < 20; i++) { mkdir(\"b\", 0700); rename(name, inner); rename(\"b\", name); }",
            ),
            "OLE",
            too_much,
        ),
        ("in_turn.c", files(named, "unlink(name); fclose(f)"), "AC", ""),
    ];
    Workdir::new().expect_verdicts("--time-limit 20", &cases);
}

#[test]
fn the_private_folder_is_fresh_for_each_test() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("one/2.in", "").write("one/2.ans", "ok");
    let note = format!("/tmp/{}-note", dir.path("").file_name().unwrap().display());
    let first_time = |leave: &str| {
        program(&format!(
            "struct stat here; stat(\".\", &here); if (here.st_mtime || !({leave})) return 1;"
        ))
    };
    let mut cases = vec![
        ("here.c", first_time("fopen(\"note\", \"wx\")"), "AC", ""),
        ("dates.c", first_time("!mkdir(\"a\", 0700) && !rmdir(\"a\")"), "AC", ""),
    ];
    if crate::support::available(&["supervisor"]) {
        cases.push(("tmp.c", first_time(&format!("fopen({note:?}, \"wx\")")), "AC", ""));
    }
    dir.expect_verdicts("--jobs 1", &cases);
    assert!(!std::path::Path::new(&note).exists());
}

#[test]
fn the_output_limit_never_rejects_the_answer() {
    need!("c");
    let dir = Workdir::new();
    dir.write("one/1.ans", "ok\n".repeat(6 << 20));
    dir.write("a.c", c_main("for (int i = 0; i < 6 << 20; i++) fputs(\"ok\\r\\n\", stdout);"));
    dir.judge("test one a.c --time-limit 20").expect(0, "AC");
    dir.judge("test one a.c --time-limit 20 --output-limit 1").expect(0, "AC");
}
