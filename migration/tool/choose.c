/* The rewrite command: choosing sites, and delivering the result. */
#include "commands.h"
#include "rewrite.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *text;
    char *file; /* its real path */
    int line;
    bool met;
} place;

typedef struct {
    const options *given;
    GArray *places;
    int rewritten, skipped;
} job;

static void clear_place(void *entry) {
    free(((place *)entry)->file);
}

static bool add_place(GArray *places, const char *text) {
    const char *colon = strrchr(text, ':');
    guint64 line;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &line, NULL))
        return complain(text, "a site is FILE:LINE");
    g_autofree char *file = g_strndup(text, (gsize)(colon - text));
    place added = {text, realpath(file, NULL), (int)line, false};
    g_array_append_val(places, added);
    return added.file || complain(file, "there is no such file");
}

static bool is_known_op(const char *op) {
    for (size_t i = 0; i < rule_count; i++)
        if (!strcmp(rules[i].op, op))
            return true;
    return find_spelling(op) || complain(op, "there is no such op; scan lists those in use");
}

static bool is_wanted(job *self, const char *file, const source *code, const site *found) {
    const char *const *ops = (const char *const *)self->given->ops;
    if (ops && !g_strv_contains(ops, found->rule->op) && !g_strv_contains(ops, found->name->name))
        return false;
    bool wanted = self->places->len == 0 && (ops || found->rule->category == COMPUTING);
    for (guint i = 0; i < self->places->len; i++) {
        place *next = &g_array_index(self->places, place, i);
        if (!g_strcmp0(next->file, file) && next->line >= token_at(code, found->first)->line &&
            next->line <= token_at(code, found->close)->line)
            wanted = next->met = true;
    }
    return wanted;
}

static bool rewrite_file(const char *path, const source *code, GArray *sites, void *data) {
    job *self = data;
    g_autofree char *file = realpath(path, NULL);
    int chosen = 0;
    for (guint i = 0; i < sites->len; i++) {
        site *found = SITE_AT(sites, i);
        if (!is_wanted(self, file, code, found))
            continue;
        chosen += found->chosen = !found->obstacle;
        self->skipped += !found->chosen;
        const char *core = found->rule->core;
        if (found->obstacle)
            fprintf(stderr, "%s:%d: skipped %s: %s%s%s\n", path, token_at(code, found->first)->line,
                    found->name->name, found->obstacle, core ? "; see " : "", core ? core : "");
    }
    if (chosen == 0)
        return true;
    g_autoptr(GString) text = rewritten(code, sites);
    bool done = self->given->write ? replace_file(path, text) : print_diff(path, text);
    self->rewritten += done ? chosen : 0;
    return done;
}

int rewrite_command(const options *given) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(place));
    g_array_set_clear_func(places, clear_place);
    for (char **text = given->sites; text && *text; text++)
        if (!add_place(places, *text))
            return EXIT_TROUBLE;
    for (char **op = given->ops; op && *op; op++)
        if (!is_known_op(*op))
            return EXIT_TROUBLE;
    job self = {given, places, 0, 0};
    bool fine = visit_sources(given->paths, rewrite_file, &self);
    for (guint i = 0; i < places->len; i++)
        if (!g_array_index(places, place, i).met)
            fine = complain(g_array_index(places, place, i).text, "no legacy call was found there");
    fprintf(stderr, "Calls %s: %d. Skipped: %d.\n",
            given->write ? "rewritten" : "that --write would rewrite", self.rewritten,
            self.skipped);
    return fine ? 0 : EXIT_TROUBLE;
}
