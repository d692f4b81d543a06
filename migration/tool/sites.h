/* Finding the legacy calls in a file, and judging which can be rewritten. */
#ifndef MIGRATE_SITES_H
#define MIGRATE_SITES_H

#include "names.h"

enum { MOST_ARGUMENTS = 16 };

typedef struct {
    const spelling *name;
    const rule *rule;
    int first, open, close; /* the tokens of its name's start, and of its parentheses */
    span argument[MOST_ARGUMENTS];
    bool resizes[2];      /* which of the rule's resizes it needs */
    bool needs_braces;    /* to hold them */
    const char *obstacle; /* why it cannot be rewritten, or NULL */
    bool chosen;          /* for the caller to set on those to rewrite */
} site;

/* An array of sites, in the order of their starts. */
GArray *find_sites(const source *code);

#define SITE_AT(sites, i) (&g_array_index(sites, site, i))

#endif
