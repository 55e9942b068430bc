#include <config.h>

#include "ingest/hash_batches.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/spans.h"

struct fold {
    struct groups *groups;
    const struct salt *salt;
    bool has_keys;

    struct sketch sketch; /* of the elements that have no key */

    uint64_t hashes[BATCH_ROOM];
    uint64_t key_hashes[BATCH_ROOM];
    struct span run_keys[BATCH_ROOM];
    uint32_t run_starts[BATCH_MAX + 1];
    struct keyed_run runs[BATCH_MAX];
    struct span salted_spans[BATCH_ROOM];
    uint8_t salted[BATCH_MAX * SALTED_SIZE + TEXT_PADDING];
};

struct fold *fold_new(struct groups *groups, bool has_keys, const struct salt *salt)
{
    struct fold *fold = memory_zeroed(1, sizeof *fold);
    fold->groups = groups;
    fold->has_keys = has_keys;
    fold->salt = salt;
    fold->sketch = sketch_empty(groups_description(groups));
    for (uint32_t i = 0; salt && i < BATCH_MAX; i++)
        fold->salted_spans[i] = (struct span){i * SALTED_SIZE, (i + 1) * SALTED_SIZE};
    return fold;
}

void fold_free(struct fold *fold)
{
    sketch_free(&fold->sketch);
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

static bool take_plain(void *context, const struct element_batch *batch, struct error *error)
{
    (void)error;
    struct fold *fold = context;
    struct text text;
    const struct span *elements = elements_of(fold, batch, &text);
    const size_t kept = KERNEL(hash_set)(text, elements, batch->count,
                                         sketch_needed_zeros(&fold->sketch), fold->hashes);
    sketch_add_hashes(&fold->sketch, fold->hashes, kept);
    return true;
}

/* A set that may grow without end is shared, so that its memory does not grow with the threads. */
static bool take_exact(void *context, const struct element_batch *batch, struct error *error)
{
    struct fold *fold = context;
    struct text text;
    const struct span *elements = elements_of(fold, batch, &text);
    const size_t count = KERNEL(hash_set)(text, elements, batch->count, 0, fold->hashes);
    const struct keyed_run run = {text_of(""), murmur_hash(text_of("")), fold->hashes, count};
    return count == 0 || groups_add(fold->groups, &run, 1, error);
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
    if (fold->has_keys)
        return (struct sink){take_keyed, fold};
    const bool is_exact = sketch_precision(&fold->sketch) == PRECISION_EXACT;
    return (struct sink){is_exact ? take_exact : take_plain, fold};
}

bool fold_collect(struct fold *fold, struct error *error)
{
    const bool merged = sketch_is_empty(&fold->sketch) ||
                        groups_merge(fold->groups, text_of(""), &fold->sketch, error);
    sketch_free(&fold->sketch);
    fold->sketch = sketch_empty(groups_description(fold->groups));
    return merged;
}
