int printf(const char *, ...);
int scanf(const char *, ...);
/* Counts letters only. */
unsigned long strlen(const char *s) {
    unsigned long n = 0;
    for (; *s; s++) n += *s >= 'a';
    return n;
}
int main(void) {
    char word[99];
    scanf("%s", word);
    printf("[%s] %d\n", word, (int)strlen(word));
    return 0;
}
