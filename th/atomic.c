#include <TH.h>

#define ATOMICS(Suffix, type) \
    void THAtomicSet##Suffix(type volatile *a, type value) { \
        __atomic_store_n(a, value, __ATOMIC_SEQ_CST); \
    } \
    type THAtomicGet##Suffix(type volatile *a) { \
        return __atomic_load_n(a, __ATOMIC_SEQ_CST); \
    } \
    type THAtomicAdd##Suffix(type volatile *a, type value) { \
        return __atomic_fetch_add(a, value, __ATOMIC_SEQ_CST); \
    } \
    type THAtomicCompareAndSwap##Suffix(type volatile *a, type expected, type value) { \
        return __atomic_compare_exchange_n(a, &expected, value, 0, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST); \
    }

ATOMICS(, int)
ATOMICS(Long, long)
ATOMICS(Ptrdiff, ptrdiff_t)

void THAtomicIncrementRef(int volatile *a) {
    THAtomicAdd(a, 1);
}

int THAtomicDecrementRef(int volatile *a) {
    return THAtomicAdd(a, -1) == 1;
}
