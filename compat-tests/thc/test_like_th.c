/* Each function of THC gives what its namesake in TH gives, in every type. TH's own answers are
 * checked against the original's. Half is compared with float. */
#ifndef __clang__
#pragma GCC optimize("O0") /* its thousands of calls would take long to optimize */
#endif

#include "fixture.h"

/* SAME(add, o.out, o.a, N(2)) calls both libraries, each with its own copy of the operands `o`, and
 * then compares all of them. operands.h lists those. */
#define o (*own)
#define ON_HOST(...) \
    { \
        __auto_type own = &OWN(host); \
        HostReal (*const N)(double) = OWN(host_number); \
        (void)own, (void)N; \
        __VA_ARGS__; \
    }
#define ON_DEVICE(...) \
    { \
        __auto_type own = &OWN(device); \
        real (*const N)(double) = OWN(number); \
        (void)own, (void)N; \
        __VA_ARGS__; \
    }
#define COMPARED(name, base, on_host, on_device) \
    do { \
        OWN(prepare)(); \
        ON_HOST(on_host) ON_DEVICE(on_device) OWN(compare)(#name, base); \
    } while (0)
#define SAME(name, ...) \
    COMPARED(name, 0, HOST(name)(__VA_ARGS__), THCTensor_(name)(state, __VA_ARGS__))
#define SAME_FROM_ONE(name, ...) \
    COMPARED(name, TH_INDEX_BASE, HOST(name)(__VA_ARGS__), THCTensor_(name)(state, __VA_ARGS__))
#define SAME_NEW(name, ...) \
    COMPARED(name, 0, OWN(host).out = HOST(name)(__VA_ARGS__), \
             OWN(device).out = THCTensor_(name)(state, __VA_ARGS__))
#define SAME_AFTER(convert, name, ...) \
    COMPARED(name, 0, OWN(host).value = (double)HOST(name)(__VA_ARGS__), \
             OWN(device).value = (double)convert(THCTensor_(name)(state, __VA_ARGS__)))
#define SAME_NUMBER(name, ...) SAME_AFTER(, name, __VA_ARGS__)
#define SAME_ELEMENT(name, ...) SAME_AFTER(OWN(value_of), name, __VA_ARGS__)

#define OWN(name) TH_CONCAT_3(name, _, Real)
#define HOST(name) TH_CONCAT_4(TH, HostName, Tensor_, name)
#define HostTensor TH_CONCAT_3(TH, HostName, Tensor)
#define HostStorage TH_CONCAT_3(TH, HostName, Storage)

#define THC_GENERIC_FILE "thc/each_type.h"
#include <THCGenerateAllTypes.h>

void add_tests(TCase *tests) {
    use_thc(tests);
#define ADD(Real) \
    tcase_add_test(tests, storages_##Real); \
    tcase_add_test(tests, copies_##Real); \
    tcase_add_test(tests, views_##Real); \
    tcase_add_test(tests, math_##Real); \
    tcase_add_test(tests, draws_##Real)
    ADD(Byte);
    ADD(Char);
    ADD(Short);
    ADD(Int);
    ADD(Long);
    ADD(Half);
    ADD(Float);
    ADD(Double);
}
