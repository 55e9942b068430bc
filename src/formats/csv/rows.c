#include <config.h>

#include "formats/csv/rows.h"

struct text csv_undouble(struct text doubled, struct arena *arena)
{
    if (!memchr(doubled.data, '"', doubled.size))
        return doubled;
    uint8_t *room = arena_reserve(arena, doubled.size);
    size_t size = 0;
    for (size_t at = 0; at < doubled.size; at += doubled.data[at] == '"' ? 2 : 1)
        room[size++] = doubled.data[at];
    return arena_keep(arena, size);
}

bool csv_is_null(struct records *records, struct span column)
{
    const struct text spelling = text_trim(span_text(records->text.data, column));
    if (!nulls_have(&records->query->nulls, spelling))
        return false;
    records->tally->has_null_word |= text_equal(spelling, text_of("NULL"));
    return true;
}
