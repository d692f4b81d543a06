// The part of cuSPARSE that Wick calls: only its handles.
#include <cusparse.h>

struct cusparseContext {};

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
    *handle = new cusparseContext;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
    delete handle;
    return CUSPARSE_STATUS_SUCCESS;
}

const char *cusparseGetErrorString(cusparseStatus_t status) {
    return status == CUSPARSE_STATUS_SUCCESS ? "success" : "invalid value";
}
