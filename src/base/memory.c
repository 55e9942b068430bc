/* The system is asked what the process holds, so nothing that is freed needs to be counted, and
   what malloc wastes is counted too. Asking is slow, so it waits until the requests since the last
   time could have used up the room that was left then. Most runs never ask. */
#include <config.h>

#include "base/memory.h"

#include <assert.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach/mach.h>
#endif

/* Most of what a process holds under a sanitizer is the sanitizer's. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif

enum {
    MIB = 1024 * 1024,
    /* Of the 16 MiB, the rest is for stacks and for what libraries allocate. */
    ALLOWANCE = 14 * MIB,
    /* The program and its libraries take less. */
    STARTING_SIZE = 6 * MIB,
    /* A thread reports its requests once they come to this. */
    REPORT_SIZE = 64 * 1024,
    TRIM_STEP = 2 * MIB,
    MALLOC_OVERHEAD = 32,
    SMALLEST_PAGE = 4096,
    /* Up to this limit, it matters that realloc() may copy a block of up to 32 MiB. */
    TIGHT_LIMIT = 1024 * MIB,
};

static void (*exhaustion_handler)(bool is_over_limit);
static _Thread_local void (*own_cleanup)(void *context);
static _Thread_local void *own_cleanup_context;

static size_t ceiling = SIZE_MAX;
static atomic_bool is_limit_waived;
static atomic_size_t room = SIZE_MAX; /* under the ceiling, at least */
static _Thread_local size_t unreported;

void memory_on_exhaustion(void (*handler)(bool is_over_limit))
{
    exhaustion_handler = handler;
}

void memory_set_cleanup(void (*cleanup)(void *context), void *context)
{
    own_cleanup = cleanup;
    own_cleanup_context = context;
}

static _Noreturn void give_up(bool is_over_limit)
{
    void (*const cleanup)(void *context) = own_cleanup;
    own_cleanup = NULL;
    if (cleanup) {
        memory_waive_limit(true);
        cleanup(own_cleanup_context);
    }
    if (exhaustion_handler)
        exhaustion_handler(is_over_limit);
    abort();
}

void memory_exhausted(void)
{
    give_up(false);
}

void memory_set_limit(size_t limit)
{
    ceiling = limit < SIZE_MAX - ALLOWANCE ? limit + ALLOWANCE : SIZE_MAX;
    room = ceiling - STARTING_SIZE;
    if (limit <= TIGHT_LIMIT)
        memory_map_large_blocks();
}

size_t memory_limit(void)
{
    return ceiling - ALLOWANCE;
}

void memory_waive_limit(bool is_waived)
{
    is_limit_waived = is_waived;
}

/* Returns 0 if the system does not tell. */
static size_t resident_size(void)
{
#if defined(IS_SANITIZED)
    return 0;
#elif defined(__APPLE__)
    struct mach_task_basic_info info;
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    const kern_return_t result =
        task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&info, &count);
    return result == KERN_SUCCESS ? (size_t)info.resident_size : 0;
#else
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    char numbers[64] = "";
    const char *second = read(file, numbers, sizeof numbers - 1) > 0 ? strchr(numbers, ' ') : NULL;
    close(file);
    return second ? strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
#endif
}

static bool measure_room(size_t wanted)
{
    const size_t resident = resident_size();
    if (resident > ceiling || wanted > ceiling - resident)
        return false;
    room = ceiling - resident - wanted;
    return true;
}

static void trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* Trimming is slow, so near the ceiling it waits until the process has grown by a step. */
static void trim_if_grown(void)
{
    static atomic_size_t trimmed_size;
    const size_t resident = resident_size();
    room = TRIM_STEP / 4;
    if (resident > trimmed_size + TRIM_STEP) {
        trim();
        trimmed_size = resident_size();
    } else if (resident < trimmed_size) {
        trimmed_size = resident;
    }
}

static void report_request(size_t size)
{
    size_t left = room;
    while (!atomic_compare_exchange_weak(&room, &left, left > size ? left - size : 0))
        continue;
    if (left >= size || measure_room(size + (is_limit_waived ? TRIM_STEP : 0)))
        return;
    if (is_limit_waived) {
        trim_if_grown();
        return;
    }
    trim();
    if (!measure_room(size))
        give_up(true);
}

/* Comes before each allocation. */
static void request(size_t size)
{
    if (size >= REPORT_SIZE) {
        report_request(size);
    } else if ((unreported += size + MALLOC_OVERHEAD) >= REPORT_SIZE) {
        report_request(unreported);
        unreported = 0;
    }
}

/* A page is not resident until it is written, so a new block that is a fair part of the limit is
   written at once, from `start`. Otherwise its room could be given out twice. */
static void *occupy(void *block, size_t start, size_t size)
{
    if (size - start > ceiling / 256 && !is_limit_waived)
        for (size_t at = start; at < size; at += SMALLEST_PAGE)
            ((volatile uint8_t *)block)[at] = 0;
    return block;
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
    const size_t total = total_size(count, size);
    request(total);
    return occupy(checked(calloc(1, total)), 0, total);
}

void *memory_resize(void *old, size_t count, size_t size)
{
    const size_t total = total_size(count, size);
    const size_t kept = old ? total : 0;
    request(total);
    return occupy(checked(realloc(old, total)), kept, total);
}

void *memory_aligned(size_t size)
{
    void *memory;
    request(size);
    return occupy(checked(posix_memalign(&memory, CACHE_LINE, total_size(1, size)) ? NULL : memory),
                  0, size);
}

void *memory_dense(size_t count, size_t size)
{
    const size_t total = total_size(count, size);
    request(total);
#ifdef MADV_HUGEPAGE
    void *memory;
    if (total >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, total) == 0) {
        madvise(memory, total - total % HUGE_PAGE, MADV_HUGEPAGE);
        return occupy(memory, 0, total);
    }
#endif
    return occupy(checked(malloc(total)), 0, total);
}

void *memory_map(size_t size, size_t replaced)
{
    assert(size % HUGE_PAGE == 0 && replaced < size);
    request(size - replaced + (replaced ? HUGE_PAGE : 0));
    uint8_t *mapped =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapped == MAP_FAILED)
        memory_exhausted();
    const size_t skipped = -(uintptr_t)mapped % HUGE_PAGE;
    if (skipped)
        memory_unmap(mapped, skipped);
    memory_unmap(mapped + skipped + size, HUGE_PAGE - skipped);
#ifdef MADV_HUGEPAGE
    madvise(mapped + skipped, size, MADV_HUGEPAGE);
#endif
    return mapped + skipped;
}

void memory_unmap(void *start, size_t size)
{
    if (munmap(start, size) != 0)
        memory_exhausted();
}

void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    /* Spare capacity counts against the limit, so an array that nears it takes less. */
    const size_t kept = array ? *capacity * size : 0;
    const size_t usual = *capacity + (kept > ceiling / 256 ? *capacity / 8 : *capacity);
    *capacity = needed > usual ? needed : usual;
    const size_t total = total_size(*capacity, size);
    request(total - kept);
    return occupy(checked(realloc(array, total)), kept, total);
}
