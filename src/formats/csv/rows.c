#include <config.h>

#include "formats/csv/rows.h"

void csv_room_free(struct csv_room *room)
{
    buffer_free(&room->marks);
    arena_free(&room->cell);
}

bool csv_row_from(struct csv_cursor *cursor, size_t position, struct span *row)
{
    struct span rows[BATCH_ROOM];
    cursor->position = position;
    const bool is_found = KERNEL(csv_split_rows)(cursor, 1, rows) > 0;
    *row = is_found ? rows[0] : (struct span){0};
    return is_found;
}

struct text csv_undouble(struct text doubled, struct arena *arena)
{
    if (!text_has(doubled, '"'))
        return doubled;
    uint8_t *room = arena_reserve(arena, doubled.size);
    size_t size = 0;
    bool is_dropped = false;
    /* No load waits for the one before it, as it would if the loop jumped over a second quote. */
    for (size_t at = 0; at < doubled.size; at++) {
        const uint8_t byte = room[size] = doubled.data[at];
        size += !is_dropped;
        is_dropped = (byte == '"') & !is_dropped;
    }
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

/* Blanks and the quote are the lowest of the printable bytes. An empty column starts with a line
   end or the separator. */
void csv_doubts_init(struct csv_doubts *doubts, uint8_t separator, const struct nulls *nulls)
{
    for (size_t byte = 0; byte <= UINT8_MAX; byte++)
        doubts->sizes[byte] = byte <= '"' ? UINT32_MAX : 0;
    doubts->sizes[separator] = UINT32_MAX;
    nulls_mark_initials(nulls, doubts->sizes);
}
