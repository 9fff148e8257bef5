#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    for (int i = 0; i < 3; i++) {
        FILE *out = fopen("/dev/stdout", "w");
        fprintf(out, "line %d\n", i);
        fclose(out);
    }
    struct stat in, out;
    stat("/dev/stdin", &in);
    fstat(1, &out);
    printf("%d %d %d\n", (int)in.st_size, S_ISFIFO(out.st_mode), isatty(1));
    fflush(stdout);
    printf("%d %d\n", (int)lseek(1, 0, SEEK_SET), ftruncate(1, 0));
    fflush(stdout);
    sendfile(1, 0, 0, in.st_size);
    return 0;
}
