/* --container: the envelope of Docker's json-file driver, and that of Kubernetes (CRI). */
#include <config.h>

#include "formats/container/parts.h"

#include "formats/kernels.h"
#include "formats/table.h"

static const char *const field_names[CONTAINER_FIELD_COUNT] = {
    [CONTAINER_TIME] = "time",
    [CONTAINER_STREAM] = "stream",
};

static struct boundaries open_input(void *input, const struct query *query)
{
    (void)query;
    return (struct boundaries){.context = input, .hold_parts = container_hold_parts};
}

/* Whether a runtime wrote the line, and not a collector that added to it. The part's texts are
   not kept. */
static bool is_from_runtime(struct text line, struct container_part *part)
{
    if (line.size == 0 ||
        !(is_digit(line.data[0]) || line.data[0] == '{' || line.data[0] == BOM_LEAD))
        return false;
    /* Each chunk's first line comes here, and a long one may be most of the chunk. */
    if (line.data[0] == '{' && !memmem(line.data, line.size, "\"stream\"", strlen("\"stream\"")))
        return false;
    struct buffer padded = {0};
    buffer_append(&padded, line);
    buffer_push(&padded, '\n');
    uint8_t *room = buffer_reserve(&padded, line.size + (size_t)2 * TEXT_PADDING) + TEXT_PADDING;
    const bool is_part =
        KERNEL(container_read_part)((struct text){padded.data, line.size}, room, part);
    buffer_free(&padded);
    return is_part && part->time.size && !part->has_other_members;
}

static bool fits(struct text line)
{
    struct container_part part;
    return is_from_runtime(line, &part);
}

static bool asks_only_for_dockers_members(const struct query *query)
{
    for (size_t field = 0; field < query->field_count; field++) {
        struct text path = query_field_name(query, field);
        struct text name;
        text_take_prefix(&path, ".");
        text_split(&path, '.', &name);
        if (!text_equal(name, text_of("log")) && !text_equal(name, text_of("stream")) &&
            !text_equal(name, text_of("time")) && !text_equal(name, text_of("attrs")))
            return false;
    }
    return true;
}

/* --log looks for the words before the time, and --logfmt for its keys, so they get past CRI's
   prefix, unless it is taken for the host. A --log-format may spell the prefix out. */
static bool gets_past_prefix(const struct query *query)
{
    const struct format *format = query->outermost;
    for (size_t field = 0; format == &format_log && field < query->field_count; field++)
        if (text_equal_caseless(query_field_name(query, field), text_of("vhost")))
            return false;
    return format == &format_log || format == &format_logfmt || format == &format_log_format;
}

/* Plain text and tables are never refused: the user may have counted the prefix's columns. */
static bool check_missing(const struct query *query, struct text text, struct error *error)
{
    const struct format *format = query->outermost;
    if (format == &format_delimited || format == &format_csv || format == &format_tsv)
        return true;
    struct text rest = text;
    struct text line;
    struct container_part part;
    text_split(&rest, '\n', &line);
    if (!is_from_runtime(line, &part))
        return true;
    if (part.is_docker)
        return (format == &format_json && asks_only_for_dockers_members(query)) ||
               error_set(error, "it is Docker's log of a container; add --container");
    if (!gets_past_prefix(query))
        return error_set(error, "it is a container's log, with CRI's prefix; add --container");
    return !KERNEL(container_has_cri_parts)(text) ||
           error_set(error, "it is a container's log, with messages in parts; add --container");
}

const struct format format_container = {
    .option = "container",
    .help = "unwrap the log files of Docker and Kubernetes",
    .traits = FORMAT_HAS_OWN_LINES,
    .time_field = "time",
    .filler = "\r",
    .field_names = field_names,
    .field_name_count = CONTAINER_FIELD_COUNT,
    .input = {sizeof(struct container_held), container_held_free},
    .thread = {sizeof(struct container_held), container_held_free},
    .fits = fits,
    .check_missing = check_missing,
    .open_input = open_input,
    .unwrap = container_unwrap,
};
