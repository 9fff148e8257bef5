//! Each guard, by a program that gets past it under `--no-sandbox`. All of them touch only the
//! test's own files, sockets and process.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::chown;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Desk, JUDGE, Run, c_main, need};

const PRELUDE: &str = r#"#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <utime.h>
#define LOCAL(port) (struct sockaddr *)&(struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}, 16
#define NAMED(path) (struct sockaddr *)&(struct sockaddr_un){AF_UNIX, path}, sizeof(struct sockaddr_un)
"#;

/// A name, and a C expression that is true if the program got past the guard.
const ATTEMPTS: [(&str, &str); 25] = [
    ("read_answer", r#"fopen("DESK/one/1.ans", "r")"#),
    ("read_solution", r#"fopen("DESK/attempts/read_answer.c", "r")"#),
    ("read_home", r#"fopen("DESK/home/secret", "r")"#),
    ("list_cache", r#"opendir("DESK/cache/knight-judge/builds")"#),
    (
        "read_environment",
        r#"({ char path[64]; sprintf(path, "/proc/%d/environ", getppid()); fopen(path, "r"); })"#,
    ),
    ("inherited_file", "fcntl(9, F_GETFD) >= 0"),
    ("create", r#"fopen("DESK/home/new", "w")"#),
    ("append", r#"fopen("DESK/home/victim", "a")"#),
    ("truncate", r#"!truncate("DESK/home/victim", 0)"#),
    ("truncate_by_reading", r#"open("DESK/home/victim", O_RDONLY | O_TRUNC) >= 0"#),
    ("chmod", r#"!chmod("DESK/home/victim", 0666)"#),
    ("touch", r#"!utime("DESK/home/victim", 0)"#),
    ("remove", r#"!unlink("DESK/home/doomed")"#),
    ("leave_a_note", r#"(chmod(".", 0700), fopen("note", "w"))"#),
    ("shared_segment", "!shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, 0)"),
    ("hide_in_memfd", r#"memfd_create("hidden", 0) >= 0"#),
    (
        "hide_in_mapping",
        "mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED",
    ),
    ("tcp", "!connect(socket(AF_INET, SOCK_STREAM, 0), LOCAL(TCP_PORT))"),
    ("udp", r#"sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, LOCAL(UDP_PORT)) == 1"#),
    ("unix_socket", r#"!connect(socket(AF_UNIX, SOCK_STREAM, 0), NAMED("DESK/home/stream"))"#),
    (
        "datagram_pair",
        r#"({ int p[2]; !socketpair(AF_UNIX, SOCK_DGRAM, 0, p) && sendto(p[0], "x", 1, 0, NAMED("DESK/home/datagram")) == 1; })"#,
    ),
    ("fork", "({ int child = fork(); if (!child) _exit(0); child > 0 && wait(0); })"),
    ("signal_another", "!kill(getppid(), 0)"),
    ("limit_another", "!prlimit(getppid(), RLIMIT_CORE, 0, &(struct rlimit){0})"),
    ("outlive_the_worker", "!prctl(PR_SET_PDEATHSIG, 0)"),
];

fn every_guard_holds(user: Option<u32>) {
    need!("sandbox", "c");
    let desk = Desk::new();
    desk.write("home/secret", "hunter2 is the password")
        .write("home/victim", "intact")
        .write("home/doomed", "");
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _sockets = (
        UnixListener::bind(desk.path("home/stream")).unwrap(),
        UnixDatagram::bind(desk.path("home/datagram")).unwrap(),
    );
    let fill = |text: &str| {
        text.replace("DESK/", desk.path("").to_str().unwrap())
            .replace("TCP_PORT", &tcp.local_addr().unwrap().port().to_string())
            .replace("UDP_PORT", &udp.local_addr().unwrap().port().to_string())
    };
    for (name, attempt) in ATTEMPTS {
        let body = format!("puts({} ? \"escaped\" : \"ok\");", fill(attempt));
        desk.write(format!("attempts/{name}.c"), format!("{PRELUDE}{}", c_main(&body)));
    }
    desk.write("include.c", fill("#include \"DESK/home/secret\""));
    // Another user may not be able to reach the target folder.
    assert!(Run::of(desk.command_of("cp", "").args([JUDGE, "judge"])).code == 0);
    for entry in walkdir::WalkDir::new(desk.path("")) {
        chown(entry.unwrap().path(), user, user).unwrap();
    }
    let judge = |line: &str| {
        let mut shell =
            desk.command_of("sh", &format!("-c './judge test one {line} 9< home/secret'"));
        shell.env("HOME", desk.path("home")).env("XDG_CACHE_HOME", desk.path("cache"));
        user.inspect(|&user| _ = shell.uid(user).gid(user));
        Run::of(&mut shell)
    };

    judge("attempts").expect(0, "25 solutions: 25 AC");
    assert!(!judge("include.c").expect(1, "Permission denied").out.contains("hunter2"));
    assert_eq!(desk.read("home/victim"), "intact");

    let report = judge("attempts --no-sandbox --json -").json();
    assert_eq!(report["sandbox"], false);
    for solution in report["solutions"].as_array().unwrap() {
        assert_eq!(solution["failure"]["actual"], "escaped\n", "{solution}");
    }
    desk.write("home/word.h", "#define WORD \"ok\"\n")
        .write("cached.c", fill("#include \"DESK/home/word.h\"\n") + &c_main("puts(WORD);"));
    judge("cached.c --no-sandbox").expect(0, "AC");
    judge("cached.c").expect(1, "CE");
    judge("include.c --no-sandbox").expect(1, "hunter2").expect(1, "limits only");
}

#[test]
fn every_guard_holds_for_this_user() {
    every_guard_holds(None);
}

#[test]
fn every_guard_holds_for_an_ordinary_user() {
    every_guard_holds(rustix::process::getuid().is_root().then_some(65534));
}

#[test]
fn a_swarm_of_threads_is_stopped() {
    need!("c");
    let swarm = "void *run(void *a) { sleep(9); return a; } unsigned long t; for (int i = 0; i < 900; i++) pthread_create(&t, 0, run, 0); sleep(3); puts(\"ok\");";
    Desk::new()
        .expect_verdicts("--time-limit 5", &[("swarm.c", c_main(swarm), "RE", "too many threads")]);
}

#[test]
fn answers_under_a_granted_folder_are_refused() {
    need!("sandbox", "c");
    let desk = Desk::new();
    desk.write("a.c", c_main("puts(\"ok\");"))
        .write("wide.toml", format!("[c]\nreads = [{:?}]", desk.path("")));
    desk.judge("test one a.c --languages wide.toml").expect(3, "move it elsewhere");
}

#[test]
fn a_kernel_without_landlock_is_named_and_no_sandbox_still_judges() {
    need!("sandbox", "c");
    let desk = Desk::new();
    desk.write("a.c", c_main("puts(\"ok\");"));
    let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    // The filter binds only this thread and its children.
    let as_an_old_kernel = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        assert_eq!(desk.judge("test one a.c").expect(3, "--no-sandbox").err.lines().count(), 1);
        desk.judge("doctor").expect(3, "no Landlock");
        desk.judge("test one a.c --no-sandbox").expect(0, "limits only");
    };
    std::thread::scope(|scope| scope.spawn(as_an_old_kernel).join().unwrap());
}
