//! A report replaces only an earlier report.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Desk, c_main, need};

const OPTIONS: [&str; 4] = ["json", "junit", "csv", "html"];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.c", c_main("puts(\"ok\");"));
    desk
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
    let desk = desk();
    for (option, name, text) in own {
        desk.write(name, &text)
            .judge(&format!("test one a.c --{option} {name}"))
            .expect(2, "is not a report");
        assert_eq!(desk.read(name), text);
    }
    desk.judge("test one a.c --json r --csv ./r").expect(2, "two reports cannot both");
}

#[test]
fn our_own_report_is_replaced_and_keeps_its_mode() {
    need!("c");
    let desk = desk();
    let reports = OPTIONS.map(|option| format!("--{option} {option}.txt")).join(" ");
    let set_modes = |mode| {
        for option in OPTIONS {
            fs::set_permissions(desk.path(format!("{option}.txt")), Permissions::from_mode(mode))
                .unwrap();
        }
    };
    desk.write("broken.c", "(").judge(&format!("test one broken.c {reports}")).expect(1, "CE");
    set_modes(0o600);
    desk.judge(&format!("test one a.c {reports}")).expect(0, "AC");
    for name in OPTIONS.map(|option| format!("{option}.txt")) {
        assert!(!desk.read(&name).contains("broken.c"));
        assert_eq!(desk.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    set_modes(0o400);
    desk.judge(&format!("test one a.c {reports}")).expect(2, "is read-only");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_the_judges_failure() {
    need!("c");
    desk().judge("test one a.c --json /dev/full").expect(3, "No space left").expect(3, "AC");
}
