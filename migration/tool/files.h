/* The files that a command works on. */
#ifndef MIGRATE_FILES_H
#define MIGRATE_FILES_H

#include "sites.h"

enum { EXIT_FINDING = 1, EXIT_TROUBLE = 2 };

/* Prints a message that names the path, and returns false. */
G_GNUC_PRINTF(2, 3) bool complain(const char *path, const char *format, ...);

/* The bytes of a regular text file and a NUL; or NULL, after a message. */
char *read_text(const char *path, gsize *length);

typedef bool visitor(const char *path, const source *code, GArray *sites, void *data);

/* Visits, once each and in order, the named files and the C, C++ and CUDA files under the named
 * folders. It goes on after a file that it or the visitor cannot handle, and then returns false. */
bool visit_sources(char *const *paths, visitor *visit, void *data);

/* Replaces a file in one step, through any symbolic link, and keeps its mode. */
bool replace_file(const char *path, const GString *text);

/* Prints the changes as a patch. */
bool print_diff(const char *path, const GString *text);

#endif
