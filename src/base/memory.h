/* Allocation that never returns NULL, and keeps the process within a limit. Release with free(). */
#ifndef PFCLI_BASE_MEMORY_H
#define PFCLI_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define CACHE_LINE 64
#define PREFETCH_DISTANCE 24 /* in items of a loop that follows a pointer from each */
#define HUGE_PAGE ((size_t)2 * 1024 * 1024)

/* Sets what ends the process when memory runs out or would pass the limit; the default is abort().
   Ending at any point is safe, because a sketch is only ever replaced by a rename. */
void memory_on_exhaustion(void (*handler)(bool is_over_limit));
_Noreturn void memory_exhausted(void);

/* Sets what this thread does first if it is the one to run out, such as to remove temporary files.
   The function may allocate a little. NULL is nothing. */
void memory_set_cleanup(void (*cleanup)(void *context), void *context);

/* From now on, an allocation ends the process if it would take the resident size over `limit` and
   16 MiB. Linux and macOS tell that size. Call it before there are threads. */
void memory_set_limit(size_t limit);
size_t memory_limit(void);

/* While the limit is waived, the caller must bound what is allocated. */
void memory_waive_limit(bool is_waived);

/* Makes blocks of a MiB or more grow without a copy, and go back to the system when freed. */
void memory_map_large_blocks(void);

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));

/* Not zeroed, and aligned to a cache line. */
void *memory_aligned(size_t size) __attribute__((returns_nonnull));

/* Not zeroed, for an array that will be filled. A large one asks for huge pages, which spare most
   page faults and TLB misses. */
void *memory_dense(size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeroed huge pages for a table that is filled while one of `replaced` bytes is unmapped. They are
   released by memory_unmap(), whole or in parts. Sizes are multiples of HUGE_PAGE. */
void *memory_map(size_t size, size_t replaced) __attribute__((returns_nonnull));
void memory_unmap(void *start, size_t size);

/* Returns the array, with room for at least `needed` items. Growth is geometric. */
void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size);

#endif
