/* One breadth-first search for each line. */
#include <stdio.h>
#include <string.h>

static const int dr[8] = {-2, -2, -1, -1, 1, 1, 2, 2};
static const int dc[8] = {-1, 1, -2, 2, -2, 2, -1, 1};

static int distance(int start, int goal) {
    int jumps[64], queue[64], head = 0, tail = 0;
    memset(jumps, -1, sizeof jumps);
    jumps[start] = 0;
    queue[tail++] = start;
    while (jumps[goal] < 0) {
        int at = queue[head++];
        for (int j = 0; j < 8; j++) {
            int r = at / 8 + dr[j], c = at % 8 + dc[j];
            if (r < 0 || r >= 8 || c < 0 || c >= 8 || jumps[r * 8 + c] >= 0) continue;
            jumps[r * 8 + c] = jumps[at] + 1;
            queue[tail++] = r * 8 + c;
        }
    }
    return jumps[goal];
}

int main(void) {
    char a[3], b[3];
    while (scanf("%2s %2s", a, b) == 2) {
        int jumps = distance((a[1] - '1') * 8 + a[0] - 'a', (b[1] - '1') * 8 + b[0] - 'a');
        printf("To get from %s to %s takes %d knight moves.\n", a, b, jumps);
    }
    return 0;
}
