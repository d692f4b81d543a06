#include "sites.h"

#include "effects.h"

enum { LONGEST_CALL = 1000 /* tokens */ };

static const char *split_arguments(const source *code, site *self, bool templates) {
    int count = 0, first = self->open + 1, depth = token_at(code, first)->depth;
    for (int i = first; i < self->open + LONGEST_CALL; i++) {
        const token *next = token_at(code, i);
        if (next->kind == DIRECTIVE || next->kind == END)
            return "there is a directive among its arguments";
        if (templates && template_end(code, i))
            i = template_end(code, i) - 1;
        if (next->depth != depth || !token_in(code, i, ", )"))
            continue;
        if (count < MOST_ARGUMENTS && i > first)
            self->argument[count] = (span){first, i};
        count += i > first ? 1 : MOST_ARGUMENTS;
        first = i + 1;
        if (token_in(code, self->close = i, ")"))
            return count == self->rule->parameters ? NULL
                                                   : "it has an unexpected number of arguments";
    }
    return "it is too long";
}

static bool same_tokens(const source *code, int a, int b, int count) {
    for (int i = 0; i < count; i++) {
        const token *first = token_at(code, a + i), *second = token_at(code, b + i);
        if (first->end - first->start != second->end - second->start ||
            memcmp(code->text + first->start, code->text + second->start,
                   (size_t)(first->end - first->start)) != 0)
            return false;
    }
    return true;
}

static bool same_span(const source *code, span a, span b) {
    return a.end - a.first == b.end - b.first &&
           same_tokens(code, a.first, b.first, a.end - a.first);
}

static bool mentions(const source *code, span whole, span part) {
    for (int i = whole.first; i + part.end - part.first <= whole.end; i++)
        if (same_tokens(code, i, part.first, part.end - part.first))
            return true;
    return false;
}

/* Whether the statement just before is a resizeAs of this result, which always runs. */
static bool follows_its_resize(const source *code, const site *self, span result, span like) {
    int before = self->first - 2, end;
    if (!token_in(code, self->first - 1, ";"))
        return false;
    while (token_at(code, before)->kind != END && !token_in(code, before, "; { }"))
        before--;
    const spelling *name = legacy_name_at(code, before + 1, &end);
    if (!name || strcmp(rules[name->rule].op, "resizeAs") != 0 || !token_in(code, end, "(") ||
        token_at(code, before + 1)->in_macro)
        return false;
    rule counted = {.parameters = 2 + (self->rule->library == LIBTHC)};
    site resize = {.rule = &counted, .open = end};
    return !split_arguments(code, &resize, false) && resize.close == self->first - 2 &&
           same_span(code, resize.argument[counted.parameters - 2], result) &&
           same_span(code, resize.argument[counted.parameters - 1], like);
}

/* The ) of a head such as `if (x)`, and not of a cast or of a call of the core. */
static bool closes_a_head(const source *code, int close) {
    int open = close - 1;
    while (token_at(code, open)->depth >= token_at(code, close)->depth && open >= 0)
        open--;
    const token *name = token_at(code, open - 1);
    return name->kind == WORD && !token_in(code, open - 1, "return else do") &&
           !g_str_has_prefix(code->text + name->start, "wick_");
}

/* The : of a label or a case, and not of a conditional expression. */
static bool ends_a_label(const source *code, int colon) {
    int i = colon;
    while (i >= 0 && !token_in(code, i, "; { } ?"))
        i--;
    return !token_in(code, i, "?");
}

/* Whether the call is a whole statement. It also finds whether a second one would need braces. */
static bool is_statement(const source *code, site *self) {
    int before = self->first - 1;
    while (token_at(code, before)->kind == DIRECTIVE || token_at(code, before)->in_macro)
        before--;
    bool in_block = token_in(code, before, "; { }");
    self->needs_braces = !in_block || before < self->first - 1;
    return token_in(code, self->close + 1, ";") &&
           (in_block || token_in(code, before, "else do") ||
            (token_in(code, before, ")") && closes_a_head(code, before)) ||
            (token_in(code, before, ":") && ends_a_label(code, before)));
}

static const char *plan_resizes(const source *code, site *self) {
    for (int r = 0; r < 2 && self->rule->resize[r].call; r++) {
        int result = self->rule->resize[r].result, like = self->rule->resize[r].like;
        if (like >= 0 &&
            (same_span(code, self->argument[result], self->argument[like]) ||
             follows_its_resize(code, self, self->argument[result], self->argument[like])))
            continue;
        self->resizes[r] = true;
        for (int i = 0; i < self->rule->parameters; i++)
            if (i != result && mentions(code, self->argument[i], self->argument[result]))
                return "its result needs resizing first, but another argument uses it";
        if (!is_statement(code, self))
            return "its result needs resizing first, but it is not a statement of its own";
    }
    return NULL;
}

static int uses_of(const char *template, int parameter) {
    int uses = 0;
    for (const char *code = template; (code = strchr(code, '$')); code++)
        uses += g_ascii_islower(code[1]) && code[2] == 'a' + parameter;
    return uses;
}

static const char *check_argument(const source *code, const site *self, int i) {
    const char *call = self->rule->call;
    int uses = uses_of(call, i);
    for (int r = 0; r < 2; r++)
        uses += self->resizes[r] ? uses_of(self->rule->resize[r].call, i) : 0;
    /* A call that might resize a tensor matters only where the arguments take views. */
    effects own = effects_of(code, self->argument[i]);
    if (own == SIDE_EFFECTS)
        return "an argument has side effects";
    if (own == UNKNOWN_CALLS && (uses != 1 || strstr(call, "$v")))
        return "an argument calls something that may have side effects";
    if (own == PURE_CALLS && uses != 1)
        return "an argument holds a call, and would be used twice or not at all";
    g_autofree char *last = token_text(code, self->argument[i].end - 1);
    if (strstr(call, (char[]){'$', 'v', (char)('a' + i), '\0'}) &&
        !token_in(code, self->argument[i].first, "(") &&
        (g_hash_table_contains(code->untyped, last) ||
         token_in(code, self->argument[i].first, "NULL nullptr 0")))
        return "a tensor may be a void pointer, whose type the bridge cannot see";
    return NULL;
}

static const char *find_obstacle(const source *code, site *self) {
    if (!self->rule->call)
        return self->rule->core ? "it must be converted by hand" : "the core has nothing like it";
    if (token_at(code, self->first)->in_macro)
        return "it is in the definition of a macro";
    if (!token_in(code, self->open, "(") || token_in(code, self->first - 1, "::"))
        return "it is not a plain call";
    const char *obstacle = split_arguments(code, self, false);
    if (obstacle)
        obstacle = split_arguments(code, self, true);
    obstacle = obstacle ? obstacle : plan_resizes(code, self);
    for (int i = 0; i < self->rule->parameters && !obstacle; i++)
        obstacle = check_argument(code, self, i);
    return obstacle;
}

/* A prototype, a definition, or the name of a macro. */
static bool is_declared_at(const source *code, int first) {
    const token *before = token_at(code, first - 1), *own = token_at(code, first);
    if (own->in_macro || before->in_macro)
        return before->directive == DEFINE;
    return (before->kind == WORD && !token_in(code, first - 1, "return else do throw")) ||
           (own->depth == 0 && token_in(code, first - 1, "*"));
}

GArray *find_sites(const source *code) {
    GArray *sites = g_array_new(false, false, sizeof(site));
    for (int i = 0, after_name = -1; i < (int)code->tokens->len; i++) {
        site found = {.first = i};
        if (!(found.name = legacy_name_at(code, i, &found.open)))
            continue;
        const bool follows_a_name = i == after_name;
        after_name = found.open;
        if (is_declared_at(code, i))
            continue;
        found.rule = &rules[found.name->rule];
        found.close = found.open - 1;
        found.obstacle = follows_a_name ? "it is not a plain call" : find_obstacle(code, &found);
        g_array_append_val(sites, found);
    }
    return sites;
}
