/* Too slow: it follows every route, up to 8^9 of them for one knight. */
#include <stdio.h>

static const int impossible = -1, far = 1000000;
static const int dr[8] = {-2, -2, -1, -1, 1, 1, 2, 2};
static const int dc[8] = {-1, 1, -2, 2, -2, 2, -1, 1};
static int m, n, total[625], jumps[625];

static void walk(int r, int c, int made, int level) {
    if (r < 0 || r >= m || c < 0 || c >= n) return;
    if (made < jumps[r * n + c]) jumps[r * n + c] = made;
    for (int j = 0; j < 8 && made < level; j++) walk(r + dr[j], c + dc[j], made + 1, level);
}

int main(void) {
    int best = far;
    if (scanf("%d %d", &m, &n) != 2) return 1;
    for (int start = 0; start < m * n; start++) {
        char cell;
        if (scanf(" %c", &cell) != 1) return 1;
        if (cell == '.') continue;
        for (int at = 0; at < m * n; at++) jumps[at] = far;
        walk(start / n, start % n, 0, cell - '0');
        for (int at = 0; at < m * n; at++) total[at] += jumps[at];
    }
    for (int at = 0; at < m * n; at++)
        if (total[at] < best) best = total[at];
    printf("%d\n", best < far ? best : impossible);
    return 0;
}
