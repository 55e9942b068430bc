/* Joining records' values into elements and keys, with a TAB between columns. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>

#include "base/escape.h"
#include "simd/primitives_template.h"

enum {
    /* Copies are handed on while they are still in the L1 cache. */
    PENDING_BYTES_MAX = 16 * 1024
};

/* Some of the padding is copied too, which spares the branches on size in memcpy(). */
static ALWAYS_INLINE void copy_in_steps(uint8_t *out, struct text value, size_t step)
{
    for (size_t done = 0; done < value.size; done += step) {
#pragma GCC unroll 8
        for (size_t i = 0; i < step; i += sizeof(bytes)) {
            bytes part;
            memcpy(&part, value.data + done + i, sizeof part);
            memcpy(out + done + i, &part, sizeof part);
        }
    }
}

static ALWAYS_INLINE void append_column(struct buffer *out, struct text value, size_t usual_size)
{
    const size_t size = out->size;
    uint8_t *end = buffer_reserve(out, value.size + usual_size);
    copy_in_steps(end, value, usual_size);
    end[value.size] = '\t';
    out->size = size + value.size + 1;
}

/* The bytes other than printable ASCII that escape_append() would leave as it is. */
static ALWAYS_INLINE uint64_t special_bytes(const uint8_t *at)
{
    const block loaded = block_load(at);
    return ~block_between(loaded, ' ', '~') | block_equal(loaded, '\\');
}

static ALWAYS_INLINE bool needs_no_escapes(struct text value)
{
    uint64_t special = 0;
    for (size_t done = 0; done < value.size; done += BLOCK_SIZE)
        special |= mask_below(value.size - done) & special_bytes(value.data + done);
    return special == 0;
}

/* Each column is followed by a TAB, which after the last is not part of the span. */
static ALWAYS_INLINE struct span joined_since(const struct buffer *out, size_t start)
{
    return (struct span){(uint32_t)start, (uint32_t)out->size - 1};
}

static ALWAYS_INLINE void append_key_column(struct buffer *out, struct text value)
{
    static const uint8_t dash[BLOCK_SIZE] = "-";
    if (value.size == 0) {
        append_column(out, (struct text){dash, 1}, BLOCK_SIZE);
    } else if (needs_no_escapes(value)) {
        append_column(out, value, BLOCK_SIZE);
    } else {
        escape_append(out, value);
        buffer_push(out, '\t');
    }
}

static ALWAYS_INLINE struct span join_key(struct buffer *out, struct slots key,
                                          const struct text *values)
{
    const size_t start = out->size;
    for (size_t i = 0; i < key.count; i++)
        append_key_column(out, values[key.items[i]]);
    return joined_since(out, start);
}

static ALWAYS_INLINE struct span join_element(struct buffer *out, struct slots element,
                                              const struct text *values)
{
    const size_t start = out->size;
    for (size_t i = 0; i < element.count; i++)
        append_column(out, values[element.items[i]], TEXT_PADDING);
    return joined_since(out, start);
}

/* The commonest case: one field and no key. Returns how many records it could take. */
static size_t take_in_place(struct extractor *extractor, uint32_t slot)
{
    const struct records *records = &extractor->records;
    const struct text text = records->text;
    struct element_batch *batch = &extractor->in_place.batch;
    struct span *spans = batch->elements + batch->count;
    const size_t count = min_size(extractor->live_count, BATCH_MAX - 1 - batch->count);
    const struct text *values = records->values + slot;
    const size_t width = records->width;
    size_t taken = 0;
#pragma GCC unroll 4
    for (; taken < count; taken++)
        if (!find_in_text(text, values[extractor->live[taken] * width], &spans[taken]))
            break;
    batch->count += taken;
    return taken;
}

/* Adds live records to the batch with their keys as they are spelled, up to one whose element is
   not in the text, or whose key is empty or finds no room. Returns how many. */
static NEVER_INLINE size_t add_keyed(struct extractor *extractor, uint32_t slot, uint32_t key_slot,
                                     const uint16_t *live, size_t count)
{
    const struct text text = extractor->records.text;
    const struct text *const all_values = extractor->records.values;
    const size_t width = extractor->records.width;
    struct pending *pending = &extractor->in_place;
    struct span *const elements = pending->batch.elements + pending->batch.count;
    struct span *const key_spans = pending->batch.keys + pending->batch.count;
    uint8_t *const keys = pending->keys.data;
    size_t size = pending->keys.size;
    struct text last = {text.data, SIZE_MAX}; /* like no key */
    size_t i = 0;
    for (; i < count; i++) {
        const struct text *values = all_values + live[i] * width;
        const struct text key = values[key_slot];
        if (UNLIKELY(!find_in_text(text, values[slot], &elements[i])))
            break;
        if (key.data != last.data || key.size != last.size) {
            if (UNLIKELY(key.size - 1 >= PENDING_BYTES_MAX - 1 - size))
                break;
            copy_in_steps(keys + size, (struct text){key.data, 1}, BLOCK_SIZE);
            if (UNLIKELY(key.size > BLOCK_SIZE))
                copy_in_steps(keys + size, key, BLOCK_SIZE);
            last = key;
            size += key.size;
        }
        key_spans[i].start = (uint32_t)(size - key.size);
        key_spans[i].end = (uint32_t)size;
    }
    pending->keys.size = size;
    pending->batch.count += i;
    return i;
}

/* add_keyed() does not look for bytes that need escapes. This does so in all its keys at once, from
   byte `start`, and takes the first record with such a key, and all later ones, out of the batch
   again. Returns how many. */
static size_t take_back_special(struct pending *pending, size_t start)
{
    struct buffer *keys = &pending->keys;
    struct element_batch *batch = &pending->batch;
    const size_t before = batch->count;
    for (; start < keys->size; start += BLOCK_SIZE) {
        const uint64_t special = special_bytes(keys->data + start) & mask_below(keys->size - start);
        while (UNLIKELY(special) && batch->count &&
               batch->keys[batch->count - 1].end > start + mask_first(special))
            keys->size = batch->keys[--batch->count].start;
    }
    return before - batch->count;
}

/* The same as take_in_place() with a key of one column, from the live record `first`. Stops at a
   key that is empty or needs escapes, and at the record that fills the batch. Returns where. */
static size_t take_keyed_in_place(struct extractor *extractor, uint32_t slot, uint32_t key_slot,
                                  size_t first)
{
    struct pending *pending = &extractor->in_place;
    assert(pending->keys.size < PENDING_BYTES_MAX && pending->batch.count < BATCH_MAX);
    buffer_reserve(&pending->keys, PENDING_BYTES_MAX + BLOCK_SIZE - pending->keys.size);
    const size_t end =
        min_size(extractor->live_count, first + BATCH_MAX - 1 - pending->batch.count);
    /* A short first step wastes little if most keys need escapes. */
    for (size_t step = 8; first < end; step *= 16) {
        const size_t count = min_size(step, end - first);
        const size_t start = pending->keys.size;
        size_t taken = add_keyed(extractor, slot, key_slot, extractor->live + first, count);
        taken -= take_back_special(pending, start);
        first += taken;
        if (taken < count)
            break;
    }
    return first;
}

/* Compares only pointers: a modifier gives neighbours in one period the same one. */
static ALWAYS_INLINE bool is_same_key(struct slots key, const struct text *a, const struct text *b)
{
    for (size_t i = 0; i < key.count; i++)
        if (a[key.items[i]].data != b[key.items[i]].data ||
            a[key.items[i]].size != b[key.items[i]].size)
            return false;
    return true;
}

static bool join_records(struct extractor *extractor)
{
    const struct records *records = &extractor->records;
    const struct slots element = records->query->outputs->element;
    const struct slots key = records->query->key;
    const bool has_key = key.count > 0;
    const bool trims_lines = records->query->request.line_rule == LINES_TEXT;

    const struct pending *last_pending = NULL;
    const struct text *last_values = NULL;
    size_t i = element.count == 1 && !has_key ? take_in_place(extractor, element.items[0]) : 0;
    const bool is_simple = element.count == 1 && key.count == 1;
    if (is_simple)
        i = take_keyed_in_place(extractor, element.items[0], key.items[0], 0);
    while (i < extractor->live_count) {
        const struct text *values = values_of(records, extractor->live[i]);
        struct pending *pending = &extractor->in_place;
        struct span span = records->spans[extractor->live[i]];
        if (element.count == 0) {
            span = trims_lines ? span_trim(records->text.data, span) : span;
        } else if (element.count > 1 ||
                   !find_in_text(records->text, values[element.items[0]], &span)) {
            pending = &extractor->copied;
            span = join_element(&pending->elements, element, values);
        }

        struct element_batch *batch = &pending->batch;
        if (has_key)
            batch->keys[batch->count] =
                pending == last_pending && batch->count && is_same_key(key, values, last_values)
                    ? batch->keys[batch->count - 1]
                    : join_key(&pending->keys, key, values);
        last_pending = pending;
        last_values = values;
        batch->elements[batch->count++] = span;
        i++;
        if (batch->count < BATCH_MAX &&
            pending->elements.size + pending->keys.size < PENDING_BYTES_MAX)
            continue;
        if (!extractor_flush(extractor, pending))
            return false;
        if (is_simple) {
            i = take_keyed_in_place(extractor, element.items[0], key.items[0], i);
            last_pending = NULL;
        }
    }
    return true;
}

bool KERNEL(extractor_join)(struct extractor *extractor)
{
    return extractor->records.found ? extractor_take_columns(extractor) : join_records(extractor);
}
