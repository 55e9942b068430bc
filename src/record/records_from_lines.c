/* The loop of a format whose records are lines. */
#include <config.h>

#include "record/messages.h"

/* Empty messages are left out, as empty lines are. */
static bool walk_messages(struct records *records, bool trim, lines_taker *take, void *context)
{
    const struct messages *messages = records->messages;
    struct span lines[MESSAGES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < messages->count; i++) {
        lines[count] =
            trim ? span_trim(records->text.data, messages->spans[i]) : messages->spans[i];
        count += lines[count].start < lines[count].end;
    }
    return take(context, records, lines, count);
}

bool records_walk_lines(struct records *records, bool trim, lines_taker *take, void *context)
{
    if (records->messages)
        return walk_messages(records, trim, take, context);
    const enum line_rule rule = records->query->request.line_rule;
    struct line_cursor cursor = {records->text, rule, .trim = trim};
    struct line_census census = {0};
    while (cursor.position < cursor.text.size) {
        struct span lines[BATCH_ROOM];
        const size_t count = KERNEL(split_lines)(&cursor, lines);
        for (size_t i = 0; i < count; i++)
            census_add(&census, cursor.text.data, lines[i]);
        if (!take(context, records, lines, count))
            return false;
    }
    records->tally->lines = rule == LINES_TEXT ? census_lines(census, cursor.text) : census.lines;
    return true;
}

struct splitting {
    lines_splitter *split;
    void *context;
};

static bool split_and_submit(void *context, struct records *records, const struct span *lines,
                             size_t line_count)
{
    const struct splitting *splitting = context;
    records->tally->records += line_count;
    for (size_t done = 0; done < line_count; done += records->capacity) {
        const size_t count = min_size(line_count - done, records->capacity);
        memcpy(records->spans, lines + done, count * sizeof *lines);
        splitting->split(splitting->context, records, count);
        if (!records_submit(records, count))
            return false;
    }
    return true;
}

bool records_from_lines(struct records *records, bool trim, lines_splitter *split, void *context)
{
    return records_walk_lines(records, trim, split_and_submit, &(struct splitting){split, context});
}
