/* atomicAdd for the element types that CUDA leaves out. */
#ifndef THC_ATOMICS_INC
#define THC_ATOMICS_INC

#include "THCNumerics.cuh"

namespace thc {
/* Swaps the whole word that holds the element. */
template <typename T> __device__ inline void add_within_word(T *address, T value) {
    const unsigned offset = reinterpret_cast<uintptr_t>(address) % 4, shift = 8 * offset;
    const unsigned field = ((1U << 8 * sizeof(T)) - 1) << shift, step = static_cast<unsigned>(value)
                                                                        << shift;
    unsigned *word = reinterpret_cast<unsigned *>(reinterpret_cast<char *>(address) - offset);
    for (unsigned old = *word, seen;; old = seen) {
        seen = atomicCAS(word, old, (old & ~field) | ((old + step) & field));
        if (seen == old)
            return;
    }
}
} // namespace thc

static __device__ inline void atomicAdd(unsigned char *address, unsigned char value) {
    thc::add_within_word(address, value);
}

static __device__ inline void atomicAdd(char *address, char value) {
    thc::add_within_word(address, value);
}

static __device__ inline void atomicAdd(short *address, short value) {
    thc::add_within_word(address, value);
}

static __device__ inline void atomicAdd(long *address, long value) {
    atomicAdd(reinterpret_cast<unsigned long long *>(address),
              static_cast<unsigned long long>(value));
}

#endif
