#include <config.h>

#include "load/selection.h"

#include <assert.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

static bool read_term(struct key_term *term, const char *option, struct text spelling,
                      struct error *error)
{
    struct text column = spelling;
    struct text word;
    for (struct text rest = spelling; field_list_split(&rest, ':', &word);)
        column.size = spelling.size - rest.size - 1;
    term->period = period_of_word(text_trim(word));
    if (term->period && word.size == spelling.size) {
        term->namesake = memory_zeroed(1, sizeof *term->namesake);
        buffer_append(&term->namesake->term.name, text_trim(word));
        return true;
    }
    column = text_trim(term->period ? column : spelling);
    if (field_list_range(column, &term->columns))
        return true;
    term->columns = (struct range){0};
    const struct text modifiers = field_list_name(column, &term->name);
    const bool is_name = text_run_size(buffer_text(&term->name), "0123456789-") < term->name.size;
    if (modifiers.size) {
        buffer_push(&term->name, ':');
        buffer_append(&term->name, modifiers);
    }
    return is_name ||
           error_set(error,
                     "%s: give a key column's name or number, or minute, hour, day, week, month "
                     "or year, not '%s'",
                     option, escape_shown(spelling).string);
}

static struct key_term *new_term(struct selection *selection)
{
    selection->terms =
        memory_resize(selection->terms, selection->term_count + 1, sizeof *selection->terms);
    selection->terms[selection->term_count] = (struct key_term){0};
    return &selection->terms[selection->term_count++];
}

static bool parse_condition(struct key_term *term, struct text spelling, struct error *error)
{
    struct condition *condition = term->condition = memory_zeroed(1, sizeof *condition);
    struct text field;
    if (!condition_read(condition, spelling, &field, error) ||
        !read_term(term, "--where", field, error))
        return false;
    if (term->columns.first != term->columns.last)
        return error_set(error, "--where takes one column, not '%s'", escape_shown(field).string);
    struct key_namesake *namesake = term->namesake;
    if (!namesake)
        return !term->period || condition_expect_period(condition, term->period, spelling, error);
    namesake->is_needed =
        !condition_expect_period(condition, term->period, spelling, &namesake->complaint);
    namesake->term.condition = memory_zeroed(1, sizeof *condition);
    return condition_read(namesake->term.condition, spelling, &field, error);
}

static bool parse_keys(struct selection *selection, struct text list, struct error *error)
{
    bool is_open = false;
    size_t columns = 0;
    for (bool has_more = true; has_more;) {
        struct text spelling;
        has_more = field_list_split(&list, ',', &spelling);
        struct key_term *term = new_term(selection);
        if (!read_term(term, "--by", spelling, error))
            return false;
        is_open |= term->columns.last == RANGE_OPEN;
        columns += term->columns.last - term->columns.first + 1;
    }
    selection->key_columns = is_open ? 0 : columns;
    return true;
}

bool selection_parse(struct selection *selection, const struct record_request *request,
                     struct error *error)
{
    *selection = (struct selection){.condition_count = request->condition_count};
    bool valid = true;
    for (size_t i = 0; valid && i < request->condition_count; i++)
        valid = parse_condition(new_term(selection), text_of(request->conditions[i]), error);
    valid = valid && (!request->by || parse_keys(selection, text_of(request->by), error));
    if (!valid)
        selection_free(selection);
    return valid;
}

bool selection_is_plain(const struct selection *selection)
{
    uint32_t last = 0;
    for (size_t i = 0; i < selection->term_count; i++) {
        const struct key_term *term = &selection->terms[i];
        if (term->condition || term->period || term->columns.first != last + 1)
            return false;
        last = term->columns.last;
    }
    return true;
}

bool selection_is_at_fault(const struct selection *selection, struct error *error)
{
    for (size_t i = 0; i < selection->condition_count; i++) {
        const struct key_namesake *namesake = selection->terms[i].namesake;
        if (namesake && namesake->is_needed && !namesake->is_found) {
            *error = namesake->complaint;
            return true;
        }
    }
    return false;
}

static void free_term(struct key_term *term)
{
    condition_free(term->condition);
    buffer_free(&term->name);
}

void selection_free(struct selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++) {
        struct key_term *term = &selection->terms[i];
        free_term(term);
        if (term->namesake)
            free_term(&term->namesake->term);
        free(term->namesake);
    }
    free(selection->terms);
}

bool selection_coarsen(const struct key_term *term, struct text *value,
                       uint8_t name[PERIOD_NAME_MAX], struct error *error)
{
    if (!term->period)
        return true;
    const enum period held = period_of_name(*value);
    if (held == term->period || text_is_dash(*value))
        return true;
    const char *word = period_word(term->period);
    if (!held)
        return error_set(error, "'%s' is no period; name the column that holds them, as in 1:%s",
                         escape_shown(*value).string, word);
    if (!period_can_make(held, term->period))
        return error_set(error, "%ss cannot be grouped into %ss", period_word(held), word);
    *value = (struct text){name, period_coarsen(*value, term->period, name)};
    return true;
}

bool selection_passes(const struct key_term *term, struct text value, struct buffer *room)
{
    assert(term->condition);
    room->size = 0;
    escape_decode_append(room, value);
    buffer_padded(room);
    struct text values[BATCH_ROOM];
    bool verdicts[BATCH_ROOM];
    values[0] = buffer_text(room);
    KERNEL(condition_test)(term->condition, values, 1, verdicts);
    return verdicts[0];
}
