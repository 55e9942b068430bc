#include <config.h>

#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

/* Left alone, glibc raises its threshold to the size of each mapped block that is freed. */
void memory_map_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1024 * 1024);
#endif
}

static void *checked(void *memory)
{
    if (!memory)
        memory_exhausted();
    return memory;
}

/* Never zero, for which the C library may return NULL. */
static size_t total_size(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        memory_exhausted();
    return total ? total : 1;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(1, total_size(count, size)));
}

void *memory_resize(void *old, size_t count, size_t size)
{
    return checked(realloc(old, total_size(count, size)));
}

void *memory_aligned(size_t size)
{
    void *memory;
    return checked(posix_memalign(&memory, CACHE_LINE, total_size(1, size)) ? NULL : memory);
}

void *memory_dense(size_t count, size_t size)
{
    const size_t total = total_size(count, size);
#ifdef MADV_HUGEPAGE
    void *memory;
    if (total >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, total) == 0) {
        madvise(memory, total - total % HUGE_PAGE, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return checked(malloc(total));
}

void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    *capacity = needed > *capacity * 2 ? needed : *capacity * 2;
    return memory_resize(array, *capacity, size);
}
