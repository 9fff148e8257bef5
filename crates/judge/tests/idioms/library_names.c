/* plainly: -std=gnu17 */
#include <stdio.h>
int index[9], link[9], time, y1;
void qsort(int l, int r) { time += r - l; }
int strchrnul[4], getenv[4], strtok;
int main(void) {
    scanf("%d %d", index, link);
    qsort(1, 5);
    printf("%d %d %5.2f\n", index[0] + link[0], time, 1.5);
    return 0;
}
