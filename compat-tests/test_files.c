/* The bytes of THFile. The literals are what the original writes, and must stay readable for good.
 */
#include "files.h"

#include <THFilePrivate.h>

#define EACH_TYPE(X) \
    X(Byte, unsigned char, 200, 'b', 10) \
    X(Char, char, 'x', ' ', 0) \
    X(Short, short, -32768, 2, 300) \
    X(Int, int, -1, 2147483647, 70000) \
    X(Long, long, -2, 2000000000, 5) \
    X(Float, float, 0.1F, -INFINITY, 1e-40F) \
    X(Double, double, 0.1, -2, 1e300) \
    X(Half, THHalf, {0x3555}, {0xc000}, {1})

/* Each type goes out as a scalar, a raw pair and a storage of three. */
static void write_sample(THFile *file) {
#define WRITE(Name, type, ...) \
    { \
        type values[] = {__VA_ARGS__}; \
        THFile_write##Name##Scalar(file, values[0]); \
        ck_assert_uint_eq(THFile_write##Name##Raw(file, values + 1, 2), 2); \
        ck_assert_uint_eq(THFile_write##Name(file, KEEP_STORAGE(TH##Name##Storage_newWithSize3( \
                                                       values[0], values[1], values[2]))), \
                          3); \
    }
    EACH_TYPE(WRITE)
}

static void read_sample(THFile *file) {
#define READ(Name, type, ...) \
    { \
        type expected[] = {__VA_ARGS__}, values[3] = {THFile_read##Name##Scalar(file)}; \
        TH##Name##Storage *storage = KEEP_STORAGE(TH##Name##Storage_newWithSize(3)); \
        ck_assert_uint_eq(THFile_read##Name##Raw(file, values + 1, 2), 2); \
        ck_assert_uint_eq(THFile_read##Name(file, storage), 3); \
        ck_assert_mem_eq(values, expected, sizeof expected); \
        ck_assert_mem_eq(storage->data, expected, sizeof expected); \
    }
    EACH_TYPE(READ)
}

static const char ascii_sample[] =
    "\310\nb\n\n\310b\n\n"
    "x\n \0\nx \0\n"
    "-32768\n2 300\n-32768 2 300\n"
    "-1\n2147483647 70000\n-1 2147483647 70000\n"
    "-2\n2000000000 5\n-2 2000000000 5\n"
    "0.100000001\n-inf 9.9999461e-41\n0.100000001 -inf 9.9999461e-41\n"
    "0.10000000000000001\n-2 1.0000000000000001e+300\n0.10000000000000001 -2 "
    "1.0000000000000001e+300\n"
    "0.333251953\n-2 5.96046448e-08\n0.333251953 -2 5.96046448e-08\n";

#define TWICE(bytes) bytes bytes
#define SAMPLE(shorts, ints, longs, floats, doubles, halves) \
    TWICE("\310b\n") \
    TWICE("x \0") TWICE(shorts) TWICE(ints) TWICE(longs) TWICE(floats) TWICE(doubles) TWICE(halves)
#define LITTLE(longs) \
    SAMPLE("\x00\x80\x02\x00\x2c\x01", "\xff\xff\xff\xff\xff\xff\xff\x7f\x70\x11\x01\x00", longs, \
           "\xcd\xcc\xcc\x3d\x00\x00\x80\xff\xc2\x16\x01\x00", \
           "\x9a\x99\x99\x99\x99\x99\xb9\x3f\0\0\0\0\0\0\0\xc0\x9c\x75\x00\x88\x3c\xe4\x37\x7e", \
           "\x55\x35\x00\xc0\x01\x00")
#define BIG(longs) \
    SAMPLE("\x80\x00\x00\x02\x01\x2c", "\xff\xff\xff\xff\x7f\xff\xff\xff\x00\x01\x11\x70", longs, \
           "\x3d\xcc\xcc\xcd\xff\x80\x00\x00\x00\x01\x16\xc2", \
           "\x3f\xb9\x99\x99\x99\x99\x99\x9a\xc0\0\0\0\0\0\0\0\x7e\x37\xe4\x3c\x88\x00\x75\x9c", \
           "\x35\x55\xc0\x00\x00\x01")

static const struct {
    int medium, long_size;
    bool binary, big_endian;
    const char *bytes;
    size_t size;
} formats[] = {
#define LITTLE_8 \
    BYTES(LITTLE("\xfe\xff\xff\xff\xff\xff\xff\xff\x00\x94\x35\x77\0\0\0\0\x05\0\0\0\0\0\0\0"))
#define LITTLE_4 BYTES(LITTLE("\xfe\xff\xff\xff\x00\x94\x35\x77\x05\0\0\0"))
    {ON_DISK, 0, false, false, BYTES(ascii_sample)},
    {IN_MEMORY, 0, false, false, BYTES(ascii_sample)},
    {ON_DISK, 0, true, false, LITTLE_8},
    {IN_MEMORY, 8, true, false, LITTLE_8},
    {ON_DISK, 4, true, false, LITTLE_4},
    {IN_MEMORY, 4, true, false, LITTLE_4},
    {ON_DISK, 8, true, true,
     BYTES(BIG("\xff\xff\xff\xff\xff\xff\xff\xfe\0\0\0\0\x77\x35\x94\x00\0\0\0\0\0\0\0\x05"))},
    {ON_DISK, 4, true, true, BYTES(BIG("\xff\xff\xff\xfe\x77\x35\x94\x00\0\0\0\x05"))},
};

static THFile *in_format(int format, bool filled) {
    THFile *file = file_holding(formats[format].medium, filled ? formats[format].bytes : "",
                                filled ? formats[format].size : 0);
    if (formats[format].binary)
        THFile_binary(file);
    if (formats[format].medium == IN_MEMORY) {
        THMemoryFile_longSize(file, formats[format].long_size);
        return file;
    }
    THDiskFile_longSize(file, formats[format].long_size);
    if (formats[format].big_endian)
        THDiskFile_bigEndianEncoding(file);
    else
        THDiskFile_littleEndianEncoding(file);
    return file;
}

START_TEST(writes_the_original_bytes) {
    THFile *file = in_format(_i, false);
    write_sample(file);
    assert_content(formats[_i].medium, file, formats[_i].bytes, formats[_i].size);
    THFile_free(file);
}
END_TEST

START_TEST(reads_the_original_bytes) {
    THFile *file = in_format(_i, true);
    read_sample(file);
    ck_assert_uint_eq(THFile_position(file), formats[_i].size);
    THFile_free(file);
}
END_TEST

START_TEST(long_arrays_survive_every_format) {
    THLongTensor *values = KEEP(THLongTensor_newWithSize1d(3000)),
                 *again = FILLED(Long, 3000, 0, 0);
    THLongTensor_range(values, -1500, 1499, 1);
    THFile *file = in_format(_i, false);
    THFile_writeLong(file, values->storage);
    THFile_seek(file, 0);
    THFile_readLong(file, again->storage);
    ck_assert(THLongTensor_equal(values, again));
    THFile_free(file);
}
END_TEST

START_TEST(modes_switch) {
    THFile *file = file_holding(_i, BYTES(""));
    ck_assert(THFile_isOpened(file) && THFile_isReadable(file) && THFile_isWritable(file) &&
              THFile_isAutoSpacing(file));
    ck_assert(!THFile_isBinary(file) && !THFile_isQuiet(file) && !THFile_hasError(file));
    THFile_binary(file);
    THFile_ascii(file);
    THFile_noAutoSpacing(file);
    THFile_writeIntRaw(file, (int[]){1, -2}, 2);
    THFile_autoSpacing(file);
    THFile_writeIntRaw(file, NULL, 0);
    THFile_writeIntScalar(file, -3);
    assert_content(_i, file, BYTES("1-2-3\n"));
    THFile_seek(file, 0);
    int values[3];
    THFile_readIntRaw(file, values, 3);
    ck_assert(values[0] == 1 && values[1] == -2 && values[2] == -3);
    THFile_free(file);
}
END_TEST

START_TEST(a_short_read_is_an_error_unless_quiet) {
    THFile *file = file_holding(_i, BYTES(" 1.5 0x10 nan"));
    double values[4];
    THFile_quiet(file);
    ck_assert_uint_eq(THFile_readDoubleRaw(file, values, 4), 3);
    ck_assert(values[0] == 1.5 && values[1] == 16 && isnan(values[2]) && THFile_hasError(file));
    THFile_clearError(file);
    ck_assert(!THFile_hasError(file));
    THFile_pedantic(file);
    ASSERT_RAISES(PLAIN_ERROR, THFile_readIntScalar(file));
    ck_assert(strstr(caught.message, "read error") && THFile_hasError(file));
    THFile_free(file);
}
END_TEST

START_TEST(strings_and_positions) {
    THFile *file = file_holding(_i, BYTES("ab\n\ncd"));
    assert_string(file, "*l", BYTES("ab"));
    assert_string(file, "*l", BYTES(""));
    assert_string(file, "*l", BYTES("cd"));
    char *text;
    ASSERT_RAISES(PLAIN_ERROR, THFile_readStringRaw(file, "*l", &text));
    ASSERT_RAISES(2, THFile_readStringRaw(file, "*n", &text));
    THFile_seekEnd(file);
    ck_assert_uint_eq(THFile_writeStringRaw(file, "efg", 2), 2);
    THFile_seek(file, 1);
    THFile_writeStringRaw(file, "X", 1);
    THFile_seek(file, 1);
    assert_string(file, "*a", BYTES("X\n\ncdef"));
    THFile_close(file);
    ck_assert(!THFile_isOpened(file));
    ASSERT_RAISES(1, THFile_readIntScalar(file));
    ASSERT_RAISES(1, THFile_position(file));
    ASSERT_RAISES(1, THFile_close(file));
    THFile_free(file);
}
END_TEST

START_TEST(opening_checks_its_arguments) {
    ASSERT_RAISES(PLAIN_ERROR, THDiskFile_new(scratch_path("missing"), "r", 0));
    ck_assert_ptr_null(THDiskFile_new(scratch_path("missing"), "r", 1));
    ASSERT_RAISES(2, THDiskFile_new(scratch_path("missing"), "a", 1));
    ASSERT_RAISES(2, THPipeFile_new("true", "rw", 0));
    ASSERT_RAISES(2, THMemoryFile_new("wr"));
    ASSERT_RAISES(
        1, THMemoryFile_newWithStorage(KEEP_STORAGE(THCharStorage_newWithSize2('a', 'b')), "r"));

    THFile *file = THDiskFile_new(scratch_path("new"), "w", 0);
    ck_assert_str_eq(THDiskFile_name(file), scratch_path("new"));
    ASSERT_RAISES(1, THFile_readIntScalar(file));
    ASSERT_RAISES(1, THDiskFile_longSize(file, 3));
    THDiskFile_noBuffer(file);
    THDiskFile_nativeEndianEncoding(file);
    THFile_binary(file);
    THFile_writeShortScalar(file, 'a');
    size_t size;
    ck_assert_int_eq(read_file("new", &size)[THDiskFile_isBigEndianCPU()], 'a');
    ck_assert_int_ne(THDiskFile_isLittleEndianCPU(), THDiskFile_isBigEndianCPU());
    THFile_free(file);

    THFile *in_memory = THMemoryFile_new("r");
    ASSERT_RAISES(1, THFile_writeIntScalar(in_memory, 1));
    ASSERT_RAISES(PLAIN_ERROR, THFile_seek(in_memory, 1));
    assert_content(IN_MEMORY, in_memory, BYTES(""));
    THFile_free(in_memory);
}
END_TEST

START_TEST(pipes_carry_numbers_both_ways) {
    setenv("PIPED", scratch_path("piped"), 1);
    THFile *pipe = THPipeFile_new("cat >\"$PIPED\"", "w", 0);
    THFile_writeIntScalar(pipe, 42);
    THFile_free(pipe);
    pipe = THPipeFile_new("cat \"$PIPED\"", "r", 0);
    ck_assert_int_eq(THFile_readIntScalar(pipe), 42);
    ASSERT_RAISES(PLAIN_ERROR, THFile_seek(pipe, 0));
    THFile_free(pipe);
}
END_TEST

static size_t read_sevens(THFile *file, int *data, size_t n) {
    (void)file;
    for (size_t i = 0; i < n; i++)
        data[i] = 7;
    return n;
}

START_TEST(clients_can_add_a_kind_of_file) {
    struct THFileVTable table = {.readInt = read_sevens};
    THFile own = {.vtable = &table, .isBinary = 1};
    ck_assert(THFile_readIntScalar(&own) == 7 && THFile_isBinary(&own));
}
END_TEST

void add_tests(TCase *tests) {
    const int count = sizeof formats / sizeof *formats;
    tcase_add_loop_test(tests, writes_the_original_bytes, 0, count);
    tcase_add_loop_test(tests, reads_the_original_bytes, 0, count);
    tcase_add_loop_test(tests, long_arrays_survive_every_format, 0, count);
    tcase_add_loop_test(tests, modes_switch, 0, MEDIA);
    tcase_add_loop_test(tests, a_short_read_is_an_error_unless_quiet, 0, MEDIA);
    tcase_add_loop_test(tests, strings_and_positions, 0, MEDIA);
    tcase_add_test(tests, opening_checks_its_arguments);
    tcase_add_test(tests, pipes_carry_numbers_both_ways);
    tcase_add_test(tests, clients_can_add_a_kind_of_file);
}
