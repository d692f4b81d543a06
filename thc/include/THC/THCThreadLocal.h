/* A pointer for each thread. */
#ifndef THC_THREAD_LOCAL_INC
#define THC_THREAD_LOCAL_INC

#include <pthread.h>

typedef pthread_key_t THCThreadLocal;

#ifdef __cplusplus
#define THC_EXTERNC extern "C"
#else
#define THC_EXTERNC extern
#endif
#define THC_API THC_EXTERNC

/* @PROTOTYPES@ */

#endif
