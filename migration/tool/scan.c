/* Counting legacy calls, and holding the counts to a baseline. */
#include "commands.h"

#include <cJSON.h>
#include <stdio.h>

static const char *const category_names[CATEGORIES] = {"computing", "accessor", "lifetime",
                                                       "other"};

/* The report is {total, files, ops, sites}. The first three hold tallies. */
static const char *const columns[] = {"calls", "computing", "rewritable"};

static cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static int number(const cJSON *tally, int column) {
    return cJSON_IsNumber(member(tally, columns[column])) ? member(tally, columns[column])->valueint
                                                          : 0;
}

static cJSON *tally_of(cJSON *object, const char *name) {
    cJSON *tally = member(object, name);
    if (!tally) {
        tally = cJSON_AddObjectToObject(object, name);
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            cJSON_AddNumberToObject(tally, columns[i], 0);
    }
    return tally;
}

static void count_site(cJSON *tally, const site *found) {
    const bool counts[] = {true, found->rule->category == COMPUTING, !found->obstacle};
    for (int i = 0; i < (int)G_N_ELEMENTS(columns); i++)
        cJSON_SetNumberHelper(member(tally, columns[i]), number(tally, i) + counts[i]);
}

/* However a file is named, its key is the same: its path from the current folder, if it is in it.
 */
static char *key_of(const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *folder = g_get_current_dir();
    size_t length = strlen(folder);
    return g_utf8_make_valid(
        g_str_has_prefix(whole, folder) && whole[length] == '/' ? whole + length + 1 : whole, -1);
}

static bool add_file(const char *path, const source *code, GArray *sites, void *report) {
    g_autofree char *key = key_of(path);
    cJSON *file = sites->len ? tally_of(member(report, "files"), key) : NULL;
    for (guint i = 0; i < sites->len; i++) {
        const site *found = SITE_AT(sites, i);
        const rule *known = found->rule;
        count_site(member(report, "total"), found);
        count_site(file, found);
        count_site(tally_of(member(report, "ops"), known->op), found);
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "file", key);
        cJSON_AddNumberToObject(entry, "line", token_at(code, found->first)->line);
        cJSON_AddStringToObject(entry, "function", found->name->name);
        cJSON_AddStringToObject(entry, "op", known->op);
        cJSON_AddStringToObject(entry, "category", category_names[known->category]);
        cJSON_AddBoolToObject(entry, "rewritable", !found->obstacle);
        if (known->core)
            cJSON_AddStringToObject(entry, "core", known->core);
        if (found->obstacle)
            cJSON_AddStringToObject(entry, "reason", found->obstacle);
        cJSON_AddItemToArray(member(report, "sites"), entry);
    }
    return true;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

static cJSON *survey(const options *given, bool *complete) {
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free});
    cJSON *report = cJSON_CreateObject();
    tally_of(report, "total");
    cJSON_AddObjectToObject(report, "files");
    cJSON_AddObjectToObject(report, "ops");
    cJSON_AddArrayToObject(report, "sites");
    *complete = visit_sources(given->paths, add_file, report);
    return report;
}

static int by_calls(const void *a, const void *b) {
    return number(*(cJSON *const *)b, 0) - number(*(cJSON *const *)a, 0);
}

static void print_tallies(const char *title, const cJSON *tallies) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (cJSON *tally = tallies->child; tally; tally = tally->next)
        g_ptr_array_add(sorted, tally);
    g_ptr_array_sort(sorted, by_calls);
    printf("%6s %10s %10s  %s\n", columns[0], columns[1], columns[2], title);
    for (guint i = 0; i < sorted->len; i++) {
        const cJSON *tally = sorted->pdata[i];
        printf("%6d %10d %10d  %s\n", number(tally, 0), number(tally, 1), number(tally, 2),
               tally->string);
    }
    putchar('\n');
}

int scan_command(const options *given) {
    bool complete;
    g_autoptr(cJSON) report = survey(given, &complete);
    const cJSON *total = member(report, "total");
    if (given->json) {
        g_autofree char *text = cJSON_Print(report);
        puts(text);
        return complete ? 0 : EXIT_TROUBLE;
    }
    if (number(total, 0) > 0) {
        print_tallies("op", member(report, "ops"));
        print_tallies("file", member(report, "files"));
    }
    printf("Legacy calls: %d. Of these, %d compute, and %d can be rewritten.\n", number(total, 0),
           number(total, 1), number(total, 2));
    return complete ? 0 : EXIT_TROUBLE;
}

int check_command(const options *given) {
    gsize length;
    g_autofree char *text = read_text(given->baseline, &length);
    g_autoptr(cJSON) baseline = text ? cJSON_Parse(text) : NULL;
    if (!cJSON_IsObject(member(baseline, "files"))) {
        complain(given->baseline, "make a baseline with: wick-migrate scan --json PATH... >FILE");
        return EXIT_TROUBLE;
    }
    bool complete, grew = false;
    g_autoptr(cJSON) report = survey(given, &complete);
    /* Computing calls count apart, so that one cannot come back in the place of an accessor. */
    for (const cJSON *file = member(report, "files")->child; file; file = file->next) {
        const cJSON *before = member(member(baseline, "files"), file->string);
        int column = number(file, 0) > number(before, 0) ? 0 : 1;
        if (number(file, column) <= number(before, column))
            continue;
        printf("%s: %s calls rose from %d to %d\n", file->string, column ? "computing" : "legacy",
               number(before, column), number(file, column));
        grew = true;
    }
    printf("Legacy calls: %d. The baseline has %d.\n", number(member(report, "total"), 0),
           number(member(baseline, "total"), 0));
    return !complete ? EXIT_TROUBLE : grew ? EXIT_FINDING : 0;
}
