#include <config.h>

#include "ingest/batch_hasher.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/spans.h"
#include "table/key_buffer.h"
#include "table/split_set.h"

enum {
    /* Sketches of a thread's own need no lock, but their memory grows with the threads. */
    OWN_SKETCHES_MAX = 32
};

/* All zero until it is given elements. */
struct own_sketch {
    struct buffer key;
    struct sketch sketch;
};

struct batch_hasher {
    struct groups *groups;
    const struct salt *salt;
    bool has_keys;
    struct key_buffer *key_buffer; /* or NULL */
    struct split_set *split_set;   /* or NULL */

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

struct batch_hasher *batch_hasher_new(const struct ingest_settings *settings)
{
    struct groups *groups = settings->groups;
    struct batch_hasher *hasher = memory_zeroed(1, sizeof *hasher);
    hasher->groups = groups;
    hasher->has_keys = query_key_columns(settings->query) > 0;
    hasher->salt = settings->salt;
    /* A set that may grow without end is shared. */
    hasher->shares_fine = groups_description(groups).precision == PRECISION_EXACT;
    /* When live input fills the memory, all that came before must be in the groups to be saved. */
    if (hasher->has_keys && !settings->stop)
        hasher->key_buffer = key_buffer_new(groups);
    if (!hasher->has_keys && hasher->shares_fine && !settings->is_stored &&
        !settings->query->request.columns)
        hasher->split_set = split_set_new(groups);
    for (uint32_t i = 0; hasher->salt && i < BATCH_MAX; i++)
        hasher->salted_spans[i] = (struct span){i * SALTED_SIZE, (i + 1) * SALTED_SIZE};
    return hasher;
}

static void free_own(struct own_sketch *own)
{
    sketch_free(&own->sketch);
    buffer_free(&own->key);
}

void batch_hasher_free(struct batch_hasher *hasher)
{
    for (size_t i = 0; i < OWN_SKETCHES_MAX; i++)
        free_own(&hasher->own[i]);
    groups_repay(hasher->groups, hasher->borrowed);
    key_buffer_free(hasher->key_buffer);
    split_set_free(hasher->split_set);
    free(hasher);
}

/* Gives the spans and the text to hash: the batch's elements, or else their salted forms. */
static const struct span *elements_of(struct batch_hasher *hasher,
                                      const struct element_batch *batch, struct text *text)
{
    *text = batch->element_text;
    if (!hasher->salt)
        return batch->elements;
    for (size_t i = 0; i < batch->count; i++)
        salt_apply(hasher->salt, span_text(text->data, batch->elements[i]),
                   hasher->salted + i * SALTED_SIZE);
    *text = (struct text){hasher->salted, batch->count * SALTED_SIZE};
    return hasher->salted_spans;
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

static void add_to_own(struct batch_hasher *hasher, const struct element_batch *batch,
                       struct own_sketch *own)
{
    if (!own->key.data) {
        buffer_append(&own->key, batch->key_text);
        own->sketch = sketch_empty(groups_description(hasher->groups));
    }
    struct text text;
    const struct span *elements = elements_of(hasher, batch, &text);
    const size_t kept = KERNEL(hash_set)(text, elements, batch->count,
                                         sketch_needed_zeros(&own->sketch), hasher->hashes);
    const bool has_few =
        sketch_holds_hashes(&own->sketch) && sketch_hashes(&own->sketch).count <= BUCKET_SLOTS;
    const size_t before = sketch_peak_memory(&own->sketch);
    sketch_add_hashes(&own->sketch, hasher->hashes,
                      has_few ? drop_repeats(hasher->hashes, kept) : kept);
    const size_t growth = sketch_peak_memory(&own->sketch) - before;
    if (growth && sketch_precision(&own->sketch) > PRECISION_MIN) {
        groups_borrow(hasher->groups, growth);
        hasher->borrowed += growth;
    }
}

static bool add_to_shared(struct batch_hasher *hasher, const struct element_batch *batch,
                          struct error *error)
{
    struct text text;
    const struct span *elements = elements_of(hasher, batch, &text);
    const size_t count = KERNEL(hash_set)(text, elements, batch->count, 0, hasher->hashes);
    if (hasher->split_set)
        return split_set_add(hasher->split_set, hasher->hashes, count, error);
    const struct text key = batch->key_text.size ? batch->key_text : text_of("");
    struct keyed_run run = {key, murmur_hash(key), .hashes = hasher->hashes, .count = count};
    return count == 0 || groups_add(hasher->groups, &run, 1, error);
}

/* The whole batch has one key, or none. */
static bool take_column(void *context, const struct element_batch *batch, struct error *error)
{
    struct batch_hasher *hasher = context;
    if (batch->column >= OWN_SKETCHES_MAX ||
        (hasher->shares_fine && groups_description(hasher->groups).precision > PRECISION_MIN))
        return add_to_shared(hasher, batch, error);
    add_to_own(hasher, batch, &hasher->own[batch->column]);
    if (!hasher->borrowed || groups_can_lend(hasher->groups))
        return true;
    hasher->shares_fine = true;
    return batch_hasher_collect(hasher, error);
}

/* Neighbours with one span of key make a run. Returns the number of runs. */
static size_t find_runs(struct batch_hasher *hasher, const struct element_batch *batch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        hasher->run_keys[count] = batch->keys[i];
        hasher->run_starts[count] = i;
        count += i == 0 || memcmp(&batch->keys[i], &batch->keys[i - 1], sizeof(struct span)) != 0;
    }
    hasher->run_starts[count] = (uint32_t)batch->count;
    return count;
}

static bool take_keyed(void *context, const struct element_batch *batch, struct error *error)
{
    struct batch_hasher *hasher = context;
    struct text text;
    const struct span *elements = elements_of(hasher, batch, &text);
    KERNEL(hash_each)(text, elements, batch->count, hasher->hashes);
    const size_t count = find_runs(hasher, batch);
    KERNEL(hash_each)(batch->key_text, hasher->run_keys, count, hasher->key_hashes);
    for (size_t i = 0; i < count; i++)
        hasher->runs[i] = (struct keyed_run){
            .key = span_text(batch->key_text.data, hasher->run_keys[i]),
            .key_hash = hasher->key_hashes[i],
            .hashes = hasher->hashes + hasher->run_starts[i],
            .count = hasher->run_starts[i + 1] - hasher->run_starts[i],
        };
    return hasher->key_buffer ? key_buffer_add(hasher->key_buffer, hasher->runs, count, error)
                              : groups_add(hasher->groups, hasher->runs, count, error);
}

struct sink batch_hasher_sink(struct batch_hasher *hasher)
{
    return (struct sink){hasher->has_keys ? take_keyed : take_column, hasher};
}

size_t batch_hasher_waiting(const struct batch_hasher *hasher)
{
    return hasher->key_buffer ? key_buffer_waiting(hasher->key_buffer) : 0;
}

bool batch_hasher_collect(struct batch_hasher *hasher, struct error *error)
{
    bool merged = (!hasher->key_buffer || key_buffer_drain(hasher->key_buffer, error)) &&
                  (!hasher->split_set || split_set_flush(hasher->split_set, error));
    for (struct own_sketch *own = hasher->own; own < hasher->own + OWN_SKETCHES_MAX; own++) {
        merged =
            merged && (sketch_is_empty(&own->sketch) ||
                       groups_merge(hasher->groups, buffer_text(&own->key), &own->sketch, error));
        free_own(own);
    }
    groups_repay(hasher->groups, hasher->borrowed);
    hasher->borrowed = 0;
    return merged;
}
