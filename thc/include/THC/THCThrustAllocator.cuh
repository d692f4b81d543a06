/* Lets Thrust take its temporaries from a THCState's allocator. */
#ifndef THC_THRUST_ALLOCATOR_INC
#define THC_THRUST_ALLOCATOR_INC

#include "THCGeneral.h"

#include <cstddef>

class THCThrustAllocator {
  public:
    typedef char value_type;

    THCThrustAllocator(THCState *given) : state(given) {}

    char *allocate(std::ptrdiff_t bytes) {
        void *block = nullptr;
        THCudaCheck(THCudaMalloc(state, &block, bytes));
        return static_cast<char *>(block);
    }

    void deallocate(char *block, size_t) {
        THCudaCheck(THCudaFree(state, block));
    }

  private:
    THCState *state;
};

#endif
