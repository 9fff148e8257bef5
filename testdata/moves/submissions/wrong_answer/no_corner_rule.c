/* Wrong: it knows that a1 is 4 jumps from b2, but not that the other corners are alike. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char a[3], b[3];
    while (scanf("%2s %2s", a, b) == 2) {
        int dx = abs(a[0] - b[0]), dy = abs(a[1] - b[1]);
        int x = dx > dy ? dx : dy, y = dx + dy - x;
        int jumps = (x + 1) / 2 > (x + y + 2) / 3 ? (x + 1) / 2 : (x + y + 2) / 3;
        jumps += (jumps + x + y) % 2;
        if (x == 1 && y == 0) jumps = 3;
        if (x == 2 && y == 2) jumps = 4;
        if (x == 1 && y == 1 && (!strcmp(a, "a1") || !strcmp(b, "a1"))) jumps = 4;
        printf("To get from %s to %s takes %d knight moves.\n", a, b, jumps);
    }
    return 0;
}
