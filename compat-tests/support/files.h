/* Files with given content, on disk or in memory. */
#ifndef COMPAT_FILES_H
#define COMPAT_FILES_H

#include "tensors.h"

enum { ON_DISK, IN_MEMORY, MEDIA };

static inline THFile *file_holding(int medium, const char *bytes, size_t size) {
    if (medium == ON_DISK)
        return THDiskFile_new(write_file("file", bytes, size), "rw", 0);
    THCharStorage *storage = KEEP_STORAGE(THCharStorage_newWithSize((ptrdiff_t)size + 1));
    THCharStorage_rawCopy(storage, (char *)bytes);
    return THMemoryFile_newWithStorage(storage, "rw");
}

static inline void assert_content(int medium, THFile *file, const char *expected, size_t size) {
    size_t actual_size;
    const char *actual;
    THFile_synchronize(file);
    if (medium == ON_DISK) {
        actual = read_file("file", &actual_size);
    } else {
        actual = THMemoryFile_storage(file)->data;
        actual_size = (size_t)THMemoryFile_storage(file)->size - 1;
    }
    ck_assert_uint_eq(actual_size, size);
    ck_assert_mem_eq(actual, expected, size + 1);
}

static inline void assert_string(THFile *file, const char *format, const char *expected,
                                 size_t size) {
    char *text = NULL;
    ck_assert_uint_eq(THFile_readStringRaw(file, format, &text), size);
    ck_assert(size == 0 || memcmp(text, expected, size) == 0);
    THFree(text);
}

/* For string literals, which may hold NULs. */
#define BYTES(literal) literal, sizeof(literal) - 1

#endif
