#include "names.h"

#include <stdlib.h>

static int by_name(const void *name, const void *entry) {
    return strcmp(name, ((const spelling *)entry)->name);
}

const spelling *find_spelling(const char *name) {
    return bsearch(name, spellings, spelling_count, sizeof *spellings, by_name);
}

/* THNN and THCUNN have generic spellings of their own for these types. */
static const char *aliased_prefix(const char *word) {
    return !strcmp(word, "THIndexTensor_")     ? "THLongTensor_"
           : !strcmp(word, "THIntegerTensor_") ? "THIntTensor_"
           : !strcmp(word, "THCIndexTensor_")  ? "THCudaLongTensor_"
                                               : NULL;
}

const spelling *legacy_name_at(const source *code, int first, int *end) {
    const char *start = code->text + token_at(code, first)->start;
    *end = first + 1;
    if (token_at(code, first)->kind != WORD || strncmp(start + strspn(start, "_"), "TH", 2) != 0 ||
        token_in(code, first - 1, ". -> ##") || token_in(code, first + 1, "##"))
        return NULL;
    g_autofree char *word = token_text(code, first);
    if (!g_str_has_suffix(word, "_"))
        return find_spelling(word);
    if (!token_in(code, first + 1, "(") || !token_in(code, first + 3, ")"))
        return NULL;
    *end = first + 4;
    g_autofree char *op = token_text(code, first + 2);
    g_autofree char *name = aliased_prefix(word) ? g_strconcat(aliased_prefix(word), op, NULL)
                                                 : g_strconcat(word, "(", op, ")", NULL);
    return find_spelling(name);
}
