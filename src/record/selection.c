#include <config.h>

#include "record/selection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "record/field_list.h"

static const char *const log_names[LOG_FIELD_COUNT] = {
    [LOG_VHOST] = "vhost",         [LOG_IP] = "ip",
    [LOG_USER] = "user",           [LOG_TIME] = "time",
    [LOG_METHOD] = "method",       [LOG_URL] = "url",
    [LOG_PATH] = "path",           [LOG_STATUS] = "status",
    [LOG_REFERER] = "referer",     [LOG_AGENT] = "agent",
    [LOG_FORWARDED] = "forwarded",
};

/* Returns field_count if there is none. */
static uint32_t find_field(const struct selection *selection, struct text name)
{
    uint32_t index = 0;
    for (; index < selection->field_count; index++) {
        const struct text known = buffer_text(&selection->fields[index].name);
        if (selection->format == RECORD_JSON ? text_equal(known, name)
                                             : text_equal_caseless(known, name))
            break;
    }
    return index;
}

static uint32_t find_or_add_field(struct selection *selection, struct text name)
{
    const uint32_t index = find_field(selection, name);
    if (index == selection->field_count) {
        selection->fields =
            memory_resize(selection->fields, ++selection->field_count, sizeof *selection->fields);
        selection->fields[index] = (struct field){0};
        buffer_append(&selection->fields[index].name, name);
    }
    return index;
}

static bool add_term(struct selection *selection, struct terms *terms, struct term term,
                     struct error *error)
{
    if (terms->count == TERM_MAX)
        return error_set(error, "a list may have %d fields at most", TERM_MAX);
    terms->items = memory_resize(terms->items, terms->count + 1, sizeof term);
    terms->items[terms->count++] = term;
    selection->fields[term.field].is_used = true;
    return true;
}

static bool add_log_term(struct selection *selection, struct terms *terms, struct text name,
                         enum period period, struct error *error)
{
    struct term term = {find_field(selection, name), period};
    if (period == PERIOD_NONE && field_list_period(name) != PERIOD_NONE)
        term = (struct term){LOG_TIME, field_list_period(name)};
    if (term.field < LOG_FIELD_COUNT)
        return add_term(selection, terms, term, error);

    error_set(error, "an access log has no field '%s'; it has", escape_shown(name).string);
    for (size_t i = 0; i < LOG_FIELD_COUNT; i++)
        error_set(error, "%s %s,", error->message, log_names[i]);
    return error_set(error, "%s hour, day, week and month", error->message);
}

static bool add_open_range(struct selection *selection, struct terms *terms, uint32_t first,
                           struct text name, enum period period, struct error *error)
{
    if (selection->format != RECORD_DELIMITED || terms != &selection->element ||
        selection->has_open_range || period != PERIOD_NONE)
        return error_set(error,
                         "give '%s' an end: only -f takes an open range, once, and not with --csv",
                         escape_shown(name).string);
    selection->has_open_range = true;
    selection->open_range = (struct column){first - 1, find_or_add_field(selection, name)};
    return add_term(selection, terms, (struct term){selection->open_range.field, period}, error);
}

static uint32_t find_or_add_column(struct selection *selection, uint32_t number)
{
    char name[16];
    snprintf(name, sizeof name, "%" PRIu32, number);
    const uint32_t field = find_or_add_field(selection, text_of(name));
    if (!selection->fields[field].is_used) {
        selection->columns = memory_resize(selection->columns, selection->column_count + 1,
                                           sizeof *selection->columns);
        selection->columns[selection->column_count++] = (struct column){number - 1, field};
    }
    return field;
}

static bool add_numbered_terms(struct selection *selection, struct terms *terms, struct text name,
                               enum period period, struct error *error)
{
    struct range range;
    if (!field_list_range(name, &range))
        return error_set(error, "'%s' is not a field number from 1, or a range; %s",
                         escape_shown(name).string,
                         selection->format == RECORD_CSV ? "with --no-header there are no names"
                                                         : "names need --log, --csv or --json");
    if (range.last == RANGE_OPEN)
        return add_open_range(selection, terms, range.first, name, period, error);
    for (uint32_t number = range.first; number <= range.last; number++)
        if (!add_term(selection, terms,
                      (struct term){find_or_add_column(selection, number), period}, error))
            return false;
    return true;
}

static bool check_json_path(const struct selection *selection, struct text path,
                            struct error *error)
{
    size_t depth = 1;
    for (size_t i = 0; i < path.size; i++)
        depth += path.data[i] == '.';
    return (depth <= JSON_DEPTH_MAX && selection->field_count <= JSON_PATH_MAX) ||
           error_set(error, "--json takes up to %d paths, each up to %d keys deep", JSON_PATH_MAX,
                     JSON_DEPTH_MAX);
}

static bool add_named(struct selection *selection, struct terms *terms, struct text name,
                      enum period period, struct error *error)
{
    if (name.size == 0)
        return error_set(error, "a field's name is empty");
    if (selection->format == RECORD_LOG)
        return add_log_term(selection, terms, name, period, error);
    if (selection->is_numbered)
        return add_numbered_terms(selection, terms, name, period, error);
    const struct term term = {find_or_add_field(selection, name), period};
    return (selection->format != RECORD_JSON || check_json_path(selection, name, error)) &&
           add_term(selection, terms, term, error);
}

static bool parse_list(struct selection *selection, struct terms *terms, const char *option,
                       struct text list, struct error *error)
{
    struct buffer name = {0};
    bool valid = true;
    for (bool has_more = true; valid && has_more;) {
        struct text spelling;
        has_more = field_list_split(&list, ',', &spelling);
        const enum period period = field_list_name(spelling, &name);
        valid = add_named(selection, terms, buffer_text(&name), period, error);
    }
    buffer_free(&name);
    return valid || error_set(error, "%s: %s", option, error->message);
}

static bool parse_condition(struct selection *selection, const char *spelling, struct error *error)
{
    struct text pattern = text_of(spelling);
    struct text field;
    const bool has_sign = field_list_split(&pattern, '=', &field);
    const bool is_negated = field.size && field.data[field.size - 1] == '!';
    field.size -= is_negated;
    if (pattern.size && pattern.data[0] == '=')
        return error_set(error, "--where takes = or !=, not ==; a glob that starts with = needs a "
                                "backslash before it");

    struct terms terms = {0};
    bool valid = !has_sign || parse_list(selection, &terms, "--where", field, error);
    if (valid && terms.count == 1)
        selection->conditions[selection->condition_count++] =
            (struct condition){terms.items[0], glob_compile(pattern), is_negated};
    else if (valid)
        valid = error_set(error, "--where takes FIELD=GLOB or FIELD!=GLOB, not '%s'",
                          escape_shown(text_of(spelling)).string);
    free(terms.items);
    return valid;
}

static bool parse_delimiter(struct selection *selection, const char *spelling, struct error *error)
{
    if (selection->format == RECORD_LOG || selection->format == RECORD_JSON)
        return error_set(error, "-d has no meaning with --log or --json");
    if (selection->field_count == 0)
        return error_set(error, "-d needs fields to choose: give -f");
    const bool is_tab = strcmp(spelling, "\\t") == 0;
    const uint8_t delimiter = is_tab ? '\t' : (uint8_t)spelling[0];
    if (!is_tab && strlen(spelling) != 1)
        return error_set(error, "-d takes one byte, or \\t, not '%s'",
                         escape_shown(text_of(spelling)).string);
    if (delimiter == line_terminator(selection->line_rule) ||
        (selection->line_rule == LINES_TEXT && is_line_end(delimiter)) ||
        (selection->format == RECORD_CSV && delimiter == '"'))
        return error_set(error, "-d cannot be a line end, or the quote of CSV");
    selection->has_delimiter = true;
    selection->delimiter = delimiter;
    return true;
}

static int compare_columns(const void *a, const void *b)
{
    const uint32_t first = ((const struct column *)a)->index;
    const uint32_t second = ((const struct column *)b)->index;
    return (first > second) - (first < second);
}

void columns_sort(struct column *columns, size_t count)
{
    if (count > 1)
        qsort(columns, count, sizeof *columns, compare_columns);
}

bool selection_parse(struct selection *selection, const struct record_request *request,
                     struct error *error)
{
    const enum record_format format = request->format;
    *selection = (struct selection){
        .format = format,
        .line_rule = request->line_rule,
        .is_numbered = format == RECORD_DELIMITED || request->no_header,
        .has_skipped_lines = request->has_skipped_lines,
        .skipped_lines = request->skipped_lines,
        .strict = request->strict,
        .conditions = memory_zeroed(request->condition_count, sizeof *selection->conditions),
    };
    for (size_t i = 0; format == RECORD_LOG && i < LOG_FIELD_COUNT; i++)
        find_or_add_field(selection, text_of(log_names[i]));

    const char *fields = !request->fields && format == RECORD_LOG ? "ip" : request->fields;
    if (!fields && format != RECORD_DELIMITED)
        return error_set(error, "--%s needs -f, to say what to count",
                         format == RECORD_CSV ? "csv" : "json");
    if (format == RECORD_CSV && request->line_rule != LINES_TEXT)
        return error_set(error, "--csv has line rules of its own, and excludes --raw and -z");
    if (fields && !parse_list(selection, &selection->element, "-f", text_of(fields), error))
        return false;
    if (request->by && !parse_list(selection, &selection->key, "--by", text_of(request->by), error))
        return false;
    for (size_t i = 0; i < request->condition_count; i++)
        if (!parse_condition(selection, request->conditions[i], error))
            return false;
    columns_sort(selection->columns, selection->column_count);
    return !request->delimiter || parse_delimiter(selection, request->delimiter, error);
}

void selection_free(struct selection *selection)
{
    for (size_t i = 0; i < selection->field_count; i++)
        buffer_free(&selection->fields[i].name);
    for (size_t i = 0; i < selection->condition_count; i++)
        glob_free(&selection->conditions[i].glob);
    free(selection->fields);
    free(selection->columns);
    free(selection->element.items);
    free(selection->key.items);
    free(selection->conditions);
}
