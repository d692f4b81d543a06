/* Questions about a tensor whose answers have types of their own. */
#include "ops.h"

th_status thc_list_dimensions(const th_tensor *tensor, bool strides, th_storage **result) {
    THLongStorage *list = THLongStorage_newWithSize(tensor->nDimension);
    for (int d = 0; list && d < tensor->nDimension; d++)
        list->data[d] = (strides ? tensor->stride : tensor->size)[d];
    *result = (th_storage *)list;
    return TH_OK;
}

THCDescBuff thc_describe_size(const th_tensor *tensor) {
    THCDescBuff out;
    memcpy(out.str, th_describe_size(tensor).str, sizeof out.str);
    return out;
}

th_status thc_texture(wick_dtype dtype, const th_tensor *tensor, cudaTextureObject_t *result) {
    int size = (int)wick_dtype_size(dtype);
    /* A channel has at most 32 bits, so a wider element takes two, as integers. */
    struct cudaChannelFormatDesc format = {8 * THMin(size, 4), size > 4 ? 32 : 0, 0, 0,
                                           dtype == WICK_F32 || dtype == WICK_F16
                                               ? cudaChannelFormatKindFloat
                                           : dtype == WICK_U8 ? cudaChannelFormatKindUnsigned
                                                              : cudaChannelFormatKindSigned};
    TH_REQUIRE(th_count(tensor) > 0 && th_is_contiguous(tensor), 1,
               "a texture needs a contiguous tensor with elements");
    struct cudaResourceDesc resource = {
        .resType = cudaResourceTypeLinear,
        .res.linear = {th_data(dtype, tensor), format, (size_t)(th_count(tensor) * size)}};
    return thc_cuda(cudaCreateTextureObject(result, &resource, &(struct cudaTextureDesc){0}, NULL));
}

th_status thc_refuse_mapping(const char *filename, ptrdiff_t size, int shared,
                             th_storage **result) {
    (void)filename, (void)size, (void)shared, (void)result;
    return th_fail(
        TH_PLAIN, "a file cannot be mapped into a device's memory; map a host storage and copy it");
}

half THC_float2half(float value) {
    return (half){wick_half_from(value).bits};
}

float THC_half2float(half value) {
    return TH_half2float((THHalf){value.x});
}

/* Every device that CUDA 13 supports computes in half, at full speed. */
int THC_nativeHalfInstructions(THCState *state) {
    (void)state;
    return 1;
}

int THC_fastHalfInstructions(THCState *state) {
    return THC_nativeHalfInstructions(state);
}
