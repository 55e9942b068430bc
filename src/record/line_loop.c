/* The loop of a format whose records are lines. */
#include <config.h>

#include "record/records.h"

bool records_from_lines(struct records *records, bool trim, lines_splitter *split, void *context)
{
    const enum line_rule rule = records->query->request.line_rule;
    struct line_cursor cursor = {records->text, rule, .trim = trim};
    struct line_census census = {0};
    while (cursor.position < cursor.text.size) {
        struct span lines[BATCH_ROOM];
        const size_t found = KERNEL(split_lines)(&cursor, lines);
        records->tally->records += found;
        for (size_t i = 0; i < found; i++)
            census_add(&census, cursor.text.data, lines[i]);
        for (size_t done = 0; done < found; done += records->capacity) {
            const size_t count = min_size(found - done, records->capacity);
            memcpy(records->spans, lines + done, count * sizeof *lines);
            split(context, records, count);
            if (!records_submit(records, count))
                return false;
        }
    }
    records->tally->lines = rule == LINES_TEXT ? census_lines(census, cursor.text) : census.lines;
    return true;
}
