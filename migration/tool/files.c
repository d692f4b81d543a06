#include "files.h"

#include <errno.h>
#include <fts.h>
#include <gio/gio.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_FILE = 256 << 20 };

bool complain(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "wick-migrate: %s: %s\n", path, text);
    return false;
}

char *read_text(const char *path, gsize *length) {
    struct stat file;
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (stat(path, &file) != 0)
        complain(path, "%s", g_strerror(errno));
    else if (!S_ISREG(file.st_mode) || file.st_size > LONGEST_FILE)
        complain(path, "it is not a regular file of up to 256 MB");
    else if (!g_file_get_contents(path, &text, length, &error))
        complain(path, "%s", error->message);
    else if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        complain(path, "it is UTF-16; save it as UTF-8");
    else if (strlen(text) != *length)
        complain(path, "it is binary: byte %zu is a NUL", strlen(text));
    else
        return g_steal_pointer(&text);
    return NULL;
}

static bool visit_file(const char *path, visitor *visit, void *data) {
    gsize length;
    g_autofree char *text = read_text(path, &length);
    if (!text)
        return false;
    g_auto(source) code;
    g_autofree char *problem = source_read(&code, text, length);
    if (problem)
        return complain(path, "%s", problem);
    g_autoptr(GArray) sites = find_sites(&code);
    return visit(path, &code, sites, data);
}

static bool is_source_name(const char *name) {
    return g_regex_match_simple("\\.(c|cc|cpp|cxx|cu|cuh|h|hh|hpp|hxx|inc|inl)$", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool visit_sources(char *const *paths, visitor *visit, void *data) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    FTS *walk = fts_open(paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!walk)
        return complain(paths[0], "%s", g_strerror(errno));
    bool fine = true;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        bool named = entry->fts_level == 0;
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            fine = complain(entry->fts_path, "%s", g_strerror(entry->fts_errno));
        } else if (entry->fts_info == FTS_D && !named && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (!S_ISDIR(entry->fts_statp->st_mode) &&
                   (named || (entry->fts_info == FTS_F && is_source_name(entry->fts_name)))) {
            char *real = realpath(entry->fts_path, NULL);
            if (!real || g_hash_table_add(seen, real))
                fine = visit_file(entry->fts_path, visit, data) && fine;
        }
    }
    fts_close(walk);
    return fine;
}

bool replace_file(const char *path, const GString *text) {
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    struct stat file;
    if (!real || stat(real, &file) != 0 || access(real, W_OK) != 0)
        return complain(path, "%s", g_strerror(errno));
    mode_t mask = umask(0);
    bool written =
        g_file_set_contents_full(real, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT,
                                 (int)(file.st_mode & 0777), &error);
    umask(mask);
    if (!written)
        return complain(path, "%s", error->message);
    /* Only root can give a file away, and for anyone else it is as good as an editor's save. */
    return chown(real, file.st_uid, file.st_gid) == 0 || errno == EPERM ||
           complain(path, "%s", g_strerror(errno));
}

bool print_diff(const char *path, const GString *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) input = g_bytes_new_static(text->str, text->len);
    g_autofree char *file = g_canonicalize_filename(path, NULL);
    /* The tab tells patch where a name with spaces ends. */
    g_autofree char *label = g_strconcat(path, strchr(path, ' ') ? "\t" : "", NULL);
    fflush(stdout);
    g_autoptr(GSubprocess) diff = g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE, &error, "diff",
                                                   "-u", "-L", label, "-L", label, file, "-", NULL);
    if (!diff || !g_subprocess_communicate(diff, input, NULL, NULL, NULL, &error))
        return complain(path, "%s", error->message);
    return g_subprocess_get_if_exited(diff) && g_subprocess_get_exit_status(diff) <= 1;
}
