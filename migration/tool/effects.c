#include "effects.h"

#include "names.h"

static const char type_words[] =
    "const unsigned signed char short int long float double real accreal "
    "half Dtype Acctype struct";

/* What is known to change nothing, beside the accessors of the legacy API. */
static const char harmless[] =
    "sizeof static_cast const_cast reinterpret_cast ScalarConvert THMin THMax THC_float2half "
    "THC_half2float TH_float2half TH_half2float fabs fabsf sqrt sqrtf pow powf exp expf log logf "
    "floor ceil "
    "wick_th_reduce wick_th_dot wick_th_norm wick_th_context wick_thc_context WICK_TH WICK_THC";

static bool names_a_type(const source *code, int i) {
    g_autofree char *word = token_text(code, i);
    return token_in(code, i, type_words) || g_str_has_suffix(word, "_t") ||
           (g_str_has_prefix(word, "TH") && g_str_has_suffix(word, "Tensor"));
}

static bool closes_a_cast(const source *code, int close) {
    int i = close - 1;
    while (token_in(code, i, "*"))
        i--;
    int last = i;
    while (names_a_type(code, i))
        i--;
    return i < last && token_in(code, i, "(");
}

int template_end(const source *code, int open) {
    if (!token_in(code, open, "<") || token_at(code, open - 1)->kind != WORD)
        return 0;
    int i = open + 1;
    while (token_at(code, i)->kind == WORD || token_in(code, i, ", * ::"))
        i++;
    return token_in(code, i, ">") && token_in(code, i + 1, ":: (") ? i + 1 : 0;
}

static effects effects_within(const source *code, span expression, int expansions);

static effects effects_of_macro(const source *code, int name, int expansions) {
    span body = {name + 1, name + 1};
    while (token_at(code, body.end)->in_macro)
        body.end++;
    /* A few levels are enough, and a macro may name itself. */
    return expansions < 3 ? effects_within(code, body, expansions + 1) : UNKNOWN_CALLS;
}

/* Of the word at `*i`, with the rest of a name that it starts. It leaves `*i` on the last token. */
static effects effects_of_word(const source *code, int *i, int expansions) {
    int first = *i, end;
    const spelling *legacy = legacy_name_at(code, first, &end);
    if (legacy) {
        *i = end - 1;
        return rules[legacy->rule].pure ? PURE_CALLS : SIDE_EFFECTS;
    }
    if (token_in(code, first, "new delete throw co_await co_yield wick_th_check"))
        return SIDE_EFFECTS;
    g_autofree char *word = token_text(code, first);
    int macro = GPOINTER_TO_INT(g_hash_table_lookup(code->macros, word));
    if (macro)
        return effects_of_macro(code, macro, expansions);
    if ((end = template_end(code, first + 1)))
        *i = token_in(code, end, "::") ? end + 1 : end - 1;
    return !token_in(code, *i + 1, "(") || names_a_type(code, first)               ? NO_CALLS
           : token_in(code, first, harmless) && !token_in(code, first - 1, ". ->") ? PURE_CALLS
                                                                                   : UNKNOWN_CALLS;
}

static effects effects_within(const source *code, span expression, int expansions) {
    effects worst = NO_CALLS;
    for (int i = expression.first; i < expression.end; i++) {
        effects own = NO_CALLS;
        if (token_at(code, i)->kind == WORD)
            own = effects_of_word(code, &i, expansions);
        else if (token_in(code, i, "++ -- = += -= *= /= %= &= |= ^= <<= >>= {"))
            own = SIDE_EFFECTS;
        else if (token_in(code, i, ") ]") && token_in(code, i + 1, "(") && !closes_a_cast(code, i))
            own = UNKNOWN_CALLS;
        worst = MAX(worst, own);
    }
    return worst;
}

effects effects_of(const source *code, span expression) {
    return effects_within(code, expression, 0);
}
