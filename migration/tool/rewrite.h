/* Replacing legacy calls with the core's. */
#ifndef MIGRATE_REWRITE_H
#define MIGRATE_REWRITE_H

#include "sites.h"

/* The whole file, with the chosen sites rewritten and the bridge included. */
GString *rewritten(const source *code, const GArray *sites);

/* Where the line `#include <wick/th.h>` can go so that it serves the tokens from `first` to `last`:
 * the end of a directive, or else the start of the line of the first token. It is -1 if `header`
 * is included there already. */
int include_position(const source *code, int first, int last, const char *header,
                     bool *after_directive);

#endif
