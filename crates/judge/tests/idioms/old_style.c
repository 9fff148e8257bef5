/* plainly: -std=gnu89 -Wno-return-type */
#include <stdio.h>
show(n) int n; {
    if (n < 0) return;
    printf("%d\n", abs(n));
}
main() {
    int n;
    scanf("%d", &n);
    show(n);
    return 0;
}
