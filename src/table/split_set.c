#include <config.h>

#include "table/split_set.h"

#include <assert.h>
#include <stdlib.h>

#include "base/span.h"

enum {
    PART_SHIFT = 64 - GROUPS_SHARD_BITS,
    PART_COUNT = 1 << GROUPS_SHARD_BITS,
    /* All parts outgrow their tables at about the same time. Long runs make that happen in the
       same flush, so that a thread has another part to work on while one is being moved. */
    LONG_RUN = 4096,
    SHORT_RUN = 256,
    /* The odd cache line keeps the parts' ends out of each other's way in the cache. */
    PART_ROOM = LONG_RUN + BATCH_MAX + CACHE_LINE / sizeof(uint64_t),
    BUFFER_SIZE = sizeof(uint64_t[PART_COUNT][PART_ROOM]),
};

struct split_set {
    struct groups *groups;
    bool has_borrowed; /* or else runs are short, and most of `hashes` is never touched */
    uint32_t counts[PART_COUNT];
    uint64_t (*hashes)[PART_ROOM]; /* by part */
};

struct split_set *split_set_new(struct groups *groups)
{
    assert(groups_description(groups).precision == PRECISION_EXACT);
    struct split_set *set = memory_zeroed(1, sizeof *set);
    set->groups = groups;
    set->hashes = memory_aligned(BUFFER_SIZE);
    return set;
}

static void release(struct split_set *set)
{
    if (set->has_borrowed)
        groups_repay(set->groups, BUFFER_SIZE);
    set->has_borrowed = false;
    free(set->hashes);
}

void split_set_free(struct split_set *set)
{
    if (set)
        release(set);
    free(set);
}

bool split_set_flush(struct split_set *set, struct error *error)
{
    static const uint8_t names[] = "0123456789abcdef";
    _Static_assert(PART_COUNT < sizeof names, "each part needs a key");
    struct keyed_run runs[PART_COUNT];
    size_t count = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (set->counts[part])
            runs[count++] = (struct keyed_run){.key = {names + part, 1},
                                               .key_hash = (uint64_t)part << PART_SHIFT,
                                               .hashes = set->hashes[part],
                                               .count = set->counts[part]};
        set->counts[part] = 0;
    }
    return groups_add(set->groups, runs, count, error);
}

bool split_set_add(struct split_set *set, const uint64_t *hashes, size_t count, struct error *error)
{
    assert(count <= BATCH_MAX);
    uint64_t(*const parts)[PART_ROOM] = set->hashes;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const size_t part = (size_t)(hashes[i] >> PART_SHIFT);
        parts[part][set->counts[part]++] = hashes[i];
    }
    bool is_full = false;
    for (size_t part = 0; part < PART_COUNT; part++)
        is_full |= set->counts[part] >= (set->has_borrowed ? LONG_RUN : SHORT_RUN);
    if (!is_full)
        return true;
    const bool is_added = split_set_flush(set, error);
    if (!set->has_borrowed) {
        set->has_borrowed = groups_try_borrow(set->groups, BUFFER_SIZE);
    } else if (!groups_can_lend(set->groups)) {
        release(set);
        set->hashes = memory_aligned(BUFFER_SIZE);
    }
    return is_added;
}

uint64_t split_set_count(const struct groups *groups)
{
    const struct group **parts = groups_list(groups);
    uint64_t count = 0;
    for (size_t i = 0; i < groups_count(groups); i++)
        count += sketch_hashes(&parts[i]->sketch).count;
    free(parts);
    return count;
}
