/* The handles of cuBLAS and cuSPARSE. They count from 1, and are made when first asked for. */
#include "legacy/memory.h"
#include "state.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* One kind of handle on one device. */
typedef struct {
    bool blas;
    int device, reserved, *made;
    void ***handles;
} rack;

static rack rack_of(const THCState *state, bool blas, int device) {
    THCCudaResourcesPerDevice *own = &state->resourcesPerDevice[device];
    return blas ? (rack){blas, device, state->numUserBlasHandles, &own->numBlasHandles,
                         (void ***)&own->blasHandles}
                : (rack){blas, device, state->numUserSparseHandles, &own->numSparseHandles,
                         (void ***)&own->sparseHandles};
}

static th_status make_up_to(rack self, int index) {
    THC_ON_DEVICE(self.device);
    for (; *self.made < index; ++*self.made) {
        TH_TRY(th_reallocate(self.handles, (*self.made + 1L) * (ptrdiff_t)sizeof(void *)));
        void **next = *self.handles + *self.made;
        TH_TRY(self.blas ? thc_cublas(cublasCreate((cublasHandle_t *)next))
                         : thc_cusparse(cusparseCreate((cusparseHandle_t *)next)));
    }
    return TH_OK;
}

static th_status check_index(int index, int reserved) {
    TH_REQUIRE(index >= 1 && index <= reserved, TH_PLAIN, "%d is not a handle: %d are reserved",
               index, reserved);
    return TH_OK;
}

static th_status find(const THCState *state, bool blas, int device, int index, void **handle) {
    TH_TRY(thc_check_device(state, device));
    rack self = rack_of(state, blas, device);
    TH_TRY(check_index(index, self.reserved));
    pthread_mutex_lock(&lock);
    th_status status = make_up_to(self, index);
    *handle = status == TH_OK ? (*self.handles)[index - 1] : NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

static int chosen(THCThreadLocal choice) {
    return THMax((int)(intptr_t)THCThreadLocal_get(choice), 1);
}

#define DEFINE_HANDLES(Kind, Type, blas) \
    void THCState_reserve##Kind##Handles(THCState *state, int count) { \
        state->numUser##Kind##Handles = THMax(state->numUser##Kind##Handles, count); \
    } \
    int THCState_getNum##Kind##Handles(THCState *state) { \
        return state->numUser##Kind##Handles; \
    } \
    Type THCState_getDevice##Kind##Handle(THCState *state, int device, int index) { \
        void *handle = NULL; \
        th_check(find(state, blas, device, index, &handle)); \
        return handle; \
    } \
    int THCState_getCurrent##Kind##HandleIndex(THCState *state) { \
        return chosen(state->currentPerDevice##Kind##Handle); \
    } \
    Type THCState_getCurrent##Kind##Handle(THCState *state) { \
        return THCState_getDevice##Kind##Handle(state, thc_current_device(), \
                                                chosen(state->currentPerDevice##Kind##Handle)); \
    } \
    void THCState_setCurrent##Kind##HandleIndex(THCState *state, int index) { \
        if (check_index(index, state->numUser##Kind##Handles) == TH_OK) \
            THCThreadLocal_set(state->currentPerDevice##Kind##Handle, (void *)(intptr_t)index); \
        else \
            th_raise(); \
    }
// NOLINTBEGIN(performance-no-int-to-ptr): the public struct keeps an index in a pointer's place
DEFINE_HANDLES(Blas, cublasHandle_t, true)
DEFINE_HANDLES(Sparse, cusparseHandle_t, false)
// NOLINTEND(performance-no-int-to-ptr)

cublasHandle_t thc_existing_blas_handle(const THCState *state) {
    rack self = rack_of(state, true, thc_current_device());
    int index = chosen(state->currentPerDeviceBlasHandle);
    pthread_mutex_lock(&lock);
    void *handle = index <= *self.made ? (*self.handles)[index - 1] : NULL;
    pthread_mutex_unlock(&lock);
    return handle;
}

th_status thc_current_blas_handle(THCState *state, cublasHandle_t *handle) {
    TH_TRY(find(state, true, thc_current_device(), chosen(state->currentPerDeviceBlasHandle),
                (void **)handle));
    return thc_cublas(cublasSetStream(*handle, THCState_getCurrentStream(state)));
}

void thc_stop_handles(THCState *state) {
    for (int device = 0; device < state->numDevices; device++) {
        THCCudaResourcesPerDevice *own = &state->resourcesPerDevice[device];
        for (int i = 0; i < own->numBlasHandles; i++)
            cublasDestroy(own->blasHandles[i]);
        for (int i = 0; i < own->numSparseHandles; i++)
            cusparseDestroy(own->sparseHandles[i]);
        free(own->blasHandles);
        free(own->sparseHandles);
    }
}
