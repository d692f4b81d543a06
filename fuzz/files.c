/* Reads any bytes in any way, from memory and from disk. Both must give the same, keep the content,
 * and read back whatever numbers they gave. */
#include "input.h"

#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 12, MOST = 6 };

typedef size_t transfer(THFile *file, void *data, size_t n);

#define TYPE(Name, type) \
    { (transfer *)THFile_read##Name##Raw, (transfer *)THFile_write##Name##Raw, sizeof(type) }
static const struct {
    transfer *read, *write;
    size_t size;
} types[] = {TYPE(Byte, char), TYPE(Char, char),   TYPE(Short, short),   TYPE(Int, int),
             TYPE(Long, long), TYPE(Float, float), TYPE(Double, double), TYPE(Half, THHalf)};

/* Text loses the payload of a NaN, so what is compared is the text of a second writing. */
static void require_round_trip(int type, void *numbers, size_t n, bool binary) {
    THFile *copy[2];
    for (int i = 0; i < 2; i++) {
        copy[i] = THMemoryFile_new("rw");
        (binary ? THFile_binary : THFile_ascii)(copy[i]);
        REQUIRE(types[type].write(copy[i], numbers, n) == n);
        THFile_seek(copy[i], 0);
        REQUIRE(types[type].read(copy[i], numbers, n) == n);
    }
    const THCharStorage *first = THMemoryFile_storage(copy[0]),
                        *second = THMemoryFile_storage(copy[1]);
    REQUIRE(first->size == second->size && !memcmp(first->data, second->data, (size_t)first->size));
    THFile_free(copy[0]);
    THFile_free(copy[1]);
}

static void read_numbers(THFile *const *file, int type, size_t n) {
    long numbers[2][MOST];
    size_t done = types[type].read(file[0], numbers[0], n);
    REQUIRE(done <= n && types[type].read(file[1], numbers[1], n) == done);
    REQUIRE(!memcmp(numbers[0], numbers[1], done * types[type].size));
    REQUIRE(THFile_hasError(file[0]) == (done < n) && THFile_hasError(file[1]) == (done < n));
    require_round_trip(type, numbers[0], done, THFile_isBinary(file[0]));
    /* Only the disk takes part of a last binary number. */
    if (done < n && THFile_isBinary(file[0]))
        THFile_seek(file[1], THFile_position(file[0]));
}

static void read_string(THFile *const *file, const char *format) {
    char *text[2];
    size_t length = THFile_readStringRaw(file[0], format, &text[0]);
    REQUIRE(THFile_readStringRaw(file[1], format, &text[1]) == length);
    REQUIRE(length == 0 || !memcmp(text[0], text[1], length));
    THFree(text[0]);
    THFree(text[1]);
}

static void take_step(THFile *const *file, input *choices, size_t length) {
    static void (*const settings[])(THFile *) = {
        THFile_binary, THFile_ascii,    THFile_autoSpacing, THFile_noAutoSpacing,
        THFile_quiet,  THFile_pedantic, THFile_seekEnd};
    int step = choose(choices, 13), detail = choose(choices, 256);
    if (step < 8)
        read_numbers(file, step, (size_t)detail % (MOST + 1));
    if (step == 8)
        read_string(file, detail % 2 ? "*a" : "*l");
    for (int i = 0; i < 2; i++) {
        if (step == 9)
            THFile_seek(file[i], (size_t)detail % (length + 1));
        else if (step == 10)
            (i ? THDiskFile_longSize : THMemoryFile_longSize)(file[i], detail % 10);
        else if (step > 10)
            settings[detail % 7](file[i]);
        THFile_clearError(file[i]);
    }
    REQUIRE(THFile_position(file[0]) == THFile_position(file[1]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input choices = {data, data + THMin(size, 2L * STEPS)};
    size_t length = size - (size_t)(choices.end - data);
    THCharStorage *storage = THCharStorage_newWithSize((ptrdiff_t)length + 1);
    *(char *)mempcpy(storage->data, choices.end, length) = '\0';
    int fd = memfd_create("content", 0);
    REQUIRE(write(fd, choices.end, length) == (ssize_t)length);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    watch_for_failure();
    THFile *file[] = {THMemoryFile_newWithStorage(storage, "rw"), THDiskFile_new(path, "rw", 0)};
    while (choices.next < choices.end)
        take_step(file, &choices, length);
    for (int i = 0; i < 2; i++)
        THFile_seek(file[i], 0);
    read_string(file, "*a");
    REQUIRE((size_t)storage->size == length + 1 && !memcmp(storage->data, choices.end, length));
    THFile_free(file[0]);
    THFile_free(file[1]);
    THCharStorage_free(storage);
    close(fd);
    return 0;
}
