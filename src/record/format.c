#include <config.h>

#include "record/format.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "record/request.h"

struct format_advice format_advise(const struct record_request *request, struct text text)
{
    struct format_advice advice = {""};
    struct text line = {text.data, 0};
    while (line.size < text.size && !is_line_end(text.data[line.size]))
        line.size++;
    line = text_trim(line);
    if (line.size == 0 || (request->format->fits && request->format->fits(line)))
        return advice;
    for (size_t i = 0; i < request->known_format_count && !advice.string[0]; i++) {
        const struct format *other = request->known_formats[i];
        if (other->fits && other->fits(line))
            snprintf(advice.string, sizeof advice.string, "; it looks like a job for --%s%s%s",
                     other->option, other->argument ? "=" : "",
                     other->argument ? other->fitting_argument(line) : "");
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
