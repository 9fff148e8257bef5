use std::fs::{self, File};
use std::io::{copy, Write};
use std::os::unix::io::FromRawFd;
fn main() {
    let (mut input, mut output) = unsafe { (File::from_raw_fd(0), File::from_raw_fd(1)) };
    copy(&mut input, &mut output).unwrap();
    let path = std::env::temp_dir().join(format!("idiom-{}", std::process::id()));
    fs::write(&path, "twelve bytes").unwrap();
    let size = std::thread::Builder::new().stack_size(256 << 20).spawn({
        let path = path.clone();
        move || fs::metadata(path).unwrap().len()
    });
    writeln!(output, "{} {}", size.unwrap().join().unwrap(), i32::MAX.wrapping_add(1)).unwrap();
    fs::remove_file(path).unwrap();
}
