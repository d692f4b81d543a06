/* Knowing a legacy name in any of its spellings. */
#ifndef MIGRATE_NAMES_H
#define MIGRATE_NAMES_H

#include "rules.h"
#include "source.h"

/* The name whose tokens run from `first` up to `*end`, or NULL. */
const spelling *legacy_name_at(const source *code, int first, int *end);

#endif
