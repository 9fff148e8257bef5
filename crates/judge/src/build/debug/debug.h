// Stands before libstdc++'s header of this name. These checks walk a whole range for each step of
// a heap or a binary search, so that no large test would end.
#include_next <debug/debug.h>

#if defined(_GLIBCXX_DEBUG) && !defined(KNIGHT_IF_SHORT)
#define KNIGHT_IF_SHORT(first, last, ...) \
    do { if (std::distance(first, last) <= 100) { __VA_ARGS__; } } while (false)

#undef __glibcxx_requires_heap
#undef __glibcxx_requires_heap_pred
#undef __glibcxx_requires_partitioned_lower
#undef __glibcxx_requires_partitioned_upper
#undef __glibcxx_requires_partitioned_lower_pred
#undef __glibcxx_requires_partitioned_upper_pred
#define __glibcxx_requires_heap(...)
#define __glibcxx_requires_heap_pred(...)
#define __glibcxx_requires_partitioned_lower(first, last, value) \
    KNIGHT_IF_SHORT(first, last, __glibcxx_check_partitioned_lower(first, last, value))
#define __glibcxx_requires_partitioned_upper(first, last, value) \
    KNIGHT_IF_SHORT(first, last, __glibcxx_check_partitioned_upper(first, last, value))
#define __glibcxx_requires_partitioned_lower_pred(first, last, value, less) \
    KNIGHT_IF_SHORT(first, last, __glibcxx_check_partitioned_lower_pred(first, last, value, less))
#define __glibcxx_requires_partitioned_upper_pred(first, last, value, less) \
    KNIGHT_IF_SHORT(first, last, __glibcxx_check_partitioned_upper_pred(first, last, value, less))
#endif
