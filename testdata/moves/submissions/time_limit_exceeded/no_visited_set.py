#!/usr/bin/env python3
# Too slow: it follows every route of up to 7 jumps.
import sys

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def distance(start, goal, left=7):
    if start == goal:
        return 0
    best = 99
    for dr, dc in JUMPS if left else []:
        to = (start[0] + dr, start[1] + dc)
        if 0 <= to[0] < 8 and 0 <= to[1] < 8:
            best = min(best, 1 + distance(to, goal, left - 1))
    return best


for line in sys.stdin:
    a, b = line.split()
    start, goal = [(int(name[1]) - 1, ord(name[0]) - ord("a")) for name in (a, b)]
    print(f"To get from {a} to {b} takes {distance(start, goal)} knight moves.")
