/* A table of sketches by key, which threads share. */
#ifndef PFCLI_TABLE_GROUPS_H
#define PFCLI_TABLE_GROUPS_H

#include "base/error.h"
#include "table/group.h"

enum {
    /* This many of the top bits of a key's hash pick the lock that guards its group. */
    GROUPS_SHARD_BITS = 4
};

struct groups;

struct groups *groups_new(size_t memory_limit);
void groups_free(struct groups *groups);

/* Sets what new groups start as, before there are any. The default is PRECISION_MIN with
   no tag. */
void groups_describe(struct groups *groups, struct sketch_description description);
struct sketch_description groups_description(const struct groups *groups);

/* Lets all groups fall back to PRECISION_MIN once their hashes and registers pass 256 MiB, or with
   their keys the memory limit. Whether they do depends on their sets alone. Call it before there
   are any groups. */
void groups_allow_fallback(struct groups *groups);
bool groups_fell_back(const struct groups *groups);

/* Counts the bytes of sketches and buffers that threads keep for a while. They have no part in the
   limit or in falling back, but are to be merged and repaid once groups_can_lend() says no. */
void groups_borrow(struct groups *groups, size_t size);
bool groups_try_borrow(struct groups *groups, size_t size); /* only if there is ample room */
void groups_repay(struct groups *groups, size_t size);
bool groups_can_lend(const struct groups *groups);

/* Forgets every group, and that they fell back, and releases their memory. */
void groups_clear(struct groups *groups);

/* Forgets all groups but these, whose pointers also become invalid. */
void groups_keep(struct groups *groups, const struct group *const *kept, size_t count);

size_t groups_count(const struct groups *groups);

/* The next two create groups as needed, may run on many threads at once, and fail when the groups
   pass the memory limit. */

bool groups_merge(struct groups *groups, struct text key, const struct sketch *source,
                  struct error *error);

/* Elements that share a key. */
struct keyed_run {
    struct text key;
    uint64_t key_hash; /* murmur_hash(key), unless the key is only ever given in runs */
    union {
        const uint64_t *hashes;      /* of the elements */
        const struct sketch *sketch; /* that holds them */
    };
    size_t count; /* of the hashes, or 0 for a sketch */
    /* groups_add() may set this: a hash with any of these bits cannot change the key's group. */
    uint64_t needed_zeros;
};

/* Takes at most BATCH_MAX runs, either all of hashes or all of sketches. A group's number counts
   the hashes that it has been given here, with their repeats. */
bool groups_add(struct groups *groups, struct keyed_run *items, size_t count, struct error *error);

/* Returns NULL if the key has no group. Threads may look at once, while none adds. */
const struct group *groups_find(struct groups *groups, struct text key);

/* All groups_count() groups, in no order or in byte order of keys. The caller frees the array. */
const struct group **groups_list(const struct groups *groups);
const struct group **groups_sorted(const struct groups *groups);

#endif
