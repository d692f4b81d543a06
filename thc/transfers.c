/* Copies, and ops with an operand on the host. */
#include "ops.h"
#include "state.h"

static wick_view view_of(wick_dtype dtype, const th_tensor *tensor, bool on_host) {
    return on_host ? th_view_on(dtype, tensor, WICK_CPU) : th_view(dtype, tensor);
}

th_status thc_copy(wick_dtype dtype, th_tensor *out, wick_dtype source_dtype, const th_tensor *x,
                   thc_route route, bool asynchronous) {
    wick_view to = view_of(dtype, out, route == THC_TO_HOST),
              from = view_of(source_dtype, x, route == THC_FROM_HOST);
    wick_context *context = thc_context();
    context->conventions |= asynchronous ? WICK_ASYNCHRONOUS : 0;
    TH_TRY(th_core(wick_copy(context, &to, &from), TH_PLAIN));
    if (!asynchronous)
        return TH_OK;
    const wick_view *host = route == THC_TO_HOST ? &to : &from,
                    *device = route == THC_TO_HOST ? &from : &to;
    return thc_cuda(THCCachingHostAllocator_recordEvent(
        host->data, thc_stream_on(thc_call.state, device->device - 1)));
}

th_status thc_storage_copy(wick_dtype dtype, th_storage *storage, wick_dtype source_dtype,
                           const th_storage *source, thc_route route) {
    TH_REQUIRE(source->size == storage->size, 2,
               "size mismatch: cannot copy a storage of %td into one of %td", source->size,
               storage->size);
    long size = storage->size, one = 1;
    return thc_copy(dtype, &(th_tensor){&size, &one, 1, storage, 0, 0, 0}, source_dtype,
                    &(th_tensor){&size, &one, 1, (th_storage *)source, 0, 0, 0}, route, false);
}

th_status thc_storage_copy_array(wick_dtype dtype, th_storage *storage, const void *source) {
    size_t bytes = (size_t)storage->size * th_element_size(dtype);
    return bytes ? th_move(storage, storage->data, source, bytes) : TH_OK;
}

th_status thc_convert_array(wick_dtype dtype, void *out, wick_dtype source_dtype, const void *x,
                            long count) {
    TH_REQUIRE(count >= 0, 3, "an array cannot have %ld elements", count);
    return th_core(
        wick_copy(TH_CONTEXT,
                  TH_ARGUMENT(th_vector_on(out, dtype, &count, NULL, th_device_of(NULL))),
                  TH_ARGUMENT(th_vector_on(x, source_dtype, &count, NULL, th_device_of(NULL)))),
        TH_PLAIN);
}

static th_status upload(wick_dtype dtype, th_tensor *out, const th_tensor *x) {
    TH_TRY(th_resize_as(dtype, out, x));
    return thc_copy(dtype, out, dtype, x, THC_FROM_HOST, false);
}

#define UPLOAD(dtype, host) \
    THC_TEMPORARY(uploaded); \
    TH_TRY(upload(dtype, &uploaded, host))

th_status thc_masked_write(wick_dtype dtype, th_tensor *out, const th_tensor *mask,
                           const th_tensor *x, wick_scalar value) {
    UPLOAD(WICK_U8, mask);
    return th_masked_write(dtype, out, &uploaded, x, value);
}

th_status thc_masked_select(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                            const th_tensor *mask) {
    UPLOAD(WICK_U8, mask);
    return th_masked_select(dtype, out, x, &uploaded);
}

th_status thc_index_select(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                           const th_tensor *index, int index_base) {
    UPLOAD(WICK_I64, index);
    return th_index_select(dtype, out, x, dim, &uploaded, index_base);
}

th_status thc_index_write(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                          const th_tensor *x, bool adds, int index_base) {
    UPLOAD(WICK_I64, index);
    return th_index_write(dtype, out, dim, &uploaded, x, adds, index_base);
}

th_status thc_index_fill(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                         wick_scalar value, int index_base) {
    UPLOAD(WICK_I64, index);
    return th_index_fill(dtype, out, dim, &uploaded, value, index_base);
}
