#include <config.h>

#include "ingest/hash_batches.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/spans.h"

enum {
    /* Sketches of a thread's own need no lock, but their memory grows with the threads. */
    OWN_SKETCHES_MAX = 32
};

/* All zero until it is given elements. */
struct own_sketch {
    struct buffer key;
    struct sketch sketch;
};

struct fold {
    struct groups *groups;
    const struct salt *salt;
    bool has_keys;

    struct own_sketch own[OWN_SKETCHES_MAX]; /* by column; elements with no key are column 0 */
    size_t borrowed;  /* from the groups, for own sketches above PRECISION_MIN */
    bool shares_fine; /* above PRECISION_MIN it has no sketches of its own */

    uint64_t hashes[BATCH_ROOM];
    uint64_t key_hashes[BATCH_ROOM];
    struct span run_keys[BATCH_ROOM];
    uint32_t run_starts[BATCH_MAX + 1];
    struct keyed_run runs[BATCH_MAX];
    struct span salted_spans[BATCH_ROOM];
    uint8_t salted[BATCH_MAX * SALTED_SIZE + TEXT_PADDING];
};

struct fold *fold_new(struct groups *groups, const struct query *query, const struct salt *salt)
{
    struct fold *fold = memory_zeroed(1, sizeof *fold);
    fold->groups = groups;
    fold->has_keys = query_key_columns(query) > 0;
    fold->salt = salt;
    /* A set that may grow without end is shared. */
    fold->shares_fine = groups_description(groups).precision == PRECISION_EXACT;
    for (uint32_t i = 0; salt && i < BATCH_MAX; i++)
        fold->salted_spans[i] = (struct span){i * SALTED_SIZE, (i + 1) * SALTED_SIZE};
    return fold;
}

static void free_own(struct own_sketch *own)
{
    sketch_free(&own->sketch);
    buffer_free(&own->key);
}

void fold_free(struct fold *fold)
{
    for (size_t i = 0; i < OWN_SKETCHES_MAX; i++)
        free_own(&fold->own[i]);
    groups_repay(fold->groups, fold->borrowed);
    free(fold);
}

/* Gives the spans and the text to hash: the batch's elements, or else their salted forms. */
static const struct span *elements_of(struct fold *fold, const struct element_batch *batch,
                                      struct text *text)
{
    *text = batch->element_text;
    if (!fold->salt)
        return batch->elements;
    for (size_t i = 0; i < batch->count; i++)
        salt_apply(fold->salt, span_text(text->data, batch->elements[i]),
                   fold->salted + i * SALTED_SIZE);
    *text = (struct text){fold->salted, batch->count * SALTED_SIZE};
    return fold->salted_spans;
}

/* A set of a few hashes is searched with branches, which cost more than dropping most repeats. */
static size_t drop_repeats(uint64_t *hashes, size_t count)
{
    enum {
        SLOTS = 256
    };
    uint64_t seen[SLOTS] = {1}; /* no slot starts with a hash that belongs in it */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = hashes[i];
        hashes[kept] = hash;
        kept += seen[hash % SLOTS] != hash;
        seen[hash % SLOTS] = hash;
    }
    return kept;
}

static void add_to_own(struct fold *fold, const struct element_batch *batch, struct own_sketch *own)
{
    if (!own->key.data) {
        buffer_append(&own->key, batch->key_text);
        own->sketch = sketch_empty(groups_description(fold->groups));
    }
    struct text text;
    const struct span *elements = elements_of(fold, batch, &text);
    const size_t kept = KERNEL(hash_set)(text, elements, batch->count,
                                         sketch_needed_zeros(&own->sketch), fold->hashes);
    const bool has_few =
        sketch_holds_hashes(&own->sketch) && sketch_hashes(&own->sketch).count <= BUCKET_SLOTS;
    const size_t before = sketch_peak_memory(&own->sketch);
    sketch_add_hashes(&own->sketch, fold->hashes,
                      has_few ? drop_repeats(fold->hashes, kept) : kept);
    const size_t growth = sketch_peak_memory(&own->sketch) - before;
    if (growth && sketch_precision(&own->sketch) > PRECISION_MIN) {
        groups_borrow(fold->groups, growth);
        fold->borrowed += growth;
    }
}

static bool add_to_shared(struct fold *fold, const struct element_batch *batch, struct error *error)
{
    struct text text;
    const struct span *elements = elements_of(fold, batch, &text);
    const size_t count = KERNEL(hash_set)(text, elements, batch->count, 0, fold->hashes);
    const struct text key = batch->key_text.size ? batch->key_text : text_of("");
    const struct keyed_run run = {key, murmur_hash(key), fold->hashes, count};
    return count == 0 || groups_add(fold->groups, &run, 1, error);
}

/* The whole batch has one key, or none. */
static bool take_column(void *context, const struct element_batch *batch, struct error *error)
{
    struct fold *fold = context;
    if (batch->column >= OWN_SKETCHES_MAX ||
        (fold->shares_fine && groups_description(fold->groups).precision > PRECISION_MIN))
        return add_to_shared(fold, batch, error);
    add_to_own(fold, batch, &fold->own[batch->column]);
    if (!fold->borrowed || groups_can_lend(fold->groups))
        return true;
    fold->shares_fine = true;
    return fold_collect(fold, error);
}

/* Neighbours with one span of key make a run. Returns the number of runs. */
static size_t find_runs(struct fold *fold, const struct element_batch *batch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        fold->run_keys[count] = batch->keys[i];
        fold->run_starts[count] = i;
        count += i == 0 || memcmp(&batch->keys[i], &batch->keys[i - 1], sizeof(struct span)) != 0;
    }
    fold->run_starts[count] = (uint32_t)batch->count;
    return count;
}

static bool take_keyed(void *context, const struct element_batch *batch, struct error *error)
{
    struct fold *fold = context;
    struct text text;
    const struct span *elements = elements_of(fold, batch, &text);
    KERNEL(hash_each)(text, elements, batch->count, fold->hashes);
    const size_t count = find_runs(fold, batch);
    KERNEL(hash_each)(batch->key_text, fold->run_keys, count, fold->key_hashes);
    for (size_t i = 0; i < count; i++)
        fold->runs[i] = (struct keyed_run){
            .key = span_text(batch->key_text.data, fold->run_keys[i]),
            .key_hash = fold->key_hashes[i],
            .hashes = fold->hashes + fold->run_starts[i],
            .count = fold->run_starts[i + 1] - fold->run_starts[i],
        };
    return groups_add(fold->groups, fold->runs, count, error);
}

struct sink fold_sink(struct fold *fold)
{
    return (struct sink){fold->has_keys ? take_keyed : take_column, fold};
}

bool fold_collect(struct fold *fold, struct error *error)
{
    bool merged = true;
    for (struct own_sketch *own = fold->own; own < fold->own + OWN_SKETCHES_MAX; own++) {
        merged =
            merged && (sketch_is_empty(&own->sketch) ||
                       groups_merge(fold->groups, buffer_text(&own->key), &own->sketch, error));
        free_own(own);
    }
    groups_repay(fold->groups, fold->borrowed);
    fold->borrowed = 0;
    return merged;
}
