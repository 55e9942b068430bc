/* Splitting lines at blanks or at a delimiter. */
#include <config.h>

#include "formats/delimited/plan.h"

#include "formats/columns_template.h"
#include "record/found_columns.h"

struct splitter {
    struct delimited_plan plan;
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

static ALWAYS_INLINE void split(const struct splitter *splitter, enum marking marking,
                                struct span line, struct text *values)
{
    const uint8_t *text = splitter->text;
    const struct column *columns = splitter->plan.columns;
    const size_t count = splitter->plan.count;
    const struct marks marks = {marking, text, .delimiter = splitter->delimiter};
    struct column_walk walk = walk_start(marks, line);
    for (size_t i = 0; i < count; i++) {
        struct span column;
        struct text value = {0};
        if (walk_to(&walk, columns[i].index, &column))
            value = span_text(text, marking == MARK_BLANKS ? column : span_trim(text, column));
        values[columns[i].field] = value;
    }
    if (UNLIKELY(splitter->plan.has_open_range))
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
static void empty_nulls(const struct delimited_plan *plan, struct records *records, size_t count)
{
    for (size_t column = 0; column < plan->count; column++) {
        for (size_t i = 0; i < count; i++) {
            struct text *value = values_of(records, i) + plan->columns[column].field;
            *value = unless_null(&records->query->nulls, *value);
        }
    }
}

static ALWAYS_INLINE void split_each(struct splitter splitter, enum marking marking,
                                     struct records *records, size_t count)
{
    const size_t width = records->width;
    struct text *values = records->values;
    for (size_t i = 0; i < count; i++, values += width)
        split(&splitter, marking, records->spans[i], values);
    if (splitter.nulls->list.size)
        empty_nulls(records->query->plan, records, count);
    for (size_t i = 0; records->query->request.finds_fields && i < count; i++)
        give_all(records, (struct marks){marking, splitter.text, .delimiter = splitter.delimiter},
                 i);
}

static void split_at_blanks(void *splitter, struct records *records, size_t count)
{
    split_each(*(const struct splitter *)splitter, MARK_BLANKS, records, count);
}

static void split_at_delimiters(void *splitter, struct records *records, size_t count)
{
    split_each(*(const struct splitter *)splitter, MARK_DELIMITERS, records, count);
}

bool KERNEL(delimited_scan)(struct records *records)
{
    const struct query *query = records->query;
    struct splitter splitter = {*(const struct delimited_plan *)query->plan, records->text.data,
                                query->delimiter, &records->arena, &query->nulls};
    /* Lines keep their blanks if there is a delimiter, since that may be a blank. */
    return query->has_delimiter ? records_from_lines(records, false, split_at_delimiters, &splitter)
                                : records_from_lines(records, true, split_at_blanks, &splitter);
}
