// Relaxes a table of all pairs once, then looks each line up.
use std::io::{Read, Write};

fn main() {
    let is_jump = |a: i32, b: i32| ((a / 8 - b / 8) * (a % 8 - b % 8)).abs() == 2;
    let mut jumps = [[99; 64]; 64];
    for (start, row) in jumps.iter_mut().enumerate() {
        row[start] = 0;
        for round in 0..6 {
            for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
                if row[a] == round && is_jump(a as i32, b as i32) {
                    row[b] = row[b].min(round + 1);
                }
            }
        }
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let index = |name: &[u8]| usize::from((name[1] - b'1') * 8 + (name[0] - b'a'));
    let mut out = std::io::BufWriter::new(std::io::stdout());
    for line in input.lines() {
        let (a, b) = (&line[..2], &line[3..5]);
        let answer = jumps[index(a.as_bytes())][index(b.as_bytes())];
        writeln!(out, "To get from {} to {} takes {} knight moves.", a, b, answer).unwrap();
    }
}
