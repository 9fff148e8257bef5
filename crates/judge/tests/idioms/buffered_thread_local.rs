use std::cell::RefCell;
use std::io::{stdout, BufWriter, Stdout, Write};
thread_local!(static OUT: RefCell<BufWriter<Stdout>> = RefCell::new(BufWriter::new(stdout())));
fn main() {
    OUT.with(|out| writeln!(out.borrow_mut(), "kept until the end").unwrap());
}
