#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
static void round_trip(FILE *f, int n) {
    int back = 0;
    fprintf(f, "%d\n", n);
    rewind(f);
    fscanf(f, "%d", &back);
    printf("%d\n", back);
    fclose(f);
}
int main(void) {
    int n;
    scanf("%d", &n);
    round_trip(tmpfile(), n);
    printf("%d\n", fopen("scratch.txt", "r") == NULL && errno == ENOENT);
    round_trip(fopen("scratch.txt", "w+"), n + 2);
    char name[] = "/tmp/sortXXXXXX", folder[] = "/tmp/runsXXXXXX", inner[64];
    round_trip(fdopen(mkstemp(name), "w+"), n + 1);
    struct stat about;
    stat(name, &about);
    printf("%d\n", (int)about.st_size);
    sprintf(inner, "%s/run", mkdtemp(folder));
    printf("%d\n", rename(name, inner));
    printf("%d\n", access(name, F_OK));
    printf("%d\n", chdir(folder));
    printf("%d\n", access("run", F_OK));
    printf("%d\n", chdir(".."));
    printf("%d\n", remove(inner));
    printf("%d\n", rmdir(folder));
    for (int i = 0; i < 2000; i++) fclose(tmpfile());
    return 0;
}
