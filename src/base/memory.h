/* Allocation that never returns NULL. Release with free(). */
#ifndef PFCLI_BASE_MEMORY_H
#define PFCLI_BASE_MEMORY_H

#include <stddef.h>

#define CACHE_LINE 64
#define PREFETCH_DISTANCE 24 /* in items of a loop that follows a pointer from each */
#define HUGE_PAGE ((size_t)2 * 1024 * 1024)

/* Sets what ends the process when memory runs out; the default is abort(). Ending at any point is
   safe, because a sketch is only ever replaced by a rename. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Makes blocks of a MiB or more grow without a copy, and go back to the system when freed. */
void memory_map_large_blocks(void);

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));

/* Not zeroed, and aligned to a cache line. */
void *memory_aligned(size_t size) __attribute__((returns_nonnull));

/* Not zeroed, for an array that will be filled. A large one asks for huge pages, which spare most
   page faults and TLB misses. */
void *memory_dense(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns the array, with room for at least `needed` items. Growth is geometric. */
void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size);

#endif
