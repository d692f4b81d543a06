#include "library.h"

#include <dlfcn.h>
#include <err.h>

library load_library(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        errx(EXIT_FAILURE, "%s", dlerror());
    library self;
#define FIND(name) \
    self.name = dlsym(handle, #name); \
    if (!self.name) \
        errx(EXIT_FAILURE, "%s", dlerror());
    LIBRARY_FUNCTIONS(FIND)
    /* Without these, the original runs its slowest loops. */
    self.THFloatVector_vectorDispatchInit();
    self.THDoubleVector_vectorDispatchInit();
    self.THIntVector_vectorDispatchInit();
    return self;
}
