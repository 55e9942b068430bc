#include <config.h>

#include "record/format.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "record/query.h"

/* A line may fit another preset of the format than the one that was asked for. */
static bool fits_as_asked(const struct record_request *request, struct text line)
{
    const struct format *format = request->format;
    return format->fits && format->fits(line) &&
           (!format->argument || text_equal_caseless(text_of(format->fitting_argument(line)),
                                                     text_of(request->format_argument)));
}

struct format_advice format_advise(const struct record_request *request, struct text text)
{
    struct format_advice advice = {0};
    struct text line = {text.data, 0};
    while (line.size < text.size && !is_line_end(text.data[line.size]))
        line.size++;
    line = text_trim(line);
    if (line.size == 0 || fits_as_asked(request, line))
        return advice;
    for (size_t i = 0; i < request->known_format_count && !advice.string[0]; i++) {
        const struct format *other = request->known_formats[i];
        if (!other->fits || !other->fits(line))
            continue;
        snprintf(advice.string, sizeof advice.string, "; it looks like a job for --%s%s%s",
                 other->option, other->argument ? "=" : "",
                 other->argument ? other->fitting_argument(line) : "");
        advice.is_for_lookalike = other == request->format->lookalike;
    }
    return advice;
}

size_t format_find_field(const struct format *format, struct text name)
{
    size_t field = 0;
    while (field < format->field_name_count &&
           !text_equal_caseless(name, text_of(format->field_names[field])))
        field++;
    return field;
}

size_t format_find_qualified(const struct format *format, struct text name)
{
    struct text option;
    return text_split(&name, '.', &option) && text_equal_caseless(option, text_of(format->option))
               ? format_find_field(format, name)
               : format->field_name_count;
}

void format_append_qualified(const struct format *format, size_t field, struct buffer *name)
{
    buffer_append(name, text_of(format->option));
    buffer_push(name, '.');
    buffer_append(name, text_of(format->field_names[field]));
}

static bool refuse_field(const struct format *format, const struct field *field,
                         struct error *error)
{
    const struct text name = buffer_text(&field->name);
    error_set(error, "%s: %s has no field '%s'; it has", field->option, format->noun,
              escape_shown(name).string);
    for (size_t i = 0; i < format->field_name_count; i++)
        error_set(error, "%s %s,", error->message, format->field_names[i]);
    return error_set(error, "%s %s%s", error->message, format->more_fields,
                     modifier_advise(name).string);
}

bool format_prepare_fixed(void *plan, const struct query *query, struct error *error)
{
    struct fixed_plan *fixed = plan;
    const struct format *format = query->format;
    assert(format->field_name_count <= FIXED_FIELDS_MAX);
    for (size_t slot = 0; slot < query->field_count; slot++) {
        const size_t field = format_find_field(format, query_field_name(query, slot));
        if (field == format->field_name_count)
            return refuse_field(format, &query->fields[slot], error);
        fixed->used |= 1U << field;
        fixed->slots[field] = (uint8_t)slot;
    }
    return true;
}

bool format_list_fixed(const struct record_request *request, struct buffer *names,
                       struct error *error)
{
    (void)error;
    for (size_t i = 0; i < request->format->field_name_count; i++) {
        buffer_append(names, text_of(request->format->field_names[i]));
        buffer_push(names, '\0');
    }
    return true;
}

void *format_state_new(struct format_state kind)
{
    return memory_zeroed(1, kind.size);
}

void format_state_free(struct format_state kind, void *state)
{
    if (state && kind.release)
        kind.release(state);
    free(state);
}
