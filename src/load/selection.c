#include <config.h>

#include "load/selection.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

const char *selection_period_word(enum period period)
{
    static const char *const words[] = {
        [PERIOD_MINUTE] = "minute", [PERIOD_HOUR] = "hour",   [PERIOD_DAY] = "day",
        [PERIOD_WEEK] = "week",     [PERIOD_MONTH] = "month", [PERIOD_YEAR] = "year",
    };
    return words[period];
}

static bool read_period(struct text word, enum period *period)
{
    for (*period = PERIOD_YEAR; *period >= PERIOD_MINUTE; --*period)
        if (text_equal_caseless(text_trim(word), text_of(selection_period_word(*period))))
            return true;
    *period = PERIOD_NONE;
    return false;
}

static bool read_term(struct key_term *term, const char *option, struct text spelling,
                      struct error *error)
{
    struct text word = spelling;
    struct text number;
    const bool has_word = field_list_split(&word, ':', &number);
    return read_period(spelling, &term->period) ||
           (field_list_range(text_trim(number), &term->columns) &&
            (!has_word || read_period(word, &term->period))) ||
           error_set(error,
                     "%s: stored keys have no names, so give a column's number, or minute, hour, "
                     "day, week, month or year, not '%s'",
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
    return !term->period || condition_expect_period(condition, term->period, spelling, error);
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
    *selection = (struct selection){0};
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

void selection_free(struct selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++)
        condition_free(selection->terms[i].condition);
    free(selection->terms);
}
