#!/usr/bin/env python3
# Wrong: it tries only the squares where knights start.
import sys

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
impossible = -1


def main():
    words = sys.stdin.read().split()
    m, n = int(words[0]), int(words[1])
    neighbours = [
        [(r + dr) * n + c + dc for dr, dc in JUMPS if 0 <= r + dr < m and 0 <= c + dc < n]
        for r in range(m)
        for c in range(n)
    ]
    total = {at: 0 for at, cell in enumerate("".join(words[2:])) if cell != "."}
    for start, cell in enumerate("".join(words[2:])):
        if cell == ".":
            continue
        jumps = {start: 0}
        queue = [start]
        for at in queue:
            if jumps[at] == int(cell):
                break
            for to in neighbours[at]:
                if to not in jumps:
                    jumps[to] = jumps[at] + 1
                    queue.append(to)
        total = {at: total[at] + jumps[at] for at in total if at in jumps}
    print(min(total.values(), default=impossible))


main()
