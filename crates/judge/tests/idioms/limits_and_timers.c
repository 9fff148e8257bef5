#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
static volatile sig_atomic_t rang;
static void ring(int signal) { rang = 1; }
static int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }
int main(void) {
    struct rlimit stack, none = {0, 0};
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = stack.rlim_max;
    printf("%d %d\n", setrlimit(RLIMIT_STACK, &stack), setrlimit(RLIMIT_CORE, &none));
    printf("%d\n", deep(500000));
    signal(SIGALRM, ring);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 5000}}, 0);
    while (!rang || clock() < CLOCKS_PER_SEC / 100) {}
    puts("rang");
    return 0;
}
