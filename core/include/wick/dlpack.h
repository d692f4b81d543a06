/* Sharing tensors with NumPy, PyTorch and other libraries through DLPack, with no copy.
 *
 * In Python, a DLManagedTensor travels in a capsule named "dltensor". On a CUDA device, the two
 * sides order their work themselves. */
#ifndef WICK_DLPACK_H
#define WICK_DLPACK_H

#include <wick/tensor.h>

WICK_BEGIN_DECLARATIONS

struct DLManagedTensor;

/* The receiver holds a reference to the tensor until it calls the deleter. Until then, the owner of
 * a borrowed storage must not move the memory. */
wick_status wick_to_dlpack(struct DLManagedTensor **managed, wick_tensor *tensor);

/* Takes over `managed`, whose deleter runs when its storage has no more users. If the call fails,
 * the caller keeps it. */
wick_status wick_from_dlpack(wick_tensor **tensor, struct DLManagedTensor *managed);

WICK_END_DECLARATIONS

#endif
