#include <config.h>

#include "load/key_picker.h"

#include <assert.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

/* Suggests the slotted name: a/{}/{}.hyll for a/b/c.hyll, if two columns are in the name. */
static bool refuse_outer_name(const struct key_picker *picker, const char *column,
                              struct error *error)
{
    const char *name = picker->file->name;
    const char *base = strrchr(name, '/');
    const char *suffix = strrchr(base ? base : name, '.');
    size_t size = strlen(name);
    for (size_t parts = picker->outer->count; size; size--)
        if (name[size - 1] == '/' && --parts == 0)
            break;
    struct buffer form = {0};
    buffer_append(&form, (struct text){(const uint8_t *)name, size});
    for (size_t i = 0; i < picker->outer->count; i++)
        buffer_append(&form, text_of(i ? "/{}" : "{}"));
    buffer_append(&form, text_of(suffix ? suffix : ""));
    error_set(error,
              "the column '%s' lies in the files' names; give them with {} for each such column, "
              "as in '%s'",
              column, escape_shown(buffer_text(&form)).string);
    buffer_free(&form);
    return false;
}

static bool refuse_name(struct key_picker *picker, const struct schema *schema,
                        const struct key_term *term, struct error *error)
{
    if (key_column_find_name(picker->outer, term))
        return refuse_outer_name(picker, escape_shown(buffer_text(&term->name)).string, error);
    picker->room.size = 0;
    schema_append_labels(&picker->room, schema);
    return error_set(error, "no key column is called '%s'; %s%.800s%s",
                     escape_shown(buffer_text(&term->name)).string,
                     schema ? "the columns are " : "it has no keys", buffer_string(&picker->room),
                     key_column_all_have_names(schema)
                         ? ""
                         : "; give a number, or name a {} as in '{site}.hyll'");
}

static void add_step(struct key_picker *picker, const struct key_term *term, size_t column)
{
    picker->steps = memory_grow(picker->steps, &picker->step_capacity, picker->step_count + 1,
                                sizeof *picker->steps);
    picker->steps[picker->step_count++] = (struct key_step){term, .column = column};
}

static bool plan_term(struct key_picker *picker, const struct schema *schema,
                      const struct key_term *term, struct error *error)
{
    if (term->namesake && key_column_has_namesake(schema, term)) {
        term->namesake->is_found = true;
        term = &term->namesake->term;
    } else if (term->namesake && term->namesake->is_needed) {
        *error = term->namesake->complaint;
        return false;
    }
    const size_t count = schema_count(schema);
    if (term->columns.first) {
        const bool is_open = term->columns.last == RANGE_OPEN;
        const size_t needed = is_open ? term->columns.first : term->columns.last;
        if (needed > count)
            return count ? error_set(error, "there is no key column %zu, only %zu", needed, count)
                         : error_set(error, "it has no keys; a period in its name goes by a word "
                                            "such as day, and other parts by {}");
        for (size_t column = term->columns.first; column <= (is_open ? count : needed); column++)
            add_step(picker, term, column);
        return true;
    }
    const size_t column = term->name.size ? key_column_find_name(schema, term)
                                          : key_column_find_period(schema, picker->file->period,
                                                                   term->period, count == 1);
    add_step(picker, term, column);
    if (column)
        return true;
    if (term->name.size)
        return refuse_name(picker, schema, term, error);
    return error_set(error, "neither its keys nor its name hold a period that makes a %s",
                     period_word(term->period));
}

/* What a step makes of its column. The name may be in the picker's room. */
static struct schema_column column_of(struct key_picker *picker, const struct schema *schema,
                                      const struct key_step *step)
{
    const enum period period = step->term->period;
    if (step->column == KEY_COLUMN_IN_NAME)
        return schema_column_of((struct text){0},
                                period ? period : period_of_name(picker->file->period),
                                &picker->room);
    assert(step->column > 0 && step->column <= schema_count(schema));
    const struct schema_column *column = &schema->columns[step->column - 1];
    const struct text field =
        period_of_word(column->name) ? (struct text){0} : schema_field(column);
    return period ? schema_column_of(field, period, &picker->room) : *column;
}

/* The columns that the steps make, with or without what the source is known to hold. */
static const struct schema *schema_of_steps(struct key_picker *picker, const struct schema *schema,
                                            bool is_observed)
{
    const struct schema *made = NULL;
    for (size_t i = picker->selection->condition_count; i < picker->step_count; i++) {
        struct schema_column column = column_of(picker, schema, &picker->steps[i]);
        column.held = is_observed ? column.held : 0;
        made = schema_concat(made, schema_make(&column, 1));
    }
    return made;
}

/* `of_rows` gives the rows their period. Marks the conditions on that period or a coarser one. */
static void mark_choices(struct key_picker *picker, const struct schema *schema,
                         const struct key_step *of_rows)
{
    struct schema_column column = column_of(picker, schema, of_rows);
    enum period rows = key_column_period(&column);
    if (rows && picker->time.at_period && period_can_make(rows, picker->time.at_period))
        rows = picker->time.at_period;
    for (size_t i = 0; i < picker->selection->condition_count; i++) {
        struct key_step *step = &picker->steps[i];
        column = column_of(picker, schema, step);
        step->chooses = rows && step->column == of_rows->column &&
                        period_can_make(rows, key_column_period(&column));
    }
}

/* Which of the columns that the steps make is the period. Unless one surely is, it is the one made
   from the source's column `period`: with --by site, a site that is always "-" is no period. */
static size_t find_period_of_steps(struct key_picker *picker, const struct schema *schema,
                                   size_t period)
{
    const struct schema *made = schema_of_steps(picker, schema, true);
    const size_t found = key_column_find_period(made, (struct text){0}, PERIOD_NONE, false);
    if (found && key_column_is_surely_period(&made->columns[found - 1]))
        return found;
    for (size_t column = schema_count(made); column; column--)
        if (picker->steps[picker->selection->condition_count + column - 1].column == period)
            return column;
    return 0;
}

static bool plan_steps(struct key_picker *picker, const struct schema *schema, struct error *error)
{
    static const struct key_term as_it_is;
    const struct selection *selection = picker->selection;
    const size_t conditions = selection->condition_count;
    const size_t count = schema_count(schema);
    picker->step_count = 0;
    bool takes_year = count == 1;
    for (size_t i = 0; i < selection->term_count; i++) {
        if (!plan_term(picker, schema, &selection->terms[i], error))
            return false;
        takes_year |= selection->terms[i].period == PERIOD_YEAR;
    }

    assert(picker->step_count >= conditions);
    const size_t period =
        key_column_find_period(schema, picker->file->period, PERIOD_NONE, takes_year);
    const bool has_by = selection_has_by(selection);
    if (!has_by && count && picker->time.in_series && period == KEY_COLUMN_IN_NAME)
        add_step(picker, &as_it_is, period);
    for (size_t column = 1; !has_by && column <= count; column++)
        add_step(picker, &as_it_is, column);

    picker->period_column = 0;
    if (picker->time.in_series) {
        picker->period_column = find_period_of_steps(picker, schema, period);
        if (!picker->period_column && has_by && period && picker->time.has_at) {
            add_step(picker, &as_it_is, period);
            picker->period_column = picker->step_count - conditions;
        }
    }
    if (picker->time.looks_back && picker->period_column)
        mark_choices(picker, schema, &picker->steps[conditions + picker->period_column - 1]);
    else if (picker->time.looks_back && period && !count)
        mark_choices(picker, schema, &(struct key_step){&as_it_is, .column = period});

    /* Conditions on the period may expire every key, so a likely year is not sure enough. */
    picker->filters_others = false;
    for (size_t i = 0; i < conditions; i++)
        picker->filters_others |=
            !picker->steps[i].term->period &&
            !key_column_is_surely_period(&schema->columns[picker->steps[i].column - 1]);
    const bool is_undecided = period && period != KEY_COLUMN_IN_NAME &&
                              key_column_has_only_dashes(&schema->columns[period - 1]);
    picker->undecided = is_undecided ? schema : NULL;
    picker->schema = schema_of_steps(picker, schema, false);
    return true;
}

/* Checks each {NAME} against the values, as when {day} stands for sites and the key has days. */
static bool check_slots(const struct source_file *file, const struct stream_item *item,
                        struct error *error)
{
    const struct schema *unnamed = schema_unnamed(file->key_columns);
    if (file->slots == unnamed)
        return true;
    const struct schema *outer =
        schema_count(item->outer) == file->key_columns ? item->outer : unnamed;
    return schema_check_slots(
        file->slots,
        schema_concat(schema_observe(outer, file->key), schema_observe(item->schema, item->key)),
        error);
}

bool key_picker_whole_schema(const struct source_file *file, const struct stream_item *item,
                             const struct schema **schema, struct error *error)
{
    if (!schema_name_slots(file->slots, item->outer, file->key, schema, error) ||
        !check_slots(file, item, error))
        return false;
    *schema = schema_concat(*schema, item->schema);
    return true;
}

struct text key_picker_whole_key(struct buffer *room, const struct source_file *file,
                                 const struct stream_item *item)
{
    if (!file->key_columns || !item->key_columns)
        return item->key_columns ? item->key : file->key;
    room->size = 0;
    buffer_append(room, file->key);
    buffer_push(room, '\t');
    buffer_append(room, item->key);
    return buffer_text(room);
}

/* Plans with the names that the survey found. If they do not suit this file, its own are used. */
static bool plan(struct key_picker *picker, const struct source_file *file,
                 const struct stream_item *item, struct text key, struct error *error)
{
    const struct schema *own;
    if (!key_picker_whole_schema(file, item, &own, error))
        return false;
    own = schema_observe(own, key);
    picker->file = file;
    picker->own = item->schema;
    picker->outer = item->outer;
    struct schema_union both = {.schema = picker->surveyed};
    schema_union_gain(&both, own, (struct text){0});
    const struct schema *schema = both.rival || !own ? own : both.schema;
    struct error ignored;
    if (plan_steps(picker, schema, error) || (schema != own && plan_steps(picker, own, &ignored)))
        return true;
    picker->file = NULL;
    return false;
}

/* The whole key's columns are those in the file's name, and then the stored ones. */
static struct text value_of(const struct source_file *file, const struct stream_item *item,
                            size_t column)
{
    if (column == KEY_COLUMN_IN_NAME)
        return file->period;
    return column <= file->key_columns ? key_column_value(file->key, column)
                                       : key_column_value(item->key, column - file->key_columns);
}

enum pick key_picker_pick(struct key_picker *picker, const struct source_file *file,
                          const struct stream_item *item, struct error *error)
{
    const bool is_planned =
        file == picker->file && item->schema == picker->own && item->outer == picker->outer;
    if (!is_planned || picker->undecided) {
        const struct text key = key_picker_whole_key(&picker->whole, file, item);
        if (!is_planned || schema_observe(picker->undecided, key) != picker->undecided) {
            if (!plan(picker, file, item, key, error))
                return PICK_FAILED;
            picker->is_news = true;
        }
    }
    picker->picked.size = 0;
    for (size_t i = 0; i < picker->step_count; i++) {
        const struct key_step *step = &picker->steps[i];
        struct text value = value_of(file, item, step->column);
        uint8_t name[PERIOD_NAME_MAX];
        if (!selection_coarsen(step->term, &value, name, error))
            return PICK_FAILED;
        if (!step->term->condition) {
            if (picker->picked.size)
                buffer_push(&picker->picked, '\t');
            buffer_append(&picker->picked, value);
        } else if (!step->chooses && !selection_passes(step->term, value, &picker->room)) {
            return PICK_DROPPED;
        }
    }
    picker->key = buffer_text(&picker->picked);
    const struct schema *observed = schema_observe(picker->schema, picker->key);
    picker->is_news |= observed != picker->schema;
    picker->schema = observed;
    return PICK_KEPT;
}

void key_picker_free(struct key_picker *picker)
{
    free(picker->steps);
    buffer_free(&picker->whole);
    buffer_free(&picker->picked);
    buffer_free(&picker->room);
}
