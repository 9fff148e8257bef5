// Records and replays a generator's random draws. draws/mod.rs gives the protocol.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long word;

enum { RECORDS = 1, REPLACES = 2, MOST_DRAWS = 20000, MOST_WORDS = 1 << 17, MOST_FRAMES = 10 };

int knight_paused;

static word request[MOST_WORDS], drawn[MOST_DRAWS][3];
static size_t request_length;
static word drawn_count;
// The generator may close its own.
static FILE *output;

struct site {
    word hash;
    int frames;
};

__attribute__((constructor(101))) static void read_request(void) {
    request_length = fread(request, sizeof(word), MOST_WORDS, stdin);
    if (request[0] & RECORDS) output = fdopen(dup(1), "w");
}

__attribute__((destructor)) static void write_draws(void) {
    if (output) {
        fwrite("\0knight's draws\0", 1, 16, output);
        fwrite(&drawn_count, sizeof(word), 1, output);
        fwrite(drawn, sizeof drawn[0], drawn_count, output);
        fflush(output);
    }
}

// Only an address's place in its page is the same in every run.
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data) {
    struct site *site = (struct site *)data;
    site->hash = site->hash * 1000003 + (_Unwind_GetIP(frame) & 0xFFF);
    return ++site->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The next value of SplitMix64.
static word from_seed(void) {
    word mixed = request[1] += 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL;
    return mixed ^ mixed >> 31;
}

static word planned(word site, word otherwise) {
    for (word *plan = request + 2; plan < request + request_length; plan += 3 + plan[1]) {
        if (plan[0] == site && plan[2] < plan[1]) return plan[3 + plan[2]++];
    }
    return otherwise;
}

// What to use in place of `own`, a draw from 0 to `most`.
word knight_draw(word own, word most) {
    if (!request[0] || knight_paused) return own;
    word value = request[0] & REPLACES ? from_seed() : own;
    const int is_recorded = request[0] & RECORDS && drawn_count < MOST_DRAWS;
    struct site site = {0, 0};
    if (is_recorded) {
        _Unwind_Backtrace(add_frame, &site);
        value = planned(site.hash, value);
    }
    if (value > most) value %= most + 1;
    if (is_recorded) {
        word *draw = drawn[drawn_count++];
        draw[0] = site.hash;
        draw[1] = value;
        draw[2] = most;
    }
    return value;
}

#ifdef __cplusplus
}
#endif
