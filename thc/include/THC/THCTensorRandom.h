/* Random numbers, from a generator for each device. */
#ifndef TH_CUDA_TENSOR_RANDOM_INC
#define TH_CUDA_TENSOR_RANDOM_INC

#include "THCTensor.h"

#include "generic/THCTensorRandom.h"
#include "THCGenerateAllTypes.h"

#include "generic/THCTensorRandom.h"
#include "THCGenerateBoolType.h"

/* The cuRAND states are for clients' kernels, and are made by THCRandom_generatorStates. */
typedef struct _Generator {
    struct curandStateMtgp32 *gen_states;
    struct mtgp32_kernel_params *kernel_params;
    int initf; /* whether the states follow from the present seed */
    unsigned long long initial_seed;
} Generator;

typedef struct THCRNGState {
    Generator *gen; /* one for each device */
    int num_devices;
} THCRNGState;

/* @PROTOTYPES@ */

#endif
