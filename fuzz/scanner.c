/* wick-migrate on any text. What it writes must be balanced, keep every comment, and need no second
 * rewriting. Bytes from 0x80 on stand for pieces of code, which chance would seldom spell. */
#include "input.h"
#include "rewrite.h"

static GString *expanded(const uint8_t *data, size_t size) {
    static const char *const pieces[] = {"THFloatTensor_cadd(r, a, ",
                                         "THTensor_(sum)(r, a, 0, ",
                                         "THCTensor_(fill)(state, r, ",
                                         "THIntTensor_topk(r, i, a, k, 0, d, ",
                                         "THTensor_(sumall)(",
                                         "THTensor_(resizeAs)(r, a);",
                                         "THFloatVector_fill(p, v, ",
                                         "THTensor_(neg)(r, a)",
                                         "1, b);",
                                         "1);",
                                         "x)",
                                         "if (c) ",
                                         " else ",
                                         "\n#if 0\n",
                                         "\n#ifdef A\n",
                                         "\n#else\n",
                                         "\n#endif\n",
                                         "\n#define x ",
                                         "\n#include <a>\n",
                                         "/* c */",
                                         "// c\n",
                                         "\\\n",
                                         "\r\n",
                                         "R\"(",
                                         "ScalarConvert<int, real>::to(",
                                         "THTensor_(size)(a, 0)",
                                         "{",
                                         "}",
                                         BYTE_ORDER_MARK};
    GString *text = g_string_new("");
    for (size_t i = 0; i < size && data[i]; i++)
        g_string_append(text, data[i] < 0x80 ? (char[]){(char)data[i], '\0'}
                                             : pieces[data[i] % G_N_ELEMENTS(pieces)]);
    return text;
}

/* Chooses every site that can be rewritten, and returns how many there are. */
static int choose_all(GArray *sites) {
    int count = 0;
    for (guint i = 0; i < sites->len; i++)
        count += SITE_AT(sites, i)->chosen = !SITE_AT(sites, i)->obstacle;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GString) text = expanded(data, size);
    g_auto(source) before = {0}, after = {0};
    g_autofree char *problem = source_read(&before, text->str, text->len);
    if (problem)
        return 0;
    g_autoptr(GArray) sites = find_sites(&before);
    int chosen = choose_all(sites);
    g_autoptr(GString) result = rewritten(&before, sites);
    REQUIRE(g_string_equal(result, text) == (chosen == 0));
    REQUIRE(!source_read(&after, result->str, result->len));
    REQUIRE(after.comments->len >= before.comments->len);
    g_autoptr(GArray) left = find_sites(&after);
    REQUIRE(choose_all(left) == 0);
    return 0;
}
