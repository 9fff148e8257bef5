//! Writes the distance tables that `src/distance.rs` describes. Const evaluation is too slow
//! for them, and making them at run time would cost more than solving a board.

use std::collections::VecDeque;
use std::path::Path;
use std::{env, fs, io};

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/board.rs"]
mod board;
use board::{Shape, Square};

const UNREACHABLE: u8 = 127;
const SPAN: usize = 2 * Shape::MAX_SIDE as usize - 1;
const PADDING: usize = 32;

fn search(shape: Shape, from: Square) -> Vec<u8> {
    let mut jumps = vec![UNREACHABLE; shape.area()];
    jumps[shape.index(from)] = 0;
    let mut queue = VecDeque::from([from]);
    while let Some(square) = queue.pop_front() {
        for next in shape.jumps(square) {
            if jumps[shape.index(next)] == UNREACHABLE {
                jumps[shape.index(next)] = jumps[shape.index(square)] + 1;
                queue.push_back(next);
            }
        }
    }
    jumps
}

/// Distances by offset on an endless board, then four copies with one diagonal lengthened.
fn offset_tables() -> Vec<u8> {
    let shape = Shape::new(Shape::MAX_SIDE, Shape::MAX_SIDE);
    let quadrant = search(shape, Square::new(0, 0));
    let diagonal = shape.index(Square::new(1, 1));
    let offsets = || 1 - Shape::MAX_SIDE as i8..Shape::MAX_SIDE as i8;
    let mut tables = Vec::new();
    for cramped in [(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)] {
        for offset in offsets().flat_map(|down| offsets().map(move |right| (down, right))) {
            let index = shape.index(Square::new(offset.0.unsigned_abs(), offset.1.unsigned_abs()));
            tables.push(if index == diagonal && offset != cramped { 2 } else { quadrant[index] });
        }
    }
    tables
}

fn main() -> io::Result<()> {
    let mut tables = offset_tables();
    let mut starts = Vec::new();
    for shape in Shape::all() {
        starts.push(tables.len());
        if shape.is_narrow() {
            tables.extend(shape.squares().flat_map(|from| search(shape, from)));
        }
    }
    tables.extend([UNREACHABLE; PADDING]);

    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let layout = format!(
        "const UNREACHABLE: u8 = {UNREACHABLE};\nconst SPAN: usize = {SPAN};\n\
         static NARROW_STARTS: [u32; {}] = {starts:?};\n",
        starts.len()
    );
    println!("cargo::rerun-if-changed=src/board.rs");
    fs::write(Path::new(&out).join("layout.rs"), layout)?;
    fs::write(Path::new(&out).join("distances.bin"), tables)
}
