/* Stands between Wick's libraries and malloc, in a program that links it. Other code, which may
 * abort if it gets no memory, is left alone. */
#ifndef COMPAT_HEAP_H
#define COMPAT_HEAP_H

#include <stdbool.h>

/* Starts to count the blocks that the calling thread gets through Wick. */
void watch_heap(void);
int blocks_held(void);

/* Refuses every request after that many more. Requests for over 16 MB are always refused. */
void ration_heap(long allowed);

/* Ends the rationing, and returns whether it refused anything. */
bool stop_rationing(void);

#endif
