#ifndef TH_GENERIC_FILE
#define TH_GENERIC_FILE "generic/THStorage.h"
#else

#define TH_STORAGE_REFCOUNTED \
    1 /* retain and free count, and the last free releases the storage \
       */
#define TH_STORAGE_RESIZABLE 2
#define TH_STORAGE_FREEMEM 4 /* releasing it gives `data` back to the allocator */
#define TH_STORAGE_VIEW 8    /* releasing it drops a reference to `view` */

/* Clients may write any field. The library keeps no copy of them. */
typedef struct THStorage {
    real *data;
    ptrdiff_t size;
    int refcount;
    char flag;
    THAllocator *allocator;
    void *allocatorContext;
    struct THStorage *view;
} THStorage;

/* @PROTOTYPES@ */

#endif
