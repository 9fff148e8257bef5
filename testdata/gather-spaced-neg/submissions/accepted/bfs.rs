// One breadth-first search for each knight.
use std::collections::VecDeque;
use std::io::Read;

const JUMPS: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

fn main() {
    let impossible = -1;
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut words = input.split_whitespace();
    let m: i32 = words.next().unwrap().parse().unwrap();
    let n: i32 = words.next().unwrap().parse().unwrap();
    let mut totals = vec![Some(0); (m * n) as usize];
    for (start, cell) in words.flat_map(str::chars).enumerate() {
        if cell == '.' {
            continue;
        }
        let level = cell as i32 - '0' as i32;
        let mut jumps = vec![None; totals.len()];
        jumps[start] = Some(0);
        let mut queue = VecDeque::from(vec![(start as i32, 0)]);
        while let Some((at, made)) = queue.pop_front() {
            for (dr, dc) in JUMPS.iter().filter(|_| made < level) {
                let (r, c) = (at / n + dr, at % n + dc);
                if r >= 0 && r < m && c >= 0 && c < n && jumps[(r * n + c) as usize].is_none() {
                    jumps[(r * n + c) as usize] = Some(made + 1);
                    queue.push_back((r * n + c, made + 1));
                }
            }
        }
        for (total, jumps) in totals.iter_mut().zip(jumps) {
            *total = total.zip(jumps).map(|(total, jumps)| total + jumps);
        }
    }
    println!("{}", totals.into_iter().flatten().min().unwrap_or(impossible));
}
