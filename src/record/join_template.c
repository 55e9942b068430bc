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

/* Whether the value is printable ASCII that escape_append() would leave as it is. */
static ALWAYS_INLINE bool needs_no_escapes(struct text value)
{
    uint64_t special = 0;
    for (size_t done = 0; done < value.size; done += BLOCK_SIZE) {
        const block loaded = block_load(value.data + done);
        special |= mask_below(value.size - done) &
                   (~block_between(loaded, ' ', '~') | block_equal(loaded, '\\'));
    }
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
    size_t taken = 0;
    while (taken < count &&
           find_in_text(text, values_of(records, extractor->live[taken])[slot], &spans[taken]))
        taken++;
    batch->count += taken;
    return taken;
}

/* The same with a key of one column, from the live record `first`. Stops at a key that is empty or
   needs escapes, and at the record that fills the batch. Returns where it has stopped. */
static size_t take_keyed_in_place(struct extractor *extractor, uint32_t slot, uint32_t key_slot,
                                  size_t first)
{
    const struct records *records = &extractor->records;
    const struct text text = records->text;
    struct pending *pending = &extractor->in_place;
    struct element_batch *batch = &pending->batch;
    size_t size = pending->keys.size;
    size_t count = batch->count;
    assert(size < PENDING_BYTES_MAX && count < BATCH_MAX);
    uint8_t *keys = buffer_reserve(&pending->keys, PENDING_BYTES_MAX + BLOCK_SIZE - size) - size;
    const size_t end = min_size(extractor->live_count, first + BATCH_MAX - 1 - count);
    struct text last = {text.data, SIZE_MAX}; /* like no key */
    size_t start = 0;
    size_t i = first;
    for (; i < end; i++) {
        const struct text *values = values_of(records, extractor->live[i]);
        const struct text key = values[key_slot];
        if (!find_in_text(text, values[slot], &batch->elements[count]))
            break;
        if (key.data != last.data || key.size != last.size) {
            if (key.size == 0 || size + key.size >= PENDING_BYTES_MAX || !needs_no_escapes(key))
                break;
            copy_in_steps(keys + size, key, BLOCK_SIZE);
            last = key;
            start = size;
            size += key.size;
        }
        batch->keys[count++] = (struct span){(uint32_t)start, (uint32_t)size};
    }
    pending->keys.size = size;
    batch->count = count;
    return i;
}

/* Neighbours in one period are given the very same name for it. */
static ALWAYS_INLINE bool is_same_key(struct slots key, const struct text *a, const struct text *b)
{
    for (size_t i = 0; i < key.count; i++)
        if (a[key.items[i]].data != b[key.items[i]].data ||
            a[key.items[i]].size != b[key.items[i]].size)
            return false;
    return true;
}

static bool join_output(struct extractor *extractor, const struct query_output *output)
{
    const struct records *records = &extractor->records;
    const struct slots element = output->element;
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

bool KERNEL(join_elements)(struct extractor *extractor)
{
    return extractor->records.found ? extractor_take_columns(extractor)
                                    : join_output(extractor, extractor->records.query->outputs);
}
