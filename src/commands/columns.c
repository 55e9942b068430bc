#include <config.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/slices.h"
#include "commands/commands.h"
#include "commands/format_guess.h"
#include "commands/input_session.h"
#include "files/input_list.h"
#include "record/column_list.h"
#include "record/field_list.h"
#include "report/report.h"
#include "terminal/message.h"

enum {
    /* A note stops listing names when they pass this many bytes. */
    NOTED_NAMES_SIZE = 200
};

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

/* Those of the envelope, whose message the format reads, and those in the inputs' names. */
static void append_outer_fields(struct buffer *fields, const struct format *envelope,
                                const struct input_list *inputs)
{
    struct buffer name = {0};
    for (size_t i = 0; envelope && i < envelope->field_name_count; i++) {
        name.size = 0;
        format_append_qualified(envelope, i, &name);
        if (strcmp(envelope->field_names[i], "message") != 0)
            field_list_append(fields, buffer_text(&name));
    }
    buffer_free(&name);
    for (size_t i = 0; i < inputs->field_count; i++)
        if (!is_listed(buffer_text(fields), text_of(inputs->fields[i])))
            field_list_append(fields, text_of(inputs->fields[i]));
}

/* Without -f, this asks for all fields. The request then points into the buffer. */
static bool choose_fields(struct record_request *request, const struct input_list *inputs,
                          struct buffer *fields, struct error *error)
{
    if (request->fields)
        return true;
    if (request->format->list_fields && !append_format_fields(fields, request, error))
        return false;
    if (request->regex && !append_groups(fields, request, error))
        return false;
    request->finds_fields =
        request->format->option ? !request->format->list_fields : !request->regex;
    if (fields->size || request->finds_fields)
        append_outer_fields(fields, request->envelope, inputs);
    request->fields = fields->size ? buffer_string(fields) : NULL;
    return true;
}

/* A column cannot have more different values than it has values. */
static struct estimate at_most(struct estimate estimate, uint64_t limit)
{
    estimate.count = estimate.count < limit ? estimate.count : limit;
    estimate.low = estimate.low < limit ? estimate.low : limit;
    estimate.high = estimate.high < limit ? estimate.high : limit;
    return estimate;
}

struct estimation {
    struct groups *groups;
    const struct column_list *columns;
    struct row *rows;
};

static void estimate_rows(void *context, struct slice slice)
{
    const struct estimation *estimation = context;
    const struct column_list *columns = estimation->columns;
    struct buffer key = {0};
    for (size_t i = slice.start; i < slice.end; i++) {
        key.size = 0;
        buffer_append(&key, columns->keys[i / columns->count]);
        buffer_append(&key, buffer_text(&columns->items[i % columns->count].key));
        const struct group *group = groups_find(estimation->groups, buffer_text(&key));
        estimation->rows[i].estimate =
            group ? at_most(estimate_sketch(&group->sketch), columns->filled[i])
                  : estimate_exact(0);
    }
    buffer_free(&key);
}

/* A row for each key and column. The labels point into the buffer. */
static struct row *make_rows(const struct input_session *session, const struct column_list *columns,
                             struct buffer *labels)
{
    const size_t count = columns->key_count * columns->count;
    struct row *rows = memory_zeroed(count, sizeof *rows);
    slices_run(estimate_rows, &(struct estimation){session->groups, columns, rows}, count,
               slices_count(count, session->options->threads));
    for (size_t i = 0; i < count; i++) {
        const struct text by = columns->keys[i / columns->count];
        const struct text label = buffer_text(&columns->items[i % columns->count].label);
        buffer_append(labels, by);
        buffer_append(labels, label);
        rows[i].label.size = by.size + label.size;
    }
    for (size_t i = 0, start = 0; i < count; start += rows[i++].label.size)
        rows[i].label.data = labels->data + start;
    return rows;
}

/* Twice the usual margin, so that hardly any true key is passed over. */
static bool may_be_key(struct estimate estimate, uint64_t filled)
{
    return !estimate.is_exact && estimate.high + (estimate.high - estimate.count) >= filled;
}

static void note_possible_keys(const struct column_list *columns, const struct row *rows)
{
    struct buffer names = {0};
    for (size_t column = 0; column < columns->count; column++) {
        bool is_possible = false;
        for (size_t i = column; i < columns->key_count * columns->count; i += columns->count)
            is_possible |= may_be_key(rows[i].estimate, columns->filled[i]);
        if (!is_possible)
            continue;
        if (names.size > NOTED_NAMES_SIZE) {
            buffer_append(&names, text_of(" and others"));
            break;
        }
        buffer_append(&names, text_of(names.size ? ", '" : "'"));
        buffer_append(&names, buffer_text(&columns->items[column].label));
        buffer_push(&names, '\'');
    }
    if (names.size)
        message_print("an estimate cannot tell whether values repeat in %s; --exact can",
                      buffer_string(&names));
    buffer_free(&names);
}

static bool report(const struct input_session *session, struct column_list *columns,
                   struct error *error)
{
    const bool has_keys = query_key_columns(&session->query) > 0;
    if (!column_list_gather(columns, has_keys, error))
        return false;
    struct buffer names = {0};
    struct buffer labels = {0};
    struct row *rows = make_rows(session, columns, &labels);
    struct table table = has_keys ? report_keyed_table(input_session_label_keys(session), &names)
                                  : (struct table){.label_name = "field"};
    table.has_fields = has_keys;
    table.rows = rows;
    table.row_count = columns->key_count * columns->count;
    table.extras = &(struct extra_column){"records", .values = columns->filled};
    table.extra_count = 1;
    table.marks_estimates = true;
    table.has_headings = isatty(STDOUT_FILENO);

    struct report_settings settings = session->options->report;
    settings.tells_exactness = true;
    const bool reported = report_table(&settings, &table, error);
    if (reported && !session->options->quiet)
        note_possible_keys(columns, rows);
    free(rows);
    buffer_free(&labels);
    buffer_free(&names);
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
        status = input_session_count(&session, error) && report(&session, columns, error) &&
                         input_session_conclude(&session, error)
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
    struct input_list inputs = {0};
    input_list_find(&inputs, options.operands, options.operand_count);
    enum status status = STATUS_FAILED;
    if (format_guess_apply(&options, &inputs, error))
        status = choose_fields(&options.request, &inputs, &fields, error)
                     ? count_columns(&options, error)
                     : STATUS_USAGE;
    input_list_free(&inputs);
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
    .examples = "  pfcli columns export.csv\n"
                "  pfcli columns -f client.ip,path --by ts:day events.jsonl\n"
                "  pfcli columns --log --where 'status=5*' access.log\n"
                "  pfcli columns --json -f user,client.ip events.jsonl\n",
    .notes = "Each row has a field's name, its number of distinct values, with ~ before an\n"
             "estimate, and the number of records that have a value in it. -f chooses fields,\n"
             "and each is counted by itself. With --by, the key comes before each row.\n"
             "Without a format, -d or a numbered field, the format that plainly fits is "
             "used.\n\n" INPUT_NOTES,
};
