/* Making one tensor a view of another. A NULL `x` means `out` itself. */
#ifndef TH_LEGACY_VIEWS_H
#define TH_LEGACY_VIEWS_H

#include "legacy/resize.h"

th_status th_set(th_tensor *out, const th_tensor *x);
th_status th_narrow(th_tensor *out, const th_tensor *x, int dim, long first, long size);
th_status th_select(th_tensor *out, const th_tensor *x, int dim, long index);
th_status th_transpose(th_tensor *out, const th_tensor *x, int dim, int other);
th_status th_unfold(th_tensor *out, const th_tensor *x, int dim, long size, long step);
th_status th_squeeze(th_tensor *out, const th_tensor *x);
th_status th_squeeze_one(th_tensor *out, const th_tensor *x, int dim);
th_status th_unsqueeze(th_tensor *out, const th_tensor *x, int dim);
th_status th_view_as(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_storage *size);
th_status th_expand(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_storage *size);
th_status th_expand_together(wick_dtype dtype, th_tensor **outs, th_tensor **inputs, int count);

#endif
