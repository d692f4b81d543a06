/* What evaluating an expression may do, as far as its tokens show. */
#ifndef MIGRATE_EFFECTS_H
#define MIGRATE_EFFECTS_H

#include "source.h"

/* Each is worse than the one before. */
typedef enum { NO_CALLS, PURE_CALLS, UNKNOWN_CALLS, SIDE_EFFECTS } effects;

effects effects_of(const source *code, span expression);

/* The token after the > of the template arguments that open at `open`, or 0 if it is a less-than.
 * Only those that a :: or a ( follows are recognised. */
int template_end(const source *code, int open);

#endif
