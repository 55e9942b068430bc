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
#include "table/key_order.h"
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

/* A row for each key and column. Without --by there is one key, which is empty. */
struct profile {
    struct groups *groups;
    const struct column_list *columns;
    const struct group **keys; /* NULL without --by */
    size_t row_count;
    struct row *rows;
    uint64_t *filled; /* by row, the records that have a value */
    struct buffer labels;
};

static struct text key_of_row(const struct profile *profile, size_t row)
{
    return profile->keys ? group_key(profile->keys[row / profile->columns->count]) : text_of("");
}

static const struct found_column *column_of_row(const struct profile *profile, size_t row)
{
    return &profile->columns->items[row % profile->columns->count];
}

/* Returns how many there are. ingest/column_buffer.h says which groups stand for keys. */
static size_t list_keys(struct profile *profile, unsigned threads)
{
    const size_t group_count = groups_count(profile->groups);
    const struct group **keys = groups_list(profile->groups);
    size_t count = 0;
    for (size_t i = 0; i < group_count; i++)
        if (keys[i]->number == 0)
            keys[count++] = keys[i];
    profile->keys = memory_resize(keys, count + 1, sizeof(struct group *));
    key_order_sort(profile->keys, count, threads);
    return count;
}

static void estimate_rows(void *context, struct slice slice)
{
    const struct profile *profile = context;
    struct buffer key = {0};
    for (size_t i = slice.start; i < slice.end; i++) {
        const struct found_column *column = column_of_row(profile, i);
        key.size = 0;
        buffer_append(&key, key_of_row(profile, i));
        buffer_append(&key, buffer_text(&column->key));
        const struct group *group = groups_find(profile->groups, buffer_text(&key));
        profile->filled[i] = profile->keys && group ? group->number : column->filled;
        profile->rows[i].estimate =
            group ? at_most(estimate_sketch(&group->sketch), profile->filled[i])
                  : estimate_exact(0);
    }
    buffer_free(&key);
}

static void make_rows(struct profile *profile, bool has_keys, unsigned threads)
{
    const size_t key_count = has_keys ? list_keys(profile, threads) : 1;
    const size_t column_count = profile->columns->count;
    struct row *rows = profile->rows = memory_zeroed(key_count, column_count * sizeof *rows);
    const size_t count = profile->row_count = key_count * column_count;
    profile->filled = memory_zeroed(count, sizeof *profile->filled);
    slices_run(estimate_rows, profile, count, slices_count(count, threads));
    for (size_t i = 0; i < count; i++) {
        const struct text key = key_of_row(profile, i);
        const struct text label = buffer_text(&column_of_row(profile, i)->label);
        buffer_append(&profile->labels, key);
        buffer_append(&profile->labels, label);
        rows[i].label.size = key.size + label.size;
    }
    for (size_t i = 0, start = 0; i < count; start += rows[i++].label.size)
        rows[i].label.data = profile->labels.data + start;
}

static void free_profile(struct profile *profile)
{
    free(profile->keys);
    free(profile->rows);
    free(profile->filled);
    buffer_free(&profile->labels);
}

/* Twice the usual margin, so that hardly any true key is passed over. */
static bool may_be_key(struct estimate estimate, uint64_t filled)
{
    return !estimate.is_exact && estimate.high + (estimate.high - estimate.count) >= filled;
}

static void note_possible_keys(const struct profile *profile)
{
    const struct column_list *columns = profile->columns;
    struct buffer names = {0};
    for (size_t column = 0; column < columns->count; column++) {
        bool is_possible = false;
        for (size_t i = column; i < profile->row_count; i += columns->count)
            is_possible |= may_be_key(profile->rows[i].estimate, profile->filled[i]);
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
    if (!column_list_gather(columns, error))
        return false;
    struct buffer names = {0};
    struct profile profile = {.groups = session->groups, .columns = columns};
    make_rows(&profile, has_keys, session->options->threads);
    struct table table = has_keys ? report_keyed_table(input_session_label_keys(session), &names)
                                  : (struct table){.label_name = "field"};
    table.has_fields = has_keys;
    table.rows = profile.rows;
    table.row_count = profile.row_count;
    table.extras = &(struct extra_column){"records", .values = profile.filled};
    table.extra_count = 1;
    table.marks_estimates = true;
    table.has_headings = isatty(STDOUT_FILENO);

    struct report_settings settings = session->options->report;
    settings.tells_exactness = true;
    const bool reported = report_table(&settings, &table, error);
    if (reported && !session->options->quiet)
        note_possible_keys(&profile);
    free_profile(&profile);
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
