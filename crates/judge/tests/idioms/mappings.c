#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
static void use(char *p, int at) { p[at] = 7; printf("%d\n", p[at] + p[at + 1]); }
int main(void) {
    struct stat about;
    fstat(0, &about);
    char *shared = mmap(0, about.st_size, PROT_READ, MAP_SHARED, 0, 0);
    char *copy = mmap(0, about.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0, 0);
    copy[0] = '9';
    printf("%c %c %d\n", shared[0], copy[0], (int)lseek(0, 0, SEEK_END));
    int rw = PROT_READ | PROT_WRITE;
    use(mmap(0, 1 << 20, rw, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 99);
    use(mmap(0, 1 << 20, rw, MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_STACK, -1, 0), 99);
    use(mmap(0, 1L << 36, rw, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), 1 << 30);
    use(mmap(0, 1 << 20, rw, MAP_SHARED, open("/dev/zero", O_RDWR), 0), 99);
    use(mmap(0, 1 << 30, rw, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 99);
    int file = fileno(tmpfile());
    posix_fallocate(file, 0, 4096);
    use(mmap(0, 4096, rw, MAP_SHARED, file, 0), 99);
    usleep(30000);
    return 0;
}
