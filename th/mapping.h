/* Memory-mapped files, without the raising. */
#ifndef TH_MAPPING_H
#define TH_MAPPING_H

#include "legacy/error.h"

#include <TH.h>

th_status th_mapping_new(const char *filename, int fd, int flags, THMapAllocatorContext **result);

/* Maps `bytes` of the file, or all of it for 0. */
th_status th_mapping_open(THMapAllocatorContext *context, ptrdiff_t bytes, void **data);

#endif
