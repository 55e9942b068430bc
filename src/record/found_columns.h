/* The columns that one thread has met, for `pfcli columns`, which counts each field apart.

   If request.finds_fields is set, a format hands over every value of each record, besides filling
   the query's own fields as always; there may be none of those. A value is counted once its record
   has been submitted and has passed the steps. Once a record has given values, only
   records_reject() can leave it out. */
#ifndef PFCLI_RECORD_FOUND_COLUMNS_H
#define PFCLI_RECORD_FOUND_COLUMNS_H

#include "record/records.h"

/* Past these, records_submit() fails the run, so a format need not check them. */
enum {
    FOUND_COLUMNS_MAX = 16384,
    FOUND_NAME_BYTES_MAX = 4 * 1024 * 1024,
};

/* Rows are in this order, and then in byte order. */
struct column_place {
    size_t input; /* SIZE_MAX if no header or number gives the column a place */
    size_t index;
};

struct found_value {
    const uint8_t *data;
    uint32_t size;
    uint32_t record;
};

struct found_column {
    struct found_value *values; /* of the batch, with rising records */
    size_t value_count;
    size_t value_capacity;

    struct buffer key;   /* tells it from all others, in every thread */
    struct buffer label; /* escaped */
    struct column_place place;
    uint64_t filled;   /* without --by, the records that have something in it */
    bool is_listed;    /* it has a place, or a record that counts has it */
    uint64_t header;   /* the last that named it, */
    size_t repeats;    /* and how often that did so again */
    struct text name;  /* if records bring it along; padded */
    uint32_t follower; /* the named column that was last asked for after it */
};

struct found_columns {
    struct found_column *items;
    size_t count;
    size_t capacity;
    size_t name_bytes;
    bool is_overfull;

    uint16_t slots[2 * FOUND_COLUMNS_MAX]; /* a hash table of indexes of items, from 1 */
    uint32_t *numbered;
    size_t numbered_count;
    size_t numbered_capacity;
    uint64_t header_count;
    struct buffer key;
    struct arena names;
    uint32_t last_named;

    struct found_columns *next; /* of another thread */
};

/* The next four give a column's number, which holds for this thread until the run ends. They copy
   the name. */

/* For a name that records bring along. Such rows are in byte order, and case matters. */
uint32_t records_find_named_column(struct records *records, struct text name);

/* The same for a padded name. Most records list their names in one order, so it guesses first. */
static ALWAYS_INLINE uint32_t records_named_column(struct records *records, struct text name)
{
    struct found_columns *found = records->found;
    if (found->count) {
        const uint32_t guess = found->items[found->last_named].follower;
        const struct text known = found->items[guess].name;
        if (known.data && known.size == name.size && padded_starts_with(name.data, known))
            return found->last_named = guess;
    }
    return records_find_named_column(records, name);
}

/* For a header's names, which must be passed in turn from index 0, and anew for each text. Case
   does not matter, and empty or repeated names get columns of their own. */
uint32_t records_header_column(struct records *records, struct text name, size_t index);

/* For a column that has only its index, from 0. */
uint32_t records_numbered_column(struct records *records, size_t index);

/* For an output of the query. */
uint32_t records_output_column(struct records *records, size_t output);

void found_column_grow(struct found_column *column, size_t added);

/* For a format that gives a column's values all at once. The caller fills that many. */
static inline struct found_value *found_column_extend(struct found_column *column, size_t added)
{
    found_column_grow(column, added);
    column->value_count += added;
    return column->values + column->value_count - added;
}

/* A shortcut for a query with no steps and no --by, in which every record counts. Returns room for
   BATCH_MAX spans of the text, the values of one column; or NULL for any other query. Their records
   must not be rejected later. */
struct span *records_column_room(struct records *records);

/* Counts the first spans in that room, none of them empty. A failure shows in records_submit(). */
void records_take_column(struct records *records, uint32_t column, size_t count);

/* The value that the record has given to the column, or NULL. */
static ALWAYS_INLINE const struct found_value *records_given(const struct records *records,
                                                             size_t record, uint32_t column)
{
    const struct found_column *found = &records->found->items[column];
    const size_t count = found->value_count;
    return count && UNLIKELY(found->values[count - 1].record == record) ? &found->values[count - 1]
                                                                        : NULL;
}

/* The value is trimmed and padded, may be empty, and lasts until records_submit(). Within one
   column, records must not fall, and a record's second value replaces its first. */
static ALWAYS_INLINE void records_give(struct records *records, size_t record, uint32_t column,
                                       struct text value)
{
    struct found_column *found = &records->found->items[column];
    const size_t count = found->value_count - (records_given(records, record, column) != NULL);
    if (UNLIKELY(count == found->value_capacity))
        found_column_grow(found, 1);
    found->values[count] = (struct found_value){value.data, (uint32_t)value.size, (uint32_t)record};
    found->value_count = count + 1;
}

static inline bool found_columns_fit(size_t count, size_t name_bytes)
{
    return count <= FOUND_COLUMNS_MAX && name_bytes <= FOUND_NAME_BYTES_MAX;
}

/* Says that they do not fit, and returns false. */
bool found_columns_refuse(struct error *error);

int column_place_compare(struct column_place a, struct column_place b);
void found_columns_free(struct found_columns *found);

#endif
