use std::fs;
use std::io::Cursor;

use knight_gen::support::files::write_zip;
use tempfile::TempDir;

use super::*;
use crate::class::naming::Label;

fn read_from(system: System, files: &[(&str, &[u8])]) -> OwnFiles {
    let scratch = TempDir::new().unwrap();
    let (folder, settings) = (scratch.path().join("hand-in"), scratch.path().join("none.toml"));
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
    fs::write(&settings, "").unwrap();
    let label = Label { system, ..Label::default() };
    let hand_in = HandIn { label, parts: vec![(folder, String::new())] };
    let cache = Cache::at(scratch.path().join("cache")).unwrap();
    OwnFiles::of(&hand_in, &Languages::load(Some(&settings), &[]).unwrap(), &cache).unwrap()
}

fn read_all(names: &[String], bytes: &[u8]) -> OwnFiles {
    read_from(System::Plain, &Vec::from_iter(names.iter().map(|name| (name.as_str(), bytes))))
}

fn numbered(count: usize, extension: &str) -> Vec<String> {
    (0..count).map(|number| format!("f{number}.{extension}")).collect()
}

fn zip_of(name: &str) -> Vec<u8> {
    let mut zip = Cursor::new(Vec::new());
    write_zip(&mut zip, [Ok((name.to_owned(), ""))]).unwrap();
    zip.into_inner()
}

fn names(files: &OwnFiles) -> Vec<&str> {
    files.sources.keys().map(|name| name.to_str().unwrap()).collect()
}

#[test]
fn only_the_last_version_of_each_zip_is_opened() {
    let [old, new, other] = ["old.c", "new.c", "other.c"].map(zip_of);
    let files =
        read_from(System::Plain, &[("a.zip", &old), ("a (1).zip", &new), ("b.zip", &other)]);
    assert_eq!(names(&files), ["a (1)/new.c", "b/other.c"]);
    assert_eq!(files.remarks, ["a.zip has a later version"]);
}

#[test]
fn only_canvas_numbers_with_a_dash_and_only_at_the_top() {
    let files = ["a-1.c", "b(99).c", "c(100).c", "d/e-1.c"].map(|name| (name, &b""[..]));
    assert_eq!(names(&read_from(System::Canvas, &files)), ["a.c", "b.c", "c(100).c", "d/e-1.c"]);
    assert_eq!(names(&read_from(System::Plain, &files))[0], "a-1.c");
}

#[test]
fn of_two_equal_versions_the_later_name_counts() {
    let files = read_all(&["a (1).c".into(), "a(1).c".into()], b"");
    assert_eq!(files.sources[Path::new("a.c")].given_name, "a(1).c");
}

#[test]
fn other_files_are_told_from_leftovers_and_from_possible_programs() {
    let kinds = |names: &[&str]| {
        let files = read_all(&Vec::from_iter(names.iter().map(|name| name.to_string())), b"");
        (files.others.len(), files.has_other_language, files.has_unknown_file, files.needs_teacher)
    };
    assert_eq!(kinds(&["a.o", "a.c~", "tempCodeRunnerFile.c"]), (0, false, false, false));
    assert_eq!(kinds(&["a.pdf", "README.txt", "Makefile"]), (3, false, false, false));
    assert_eq!(kinds(&["a.rb", "b.hs", "z.pdf"]), (3, true, true, false));
    assert_eq!(kinds(&["main", "main_py", "z.pdf"]), (3, false, true, false));
    assert_eq!(kinds(&["a.rar"]), (0, false, false, true));
    assert_eq!(kinds(&["broken.zip"]), (0, false, false, true));
}

#[test]
fn what_is_past_a_limit_is_named_once() {
    let largest = vec![b' '; (MAX_SOURCE_MIB << 20) as usize];
    let files =
        read_from(System::Plain, &[("a.c", &largest), ("b.c", &[&largest[..], b" "].concat())]);
    assert_eq!(names(&files), ["a.c"]);
    assert_eq!(files.remarks, ["b.c is larger than 1 MiB"]);
    for (most, extension, bytes) in [
        (MAX_SOURCES, "c", &[][..]),
        (MAX_SOURCES_MIB, "c", &largest),
        (MAX_ZIPS, "zip", &zip_of("a.c")),
    ] {
        let files = read_all(&numbered(most + 2, extension), bytes);
        assert_eq!((files.sources.len(), files.remarks.len()), (most, 1));
        assert!(files.needs_teacher);
    }
}
