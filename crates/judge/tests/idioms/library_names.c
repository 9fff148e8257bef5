/* plainly: -std=gnu17 */
#include <stdio.h>
int data[9], link[9], time, y1;
void qsort(int l, int r) { time += r - l; }
int strchrnul[4], getenv[4], signal;
int main(void) {
    scanf("%d %d", data, link);
    qsort(1, 5);
    printf("%d %d %5.2f\n", data[0] + link[0], time, 1.5);
    return 0;
}
