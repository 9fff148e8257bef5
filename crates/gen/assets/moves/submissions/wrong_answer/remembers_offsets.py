#!/usr/bin/env python3
# Wrong: it reuses an answer for the same offset, but the corners differ from the middle.
import sys

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def distance(start, goal):
    jumps = {start: 0}
    queue = [start]
    for r, c in queue:
        if goal in jumps:
            return jumps[goal]
        for dr, dc in JUMPS:
            to = (r + dr, c + dc)
            if 0 <= to[0] < 8 and 0 <= to[1] < 8 and to not in jumps:
                jumps[to] = jumps[r, c] + 1
                queue.append(to)


known = {}
for line in sys.stdin:
    a, b = line.split()
    start, goal = [(int(name[1]) - 1, ord(name[0]) - ord("a")) for name in (a, b)]
    offset = (abs(start[0] - goal[0]), abs(start[1] - goal[1]))
    if offset not in known:
        known[offset] = distance(start, goal)
    print(f"To get from {a} to {b} takes {known[offset]} knight moves.")
