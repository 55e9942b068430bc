#include <config.h>

#include "load/key_picker.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

#define COLUMN_IN_NAME SIZE_MAX

static bool is_dash(struct text value)
{
    return text_equal(value, text_of("-"));
}

static void add_columns(struct key_picker *picker, struct text key, size_t count)
{
    if (picker->column_count + count > picker->column_capacity)
        picker->columns = memory_grow(picker->columns, &picker->column_capacity,
                                      picker->column_count + count, sizeof *picker->columns);
    for (size_t i = 1; i < count; i++)
        text_split(&key, '\t', &picker->columns[picker->column_count++]);
    if (count)
        picker->columns[picker->column_count++] = key;
}

/* The last column that can make the period, or else the last that holds any, or else 0. Four digits
   are often no year, so they yield to any other period. */
static size_t find_period_column(const struct key_picker *picker, enum period wanted)
{
    size_t found = 0;
    int best = 0;
    for (size_t i = 0; i < picker->column_count; i++) {
        int64_t ordinal;
        const enum period held = calendar_read_bucket(picker->columns[i], &ordinal);
        if (!held || (held == PERIOD_YEAR && wanted != PERIOD_YEAR))
            continue;
        const int merit = held == PERIOD_YEAR ? 1 : calendar_can_make(held, wanted) ? 3 : 2;
        if (merit >= best) {
            best = merit;
            found = i + 1;
        }
    }
    return found;
}

static bool has_dash(const struct key_picker *picker)
{
    for (size_t i = 0; i < picker->column_count; i++)
        if (is_dash(picker->columns[i]))
            return true;
    return false;
}

/* A file keeps to the column of its first dated key, so that a stray value in the shape of a date
   moves no sketch to another period. A key with a "-" may be that of records with no time. */
static bool find_period(struct key_picker *picker, const struct key_term *term, struct text *value,
                        struct error *error)
{
    size_t *column = &picker->period_columns[term - picker->selection->terms];
    if (!*column || (*column != COLUMN_IN_NAME && *column > picker->column_count))
        *column = find_period_column(picker, term->period);
    if (!*column && !has_dash(picker))
        *column = COLUMN_IN_NAME;
    if (*column && *column != COLUMN_IN_NAME)
        *value = picker->columns[*column - 1];
    else
        *value = *column || picker->file->period.size ? picker->file->period : text_of("-");
    return value->size ||
           error_set(error, "neither its keys nor its name hold a period that makes a %s",
                     selection_period_word(term->period));
}

static bool coarsen(struct text *value, enum period wanted, uint8_t name[BUCKET_NAME_MAX],
                    struct error *error)
{
    int64_t ordinal;
    const enum period held = calendar_read_bucket(*value, &ordinal);
    if (held == wanted || is_dash(*value))
        return true;
    const char *word = selection_period_word(wanted);
    if (!held)
        return error_set(error, "'%s' is no period; name the column that holds them, as in 1:%s",
                         escape_shown(*value).string, word);
    if (!calendar_can_make(held, wanted))
        return error_set(error, "%ss make no %ss", selection_period_word(held), word);
    *value = (struct text){name, calendar_coarsen(*value, wanted, name)};
    return true;
}

static bool passes(struct key_picker *picker, const struct condition *condition, struct text value)
{
    picker->value.size = 0;
    unescape_append(&picker->value, value);
    memset(buffer_reserve(&picker->value, TEXT_PADDING), 0, TEXT_PADDING);
    struct text values[BATCH_ROOM];
    bool verdicts[BATCH_ROOM];
    values[0] = buffer_text(&picker->value);
    KERNEL(condition_test)(condition, values, 1, verdicts);
    return verdicts[0];
}

static void append_column(struct buffer *key, struct text column)
{
    if (key->size)
        buffer_push(key, '\t');
    buffer_append(key, column);
}

/* Tests the term's value, or adds its values to the key and counts them. */
static enum pick apply(struct key_picker *picker, const struct key_term *term, size_t *made,
                       struct error *error)
{
    const bool is_open = term->columns.last == RANGE_OPEN;
    const size_t needed = is_open ? term->columns.first : term->columns.last;
    if (needed > picker->column_count) {
        if (picker->column_count)
            error_set(error, "there is no key column %zu, only %zu", needed, picker->column_count);
        else
            error_set(error, "it has no keys, and no period in its name");
        return PICK_FAILED;
    }
    const size_t last = is_open ? picker->column_count : needed;
    for (size_t number = term->columns.first; number <= last; number++) {
        struct text value = number ? picker->columns[number - 1] : (struct text){0};
        uint8_t name[BUCKET_NAME_MAX];
        if ((!number && !find_period(picker, term, &value, error)) ||
            (term->period && !coarsen(&value, term->period, name, error)))
            return PICK_FAILED;
        if (term->condition)
            return passes(picker, term->condition, value) ? PICK_KEPT : PICK_DROPPED;
        append_column(&picker->key, value);
        ++*made;
    }
    return PICK_KEPT;
}

static enum pick select_key(struct key_picker *picker, struct text own, size_t own_columns,
                            size_t *made, struct error *error)
{
    const struct selection *selection = picker->selection;
    const struct source_file *file = picker->file;
    if (!picker->period_columns)
        picker->period_columns = memory_zeroed(selection->term_count, sizeof(size_t));
    picker->column_count = 0;
    add_columns(picker, file->key, file->key_columns);
    add_columns(picker, own, own_columns);
    if (picker->column_count == 0 && file->period.size)
        add_columns(picker, file->period, 1);
    enum pick pick = PICK_KEPT;
    for (size_t i = 0; pick == PICK_KEPT && i < selection->term_count; i++)
        pick = apply(picker, &selection->terms[i], made, error);
    return pick;
}

enum pick key_picker_pick(struct key_picker *picker, struct text *key, size_t *key_columns,
                          struct error *error)
{
    picker->key.size = 0;
    size_t made = 0;
    if (selection_is_active(picker->selection)) {
        const enum pick pick = select_key(picker, *key, *key_columns, &made, error);
        if (pick != PICK_KEPT)
            return pick;
    }
    if (!made && picker->file && picker->file->key_columns) {
        append_column(&picker->key, picker->file->key);
        if (*key_columns)
            append_column(&picker->key, *key);
        made = picker->file->key_columns + *key_columns;
    }
    if (made) {
        *key = buffer_text(&picker->key);
        *key_columns = made;
    }
    return PICK_KEPT;
}

void key_picker_free(struct key_picker *picker)
{
    free(picker->columns);
    free(picker->period_columns);
    buffer_free(&picker->value);
    buffer_free(&picker->key);
}
