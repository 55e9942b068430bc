/* Splitting lines at blanks or at a delimiter. */
#include <config.h>

#include "formats/kernels.h"

#include <assert.h>

#include "formats/columns.h"
#include "record/found_columns.h"
#include "simd/primitives_template.h"

/* A mark is where a column ends. Between blanks it is also where one starts. */
enum marking {
    MARK_BLANKS,
    MARK_DELIMITERS,
};

struct marks {
    enum marking marking;
    const uint8_t *source; /* padded text */
    uint8_t delimiter;
};

/* Goes through the columns of a line, a block of text at a time. */
struct column_walk {
    struct marks marks;
    uint32_t end;
    uint32_t block_start;
    uint64_t unseen; /* the block's marks that are still ahead */
    uint64_t blank_carry;
    uint32_t next_index;
    uint32_t next_start; /* past `end` when no column is left */
};

static ALWAYS_INLINE void load_marks(struct column_walk *walk)
{
    const struct marks *marks = &walk->marks;
    const block loaded = block_load(marks->source + walk->block_start);
    if (marks->marking == MARK_DELIMITERS) {
        walk->unseen = block_equal(loaded, marks->delimiter);
    } else {
        const uint64_t blanks = block_either(loaded, ' ', '\t');
        walk->unseen = blanks ^ mask_next_byte(blanks, &walk->blank_carry);
    }
}

/* Passes over some marks and takes the next. The record's end stands in for one that is missing. */
static ALWAYS_INLINE uint32_t take_mark(struct column_walk *walk, uint32_t passed)
{
    while (passed >= mask_count(walk->unseen)) {
        if (walk->block_start + BLOCK_SIZE >= walk->end) {
            walk->unseen = 0;
            return walk->end;
        }
        passed -= mask_count(walk->unseen);
        walk->block_start += BLOCK_SIZE;
        load_marks(walk);
    }
    walk->unseen = mask_without_firsts(walk->unseen, passed);
    const uint32_t mark = walk->block_start + mask_first(walk->unseen);
    walk->unseen = mask_without_first(walk->unseen);
    return mark < walk->end ? mark : walk->end;
}

static ALWAYS_INLINE struct column_walk walk_start(struct marks marks, struct span record)
{
    struct column_walk walk = {.marks = marks,
                               .end = record.end,
                               .block_start = record.start,
                               .blank_carry = 1,
                               .next_start = record.start};
    load_marks(&walk);
    return walk;
}

/* Returns false if the record has no such column. */
static ALWAYS_INLINE bool walk_to(struct column_walk *walk, uint32_t index, struct span *column)
{
    assert(index >= walk->next_index);
    const uint32_t passed = index - walk->next_index;
    const bool has_starts = walk->marks.marking == MARK_BLANKS;
    if (has_starts)
        column->start = take_mark(walk, 2 * passed);
    else
        column->start = passed ? take_mark(walk, passed - 1) + 1 : walk->next_start;
    column->end = take_mark(walk, 0);
    walk->next_index = index + 1;
    walk->next_start = column->end + 1;
    return column->start + has_starts <= walk->end;
}

struct delimited_splitter {
    const struct column *columns;
    size_t column_count; /* without the open range, */
    bool has_open_range; /* which comes after them */
    const uint8_t *text;
    uint8_t delimiter;
    struct arena *arena;
    const struct nulls *nulls;
};

static ALWAYS_INLINE struct text unless_null(const struct nulls *nulls, struct text value)
{
    if (value.size && UNLIKELY(nulls_may_have(nulls, value)) && nulls_have(nulls, value))
        value.size = 0;
    return value;
}

/* The value of an open range such as 3-: the columns from `index` on, with TABs between them. */
static struct text join_from(struct arena *arena, const struct nulls *nulls, struct marks marks,
                             struct span line, uint32_t index)
{
    uint8_t *const joined = arena_reserve(arena, line.end - line.start + 1);
    struct column_walk walk = walk_start(marks, line);
    size_t size = 0;
    for (struct span column; walk_to(&walk, index, &column); index++) {
        const struct text value =
            unless_null(nulls, span_text(marks.source, span_trim(marks.source, column)));
        memcpy(joined + size, value.data, value.size);
        size += value.size;
        joined[size++] = '\t';
    }
    return size ? arena_keep(arena, size - 1) : (struct text){0};
}

static ALWAYS_INLINE void split(const struct delimited_splitter *splitter, enum marking marking,
                                struct span line, struct text *values)
{
    const uint8_t *text = splitter->text;
    const struct column *columns = splitter->columns;
    const size_t count = splitter->column_count;
    const struct marks marks = {marking, text, .delimiter = splitter->delimiter};
    struct column_walk walk = walk_start(marks, line);
    for (size_t i = 0; i < count; i++) {
        struct span column;
        struct text value = {0};
        if (walk_to(&walk, columns[i].index, &column))
            value = span_text(text, marking == MARK_BLANKS ? column : span_trim(text, column));
        values[columns[i].field] = value;
    }
    if (UNLIKELY(splitter->has_open_range))
        values[columns[count].field] =
            join_from(splitter->arena, splitter->nulls, marks, line, columns[count].index);
}

static ALWAYS_INLINE void give_all(struct records *records, struct marks marks, size_t record)
{
    struct column_walk walk = walk_start(marks, records->spans[record]);
    struct span column;
    for (uint32_t index = 0; walk_to(&walk, index, &column); index++)
        records_give(records, record, records_numbered_column(records, index),
                     unless_null(&records->query->nulls,
                                 span_text(marks.source, span_trim(marks.source, column))));
}

/* A pass of its own costs nothing without --null. */
static void empty_nulls(struct delimited_splitter splitter, struct records *records, size_t count)
{
    for (size_t column = 0; column < splitter.column_count; column++) {
        for (size_t i = 0; i < count; i++) {
            struct text *value = values_of(records, i) + splitter.columns[column].field;
            *value = unless_null(&records->query->nulls, *value);
        }
    }
}

static ALWAYS_INLINE void split_each(struct delimited_splitter splitter, enum marking marking,
                                     struct records *records, size_t count)
{
    const size_t width = records->width;
    struct text *values = records->values;
    for (size_t i = 0; i < count; i++, values += width)
        split(&splitter, marking, records->spans[i], values);
    if (splitter.nulls->list.size)
        empty_nulls(splitter, records, count);
    for (size_t i = 0; records->query->request.finds_fields && i < count; i++)
        give_all(records, (struct marks){marking, splitter.text, .delimiter = splitter.delimiter},
                 i);
}

static void split_at_blanks(void *splitter, struct records *records, size_t count)
{
    split_each(*(const struct delimited_splitter *)splitter, MARK_BLANKS, records, count);
}

static void split_at_delimiters(void *splitter, struct records *records, size_t count)
{
    split_each(*(const struct delimited_splitter *)splitter, MARK_DELIMITERS, records, count);
}

bool KERNEL(delimited_scan)(struct records *records)
{
    const struct query *query = records->query;
    const struct column *columns = *(struct column *const *)query->plan;
    const size_t count = query->field_count;
    const bool has_open_range = count && query->fields[columns[count - 1].field].is_open_range;
    struct delimited_splitter splitter = {
        columns,          count - has_open_range, has_open_range, records->text.data,
        query->delimiter, &records->arena,        &query->nulls};
    /* Lines keep their blanks if there is a delimiter, since that may be a blank. */
    return query->has_delimiter ? records_from_lines(records, false, split_at_delimiters, &splitter)
                                : records_from_lines(records, true, split_at_blanks, &splitter);
}
