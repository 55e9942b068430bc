/* Splitting lines by a layout, one variable at a time in all lines of a batch. */
#include <config.h>

#include "formats/log_format/plan.h"

#include <assert.h>
#include <stdio.h>

#include "base/escape.h"
#include "formats/kernels.h"
#include "formats/log_format/ends_template.h"
#include "formats/log_values_template.h"

/* In place of where a line's next variable starts. */
#define LINE_REJECTED UINT32_MAX
#define LINE_ENDED (UINT32_MAX - 1) /* early, as a preset allows */

struct batch {
    struct records *records;
    const struct layout *layout;
    size_t count;
    uint32_t places[RECORDS_MAX];
    /* The latest variable's values. An absent one starts at LINE_ENDED. */
    struct span values[RECORDS_MAX];
};

static void reject(struct batch *batch, size_t line, const char *cause)
{
    records_reject(batch->records, line, cause);
    batch->places[line] = LINE_REJECTED;
}

/* A variable's error message. It is spelled when first needed, and kept for the batch's other
   lines. */
struct cause {
    char text[96];
};

__attribute__((cold, noinline)) static void reject_at(struct batch *batch, size_t line,
                                                      size_t index, struct cause *cause)
{
    if (!cause->text[0])
        snprintf(cause->text, sizeof cause->text, "it does not fit the log format at %.50s",
                 escape_shown(buffer_text(&batch->layout->variables[index].name)).string);
    reject(batch, line, cause->text);
}

/* Passes over what syslog puts before HAProxy's `192.0.2.1:3317 [03/Nov`. */
static ALWAYS_INLINE uint32_t skip_prefix(const uint8_t *text, struct span line)
{
    for (uint32_t at = line.start;; at++) {
        at = find_byte(text, at, line.end, '[');
        if (at + strlen("[00/") > line.end)
            return line.start;
        if (at > line.start && text[at - 1] == ' ' && text[at + 3] == '/') {
            const uint32_t space = find_from_right(text, (struct span){line.start, at}, ' ', 2);
            return space == NO_END ? line.start : space + 1;
        }
    }
}

static void take_start(struct batch *batch)
{
    const uint8_t *text = batch->records->text.data;
    const struct literal start = literal_of(buffer_text(&batch->layout->start));
    const bool has_prefix = batch->layout->has_prefix;
    for (size_t i = 0; i < batch->count; i++) {
        const struct span line = batch->records->spans[i];
        batch->places[i] =
            has_prefix ? skip_prefix(text, line) : line.start + (uint32_t)start.text.size;
        if (start.text.size && UNLIKELY(!literal_starts(start, text, line)))
            reject(batch, i, "it does not start as the log format does");
    }
}

/* Whether the line ends where a preset's separator has its space, or was cut. */
__attribute__((cold, noinline)) static bool ends_early(const struct layout *layout, size_t index,
                                                       const uint8_t *text, struct span rest)
{
    if (layout->may_be_cut && index + 2 >= layout->count && rest.start == rest.end)
        return true;
    if (!layout->required || index + 1 < layout->required || rest.start == NO_END)
        return false;
    struct text separator = buffer_text(&layout->variables[index].separator);
    struct text closer;
    text_split(&separator, ' ', &closer);
    return text_equal(text_trim(span_text(text, rest)), closer);
}

static ALWAYS_INLINE void take_shape(struct batch *batch, size_t index, enum shape shape,
                                     struct finder finder)
{
    const uint8_t *text = batch->records->text.data;
    const struct span *lines = batch->records->spans;
    const size_t count = batch->count;
    struct cause cause = {""};
    for (size_t i = 0; i < count; i++) {
        const uint32_t start = batch->places[i];
        if (UNLIKELY(start >= LINE_ENDED)) {
            batch->values[i].start = LINE_ENDED;
            continue;
        }
        const uint32_t end = end_of_value(shape, finder, text, (struct span){start, lines[i].end});
        assert(end == NO_END || (start <= end && end <= lines[i].end));
        const struct span rest = {end, lines[i].end};
        batch->values[i] = (struct span){start, end};
        batch->places[i] = end + (uint32_t)finder.separator.text.size;
        if (UNLIKELY(end == NO_END || !literal_starts(finder.separator, text, rest))) {
            if (ends_early(batch->layout, index, text, rest))
                batch->places[i] = LINE_ENDED;
            else
                reject_at(batch, i, index, &cause);
        }
    }
}

/* The usual shapes get loops of their own, in which the compiler knows that no picture applies. */
static void take_variable(struct batch *batch, size_t index)
{
    const enum shape shape = batch->layout->variables[index].shape;
    const struct finder finder = finder_of(batch->layout, index);
    const bool is_plain = finder.least_size == 0;
    struct finder plain = finder;
    plain.least_size = 0;
    if (is_plain && (shape == SHAPE_WORD || shape == SHAPE_ADDRESS))
        take_shape(batch, index, SHAPE_WORD, plain);
    else if (is_plain && shape == SHAPE_TEXT)
        take_shape(batch, index, SHAPE_TEXT, plain);
    else if (is_plain && shape == SHAPE_QUOTED)
        take_shape(batch, index, SHAPE_QUOTED, plain);
    else if (shape == SHAPE_NUMBER)
        take_shape(batch, index, SHAPE_NUMBER, plain);
    else if (shape == SHAPE_STATUS)
        take_shape(batch, index, SHAPE_STATUS, plain);
    else if (shape == SHAPE_WORD)
        take_shape(batch, index, SHAPE_WORD, finder);
    else
        take_shape(batch, index, shape, finder);
}

static void check_forbidden(struct batch *batch, size_t index)
{
    const uint8_t *text = batch->records->text.data;
    const struct literal forbidden = literal_of(batch->layout->variables[index].forbidden);
    struct cause cause = {""};
    for (size_t i = 0; forbidden.text.size && i < batch->count; i++)
        if (batch->places[i] < LINE_ENDED &&
            UNLIKELY(literal_find(forbidden, text, batch->values[i]) < batch->values[i].end))
            reject_at(batch, i, index, &cause);
}

static void check_end(struct batch *batch)
{
    const uint8_t *text = batch->records->text.data;
    for (size_t i = 0; i < batch->count; i++) {
        const struct span rest = {batch->places[i], batch->records->spans[i].end};
        if (UNLIKELY(rest.start < rest.end) && text_trim(span_text(text, rest)).size)
            reject(batch, i, "it goes on where the log format ends");
    }
}

/* Takes the scheme, the host and the port off an absolute URL, and returns the host. */
static ALWAYS_INLINE struct span take_host(const uint8_t *text, struct span *url)
{
    const uint32_t slash = find_byte(text, url->start, url->end, '/');
    if (slash == url->start || slash + 2 > url->end || memcmp(text + slash - 1, "://", 3) != 0)
        return (struct span){url->start, url->start};
    url->start = find_either(text, slash + 2, url->end, '/', '?');
    uint32_t port = url->start;
    while (is_digit(text[port - 1]))
        port--;
    return (struct span){slash + 2, text[port - 1] == ':' ? port - 1 : url->start};
}

/* Without its protocol, a request's URL is its second word. */
__attribute__((cold, noinline)) static struct log_request read_cut_request(const uint8_t *text,
                                                                           struct span span)
{
    const uint32_t space = find_byte(text, span.start, span.end, ' ');
    if (space == span.end)
        return (struct log_request){{space, space}, {space, space}};
    return (struct log_request){{span.start, space},
                                {space + 1, find_byte(text, space + 1, span.end, ' ')}};
}

static ALWAYS_INLINE struct span part_of_request(enum source_part part, bool is_absolute,
                                                 const uint8_t *text, struct log_request request)
{
    if (part == PART_REQUEST_METHOD)
        return request.method;
    const struct span host = is_absolute ? take_host(text, &request.url) : request.url;
    if (part == PART_REQUEST_HOST)
        return host;
    return part == PART_REQUEST_URL ? request.url : log_path_of(text, request.url);
}

static void put_values(struct batch *batch, size_t slot, struct source source)
{
    struct records *records = batch->records;
    const uint8_t *text = records->text.data;
    const struct variable *variable = &batch->layout->variables[source.variable];
    const bool is_enclosed = variable->shape == SHAPE_QUOTED_OR_DASH ||
                             (variable->may_be_dash && variable_is(variable, "time_local"));
    const bool is_absolute = batch->layout->has_absolute_urls;
    const size_t width = records->width;
    struct text *value = records->values + slot;
    for (size_t i = 0; i < batch->count; i++, value += width) {
        struct span span = batch->values[i];
        if (UNLIKELY(batch->places[i] == LINE_REJECTED || span.start == LINE_ENDED)) {
            *value = (struct text){0};
            continue;
        }
        if (source.part == PART_ADDRESS) {
            if (UNLIKELY(!log_address_value(text, span, &records->arena, value)))
                reject(batch, i, LOG_STUCK_ADDRESS);
            continue;
        }
        if (is_enclosed && span.end - span.start >= 2)
            span = (struct span){span.start + 1, span.end - 1};
        if (source.part >= PART_REQUEST_METHOD)
            span = part_of_request(source.part, is_absolute, text,
                                   UNLIKELY(span.end == records->spans[i].end) &&
                                           batch->layout->may_be_cut
                                       ? read_cut_request(text, span)
                                       : log_read_request(text, span));
        else if (source.part == PART_PATH)
            span = log_path_of(text, span);
        else if (source.part == PART_WITH_PORT)
            do
                span.end++;
            while (span.end < records->spans[i].end && is_digit(text[span.end]));
        *value = log_value(text, span);
    }
}

/* Appends the Z that a time in UTC lacks, so that --time-zone converts it. */
static void mark_utc(struct batch *batch, size_t slot)
{
    struct records *records = batch->records;
    struct text *time = records->values + slot;
    for (size_t i = 0; i < batch->count; i++, time += records->width) {
        if (time->size != strlen("2026-11-03T14:05:09"))
            continue;
        uint8_t *marked = arena_reserve(&records->arena, time->size + 1);
        memcpy(marked, time->data, time->size);
        marked[time->size] = 'Z';
        *time = arena_keep(&records->arena, time->size + 1);
    }
}

/* Appends the latest variable to the pieces before it. If any is missing, so is the time. */
static void join_time_piece(struct batch *batch, size_t slot)
{
    struct records *records = batch->records;
    struct text *time = records->values + slot;
    for (size_t i = 0; i < batch->count; i++, time += records->width) {
        if (batch->places[i] == LINE_REJECTED || time->size == 0)
            continue;
        const struct text piece = log_value(records->text.data, batch->values[i]);
        *time = piece.size ? log_join(&records->arena, *time, ' ', piece, 0) : piece;
    }
}

static void put_source(struct batch *batch, size_t slot, struct source source, size_t index)
{
    if (source.part != PART_TIME) {
        if (source.variable != index)
            return;
        put_values(batch, slot, source);
        if (batch->layout->variables[index].is_unmarked_utc)
            mark_utc(batch, slot);
    } else if (index == batch->layout->first_time_piece) {
        put_values(batch, slot, (struct source){index, PART_WHOLE});
    } else if (batch->layout->variables[index].is_time_piece) {
        join_time_piece(batch, slot);
    }
}

static void split_by_layout(void *context, struct records *records, size_t count)
{
    const struct log_format_plan *plan = records->query->plan;
    struct batch *batch = context;
    batch->count = count;
    take_start(batch);
    for (size_t index = 0; index < plan->needed; index++) {
        take_variable(batch, index);
        check_forbidden(batch, index);
        for (size_t slot = 0; slot < records->query->field_count; slot++)
            put_source(batch, slot, plan->sources[slot], index);
    }
    if (!plan->layout.required)
        check_end(batch);
}

bool KERNEL(log_format_scan)(struct records *records)
{
    const struct log_format_plan *plan = records->query->plan;
    struct batch batch = {records, .layout = &plan->layout};
    /* Blanks at either end may be the separators of empty values. */
    return records_from_lines(records, false, split_by_layout, &batch);
}

bool KERNEL(log_format_fits)(const struct layout *layout, struct text line)
{
    struct span rest = {0, (uint32_t)line.size};
    if (layout->has_prefix)
        rest.start = skip_prefix(line.data, rest);
    for (size_t i = 0; i < layout->required; i++) {
        const struct finder finder = finder_of(layout, i);
        rest.start = end_of_value(layout->variables[i].shape, finder, line.data, rest);
        if (rest.start == NO_END || !literal_starts(finder.separator, line.data, rest))
            return ends_early(layout, i, line.data, rest);
        rest.start += (uint32_t)finder.separator.text.size;
    }
    return true;
}
