/* A closed formula for the distance, and a search where the board is too narrow for it. */
#include <stdio.h>
#include <stdlib.h>

static const int impossible = -1;
static const int far = 1000000;
static int m, n, total[25][25], jumps[25][25];

static int is_corner(int r, int c) {
    return (r == 0 || r == m - 1) && (c == 0 || c == n - 1);
}

static int formula(int r1, int c1, int r2, int c2) {
    int dr = abs(r1 - r2);
    int dc = abs(c1 - c2);
    int x = dr > dc ? dr : dc;
    int y = dr + dc - x;
    int least = (x + 1) / 2;
    if (x == 1 && y == 0) return 3;
    if (x == 2 && y == 2) return 4;
    if (x == 1 && y == 1 && (is_corner(r1, c1) || is_corner(r2, c2))) return 4;
    if (least < (x + y + 2) / 3) least = (x + y + 2) / 3;
    return least + (least + x + y) % 2;
}

static void relax(int r, int c, int made) {
    if (r < 0 || r >= m || c < 0 || c >= n || made > 9 || made >= jumps[r][c]) return;
    jumps[r][c] = made;
    for (int dr = -2; dr <= 2; dr++)
        for (int dc = -2; dc <= 2; dc++)
            if (abs(dr * dc) == 2) relax(r + dr, c + dc, made + 1);
}

static void add_knight(int row, int col, int level) {
    int narrow = m < 5 || n < 5;
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++) jumps[r][c] = narrow ? far : formula(row, col, r, c);
    if (narrow) relax(row, col, 0);
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++) total[r][c] += jumps[r][c] <= level ? jumps[r][c] : far;
}

int main(void) {
    int best = far;
    char cell;
    if (scanf("%d %d", &m, &n) != 2) return 1;
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++)
            if (scanf(" %c", &cell) == 1 && cell != '.') add_knight(r, c, cell - '0');
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++)
            if (total[r][c] < best) best = total[r][c];
    printf("%d\n", best < far ? best : impossible);
    return 0;
}
