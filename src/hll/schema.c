#include <config.h>

#include "hll/schema.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "hll/intern.h"
#include "hll/kind.h"

enum {
    PERIOD_MARK = '@'
};

struct text schema_field(const struct schema_column *column)
{
    struct text field = column->name;
    if (column->period)
        field.size -= min_size(field.size, strlen(period_word(column->period)) + 1);
    return field;
}

struct schema_column schema_column_of(struct text field, enum period period, struct buffer *room)
{
    room->size = 0;
    buffer_append(room, field);
    if (period && field.size)
        buffer_push(room, ':');
    if (period)
        buffer_append(room, text_of(period_word(period)));
    return (struct schema_column){buffer_text(room), .period = period};
}

static void spell_column(struct buffer *out, const struct schema_column *column)
{
    const struct text field = schema_field(column);
    for (size_t i = 0; i < field.size; i++)
        kind_spell_byte(out, field.data[i]);
    if (column->period) {
        buffer_push(out, PERIOD_MARK);
        buffer_append(out, text_of(period_word(column->period)));
    }
}

static int compare_schemas(const void *left, const void *right)
{
    const struct schema *a = left;
    const struct schema *b = right;
    int order = (a->count > b->count) - (a->count < b->count);
    for (size_t i = 0; !order && i < a->count; i++) {
        const struct schema_column *x = &a->columns[i];
        const struct schema_column *y = &b->columns[i];
        order = x->period != y->period ? (int)x->period - (int)y->period
                : x->held != y->held   ? (int)x->held - (int)y->held
                                       : text_compare(x->name, y->name);
    }
    return order;
}

/* One block holds the schema, its columns, their names and the spelling. */
static void *copy_schema(const void *original)
{
    const struct schema *model = original;
    struct buffer texts = {0};
    buffer_reserve(&texts, 1);
    for (size_t i = 0; i < model->count; i++) {
        if (i)
            buffer_push(&texts, ',');
        spell_column(&texts, &model->columns[i]);
    }
    const size_t spelling_size = texts.size;
    for (size_t i = 0; i < model->count; i++)
        buffer_append(&texts, model->columns[i].name);

    struct schema *copy =
        memory_zeroed(1, sizeof *copy + model->count * sizeof *copy->columns + texts.size);
    struct schema_column *columns = (struct schema_column *)(copy + 1);
    const uint8_t *at = memcpy(columns + model->count, texts.data, texts.size);
    *copy = (struct schema){model->count, columns, {at, spelling_size}};
    at += spelling_size;
    for (size_t i = 0; i < model->count; at += columns[i++].name.size) {
        columns[i] = model->columns[i];
        columns[i].name.data = at;
    }
    buffer_free(&texts);
    return copy;
}

const struct schema *schema_make(const struct schema_column *columns, size_t count)
{
    static struct intern_pool pool = {PTHREAD_MUTEX_INITIALIZER, compare_schemas,
                                      .copy = copy_schema};
    return count ? intern(&pool, &(struct schema){count, .columns = columns}) : NULL;
}

struct schema_column *schema_copy_columns(const struct schema *schema, size_t count)
{
    assert(count >= schema_count(schema));
    struct schema_column *columns = memory_zeroed(count, sizeof *columns);
    if (schema)
        memcpy(columns, schema->columns, schema->count * sizeof *columns);
    return columns;
}

const struct schema *schema_make_and_free(struct schema_column *columns, size_t count)
{
    const struct schema *schema = schema_make(columns, count);
    free(columns);
    return schema;
}

const struct schema *schema_unnamed(size_t count)
{
    static _Thread_local const struct schema *last;
    if (count && count != schema_count(last))
        last = schema_make_and_free(schema_copy_columns(NULL, count), count);
    return count ? last : NULL;
}

const struct schema *schema_slice(const struct schema *schema, size_t first, size_t count)
{
    assert(first + count <= schema_count(schema));
    if (count == 0)
        return NULL;
    return count == schema->count ? schema : schema_make(schema->columns + first, count);
}

const struct schema *schema_concat(const struct schema *front, const struct schema *back)
{
    static _Thread_local const struct schema *last[3];
    if (!front || !back)
        return front ? front : back;
    if (last[0] != front || last[1] != back) {
        struct schema_column *columns = schema_copy_columns(front, front->count + back->count);
        memcpy(columns + front->count, back->columns, back->count * sizeof *columns);
        last[0] = front;
        last[1] = back;
        last[2] = schema_make_and_free(columns, front->count + back->count);
    }
    return last[2];
}

/* Reads leniently. The caller refuses what would not be spelled the same again. */
static struct schema_column read_column(struct text spelling, struct buffer *room)
{
    struct text escaped;
    text_split(&spelling, PERIOD_MARK, &escaped);
    struct buffer field = {0};
    escape_decode_percent(&field, escaped);
    const struct schema_column column =
        schema_column_of(buffer_text(&field), period_of_word(spelling), room);
    buffer_free(&field);
    return column;
}

const struct schema *schema_parse(struct text spelling)
{
    const size_t count = text_count(spelling, ',') + 1;
    struct schema_column *columns = schema_copy_columns(NULL, count);
    struct buffer *rooms = memory_zeroed(count, sizeof *rooms);
    struct text rest = spelling;
    for (size_t i = 0; i < count; i++) {
        struct text one;
        text_split(&rest, ',', &one);
        columns[i] = read_column(one, &rooms[i]);
    }
    const struct schema *schema = schema_make_and_free(columns, count);
    for (size_t i = 0; i < count; i++)
        buffer_free(&rooms[i]);
    free(rooms);
    return text_equal(schema->spelling, spelling) ? schema : NULL;
}

enum period schema_period(const struct schema_column *column)
{
    return column->period ? column->period : period_of_word(column->name);
}

struct text schema_label(const struct schema *schema, size_t column)
{
    const struct schema_column *own = &schema->columns[column];
    if (!own->period)
        return own->name;
    for (const struct schema_column *other = schema->columns;
         other < schema->columns + schema->count; other++)
        if (other != own && (other->period || schema_period(other) == own->period))
            return own->name;
    return text_of(period_word(own->period));
}

bool schema_find(const struct schema *schema, struct text name, size_t *column)
{
    bool is_found = false;
    for (size_t i = 0; name.size && i < schema_count(schema); i++) {
        const bool is_exact = text_equal(schema->columns[i].name, name);
        if (is_exact || (!is_found && (text_equal_caseless(schema->columns[i].name, name) ||
                                       text_equal_caseless(schema_label(schema, i), name)))) {
            *column = i;
            is_found = true;
        }
        if (is_exact)
            break;
    }
    return is_found;
}

void schema_append_labels(struct buffer *out, const struct schema *schema)
{
    for (size_t i = 0; i < schema_count(schema); i++) {
        char number[sizeof "18446744073709551615"];
        snprintf(number, sizeof number, "%zu", i + 1);
        if (i)
            buffer_push(out, ',');
        escape_append(out,
                      schema->columns[i].name.size ? schema_label(schema, i) : text_of(number));
    }
}
