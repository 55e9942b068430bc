#include <config.h>

#include "hll/schema.h"

#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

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

static bool is_plain(uint8_t byte)
{
    const uint8_t lower = to_lower(byte);
    return is_digit(byte) || (lower >= 'a' && lower <= 'z') || (byte && strchr("_.:/-", byte));
}

static void spell_column(struct buffer *out, const struct schema_column *column)
{
    const struct text field = schema_field(column);
    for (size_t i = 0; i < field.size; i++) {
        char spelled[sizeof "%hh"];
        snprintf(spelled, sizeof spelled, is_plain(field.data[i]) ? "%c" : "%%%02x", field.data[i]);
        buffer_append(out, text_of(spelled));
    }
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
static const struct schema *copy_schema(const struct schema *model)
{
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
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *schemas;
    if (count == 0)
        return NULL;
    const struct schema model = {count, .columns = columns};
    pthread_mutex_lock(&lock);
    const struct schema *const *node = tfind(&model, &schemas, compare_schemas);
    if (!node && !(node = tsearch(copy_schema(&model), &schemas, compare_schemas)))
        memory_exhausted();
    const struct schema *found = *node;
    pthread_mutex_unlock(&lock);
    return found;
}

/* Returns room for `count` columns that starts with the schema's, for make_and_free(). */
static struct schema_column *copy_columns(const struct schema *schema, size_t count)
{
    struct schema_column *columns = memory_zeroed(count, sizeof *columns);
    if (schema)
        memcpy(columns, schema->columns, schema->count * sizeof *columns);
    return columns;
}

static const struct schema *make_and_free(struct schema_column *columns, size_t count)
{
    const struct schema *schema = schema_make(columns, count);
    free(columns);
    return schema;
}

const struct schema *schema_unnamed(size_t count)
{
    static _Thread_local const struct schema *last;
    if (count && count != schema_count(last))
        last = make_and_free(copy_columns(NULL, count), count);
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
        struct schema_column *columns = copy_columns(front, front->count + back->count);
        memcpy(columns + front->count, back->columns, back->count * sizeof *columns);
        last[0] = front;
        last[1] = back;
        last[2] = make_and_free(columns, front->count + back->count);
    }
    return last[2];
}

/* Reads leniently. The caller refuses what would not be spelled the same again. */
static struct schema_column read_column(struct text spelling, struct buffer *room)
{
    struct text escaped;
    text_split(&spelling, PERIOD_MARK, &escaped);
    struct buffer field = {0};
    percent_decode_append(&field, escaped);
    const struct schema_column column =
        schema_column_of(buffer_text(&field), period_of_word(spelling), room);
    buffer_free(&field);
    return column;
}

const struct schema *schema_parse(struct text spelling)
{
    const size_t count = text_count(spelling, ',') + 1;
    struct schema_column *columns = copy_columns(NULL, count);
    struct buffer *rooms = memory_zeroed(count, sizeof *rooms);
    struct text rest = spelling;
    for (size_t i = 0; i < count; i++) {
        struct text one;
        text_split(&rest, ',', &one);
        columns[i] = read_column(one, &rooms[i]);
    }
    const struct schema *schema = make_and_free(columns, count);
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

static bool is_settled(const struct schema_column *column)
{
    return column->period || column->held & 1U << PERIOD_NONE;
}

bool schema_is_settled(const struct schema *schema)
{
    for (size_t i = 0; i < schema_count(schema); i++)
        if (!is_settled(&schema->columns[i]))
            return false;
    return true;
}

const struct schema *schema_observe(const struct schema *schema, struct text key)
{
    if (schema_is_settled(schema))
        return schema;
    struct schema_column *changed = NULL;
    for (size_t i = 0; key.size && i < schema->count; i++) {
        const struct schema_column *column = &schema->columns[i];
        struct text value;
        text_split(&key, '\t', &value);
        if (is_settled(column) || text_is_dash(value))
            continue;
        int64_t ordinal;
        const unsigned kind = 1U << period_read(value, &ordinal);
        if (column->held & kind)
            continue;
        if (!changed)
            changed = copy_columns(schema, schema->count);
        changed[i].held |= kind;
    }
    return changed ? make_and_free(changed, schema->count) : schema;
}

static bool holds_only(const struct schema_column *column, enum period period)
{
    return (column->held & ~(1U << period)) == 0;
}

/* `date` and `day` may both be what date:day is. */
static bool may_name(struct text name, const struct schema_column *column)
{
    return name.size == 0 || column->name.size == 0 || text_equal_caseless(name, column->name) ||
           (column->period && (period_of_word(name) == column->period ||
                               text_equal_caseless(name, schema_field(column))));
}

static bool columns_agree(const struct schema_column *a, const struct schema_column *b)
{
    if (a->period && b->period)
        return a->period == b->period;
    const struct schema_column *made = a->period ? a : b;
    const struct schema_column *other = a->period ? b : a;
    return may_name(other->name, made) && (!made->period || holds_only(other, made->period));
}

/* The first keeps its name, unless the second knows more. */
static struct schema_column unite_columns(struct schema_column a, struct schema_column b)
{
    struct schema_column united = a.period || (a.name.size && !b.period) ? a : b;
    united.held = united.period ? 0 : a.held | b.held;
    return united;
}

/* Returns NULL if they do not agree. */
static const struct schema *unite(const struct schema *a, const struct schema *b)
{
    if (a->count != b->count)
        return NULL;
    for (size_t i = 0; i < a->count; i++)
        if (!columns_agree(&a->columns[i], &b->columns[i]))
            return NULL;
    struct schema_column *columns = copy_columns(NULL, a->count);
    for (size_t i = 0; i < a->count; i++)
        columns[i] = unite_columns(a->columns[i], b->columns[i]);
    return make_and_free(columns, a->count);
}

void schema_union_gain(struct schema_union *names, const struct schema *schema, struct text key)
{
    const struct schema *observed =
        schema_observe(schema == names->source ? names->observed : schema, key);
    if (!observed || observed == names->observed)
        return;
    names->source = schema;
    names->observed = observed;
    const struct schema *united = names->schema ? unite(names->schema, observed) : observed;
    if (united)
        names->schema = united;
    else if (!names->rival)
        names->rival = observed;
}

bool schema_union_check(const struct schema_union *names, struct error *error)
{
    const struct schema *sides[] = {names->schema, names->rival};
    if (!names->rival)
        return true;
    if (sides[0]->count != sides[1]->count)
        return error_set(error, "the number of key columns changes from %zu to %zu",
                         sides[0]->count, sides[1]->count);
    struct buffer labels[2] = {{0}};
    schema_append_labels(&labels[0], sides[0]);
    schema_append_labels(&labels[1], sides[1]);
    error_set(error, "the keys differ in their columns: %.400s against %.400s",
              buffer_string(&labels[0]), buffer_string(&labels[1]));
    buffer_free(&labels[0]);
    buffer_free(&labels[1]);
    for (size_t i = 0; i < sides[0]->count; i++) {
        const struct schema_column *a = &sides[0]->columns[i];
        const struct schema_column *b = &sides[1]->columns[i];
        if (columns_agree(a, b))
            continue;
        if (!a->period != !b->period && may_name((a->period ? b : a)->name, a->period ? a : b))
            error_set(error, "%s, and not all values of column %zu are %ss", error->message, i + 1,
                      period_word(a->period ? a->period : b->period));
        break;
    }
    return error_set(error, "%s; if that is meant, give --allow-mixed", error->message);
}

/* How well the shorter of the two suits the longer from `shift` on. */
enum fit {
    FIT_NOT_BY_VALUES,
    FIT_NOT_BY_NAMES,
    FIT_GOOD,
};

static size_t slot_at(const struct schema *slots, const struct schema *outer, size_t shift)
{
    return slots->count > outer->count ? shift : 0;
}

static enum fit fit_at(const struct schema *slots, const struct schema *outer, size_t shift)
{
    const size_t first = slot_at(slots, outer, shift);
    enum fit fit = FIT_GOOD;
    for (size_t i = 0; i < min_size(slots->count, outer->count); i++) {
        const struct schema_column *slot = &slots->columns[first + i];
        const struct schema_column *column = &outer->columns[shift - first + i];
        if (column->period && !holds_only(slot, column->period))
            return FIT_NOT_BY_VALUES;
        /* A date in a name that has fewer {} than the key is not taken for some other column. */
        if (!column->period && slots->count < outer->count && !slot->name.size &&
            slot->held & ~(1U << PERIOD_NONE | 1U << PERIOD_YEAR))
            return FIT_NOT_BY_VALUES;
        if (!may_name(slot->name, column))
            fit = FIT_NOT_BY_NAMES;
    }
    return fit;
}

static bool refuse_slots(const struct schema *slots, const struct schema *outer,
                         struct error *error)
{
    size_t i = 0;
    while (may_name(slots->columns[i].name, &outer->columns[i]))
        i++;
    return error_set(error, "{%s} stands for a column that is called '%s'",
                     escape_shown(slots->columns[i].name).string,
                     escape_shown(schema_label(outer, i)).string);
}

/* With more {} than columns the last place that fits is taken, since folders are put above. With
   fewer, some were spelled out, and names are given only if one place fits. */
static const struct schema *name_observed_slots(const struct schema *slots,
                                                const struct schema *outer)
{
    const size_t shared = min_size(slots->count, outer->count);
    size_t fitting = 0;
    size_t shift = 0;
    for (size_t i = 0; i <= slots->count + outer->count - 2 * shared; i++) {
        if (fit_at(slots, outer, i) == FIT_GOOD) {
            fitting++;
            shift = i;
        }
    }
    const size_t first = slot_at(slots, outer, shift);
    struct schema_column *columns = copy_columns(slots, slots->count);
    for (size_t i = 0; i < shared && fitting && (fitting == 1 || shared == outer->count); i++)
        columns[first + i] = unite_columns(outer->columns[shift - first + i], columns[first + i]);
    for (size_t i = 0; i < slots->count; i++)
        columns[i].held = 0;
    return make_and_free(columns, slots->count);
}

bool schema_name_slots(const struct schema *slots, const struct schema *outer, struct text key,
                       const struct schema **named, struct error *error)
{
    *named = slots;
    if (!slots || !outer)
        return true;
    slots = schema_observe(slots, key);
    if (slots->count == outer->count && fit_at(slots, outer, 0) == FIT_NOT_BY_NAMES)
        return refuse_slots(slots, outer, error);
    *named = name_observed_slots(slots, outer);
    return true;
}

static bool holds_periods(const struct schema_column *column, enum period period)
{
    return column->period == period || column->held == 1U << period;
}

bool schema_check_slots(const struct schema *slots, const struct schema *key, struct error *error)
{
    assert(schema_count(slots) <= schema_count(key));
    for (size_t i = 0; i < schema_count(slots); i++) {
        const struct text name = slots->columns[i].name;
        for (size_t j = 0; name.size && j < i; j++)
            if (text_equal_caseless(name, slots->columns[j].name))
                return error_set(error, "{%s} stands for two columns; give each its own name",
                                 escape_shown(name).string);

        /* Four digits elsewhere may be a port. */
        const enum period period = period_of_word(name);
        if (!period || period == PERIOD_YEAR || key->columns[i].name.size ||
            holds_only(&key->columns[i], period))
            continue;
        for (size_t j = 0; j < key->count; j++)
            if (holds_periods(&key->columns[j], period))
                return error_set(error,
                                 "{%s} stands for key column %zu, but the %ss are in column %zu",
                                 escape_shown(name).string, i + 1, period_word(period), j + 1);
    }
    return true;
}
