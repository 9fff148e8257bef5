// Comes after the includes of each of a generator's files, and leads its random draws through
// draws.c. Each part is added once, when what it needs is there.

#ifndef KNIGHT_DRAWS
#define KNIGHT_DRAWS
#ifndef __cplusplus
unsigned long long knight_draw(unsigned long long own, unsigned long long most);
#else
extern "C" unsigned long long knight_draw(unsigned long long own, unsigned long long most);
extern "C" int knight_paused;

// The draws that go into a larger one are not recorded by themselves.
struct knight_pause {
    knight_pause() { knight_paused++; }
    ~knight_pause() { knight_paused--; }
};
#endif
#endif

#if (defined(_GLIBCXX_RANDOM) || defined(_LIBCPP_RANDOM)) && !defined(mt19937)
namespace std {
template <class Engine> struct knight_engine : Engine {
    using Engine::Engine;
    knight_engine() {}
    typename Engine::result_type operator()() {
        const auto least = Engine::min();
        return least + knight_draw(Engine::operator()() - least, Engine::max() - least);
    }
};

template <class Number = int> struct knight_uniform_int : uniform_int_distribution<Number> {
    static_assert(sizeof(Number) <= 8, "a draw has 64 bits");
    typedef uniform_int_distribution<Number> Plain;
    using Plain::Plain;
    knight_uniform_int() {}
    explicit knight_uniform_int(Number least, Number most) : Plain(least, most) {}
    template <class Engine> Number operator()(Engine &engine) { return (*this)(engine, this->param()); }
    template <class Engine> Number operator()(Engine &engine, const typename Plain::param_type &range) {
        const unsigned long long least = range.a(), own = (knight_pause(), Plain::operator()(engine, range));
        return least + knight_draw(own - least, range.b() - least);
    }
};

typedef knight_engine<mt19937> knight_mt19937;
typedef knight_engine<mt19937_64> knight_mt19937_64;
typedef knight_engine<minstd_rand> knight_minstd_rand;
typedef knight_engine<minstd_rand0> knight_minstd_rand0;
typedef knight_engine<default_random_engine> knight_default_random_engine;
typedef knight_engine<ranlux24> knight_ranlux24;
typedef knight_engine<ranlux48> knight_ranlux48;
typedef knight_engine<knuth_b> knight_knuth_b;
typedef knight_engine<random_device> knight_random_device;
}
#define mt19937 knight_mt19937
#define mt19937_64 knight_mt19937_64
#define minstd_rand knight_minstd_rand
#define minstd_rand0 knight_minstd_rand0
#define default_random_engine knight_default_random_engine
#define ranlux24 knight_ranlux24
#define ranlux48 knight_ranlux48
#define knuth_b knight_knuth_b
#define random_device knight_random_device
#define uniform_int_distribution knight_uniform_int
#endif

// testlib has a shuffle of its own, and forbids rand.
#ifndef _TESTLIB_H_

#if (defined(_GLIBCXX_ALGORITHM) || defined(_LIBCPP_ALGORITHM)) && !defined(shuffle)
#include <vector>
namespace std {
// Makes the swaps that give the order of `own_shuffle`. Each is a draw, where 0 leaves an item in place.
template <class Place, class Shuffle> void knight_permute(Place first, Place last, Shuffle own_shuffle) {
    vector<size_t> wanted(last - first);
    for (size_t i = 0; i < wanted.size(); i++) wanted[i] = i;
    vector<size_t> item_at = wanted, place_of = wanted;
    (knight_pause(), own_shuffle(wanted));
    for (size_t i = 0; i + 1 < wanted.size(); i++) {
        const size_t own = place_of[wanted[i]];
        item_at[own] = item_at[i];
        place_of[item_at[own]] = own;
        iter_swap(first + i, first + i + knight_draw(own - i, wanted.size() - 1 - i));
    }
}

template <class Place, class Engine> void knight_shuffle(Place first, Place last, Engine &&engine) {
    knight_permute(first, last, [&](vector<size_t> &all) { std::shuffle(all.begin(), all.end(), engine); });
}

#ifdef __cpp_lib_ranges
namespace ranges {
constexpr struct {
    void operator()(auto first, auto last, auto &&engine) const { std::knight_shuffle(first, last, engine); }
    void operator()(auto &&all, auto &&engine) const { (*this)(std::begin(all), std::end(all), engine); }
} knight_shuffle{};
}
#endif

#ifdef __GLIBCXX__
template <class Place, class... Source> void knight_random_shuffle(Place first, Place last, Source &&...source) {
    knight_permute(first, last, [&](vector<size_t> &all) { std::random_shuffle(all.begin(), all.end(), source...); });
}
#define random_shuffle knight_random_shuffle
#endif
}
#define shuffle knight_shuffle
#endif

#ifndef rand
#include <stdlib.h>
static __inline__ int knight_rand(void) { return (int)knight_draw(rand(), RAND_MAX); }
static __inline__ long knight_random(void) { return (long)knight_draw(random(), 0x7FFFFFFF); }
#ifdef __cplusplus
namespace std {
using ::knight_rand;
}
#endif
#define rand knight_rand
#define random knight_random
#endif

#endif
