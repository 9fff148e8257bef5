//! A report replaces only an earlier report.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Workdir, c_main, need};

const OPTIONS: [&str; 4] = ["json", "junit", "csv", "html"];

fn dir() -> Workdir {
    let dir = Workdir::new();
    dir.write("a.c", c_main("puts(\"ok\");"));
    dir
}

#[test]
fn a_users_own_file_is_never_replaced() {
    let header = "solution,language,verdict,passed,tests,slowest_ms,memory_kib,hint";
    let own = [
        ("csv", "gradebook.csv", "student,mark\r\nLi,90\r\n".to_owned()),
        ("csv", "columns.csv", format!("\u{feff}{header},mark\r\n")),
        ("csv", "remarks.csv", format!("\u{feff}{header}\r\na.c,C,AC,1,1,1,1,,well done\r\n")),
        ("json", "package.json", "{\n  \"name\": \"mine\"\n}\n".to_owned()),
        ("json", "other.json", "{\n  \"schema\": 1,\n  \"rows\": []\n}\n".to_owned()),
        ("junit", "junit.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\">\n".to_owned()),
        ("html", "index.html", "<!doctype html>\n<title>Mine</title>\n".to_owned()),
        ("json", "b.c", c_main("")),
    ];
    let dir = dir();
    for (option, name, text) in own {
        dir.write(name, &text)
            .judge(&format!("test one a.c --{option} {name}"))
            .expect(2, "is not a report");
        assert_eq!(dir.read(name), text);
    }
    dir.judge("test one a.c --json r --csv ./r").expect(2, "two reports cannot both");
}

#[test]
fn our_own_report_is_replaced_and_keeps_its_mode() {
    need!("c");
    let dir = dir();
    let reports = OPTIONS.map(|option| format!("--{option} {option}.txt")).join(" ");
    let set_modes = |mode| {
        for option in OPTIONS {
            fs::set_permissions(dir.path(format!("{option}.txt")), Permissions::from_mode(mode))
                .unwrap();
        }
    };
    dir.write("broken.c", "(").judge(&format!("test one broken.c {reports}")).expect(1, "CE");
    set_modes(0o600);
    dir.judge(&format!("test one a.c {reports}")).expect(0, "AC");
    for name in OPTIONS.map(|option| format!("{option}.txt")) {
        assert!(!dir.read(&name).contains("broken.c"));
        assert_eq!(dir.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    set_modes(0o400);
    dir.judge(&format!("test one a.c {reports}")).expect(2, "is read-only");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_the_judges_failure() {
    need!("c");
    dir().judge("test one a.c --json /dev/full").expect(3, "No space left").expect(3, "AC");
}
