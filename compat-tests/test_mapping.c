/* Mapped files and shared memory. */
#include "tensors.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *shared_name(void) {
    static char name[64];
    snprintf(name, sizeof name, "/wick-test-%d", getpid());
    return name;
}

static bool shared_name_exists(void) {
    int fd = shm_open(shared_name(), O_RDONLY, 0);
    return fd >= 0 && close(fd) == 0;
}

START_TEST(only_shared_mappings_write_through) {
    THByteStorage *mapped = THByteStorage_newWithMapping(write_file("f", "abcd", 4), 3,
                                                         _i ? TH_ALLOCATOR_MAPPED_SHARED : 0);
    THMapAllocatorContext *context = mapped->allocatorContext;
    ck_assert(mapped->allocator == &THMapAllocator && THMapAllocatorContext_size(context) == 3 &&
              THMapAllocatorContext_fd(context) == -1);
    ck_assert_str_eq(THMapAllocatorContext_filename(context), scratch_path("f"));
    THByteStorage_fill(mapped, 'x');
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_resize(mapped, 2));
    THByteStorage_free(mapped);
    size_t size;
    ck_assert_str_eq(read_file("f", &size), _i ? "xxxd" : "abcd");
}
END_TEST

START_TEST(impossible_mappings_are_errors) {
    const int shared = TH_ALLOCATOR_MAPPED_SHARED;
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_newWithMapping(scratch_path("missing"), 0, 0));
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_newWithMapping(scratch_path("missing"), 4,
                                                            shared | TH_ALLOCATOR_MAPPED_NOCREATE));
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_newWithMapping(write_file("f", "", 0), 0, 0));
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_newWithMapping(write_file("f", "abcd", 4), 5, 0));
    ASSERT_RAISES(PLAIN_ERROR, THByteStorage_newWithMapping(
                                   scratch_path("f"), 4, shared | TH_ALLOCATOR_MAPPED_EXCLUSIVE));
    ASSERT_RAISES(PLAIN_ERROR, THMapAllocatorContext_new("f", TH_ALLOCATOR_MAPPED_EXCLUSIVE));
    THMapAllocatorContext_free(THMapAllocatorContext_new(NULL, 0));
}
END_TEST

START_TEST(shared_memory_passes_by_descriptor) {
    const int flags = TH_ALLOCATOR_MAPPED_SHAREDMEM | TH_ALLOCATOR_MAPPED_KEEPFD;
    THIntStorage *first = THIntStorage_newWithMapping(
        shared_name(), 4, flags | TH_ALLOCATOR_MAPPED_EXCLUSIVE | TH_ALLOCATOR_MAPPED_UNLINK);
    ck_assert(!shared_name_exists());
    int fd = dup(THMapAllocatorContext_fd(first->allocatorContext));
    THIntStorage *second = THIntStorage_newWithAllocator(
        4, &THMapAllocator,
        THMapAllocatorContext_newWithFd(NULL, fd, flags | TH_ALLOCATOR_MAPPED_FROMFD));
    THIntStorage_set(first, 3, 42);
    ck_assert_int_eq(THIntStorage_get(second, 3), 42);
    THIntStorage_free(first);
    THIntStorage_free(second);
    ck_assert_int_eq(fcntl(fd, F_GETFD), -1);
}
END_TEST

START_TEST(freeing_shared_memory_removes_its_name) {
    THIntStorage *storage =
        THIntStorage_newWithMapping(shared_name(), 4, TH_ALLOCATOR_MAPPED_SHAREDMEM);
    ck_assert(shared_name_exists());
    THIntStorage_free(storage);
    ck_assert(!shared_name_exists());
}
END_TEST

static THIntStorage *counted(int flag) {
    return THIntStorage_newWithAllocator(
        4, &THRefcountedMapAllocator,
        THMapAllocatorContext_new(shared_name(), TH_ALLOCATOR_MAPPED_SHAREDMEM | flag));
}

/* The original, as its own build configures it, reports that it lacks this allocator. */
START_TEST(the_last_user_of_counted_memory_removes_its_name) {
    THIntStorage *first = counted(TH_ALLOCATOR_MAPPED_EXCLUSIVE);
    THIntStorage_fill(first, 42);
    THRefcountedMapAllocator_incref(first->allocatorContext, first->data);
    THIntStorage_free(first);
    THIntStorage *second = counted(TH_ALLOCATOR_MAPPED_NOCREATE);
    ck_assert_int_eq(THRefcountedMapAllocator_decref(second->allocatorContext, second->data), 0);
    ck_assert(THIntStorage_get(second, 0) == 42 && THIntStorage_get(second, 3) == 42);
    THIntStorage_free(second);
    ck_assert(!shared_name_exists());
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_shared_mappings_write_through, 0, 2);
    tcase_add_test(tests, impossible_mappings_are_errors);
    tcase_add_test(tests, shared_memory_passes_by_descriptor);
    tcase_add_test(tests, freeing_shared_memory_removes_its_name);
    add_wick_only_test(tests, the_last_user_of_counted_memory_removes_its_name);
}
