/* Where Wick differs on purpose: files lose nothing, and text reads alike however it was saved. */
#include "files.h"

#include <locale.h>
#include <signal.h>
#include <sys/resource.h>

START_TEST(ascii_read_under_comma_locale) {
    ck_assert_msg(setlocale(LC_ALL, "de_DE.UTF-8"),
                  "the locale de_DE.UTF-8 is missing; make check builds it");
    for (int medium = 0; medium < MEDIA; medium++) {
        THFile *file = file_holding(medium, BYTES("1.5 2.25\n"));
        ck_assert(THFile_readFloatScalar(file) == 1.5 && THFile_readDoubleScalar(file) == 2.25);
        THFile_writeDoubleScalar(file, 0.5);
        assert_content(medium, file, BYTES("1.5 2.25\n0.5\n"));
        THFile_free(file);
    }
    setlocale(LC_ALL, "C");
}
END_TEST

START_TEST(ascii_numbers_with_crlf) {
    for (int medium = 0; medium < MEDIA; medium++) {
        THFile *file = file_holding(medium, BYTES("4\r\n2.5\r\nab\r\nline\r\n"));
        char pair[2];
        ck_assert(THFile_readIntScalar(file) == 4 && THFile_readDoubleScalar(file) == 2.5);
        THFile_readCharRaw(file, pair, 2);
        ck_assert_mem_eq(pair, "ab", 2);
        assert_string(file, "*l", BYTES("line"));
        THFile_free(file);
    }
}
END_TEST

START_TEST(a_byte_order_mark_is_not_text) {
    for (int medium = 0; medium < MEDIA; medium++) {
        THFile *file = file_holding(medium, BYTES("\357\273\27712 x\n"));
        ck_assert_int_eq(THFile_readIntScalar(file), 12);
        THFile_seek(file, 0);
        assert_string(file, "*l", BYTES("12 x"));
        THFile_seek(file, 0);
        assert_string(file, "*a", BYTES("\357\273\27712 x\n"));
        THFile_free(file);
    }
}
END_TEST

static void assert_unreadable(const char *text, const char *cause) {
    THFile *file = file_holding(ON_DISK, text, strlen(text));
    short values[2];
    ASSERT_RAISES(PLAIN_ERROR, THFile_readShortRaw(file, values, 2));
    ck_assert_msg(strstr(caught.message, cause), "%s", caught.message);
    THFile_free(file);
}

START_TEST(unreadable_text_names_the_cause) {
    assert_unreadable("\377\3761", "UTF-16");
    assert_unreadable("1,5", "comma");
    assert_unreadable("1 70000", "too large");
    assert_unreadable("1", "ends");
}
END_TEST

START_TEST(long_size_4_value_too_big) {
    THFile *file = file_holding(ON_DISK, BYTES(""));
    THFile_binary(file);
    THDiskFile_longSize(file, 4);
    ASSERT_FAILS(THFile_writeLongRaw(file, (long[]){1, (1L << 40) + 5}, 2));
    assert_content(ON_DISK, file, BYTES(""));
    THFile_free(file);
}
END_TEST

/* Check writes to a file at each assertion, so the limit holds for one call at a time. */
static int under_size_limit(void (*finish)(THFile *), THFile *file) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    THFile_writeStringRaw(file, BYTES("twenty bytes of text"));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    CATCH(finish(file));
    setrlimit(RLIMIT_FSIZE, &usual);
    return caught.argument;
}

START_TEST(failed_flush_is_reported) {
    THFile *file = file_holding(ON_DISK, BYTES(""));
    ck_assert_int_eq(under_size_limit(THFile_synchronize, file), PLAIN_ERROR);
    THFile_clearError(file);
    THFile_quiet(file);
    ck_assert_int_eq(under_size_limit(THFile_close, file), NO_ERROR);
    ck_assert(THFile_hasError(file));
    THFile_free(file);
    ck_assert_int_eq(under_size_limit(THFile_free, file_holding(ON_DISK, BYTES(""))), PLAIN_ERROR);
}
END_TEST

START_TEST(disk_line_with_nul) {
    THFile *file = file_holding(ON_DISK, BYTES("ab\0c\nde\n"));
    assert_string(file, "*l", BYTES("ab\0c"));
    THFile_free(file);
}
END_TEST

START_TEST(memory_failed_read_keeps_content) {
    THFile *file = file_holding(IN_MEMORY, BYTES("word 12 34\n"));
    ASSERT_FAILS(THFile_readIntScalar(file));
    assert_string(file, "*a", BYTES("word 12 34\n"));
    THFile_free(file);
}
END_TEST

START_TEST(memory_overwrite_keeps_rest) {
    THFile *file = file_holding(IN_MEMORY, BYTES("11\n22\n33\n"));
    THFile_writeIntScalar(file, 44);
    assert_content(IN_MEMORY, file, BYTES("44\n22\n33\n"));
    THFile_free(file);
}
END_TEST

START_TEST(memory_file_on_empty_storage) {
    ASSERT_FAILS(THMemoryFile_newWithStorage(KEEP_STORAGE(THCharStorage_new()), "r"));
}
END_TEST

START_TEST(mapping_growth_keeps_content) {
    THByteStorage *mapped = KEEP_STORAGE(THByteStorage_newWithMapping(
        write_file("f", BYTES("keep")), 8, TH_ALLOCATOR_MAPPED_SHARED));
    ck_assert_mem_eq(mapped->data, "keep\0\0\0\0", 8);
}
END_TEST

static void read_a_byte_quietly(THFile *file) {
    THFile_quiet(file);
    THFile_readByteScalar(file);
    THFile_pedantic(file);
    THFile_close(file);
}

START_TEST(a_failed_flush_is_reported_when_a_read_causes_it) {
    THFile *file = file_holding(ON_DISK, BYTES("a file of more than twenty bytes"));
    under_size_limit(read_a_byte_quietly, file);
    ck_assert(THFile_hasError(file));
    THFile_free(file);
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, ascii_read_under_comma_locale);
    add_wick_only_test(tests, ascii_numbers_with_crlf);
    add_wick_only_test(tests, a_byte_order_mark_is_not_text);
    add_wick_only_test(tests, unreadable_text_names_the_cause);
    add_wick_only_test(tests, long_size_4_value_too_big);
    add_wick_only_test(tests, failed_flush_is_reported);
    add_wick_only_test(tests, disk_line_with_nul);
    add_wick_only_test(tests, memory_failed_read_keeps_content);
    add_wick_only_test(tests, memory_overwrite_keeps_rest);
    add_wick_only_test(tests, memory_file_on_empty_storage);
    add_wick_only_test(tests, mapping_growth_keeps_content);
    add_wick_only_test(tests, a_failed_flush_is_reported_when_a_read_causes_it);
}
