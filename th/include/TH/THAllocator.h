/* Where storages get their memory. */
#ifndef TH_ALLOCATOR_INC
#define TH_ALLOCATOR_INC

#include "THGeneral.h"

/* Each function gets the storage's allocatorContext first. `realloc` may be NULL. */
typedef struct THAllocator {
    void *(*malloc)(void *context, ptrdiff_t size);
    void *(*realloc)(void *context, void *block, ptrdiff_t size);
    void (*free)(void *context, void *block);
} THAllocator;

/* How to map a file. With neither of the first two, writes stay private to the process. */
#define TH_ALLOCATOR_MAPPED_SHARED 1 /* writes reach the file, which is created or grown to fit */
#define TH_ALLOCATOR_MAPPED_SHAREDMEM 2 /* the same for shm_open; freeing removes the name */
#define TH_ALLOCATOR_MAPPED_EXCLUSIVE 4 /* the file must not exist yet */
#define TH_ALLOCATOR_MAPPED_NOCREATE 8  /* the file must exist */
#define TH_ALLOCATOR_MAPPED_KEEPFD 16   /* the descriptor stays open until the memory is freed */
#define TH_ALLOCATOR_MAPPED_FROMFD 32   /* take over the context's descriptor instead of opening */
#define TH_ALLOCATOR_MAPPED_UNLINK 64   /* remove the name once the file is mapped */

typedef struct THMapAllocatorContext_ THMapAllocatorContext;

/* @PROTOTYPES@ */

#endif
