/* From a record's values to its element and key. */
#ifndef PFCLI_RECORD_ELEMENTS_TEMPLATE_H
#define PFCLI_RECORD_ELEMENTS_TEMPLATE_H

#include "base/escape.h"
#include "record/glob_template.h"
#include "record/state.h"

enum {
    /* Copies are handed on while they are still in the L1 cache. */
    PENDING_BYTES_MAX = 16 * 1024
};

/* Fails on a time that cannot be read, and leaves that in *value. */
static ALWAYS_INLINE bool evaluate(struct scanner *scanner, struct term term, struct text *value)
{
    *value = scanner->values[term.field];
    if (term.period == PERIOD_NONE || value->size == 0)
        return true;
    struct bucket *bucket = &scanner->buckets[term.period];
    if (!bucket_find(bucket, term.period, *value))
        return false;
    *value = (struct text){bucket->name, bucket->size};
    return true;
}

/* Some of the padding is copied too, which spares the branches on size in memcpy(). */
static ALWAYS_INLINE void append_column(struct buffer *out, struct text value, size_t usual_size)
{
    const size_t size = out->size;
    uint8_t *end = buffer_reserve(out, value.size + usual_size);
    for (size_t done = 0; done < value.size; done += usual_size) {
#pragma GCC unroll 8
        for (size_t i = 0; i < usual_size; i += sizeof(bytes)) {
            bytes part;
            memcpy(&part, value.data + done + i, sizeof part);
            memcpy(end + done + i, &part, sizeof part);
        }
    }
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

static ALWAYS_INLINE void append_key_column(struct buffer *out, struct term term, struct text value)
{
    static const uint8_t dash[BLOCK_SIZE] = "-";
    if (value.size == 0) {
        append_column(out, (struct text){dash, 1}, BLOCK_SIZE);
    } else if (term.period != PERIOD_NONE || needs_no_escapes(value)) {
        append_column(out, value, BLOCK_SIZE);
    } else {
        escape_append(out, value);
        buffer_push(out, '\t');
    }
}

/* Skips a record that is partly copied. */
static bool abandon(struct scanner *scanner, struct pending *pending, struct span record,
                    enum skip skip, struct text detail)
{
    const struct batch *batch = &pending->batch;
    const bool has_copies = batch->count && pending == &scanner->copied;
    pending->elements.size = has_copies ? batch->elements[batch->count - 1].end : 0;
    pending->keys.size = batch->count ? batch->keys[batch->count - 1].end : 0;
    return scanner_skip(scanner, record, skip, detail);
}

/* Adds the element to the batch, with its key. */
static ALWAYS_INLINE bool queue(struct scanner *scanner, struct pending *pending,
                                struct span record, struct span element)
{
    struct batch *batch = &pending->batch;
    const struct terms key = scanner->selection->key;
    const size_t start = pending->keys.size;
    for (size_t i = 0; i < key.count; i++) {
        struct text value;
        if (UNLIKELY(!evaluate(scanner, key.items[i], &value)))
            return abandon(scanner, pending, record, SKIP_BAD_TIME, value);
        append_key_column(&pending->keys, key.items[i], value);
    }
    if (key.count)
        batch->keys[batch->count] = joined_since(&pending->keys, start);
    batch->elements[batch->count++] = element;
    return (batch->count < BATCH_MAX &&
            pending->elements.size + pending->keys.size < PENDING_BYTES_MAX) ||
           scanner_flush(scanner, pending);
}

/* Values are trimmed, so an element of tabs alone was joined from empty ones. */
static ALWAYS_INLINE bool is_only_tabs(struct text element)
{
    size_t tabs = 0;
    while (tabs < element.size && element.data[tabs] == '\t')
        tabs++;
    return tabs == element.size;
}

static ALWAYS_INLINE bool select_copy(struct scanner *scanner, struct span record)
{
    const struct terms terms = scanner->selection->element;
    struct pending *pending = &scanner->copied;
    const size_t start = pending->elements.size;
    for (size_t i = 0; i < terms.count; i++) {
        struct text value;
        if (UNLIKELY(!evaluate(scanner, terms.items[i], &value)))
            return abandon(scanner, pending, record, SKIP_BAD_TIME, value);
        if (UNLIKELY(!value.data))
            return abandon(scanner, pending, record, SKIP_LACKING,
                           buffer_text(&scanner->selection->fields[terms.items[i].field].name));
        append_column(&pending->elements, value, TEXT_PADDING);
    }
    const struct span element = joined_since(&pending->elements, start);
    if (UNLIKELY(is_only_tabs(span_text(pending->elements.data, element))))
        return abandon(scanner, pending, record, SKIP_EMPTY, text_of(""));
    return queue(scanner, pending, record, element);
}

static bool select_whole_line(struct scanner *scanner, struct span record)
{
    const bool is_text = scanner->selection->line_rule == LINES_TEXT;
    const struct span line = is_text ? span_trim(scanner->text.data, record) : record;
    if (is_text && line.start == line.end)
        return scanner_skip(scanner, record, SKIP_EMPTY, text_of(""));
    return queue(scanner, &scanner->in_place, record, line);
}

static ALWAYS_INLINE bool passes(const struct condition *condition, struct text value)
{
    return glob_matches(&condition->glob, value.data ? value : text_of("")) !=
           condition->is_negated;
}

/* For a record with several values in the fields that have a bit in `lists`. That does no harm if
   a condition on another field leaves the record out. */
static bool select_despite_lists(struct scanner *scanner, struct span record, uint64_t lists)
{
    const struct selection *selection = scanner->selection;
    bool is_judged = true;
    for (size_t i = 0; i < selection->condition_count; i++) {
        const struct condition *condition = &selection->conditions[i];
        struct text value;
        if (lists >> condition->term.field & 1 || !evaluate(scanner, condition->term, &value)) {
            is_judged = false;
        } else if (!passes(condition, value)) {
            scanner->result->tally.filtered++;
            return true;
        }
    }
    scanner->result->tally.unjudged += !is_judged;
    return scanner_skip(scanner, record, SKIP_LIST,
                        buffer_text(&selection->fields[mask_first(lists)].name));
}

/* Returns whether the scan goes on. */
static ALWAYS_INLINE bool select_record(struct scanner *scanner, struct span record)
{
    const struct selection *selection = scanner->selection;
    for (size_t i = 0; i < selection->condition_count; i++) {
        const struct condition *condition = &selection->conditions[i];
        struct text value;
        if (UNLIKELY(!evaluate(scanner, condition->term, &value))) {
            scanner->result->tally.unjudged++;
            return scanner_skip(scanner, record, SKIP_BAD_TIME, value);
        }
        if (!passes(condition, value)) {
            scanner->result->tally.filtered++;
            return true;
        }
    }

    if (selection->element.count == 0)
        return select_whole_line(scanner, record);
    const struct term first = selection->element.items[0];
    const struct text value = scanner->values[first.field];
    const uintptr_t offset = (uintptr_t)value.data - (uintptr_t)scanner->text.data;
    if (selection->element.count > 1 || first.period != PERIOD_NONE || value.size == 0 ||
        offset >= scanner->text.size)
        return select_copy(scanner, record);
    return queue(scanner, &scanner->in_place, record,
                 (struct span){(uint32_t)offset, (uint32_t)(offset + value.size)});
}

#endif
