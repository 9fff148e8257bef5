/* One breadth-first search for each knight. */
#include <stdio.h>
#include <string.h>

static const int impossible = -1;
static const int dr[8] = {-2, -2, -1, -1, 1, 1, 2, 2};
static const int dc[8] = {-1, 1, -2, 2, -2, 2, -1, 1};
static int m, n, total[625], reached[625];

static void search(int start, int level) {
    int jumps[625], queue[625], head = 0, tail = 0;
    memset(jumps, -1, sizeof jumps);
    jumps[start] = 0;
    queue[tail++] = start;
    while (head < tail) {
        int at = queue[head++];
        total[at] += jumps[at];
        reached[at]++;
        for (int j = 0; j < 8 && jumps[at] < level; j++) {
            int r = at / n + dr[j], c = at % n + dc[j];
            if (r < 0 || r >= m || c < 0 || c >= n || jumps[r * n + c] >= 0) continue;
            jumps[r * n + c] = jumps[at] + 1;
            queue[tail++] = r * n + c;
        }
    }
}

int main(void) {
    int knights = 0, best = -1;
    if (scanf("%d %d", &m, &n) != 2) return 1;
    for (int at = 0; at < m * n; at++) {
        char cell;
        if (scanf(" %c", &cell) != 1) return 1;
        if (cell == '.') continue;
        knights++;
        search(at, cell - '0');
    }
    for (int at = 0; at < m * n; at++)
        if (reached[at] == knights && (best < 0 || total[at] < best)) best = total[at];
    printf("%d\n", best < 0 ? impossible : best);
    return 0;
}
