#include <cstdio>
#include <unistd.h>
static char buffer[3 << 20];
thread_local struct Flush { ~Flush() { write(1, "end\n", 4); } int used; } flush;
int main() {
    flush.used = 1;
    for (unsigned i = 0; i < sizeof buffer; i++) buffer[i] = i % 64 == 63 ? '\n' : 'a' + i % 23;
    write(1, buffer, sizeof buffer);
}
