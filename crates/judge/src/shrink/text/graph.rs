//! Two ways to take vertices from a graph that leave it connected.

/// For each vertex, the one that stands for it from now on, if any. Those that are left stand for themselves.
pub type Leaders = Vec<Option<usize>>;

/// Contracts an edge for each vertex that `copies` drops: those that lie as far into their list.
pub fn contracted(edges: &[(usize, usize)], copies: &[u8]) -> Option<Leaders> {
    let mut leaders: Vec<_> = (0..copies.len()).collect();
    let mut to_join = copies.iter().filter(|&&copies| copies == 0).count();
    let start = copies.iter().position(|&copies| copies == 0)? * edges.len() / copies.len();
    let is_in_step = edges.len() + 1 == copies.len() && copies[0] > 0;
    for (number, &(one, other)) in
        edges.iter().enumerate().cycle().skip(start.saturating_sub(1)).take(edges.len())
    {
        let [one, other] = [one, other].map(|end| leader(&mut leaders, end));
        if to_join > 0 && one != other && (!is_in_step || copies[number + 1] == 0) {
            leaders[one.max(other)] = one.min(other);
            to_join -= 1;
        }
    }
    Some((0..copies.len()).map(|vertex| Some(leader(&mut leaders, vertex))).collect())
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}

/// Keeps as many vertices as `copies` does: the nearest to the first that it keeps.
pub fn nearest(edges: &[(usize, usize)], copies: &[u8]) -> Option<Leaders> {
    let mut arcs: Vec<_> =
        edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).collect();
    arcs.sort_unstable();
    let (first, wanted) = (
        copies.iter().position(|&copies| copies > 0)?,
        copies.iter().filter(|&&copies| copies > 0).count(),
    );
    let (mut leaders, mut kept, mut done) = (vec![None; copies.len()], vec![first], 0);
    leaders[first] = Some(first);
    while let Some(&from) = kept.get(done) {
        for &(_, to) in
            arcs[arcs.partition_point(|arc| arc.0 < from)..].iter().take_while(|arc| arc.0 == from)
        {
            if kept.len() < wanted && leaders[to].replace(to).is_none() {
                kept.push(to);
            }
        }
        done += 1;
    }
    Some(leaders)
}
