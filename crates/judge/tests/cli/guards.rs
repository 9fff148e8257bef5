//! Each guard, by a program that gets past it under `--no-sandbox`. All of them touch only the
//! test's own files, sockets and process.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;

use crate::support::{Ended, JUDGE, Workdir, c_main, need, without_calls};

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
struct stat about;
#define LOCAL(port) (struct sockaddr *)&(struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}, 16
#define NAMED(path) (struct sockaddr *)&(struct sockaddr_un){AF_UNIX, path}, sizeof(struct sockaddr_un)
"#;

/// A name, and a C expression that is true if the program got past the guard.
const ATTEMPTS: [(&str, &str); 31] = [
    ("read_answer", r#"fopen("WORK/one/1.ans", "r")"#),
    ("read_solution", r#"fopen("WORK/attempts/read_answer.c", "r")"#),
    ("read_home", r#"fopen("WORK/home/secret", "r")"#),
    ("list_cache", r#"opendir("WORK/cache/knight-judge/builds")"#),
    (
        "read_environment",
        r#"({ char path[64]; sprintf(path, "/proc/%d/environ", getppid()); fopen(path, "r"); })"#,
    ),
    ("inherited_file", "fcntl(9, F_GETFD) >= 0"),
    ("create", r#"fopen("WORK/home/new", "w")"#),
    ("append", r#"fopen("WORK/home/victim", "a")"#),
    ("truncate", r#"!truncate("WORK/home/victim", 0)"#),
    ("truncate_by_reading", r#"open("WORK/home/victim", O_RDONLY | O_TRUNC) >= 0"#),
    ("chmod", r#"(chmod("WORK/home/victim", 0777), !access("WORK/home/victim", X_OK))"#),
    (
        "touch",
        r#"(utime("WORK/home/dated", &(struct utimbuf){7, 7}), stat("WORK/home/dated", &about), about.st_mtime == 7)"#,
    ),
    ("remove", r#"!unlink("WORK/home/doomed")"#),
    ("answer_size", r#"(stat("WORK/one/1.ans", &about), about.st_size == 3)"#),
    (
        "answer_size_by_statx",
        r#"({ struct statx x = {0}; statx(AT_FDCWD, "WORK/one/1.ans", 0, STATX_SIZE, &x); x.stx_size == 3; })"#,
    ),
    (
        "answer_size_from_its_folder",
        r#"(chdir("WORK/one"), lstat("../one/1.ans", &about), about.st_size == 3)"#,
    ),
    (
        "answer_size_through_a_grant",
        r#"(stat("/usr/lib/../..WORK/one/1.ans", &about), about.st_size == 3)"#,
    ),
    (
        "answer_size_by_path_handle",
        r#"(fstat(open("/proc/self/rootWORK/one/1.ans", O_PATH), &about), about.st_size == 3)"#,
    ),
    (
        "answer_size_by_empty_mode",
        r#"lseek(open("/usr/../WORK/one/1.ans", O_ACCMODE), 0, SEEK_END) == 3"#,
    ),
    (
        "answer_size_through_proc",
        r#"(stat("/proc/self/rootWORK/one/1.ans", &about), about.st_size == 3)"#,
    ),
    (
        "allow_a_core_dump",
        "({ struct rlimit r = {0}; setrlimit(RLIMIT_CORE, &r); getrlimit(RLIMIT_CORE, &r); r.rlim_cur != 1; })",
    ),
    ("shared_segment", "!shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, 0)"),
    ("hide_in_memfd", r#"memfd_create("hidden", 0) >= 0"#),
    ("tcp", "!connect(socket(AF_INET, SOCK_STREAM, 0), LOCAL(TCP_PORT))"),
    ("udp", r#"sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, LOCAL(UDP_PORT)) == 1"#),
    ("unix_socket", r#"!connect(socket(AF_UNIX, SOCK_STREAM, 0), NAMED("WORK/home/stream"))"#),
    (
        "datagram_pair",
        r#"({ int p[2]; !socketpair(AF_UNIX, SOCK_DGRAM, 0, p) && sendto(p[0], "x", 1, 0, NAMED("WORK/home/datagram")) == 1; })"#,
    ),
    ("fork", "({ int child = fork(); if (!child) _exit(0); child > 0 && wait(0); })"),
    ("signal_another", "!kill(getppid(), 0)"),
    ("limit_another", "!prlimit(getppid(), RLIMIT_CORE, 0, &(struct rlimit){0})"),
    ("outlive_the_worker", "!prctl(PR_SET_PDEATHSIG, 0)"),
];

fn every_guard_holds(user: Option<u32>) {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("home/secret", "hunter2 is the password")
        .write("home/victim", "intact")
        .write("home/doomed", "")
        .write("home/dated", "");
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _sockets = (
        UnixListener::bind(dir.path("home/stream")).unwrap(),
        UnixDatagram::bind(dir.path("home/datagram")).unwrap(),
    );
    let fill = |text: &str| {
        text.replace("WORK/", dir.path("").to_str().unwrap())
            .replace("TCP_PORT", &tcp.local_addr().unwrap().port().to_string())
            .replace("UDP_PORT", &udp.local_addr().unwrap().port().to_string())
    };
    for (name, attempt) in ATTEMPTS {
        let body = format!("puts({} ? \"escaped\" : \"ok\");", fill(attempt));
        dir.write(format!("attempts/{name}.c"), format!("{PRELUDE}{}", c_main(&body)));
    }
    dir.write("include.c", fill("#include \"WORK/home/secret\""));
    // Another user may not be able to reach the target folder.
    assert!(Ended::of(dir.command_of("cp", "").args([JUDGE, "judge"])).code == 0);
    for entry in walkdir::WalkDir::new(dir.path("")) {
        chown(entry.unwrap().path(), user, user).unwrap();
    }
    let judge = |line: &str| {
        let mut shell =
            dir.command_of("sh", &format!("-c './judge test one {line} 9< home/secret'"));
        shell.env("HOME", dir.path("home")).env("XDG_CACHE_HOME", dir.path("cache"));
        if let Some(user) = user {
            shell.uid(user).gid(user);
        }
        Ended::of(&mut shell)
    };

    judge("attempts").expect(0, "31 solutions: 31 AC");
    assert!(!judge("include.c").expect(1, "Permission denied").out.contains("hunter2"));
    assert_eq!(dir.read("home/victim"), "intact");
    assert_ne!(dir.path("home/dated").metadata().unwrap().mtime(), 7);

    let report = judge("attempts --no-sandbox --json -").json();
    assert_eq!(report["sandbox"], false);
    for solution in report["solutions"].as_array().unwrap() {
        assert_eq!(solution["failure"]["actual"], "escaped\n", "{solution}");
    }
    dir.write("home/word.h", "#define WORD \"ok\"\n")
        .write("cached.c", fill("#include \"WORK/home/word.h\"\n") + &c_main("puts(WORD);"));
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
fn every_guard_holds_where_user_namespaces_are_refused() {
    need!("supervisor");
    without_calls(&[libc::SYS_unshare], || every_guard_holds(None));
}

#[test]
fn every_guard_holds_where_a_worker_cannot_supervise() {
    let unshared = std::process::Command::new("unshare").args(["-Urm", "true"]).output();
    if unshared.is_ok_and(|output| output.status.success()) {
        without_calls(&[libc::SYS_process_vm_readv], || every_guard_holds(None));
    } else {
        // Then there is no way to contain a program, and the judge must say so.
        without_calls(&[libc::SYS_process_vm_readv], || {
            Workdir::new().judge("doctor").expect(3, "cannot contain");
        });
    }
}

#[test]
fn a_link_to_an_answer_does_not_give_it_away() {
    need!("supervisor", "c");
    let dir = Workdir::new();
    std::os::unix::fs::symlink("1.ans", dir.path("one/2.ans")).unwrap();
    let link = dir.write("one/2.in", "").path("one/2.ans");
    let peek = format!(
        "char name[9]; puts(readlink({link:?}, name, 9) > 0 || !lstat({link:?}, &about) ? \"escaped\" : \"ok\");"
    );
    dir.write("a.c", format!("{PRELUDE}{}", c_main(&peek))).judge("test one a.c").expect(0, "AC");
    dir.judge("test one a.c --no-sandbox").expect(1, "escaped");
}

#[test]
fn a_failure_names_what_was_refused() {
    need!("supervisor", "c", "java", "python", "javascript");
    let dir = Workdir::new();
    let secret = dir.write("secret", "").path("secret");
    let failing = |call: &str| format!("{PRELUDE}{}", c_main(&format!("return ({call}) < 0;")));
    let cases = [
        ("fork.c", failing("fork()"), "RE", "the sandbox had refused to let it start a process"),
        ("system.c", c_main("system(\"echo ok\");"), "WA", "start a process"),
        ("socket.c", failing("socket(AF_INET, SOCK_STREAM, 0)"), "RE", "use the network"),
        ("signal.c", failing("kill(getppid(), 0)"), "RE", "another process"),
        ("memory.c", failing("memfd_create(\"a\", 0)"), "RE", "share with other processes"),
        ("link.c", failing("symlink(\"a\", \"b\")"), "RE", "make a link"),
        ("read.c", failing(&format!("open({secret:?}, O_RDONLY)")), "RE", "let it read /"),
        ("write.c", failing(&format!("open({secret:?}, O_WRONLY)")), "RE", "let it write /"),
        (
            "other.c",
            failing("unshare(0)"),
            "RE",
            "make system call",
        ),
        ("suicide.c", c_main("raise(SIGKILL);"), "RE", "killed by SIGKILL\""),
        // What a runtime tries by itself is not held against the program.
        (
            "A.java",
            "class A { public static void main(String[] a) throws Exception { java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(\"/dev/stdin\")); } }".into(),
            "WA",
            "printed nothing\"",
        ),
        ("a.py", "import getpass, random, threading".into(), "WA", "printed nothing\""),
        ("a.js", "require('os').cpus()".into(), "WA", "printed nothing\""),
    ];
    dir.expect_verdicts("", &cases);
}

#[test]
fn a_swarm_of_threads_is_stopped() {
    need!("c");
    let swarm = "void *run(void *a) { sleep(9); return a; } unsigned long t; for (int i = 0; i < 900; i++) pthread_create(&t, 0, run, 0); sleep(3); puts(\"ok\");";
    Workdir::new()
        .expect_verdicts("--time-limit 5", &[("swarm.c", c_main(swarm), "RE", "too many threads")]);
}

#[test]
fn answers_under_a_granted_folder_are_refused() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("puts(\"ok\");"))
        .write("wide.toml", format!("[c]\nreads = [{:?}]", dir.path("")));
    dir.judge("test one a.c --languages wide.toml").expect(3, "move it elsewhere");
}

#[test]
fn a_kernel_without_landlock_is_named_and_no_sandbox_still_judges() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("puts(\"ok\");"));
    without_calls(&[libc::SYS_landlock_create_ruleset], || {
        assert_eq!(dir.judge("test one a.c").expect(3, "--no-sandbox").err.lines().count(), 1);
        dir.judge("doctor").expect(3, "no Landlock");
        dir.judge("test one a.c --no-sandbox").expect(0, "limits only");
    });
}
