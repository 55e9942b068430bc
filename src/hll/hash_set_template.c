#include <config.h>

#include "hll/hash_set.h"

#include "simd/primitives_template.h"

enum {
    /* The buckets of this many hashes are fetched while those before them are searched. */
    STRIDE = 32,
    SIFTED_MAX = 1024,
};

static ALWAYS_INLINE lane_mask slots_equal(const uint64_t *slots, uint64_t hash)
{
    lanes loaded;
    memcpy(&loaded, slots, sizeof loaded);
    return lanes_without(loaded ^ hash, UINT64_MAX);
}

static ALWAYS_INLINE bool bucket_has(const uint64_t *bucket, uint64_t hash)
{
    lane_mask found = slots_equal(bucket, hash);
#pragma GCC unroll 8
    for (size_t i = LANE_COUNT; i < BUCKET_SLOTS; i += LANE_COUNT)
        found |= slots_equal(bucket + i, hash);
    return lanes_any(found);
}

/* Returns the free slot where a hash other than 0 belongs, or NULL if the table has it. */
static ALWAYS_INLINE uint64_t *find_free(const struct hash_set *set, uint64_t hash)
{
    size_t at = hash_set_home(hash, hash_set_multiplier, set->slot_bits);
    for (;; at = (at + BUCKET_SLOTS) & (hash_set_slots(set) - 1)) {
        uint64_t *bucket = set->slots + at;
        if (bucket_has(bucket, hash))
            return NULL;
        if (bucket[BUCKET_SLOTS - 1] == 0) {
            bucket += bucket[3] ? 4 : 0;
            bucket += (size_t)(bucket[0] != 0) + (bucket[1] != 0) + (bucket[2] != 0);
            return bucket;
        }
    }
}

_Static_assert(BUCKET_SLOTS == 8, "find_free() halves a bucket of eight");

/* Returns false if the hash is new and there is no room. */
static ALWAYS_INLINE bool add_one(struct hash_set *set, uint64_t hash, size_t room)
{
    uint64_t *slot = find_free(set, hash);
    if (hash ? !slot : set->has_zero)
        return true;
    if (set->count == room)
        return false;
    if (hash)
        *slot = hash;
    else
        set->has_zero = true;
    set->count++;
    return true;
}

/* Lists the places of the hashes that are not in their own bucket. Most are there, and telling so
   takes no branch. The hash 0 passes for a free slot, so it is always listed. */
static size_t sift(const struct hash_set *set, const uint64_t *hashes, size_t count,
                   uint32_t *places)
{
    const uint64_t multiplier = hash_set_multiplier;
    const uint64_t *slots = set->slots;
    const unsigned bits = set->slot_bits;
    const uint64_t *buckets[SIFTED_MAX + STRIDE];
    for (size_t i = 0; i < count; i++)
        buckets[i] = slots + hash_set_home(hashes[i], multiplier, bits);
    for (size_t i = 0; i < STRIDE; i++) {
        buckets[count + i] = slots;
        __builtin_prefetch(buckets[i]);
    }
    uint8_t missing[SIFTED_MAX + BLOCK_SIZE];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(buckets[i + STRIDE]);
        missing[i] = !bucket_has(buckets[i], hashes[i]) | (hashes[i] == 0);
    }
    memset(missing + count, 0, BLOCK_SIZE);
    size_t listed = 0;
    for (uint32_t i = 0; i < count; i += BLOCK_SIZE) {
        const uint64_t mask = block_equal(block_load(missing + i), 1);
        if (mask)
            listed += mask_positions(places + listed, mask, i);
    }
    return listed;
}

size_t KERNEL(hash_set_table_add)(struct hash_set *set, const uint64_t *hashes, size_t count,
                                  size_t room)
{
    if (count == 1)
        return add_one(set, hashes[0], room);
    for (size_t done = 0; done < count; done += SIFTED_MAX) {
        uint32_t places[SIFTED_MAX + BLOCK_SIZE];
        const size_t listed = sift(set, hashes + done, min_size(count - done, SIFTED_MAX), places);
        for (size_t i = 0; i < listed; i++)
            if (!add_one(set, hashes[done + places[i]], room))
                return done + places[i];
    }
    return count;
}

void KERNEL(hash_set_table_refill)(const struct hash_set *set, uint8_t *fills, uint64_t *old,
                                   size_t old_count)
{
    /* Gathering the taken slots first spares a branch that is a toss-up. */
    size_t taken = 0;
    for (size_t i = 0; i < old_count; i++) {
        const uint64_t hash = old[i];
        old[taken] = hash;
        taken += hash != 0;
    }
    /* Neighbours go to one bucket, so counting its hashes apart spares waiting for its stores. */
    const size_t bucket_count = hash_set_slots(set) / BUCKET_SLOTS;
    for (size_t i = 0; i < taken; i++) {
        size_t bucket = hash_set_home(old[i], hash_set_multiplier, set->slot_bits) / BUCKET_SLOTS;
        while (fills[bucket] == BUCKET_SLOTS)
            bucket = (bucket + 1) & (bucket_count - 1);
        set->slots[bucket * BUCKET_SLOTS + fills[bucket]++] = old[i];
    }
}
