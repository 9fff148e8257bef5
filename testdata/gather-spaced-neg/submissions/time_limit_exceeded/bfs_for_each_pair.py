#!/usr/bin/env python3
# Too slow: a whole search for each pair of a knight and a square.
import sys

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
impossible = -1
words = sys.stdin.read().split()
m, n = int(words[0]), int(words[1])
knights = [(divmod(at, n), int(cell)) for at, cell in enumerate("".join(words[2:])) if cell != "."]


def distance(start, goal, level):
    jumps = {start: 0}
    queue = [start]
    for r, c in queue:
        if (r, c) == goal:
            return jumps[goal]
        for dr, dc in JUMPS if jumps[r, c] < level else []:
            to = (r + dr, c + dc)
            if 0 <= to[0] < m and 0 <= to[1] < n and to not in jumps:
                jumps[to] = jumps[r, c] + 1
                queue.append(to)
    return None


totals = []
for at in range(m * n):
    routes = [distance(start, divmod(at, n), level) for start, level in knights]
    if None not in routes:
        totals.append(sum(routes))
print(min(totals, default=impossible))
