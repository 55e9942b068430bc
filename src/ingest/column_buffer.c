/* An element waits as its hash and a number for its key. The batches of one column
   are chained, and a counting sort of them makes one run for each key. Sorting a column at a time
   keeps the sort within the cache. */
#include <config.h>

#include "ingest/column_buffer.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "hash/spans.h"
#include "record/found_columns.h"
#include "table/budget.h"
#include "table/key_map.h"

enum {
    FEWEST_ELEMENTS = 8 * BATCH_MAX,
    MOST_ELEMENTS = 2 * 1024 * 1024,
    GROWTH = 4,
    /* Longer runs gain no more. */
    ELEMENTS_PER_PAIR = 128,
    /* Shorter batches, as those of sparse columns are, fill the buffer early. */
    ELEMENTS_PER_BATCH = 16,
    /* A column that has more of the buffer than this part is sorted in pieces. */
    SORTED_FRACTION = 8,
    /* Long keys go to the groups in smaller numbers. */
    SPELLED_SIZE = 256 * 1024,
    /* A key's group, and its items in two arrays that may be half empty. */
    KEY_OVERHEAD = BUDGET_GROUP_OVERHEAD + 2 * (sizeof(struct text) + sizeof(uint32_t)),
};

_Static_assert(FEWEST_ELEMENTS / SORTED_FRACTION >= BATCH_MAX, "a batch is sorted whole");

struct waiting_batch {
    uint32_t start;
    uint32_t end;
    uint32_t earlier; /* of the same column, from 1, or 0 */
};

struct column_buffer {
    struct groups *groups;
    const struct found_columns *found;
    size_t borrowed;

    size_t room; /* in elements; 0 until there is input */
    size_t count;
    uint64_t *hashes; /* its block also holds the next four */
    uint64_t *sorted;
    uint32_t *keys;
    uint32_t *sorted_keys; /* of the runs in `sorted` */
    struct waiting_batch *batches;
    uint32_t batch_count;
    uint32_t last_batches[FOUND_COLUMNS_MAX]; /* by column, from 1, or 0 */

    struct key_map numbered; /* a group's number is its key's index in the next two */
    struct text *key_texts;
    size_t key_capacity;
    uint32_t *places; /* 0, except during a sort */
    size_t place_count;

    /* What goes to the groups at once. */
    struct buffer spelled;
    struct span spellings[BATCH_ROOM];
    uint64_t spelling_hashes[BATCH_ROOM];
    struct keyed_run runs[BATCH_MAX];
};

static size_t memory_for(size_t room)
{
    return (room + room / SORTED_FRACTION) * (sizeof(uint64_t) + sizeof(uint32_t)) +
           room / ELEMENTS_PER_BATCH * sizeof(struct waiting_batch);
}

static void make_room(struct column_buffer *buffer, size_t room)
{
    assert(buffer->count == 0);
    free(buffer->hashes);
    buffer->room = room;
    buffer->hashes = memory_dense(1, memory_for(room));
    buffer->sorted = buffer->hashes + room;
    buffer->keys = (void *)(buffer->sorted + room / SORTED_FRACTION);
    buffer->sorted_keys = buffer->keys + room;
    buffer->batches = (void *)(buffer->sorted_keys + room / SORTED_FRACTION);
}

static void release(struct column_buffer *buffer)
{
    key_map_free(&buffer->numbered);
    free(buffer->key_texts);
    free(buffer->places);
    free(buffer->hashes);
    buffer->key_texts = NULL;
    buffer->places = NULL;
    buffer->hashes = NULL;
    groups_repay(buffer->groups, buffer->borrowed);
    buffer->borrowed = buffer->room = buffer->key_capacity = buffer->place_count = 0;
}

struct column_buffer *column_buffer_new(struct groups *groups)
{
    struct column_buffer *buffer = memory_zeroed(1, sizeof *buffer);
    buffer->groups = groups;
    return buffer;
}

void column_buffer_free(struct column_buffer *buffer)
{
    if (!buffer)
        return;
    release(buffer);
    buffer_free(&buffer->spelled);
    free(buffer);
}

/* Sorts as many of the column's batches as fit, and takes them off its chain. Returns the number
   of runs. The place of each run's key is then the run's end. */
static size_t sort_some(struct column_buffer *buffer, uint32_t *chain)
{
    const uint32_t *keys = buffer->keys;
    uint32_t *places = buffer->places;
    uint32_t *sorted_keys = buffer->sorted_keys;
    const uint32_t first = *chain;
    size_t run_count = 0;
    for (size_t left = buffer->room / SORTED_FRACTION; *chain;) {
        const struct waiting_batch batch = buffer->batches[*chain - 1];
        if (batch.end - batch.start > left)
            break;
        for (size_t i = batch.start; i < batch.end; i++) {
            sorted_keys[run_count] = keys[i];
            run_count += places[keys[i]]++ == 0;
        }
        left -= batch.end - batch.start;
        *chain = batch.earlier;
    }
    for (uint32_t run = 0, start = 0; run < run_count; run++) {
        const uint32_t length = places[sorted_keys[run]];
        places[sorted_keys[run]] = start;
        start += length;
    }
    const uint64_t *hashes = buffer->hashes;
    uint64_t *sorted = buffer->sorted;
    for (uint32_t next = first; next != *chain;) {
        const struct waiting_batch batch = buffer->batches[next - 1];
        for (size_t i = batch.start; i < batch.end; i++)
            sorted[places[keys[i]]++] = hashes[i];
        next = batch.earlier;
    }
    return run_count;
}

static bool add_spelled(struct column_buffer *buffer, size_t count, struct error *error)
{
    if (!batch_text_fits(buffer->spelled.size, error))
        return false;
    const struct text spelled = buffer_padded(&buffer->spelled);
    KERNEL(hash_each)(spelled, buffer->spellings, count, buffer->spelling_hashes);
    for (size_t i = 0; i < count; i++) {
        buffer->runs[i].key = span_text(spelled.data, buffer->spellings[i]);
        buffer->runs[i].key_hash = buffer->spelling_hashes[i];
    }
    return groups_add(buffer->groups, buffer->runs, count, error);
}

static bool add_sorted(struct column_buffer *buffer, const struct found_column *column,
                       size_t run_count, struct error *error)
{
    struct buffer *spelled = &buffer->spelled;
    bool is_added = true;
    for (uint32_t run = 0, start = 0; run < run_count;) {
        size_t count = 0;
        for (spelled->size = 0;
             run < run_count && count < BATCH_MAX && spelled->size < SPELLED_SIZE; count++) {
            const uint32_t key = buffer->sorted_keys[run++];
            buffer->spellings[count].start = (uint32_t)spelled->size;
            buffer_append(spelled, buffer->key_texts[key]);
            buffer_append(spelled, buffer_text(&column->key));
            buffer->spellings[count].end = (uint32_t)spelled->size;
            buffer->runs[count] = (struct keyed_run){.hashes = buffer->sorted + start,
                                                     .count = buffer->places[key] - start};
            start = buffer->places[key];
            buffer->places[key] = 0;
        }
        is_added = is_added && add_spelled(buffer, count, error);
    }
    return is_added;
}

/* Leaves the buffer empty, even if it fails. */
static bool flush(struct column_buffer *buffer, struct error *error)
{
    if (buffer->count == 0)
        return true;
    const struct found_columns *found = buffer->found;
    if (buffer->place_count < buffer->numbered.count) {
        free(buffer->places);
        buffer->place_count = buffer->key_capacity;
        buffer->places = memory_zeroed(buffer->place_count, sizeof *buffer->places);
    }
    bool is_added = true;
    for (size_t column = 0; column < found->count; column++) {
        uint32_t *chain = &buffer->last_batches[column];
        while (is_added && *chain)
            is_added = add_sorted(buffer, &found->items[column], sort_some(buffer, chain), error);
        *chain = 0;
    }
    buffer->count = buffer->batch_count = 0;
    return is_added;
}

static void grow_if_useful(struct column_buffer *buffer)
{
    const uint64_t pairs = (uint64_t)buffer->numbered.count * buffer->found->count;
    const size_t more = memory_for(buffer->room * GROWTH) - memory_for(buffer->room);
    if (buffer->room >= MOST_ELEMENTS || buffer->room >= pairs * ELEMENTS_PER_PAIR ||
        !groups_try_borrow(buffer->groups, more))
        return;
    buffer->borrowed += more;
    make_room(buffer, buffer->room * GROWTH);
}

static const struct group *add_key(struct column_buffer *buffer, struct text text, uint64_t hash)
{
    const size_t number = buffer->numbered.count;
    struct group *key = key_map_insert(&buffer->numbered, text, hash);
    key->number = number;
    buffer->key_texts = memory_grow(buffer->key_texts, &buffer->key_capacity, number + 1,
                                    sizeof *buffer->key_texts);
    buffer->key_texts[number] = group_key(key);
    return key;
}

bool column_buffer_number_keys(struct column_buffer *buffer, const struct element_batch *batch,
                               uint32_t *numbers, struct error *error)
{
    if (buffer->borrowed && !groups_can_lend(buffer->groups) && !column_buffer_drain(buffer, error))
        return false;
    const struct sketch empty = sketch_empty(groups_description(buffer->groups));
    uint64_t *hashes = buffer->spelling_hashes;
    KERNEL(hash_each)(batch->key_text, batch->keys, batch->count, hashes);
    for (size_t i = 0; i < batch->count; i++)
        key_map_prefetch_slot(&buffer->numbered, hashes[i]);
    size_t new_count = 0;
    size_t growth = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct text text = span_text(batch->key_text.data, batch->keys[i]);
        const struct group *key = key_map_find(&buffer->numbered, text, hashes[i]);
        if (!key) {
            key = add_key(buffer, text, hashes[i]);
            buffer->runs[new_count++] = (struct keyed_run){text, hashes[i], .sketch = &empty};
            growth += text.size + KEY_OVERHEAD;
        }
        numbers[i] = (uint32_t)key->number;
    }
    if (new_count == 0)
        return true;
    groups_borrow(buffer->groups, growth);
    buffer->borrowed += growth;
    return groups_add(buffer->groups, buffer->runs, new_count, error);
}

bool column_buffer_add(struct column_buffer *buffer, const struct element_batch *batch,
                       const uint64_t *hashes, struct error *error)
{
    assert(!buffer->found || buffer->found == batch->found);
    buffer->found = batch->found;
    if (!buffer->room)
        make_room(buffer, FEWEST_ELEMENTS);
    if (buffer->count + batch->count > buffer->room ||
        buffer->batch_count == buffer->room / ELEMENTS_PER_BATCH) {
        if (!flush(buffer, error))
            return false;
        grow_if_useful(buffer);
    }
    const size_t start = buffer->count;
    memcpy(buffer->hashes + start, hashes, batch->count * sizeof *hashes);
    memcpy(buffer->keys + start, batch->key_numbers, batch->count * sizeof *buffer->keys);
    buffer->count += batch->count;
    uint32_t *last = &buffer->last_batches[batch->column];
    buffer->batches[buffer->batch_count++] =
        (struct waiting_batch){(uint32_t)start, (uint32_t)buffer->count, *last};
    *last = buffer->batch_count;
    return true;
}

size_t column_buffer_waiting(const struct column_buffer *buffer)
{
    return buffer->count;
}

bool column_buffer_drain(struct column_buffer *buffer, struct error *error)
{
    const bool is_added = flush(buffer, error);
    release(buffer);
    return is_added;
}
