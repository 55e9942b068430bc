#include <config.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "commands/commands.h"
#include "commands/help_notes.h"
#include "commands/input_session.h"
#include "record/column_list.h"
#include "record/field_list.h"
#include "report/report.h"

static bool is_listed(struct text fields, struct text name)
{
    for (struct text field; fields.size;) {
        field_list_split(&fields, ',', &field);
        if (text_equal(field, name))
            return true;
    }
    return false;
}

static bool append_format_fields(struct buffer *fields, const struct record_request *request,
                                 struct error *error)
{
    struct buffer names = {0};
    const bool listed = request->format->list_fields(request, &names, error);
    struct text rest = buffer_text(&names);
    for (struct text name; text_split(&rest, '\0', &name);)
        field_list_append(fields, name);
    buffer_free(&names);
    return listed;
}

/* Beside a format's fields, only named groups are fields. */
static bool append_groups(struct buffer *fields, const struct record_request *request,
                          struct error *error)
{
    struct regex *regex = regex_compile(request->regex, error);
    if (!regex)
        return false;
    for (uint32_t group = 1; group <= regex_group_count(regex); group++) {
        char digits[16];
        snprintf(digits, sizeof digits, "%" PRIu32, group);
        const char *name = request->format->option ? regex_group_name(regex, group) : digits;
        if (name && !is_listed(buffer_text(fields), text_of(name)))
            field_list_append(fields, text_of(name));
    }
    regex_free(regex);
    return true;
}

/* Without -f, this asks for all fields. The request then points into the buffer. */
static bool choose_fields(struct record_request *request, struct buffer *fields,
                          struct error *error)
{
    if (request->fields)
        return true;
    if (request->format->list_fields && !append_format_fields(fields, request, error))
        return false;
    if (request->regex && !append_groups(fields, request, error))
        return false;
    request->finds_fields =
        request->format->option ? !request->format->list_fields : !request->regex;
    request->fields = fields->size ? buffer_string(fields) : NULL;
    return true;
}

static int compare_key_with_group(const void *key, const void *group)
{
    return text_compare(buffer_text(key), group_key(*(const struct group *const *)group));
}

/* A column cannot have more different values than it has values. */
static struct estimate at_most(struct estimate estimate, uint64_t limit)
{
    estimate.count = estimate.count < limit ? estimate.count : limit;
    estimate.low = estimate.low < limit ? estimate.low : limit;
    estimate.high = estimate.high < limit ? estimate.high : limit;
    return estimate;
}

static bool report(const struct input_session *session, const struct column_list *columns,
                   struct error *error)
{
    const struct group **groups = groups_sorted(session->groups);
    struct row *rows = memory_zeroed(columns->count, sizeof *rows);
    uint64_t *filled = memory_zeroed(columns->count, sizeof *filled);
    for (size_t i = 0; i < columns->count; i++) {
        const struct found_column *column = &columns->items[i];
        const struct group **group = bsearch(&column->key, groups, groups_count(session->groups),
                                             sizeof(struct group *), compare_key_with_group);
        filled[i] = column->filled;
        rows[i].label = buffer_text(&column->label);
        rows[i].estimate =
            group ? at_most(estimate_sketch(&(*group)->sketch), filled[i]) : estimate_exact(0);
    }
    const struct table table = {
        .label_name = "field",
        .rows = rows,
        .row_count = columns->count,
        .extras = &(struct extra_column){"records", .values = filled},
        .extra_count = 1,
        .marks_estimates = true,
    };
    const bool reported = report_table(&session->options->report, &table, error);
    free(filled);
    free(rows);
    free(groups);
    return reported;
}

static bool check_ranges(const struct query *query, struct error *error)
{
    return !query->has_open_range ||
           error_set(error, "-f: give the range an end, or leave out -f to count every field");
}

static enum status count_columns(const struct options *options, struct error *error)
{
    struct column_list *columns = options->request.columns;
    struct input_session session;
    enum status status = STATUS_USAGE;
    if (input_session_prepare(&session, options, error) && check_ranges(&session.query, error))
        status = input_session_count(&session, error) && column_list_gather(columns, error) &&
                         report(&session, columns, error)
                     ? STATUS_DONE
                     : STATUS_FAILED;
    input_session_free(&session);
    return status;
}

static enum status run(const struct options *given, struct error *error)
{
    struct column_list columns = {0};
    struct buffer fields = {0};
    struct options options = *given;
    options.request.columns = &columns;
    const enum status status = choose_fields(&options.request, &fields, error)
                                   ? count_columns(&options, error)
                                   : STATUS_USAGE;
    column_list_free(&columns);
    buffer_free(&fields);
    return status;
}

const struct command columns_command = {
    .name = "columns",
    .id = COMMAND_COLUMNS,
    .run = run,
    .operands = "[FILE...]",
    .summary = "Count the distinct values of every field.",
    .examples = "  pfcli columns --csv export.csv\n"
                "  pfcli columns --log --where 'status=5*' access.log\n"
                "  pfcli columns --json -f user,client.ip events.jsonl\n",
    .notes = "Each row has a field's name, its number of distinct values, with ~ before an\n"
             "estimate, and the number of records that have a value in it. -f chooses fields,\n"
             "and each is counted by itself.\n\n" INPUT_NOTES,
};
