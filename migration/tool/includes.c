#include "rewrite.h"

static bool includes(const source *code, const token *directive, const char *header) {
    const char *text = code->text + directive->start;
    gssize length = directive->end - directive->start;
    return directive->directive == INCLUDE &&
           (g_strstr_len(text, length, header) || g_strstr_len(text, length, "wick/thc.h"));
}

int include_position(const source *code, int first, int last, const char *header,
                     bool *after_directive) {
    int first_code = 0;
    while (token_at(code, first_code)->kind == DIRECTIVE || token_at(code, first_code)->in_macro)
        first_code++;
    /* Backwards from the last site, `closed` counts the conditionals that have ended by then, and
     * `elsewhere` says that the walk is in an earlier branch of one that has not. */
    int closed = 0, include = -1, leading = -1;
    bool elsewhere = false;
    for (int i = last; i >= 0; i--) {
        const token *next = token_at(code, i);
        if (next->kind == DIRECTIVE && i < first && closed == 0 && !elsewhere && next->depth == 0) {
            if (includes(code, next, header))
                return -1;
            include = include < 0 && next->directive == INCLUDE ? next->end : include;
            leading = leading < 0 && i < first_code ? next->end : leading;
        }
        if (next->directive == NEXT_BRANCH || next->directive == OPENS_BRANCH)
            elsewhere = closed == 0 ? next->directive == NEXT_BRANCH : elsewhere;
        closed +=
            (next->directive == CLOSES_BRANCH) - (next->directive == OPENS_BRANCH && closed > 0);
    }
    *after_directive = include >= 0 || leading >= 0;
    if (*after_directive)
        return include >= 0 ? include : leading;
    /* After the comments at the top, unless one of them runs into the first token's line. */
    int top = g_str_has_prefix(code->text, BYTE_ORDER_MARK) ? 3 : 0,
        start = token_at(code, 0)->start;
    while (start > top && (code->text[start - 1] == ' ' || code->text[start - 1] == '\t'))
        start--;
    return start > top && line_break_length(code->text + start - 1) &&
                   !memchr(code->text, '\\', (size_t)start)
               ? start
               : top;
}
