#include <config.h>

#include "hll/hash_set.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "hash/murmur.h"

enum {
    FEWEST_SLOT_BITS = 1,

    /* Aligning a smaller table would waste more than it gains. */
    FEWEST_ALIGNED_BYTES = 2048,

    /* Fewer hashes are sorted faster by comparing them. */
    FEWEST_FOR_RADIX = 256,
    DIGIT_BITS = 11,
};

uint64_t hash_set_multiplier;

/* Where a sandbox denies getentropy(), the time and the stack's address are hard enough to guess.
 */
static void draw_multiplier(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t seeds[] = {0, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uintptr_t)&now};
    if (getentropy(seeds, sizeof *seeds) != 0)
        seeds[0] = 0;
    hash_set_multiplier = murmur_hash((struct text){(const uint8_t *)seeds, sizeof seeds}) | 1;
}

static bool is_table(const struct hash_set *set)
{
    return set->slot_bits > BUCKET_BITS;
}

size_t hash_set_room(const struct hash_set *set)
{
    const size_t slots = hash_set_slots(set);
    return is_table(set) ? slots / 4 * 3 : slots;
}

static size_t size_of(const struct hash_set *set)
{
    return hash_set_slots(set) * sizeof *set->slots;
}

static bool is_mapped(size_t size)
{
    return size >= 2 * HUGE_PAGE;
}

/* The slots are free. They take the place of `replaced` bytes. */
static uint64_t *allocate_slots(unsigned slot_bits, size_t replaced)
{
    if (slot_bits > 32 || slot_bits + 4 >= 8 * sizeof(size_t))
        memory_exhausted();
    const size_t size = sizeof(uint64_t) << slot_bits;
    if (is_mapped(size))
        return memory_map(size, replaced);
    const bool is_aligned = size >= FEWEST_ALIGNED_BYTES && size < HUGE_PAGE;
    return memset(is_aligned ? memory_aligned(size) : memory_dense(1, size), 0, size);
}

void hash_set_free(const struct hash_set *set)
{
    if (is_mapped(size_of(set)))
        memory_unmap(set->slots, size_of(set));
    else
        free(set->slots);
}

/* Both tables have the same order, so the new one's pages are written as the old one's are given
   back, and growing takes hardly more memory than the new table. */
static void move_to_table(const struct hash_set *set, const struct hash_set *old)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_multiplier);
    uint8_t *fills = memory_zeroed(hash_set_slots(set) / BUCKET_SLOTS, 1);
    if (is_mapped(size_of(old))) {
        const size_t step = HUGE_PAGE / sizeof *old->slots;
        for (size_t at = 0; at < hash_set_slots(old); at += step) {
            KERNEL(hash_set_table_refill)(set, fills, old->slots + at, step);
            memory_unmap(old->slots + at, HUGE_PAGE);
        }
    } else {
        KERNEL(hash_set_table_refill)(set, fills, old->slots, hash_set_slots(old));
        hash_set_free(old);
    }
    free(fills);
}

static void grow(struct hash_set *set)
{
    const struct hash_set old = *set;
    set->slot_bits = old.slots ? (uint8_t)(old.slot_bits + 1) : FEWEST_SLOT_BITS;
    set->slots = allocate_slots(set->slot_bits, size_of(&old));
    if (is_table(set)) {
        move_to_table(set, &old);
    } else if (old.slots) {
        memcpy(set->slots, old.slots, size_of(&old));
        hash_set_free(&old);
    }
}

static size_t home_of(const struct hash_set *set, uint64_t hash)
{
    return is_table(set) ? hash_set_home(hash, hash_set_multiplier, set->slot_bits) : 0;
}

/* Returns the slot of a hash other than 0, or SIZE_MAX. */
static size_t find_slot(const struct hash_set *set, uint64_t hash)
{
    const size_t count = hash_set_slots(set);
    const size_t home = home_of(set, hash);
    for (size_t i = 0; i < count; i++) {
        const size_t at = (home + i) & (count - 1);
        if (set->slots[at] == hash || set->slots[at] == 0)
            return set->slots[at] ? at : SIZE_MAX;
    }
    return SIZE_MAX;
}

bool hash_set_has(const struct hash_set *set, uint64_t hash)
{
    return hash ? find_slot(set, hash) != SIZE_MAX : set->has_zero;
}

/* A search ends at a free slot, so each later hash whose search passes the gap moves into it. */
void hash_set_remove(struct hash_set *set, uint64_t hash)
{
    set->count--;
    if (hash == 0) {
        assert(set->has_zero);
        set->has_zero = false;
        return;
    }
    const size_t mask = hash_set_slots(set) - 1;
    size_t gap = find_slot(set, hash);
    assert(gap != SIZE_MAX);
    set->slots[gap] = 0;
    for (size_t at = (gap + 1) & mask; set->slots[at]; at = (at + 1) & mask) {
        if (((at - home_of(set, set->slots[at])) & mask) >= ((at - gap) & mask)) {
            set->slots[gap] = set->slots[at];
            set->slots[at] = 0;
            gap = at;
        }
    }
}

size_t hash_set_count_shared(const struct hash_set *a, const struct hash_set *b,
                             const struct hash_set *except)
{
    const struct hash_set *larger = hash_set_slots(a) > hash_set_slots(b) ? a : b;
    size_t shared = 0;
    struct hash_set_walk walk;
    for (hash_set_walk_start(&walk, larger == a ? b : a); hash_set_walk_next(&walk);)
        for (size_t i = 0; i < walk.count; i++)
            shared += hash_set_has(larger, walk.hashes[i]) && !hash_set_has(except, walk.hashes[i]);
    return shared;
}

/* Does what hash_set_table_add() does, for a set of at most one bucket. */
static size_t bucket_add(struct hash_set *set, const uint64_t *hashes, size_t count, size_t room)
{
    for (size_t i = 0; i < count; i++) {
        if (hash_set_has(set, hashes[i]))
            continue;
        if (set->count == room)
            return i;
        set->slots[set->count++ - set->has_zero] = hashes[i];
        set->has_zero |= hashes[i] == 0;
    }
    return count;
}

size_t hash_set_add(struct hash_set *set, const uint64_t *hashes, size_t count, size_t limit)
{
    for (size_t done = 0;; grow(set)) {
        const size_t room = min_size(hash_set_room(set), limit);
        done += is_table(set) ? KERNEL(hash_set_table_add)(set, hashes + done, count - done, room)
                              : bucket_add(set, hashes + done, count - done, room);
        if (done == count || room == limit)
            return done;
    }
}

struct hash_set hash_set_copy(const struct hash_set *set)
{
    struct hash_set copy = *set;
    if (set->slots)
        copy.slots = memcpy(allocate_slots(set->slot_bits, 0), set->slots, size_of(set));
    return copy;
}

void hash_set_walk_start(struct hash_set_walk *walk, const struct hash_set *set)
{
    walk->set = set;
    walk->step = 0;
}

/* In the table's own order, the hashes would crowd the start of another table before it grows, and
   take quadratic time. Steps of the golden ratio spread them at every moment. */
bool hash_set_walk_next(struct hash_set_walk *walk)
{
    const struct hash_set *set = walk->set;
    const size_t width = min_size(hash_set_slots(set), BUCKET_SLOTS);
    const size_t bucket_count = width ? hash_set_slots(set) / width : 0;
    const size_t stride = (size_t)((double)bucket_count * 0.6180339887) | 1;
    size_t count = 0;
    if (walk->step == 0 && set->has_zero)
        walk->hashes[count++] = 0;
    for (; walk->step < bucket_count && count + width <= COUNT_OF(walk->hashes); walk->step++) {
        const size_t ahead = (walk->step + PREFETCH_DISTANCE) * stride & (bucket_count - 1);
        __builtin_prefetch(set->slots + ahead * width);
        const uint64_t *bucket = set->slots + (walk->step * stride & (bucket_count - 1)) * width;
        for (size_t i = 0; i < width; i++) {
            walk->hashes[count] = bucket[i];
            count += bucket[i] != 0;
        }
    }
    walk->count = count;
    return count > 0;
}

static int compare_hashes(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift)
{
    uint32_t places[1 << DIGIT_BITS] = {0};
    for (size_t i = 0; i < count; i++)
        places[(from[i] >> shift) % COUNT_OF(places)]++;
    for (uint32_t digit = 0, place = 0; digit < COUNT_OF(places); digit++) {
        place += places[digit];
        places[digit] = place - places[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[places[(from[i] >> shift) % COUNT_OF(places)]++] = from[i];
}

uint64_t *hash_set_list(const struct hash_set *set)
{
    uint64_t *hashes = memory_dense(set->count, sizeof *hashes);
    size_t count = 0;
    struct hash_set_walk walk;
    for (hash_set_walk_start(&walk, set); hash_set_walk_next(&walk); count += walk.count)
        memcpy(hashes + count, walk.hashes, walk.count * sizeof *hashes);
    if (count < FEWEST_FOR_RADIX) {
        qsort(hashes, count, sizeof *hashes, compare_hashes);
        return hashes;
    }
    uint64_t *spare = memory_dense(count, sizeof *spare);
    for (unsigned shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(hashes, spare, count, shift);
        sort_by_digit(spare, hashes, count, shift + DIGIT_BITS);
    }
    free(spare);
    return hashes;
}
