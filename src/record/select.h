/* From a record's values to its element and key. Part of scan.c. */
#ifndef PFCLI_RECORD_SELECT_H
#define PFCLI_RECORD_SELECT_H

#include "base/escape.h"
#include "record/match.h"
#include "record/state.h"
#include "record/timestamp.h"

enum {
    /* Copies are handed on while they are still in the L1 cache. */
    PENDING_BYTES_MAX = 16 * 1024
};

static ALWAYS_INLINE bool is_same_hour(const struct date *a, const struct date *b)
{
    return a->hour == b->hour && a->day == b->day && a->month == b->month && a->year == b->year;
}

/* NULL if the time cannot be read. */
static const struct bucket *find_bucket(struct scanner *scanner, enum period period,
                                        struct text time)
{
    struct bucket *bucket = &scanner->buckets[period];
    struct date date;
    if (!timestamp_read(time, &date))
        return NULL;
    if (bucket->size == 0 || !is_same_hour(&date, &bucket->date)) {
        if (!calendar_is_valid(date))
            return NULL;
        bucket->date = date;
        bucket->size = calendar_name_bucket(date, period, bucket->name);
    }
    return bucket;
}

/* Fails on a time that cannot be read, and leaves that in *value. */
static ALWAYS_INLINE bool evaluate(struct scanner *scanner, struct term term, struct text *value)
{
    *value = scanner->values[term.field];
    if (term.period == PERIOD_NONE || value->size == 0)
        return true;
    const struct bucket *bucket = find_bucket(scanner, term.period, *value);
    if (bucket)
        *value = (struct text){bucket->name, bucket->size};
    return bucket != NULL;
}

/* The padding is copied too, which spares the branches on size in memcpy(). */
static ALWAYS_INLINE void append_padded(struct buffer *out, struct text value, size_t usual_size)
{
    uint8_t *end = buffer_reserve(out, value.size + usual_size);
    for (size_t done = 0; done < value.size; done += usual_size)
        memcpy(end + done, value.data + done, usual_size);
    out->size += value.size;
}

/* Whether the value is printable ASCII that escape_append() would leave as it is. */
static ALWAYS_INLINE bool needs_no_escapes(struct text value)
{
    uint64_t special = 0;
    for (size_t done = 0; done < value.size; done += BLOCK_SIZE) {
        const block loaded = block_load(value.data + done);
        special |= mask_below(value.size - done) &
                   ((block_nongraphic(loaded) & ~block_equal(loaded, ' ')) |
                    block_either(loaded, '\\', 0x7f));
    }
    return special == 0;
}

static ALWAYS_INLINE bool join(struct scanner *scanner, const struct terms *terms, bool as_key,
                               struct buffer *out, struct span *joined, struct text *bad_time)
{
    const size_t start = out->size;
    for (size_t i = 0; i < terms->count; i++) {
        struct text value;
        if (UNLIKELY(!evaluate(scanner, terms->items[i], &value))) {
            *bad_time = value;
            out->size = start;
            return false;
        }
        if (i)
            buffer_push(out, '\t');
        if (as_key && value.size == 0)
            buffer_push(out, '-');
        else if (as_key && terms->items[i].period == PERIOD_NONE && !needs_no_escapes(value))
            escape_append(out, value);
        else
            append_padded(out, value, as_key ? BLOCK_SIZE : TEXT_PADDING);
    }
    *joined = (struct span){(uint32_t)start, (uint32_t)out->size};
    return true;
}

/* The key and element are complete, but for the key's text. */
static ALWAYS_INLINE bool queue(struct scanner *scanner, struct pending *pending,
                                struct span record, struct span element)
{
    struct batch *batch = &pending->batch;
    const struct terms *key = &scanner->selection->key;
    struct text bad_time;
    if (key->count &&
        !join(scanner, key, true, &pending->keys, &batch->keys[batch->count], &bad_time)) {
        pending->elements.size = min_size(pending->elements.size, element.start);
        return scanner_skip(scanner, record, SKIP_BAD_TIME, bad_time);
    }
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

static bool select_copy(struct scanner *scanner, struct span record)
{
    const struct selection *selection = scanner->selection;
    struct pending *pending = &scanner->copied;
    for (size_t i = 0; i < selection->element.count; i++) {
        const uint32_t field = selection->element.items[i].field;
        if (UNLIKELY(!scanner->values[field].data))
            return scanner_skip(scanner, record, SKIP_LACKING,
                                buffer_text(&selection->fields[field].name));
    }
    struct span element;
    struct text bad_time;
    if (!join(scanner, &selection->element, false, &pending->elements, &element, &bad_time))
        return scanner_skip(scanner, record, SKIP_BAD_TIME, bad_time);
    if (UNLIKELY(is_only_tabs(span_text(pending->elements.data, element)))) {
        pending->elements.size = element.start;
        return scanner_skip(scanner, record, SKIP_EMPTY, text_of(""));
    }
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

/* Returns whether the scan goes on. */
static ALWAYS_INLINE bool select_record(struct scanner *scanner, struct span record)
{
    const struct selection *selection = scanner->selection;
    for (size_t i = 0; i < selection->condition_count; i++) {
        const struct condition *condition = &selection->conditions[i];
        struct text value;
        if (UNLIKELY(!evaluate(scanner, condition->term, &value)))
            return scanner_skip(scanner, record, SKIP_BAD_TIME, value);
        if (glob_matches(&condition->glob, value.data ? value : text_of("")) ==
            condition->is_negated) {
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
