#include <config.h>

#include "formats/w3c/directives.h"

#include <assert.h>

#include "lines/rules.h"

static bool take_label(struct text *line, const char *prefix)
{
    if (!text_starts_caseless(*line, prefix))
        return false;
    *line = text_trim(text_after(*line, strlen(prefix)));
    return true;
}

static bool read_directive(struct w3c_directives *directives, struct text line)
{
    if (take_label(&line, "#Fields:")) {
        directives->names.size = 0;
        buffer_append(&directives->names, text_first(line, W3C_NAMES_SIZE_MAX + 1));
        directives->awaits_fields = false;
    } else if (take_label(&line, "#Version:") || take_label(&line, "#Software:")) {
        /* After a #Fields: line, either starts another log, which is in UTC until it says not. */
        if (directives->names.size && !directives->awaits_fields)
            directives->is_local_time = false;
        directives->awaits_fields = true;
    } else if (take_label(&line, "#Time Format:")) {
        directives->is_local_time = take_label(&line, "Local");
    } else {
        return false;
    }
    return true;
}

/* Files that were joined keep their byte-order marks. */
static bool starts_line(struct text lines, size_t at)
{
    while (at >= BOM_SIZE && starts_with_bom(lines.data + at - BOM_SIZE))
        at -= BOM_SIZE;
    return at == 0 || is_line_end(lines.data[at - 1]);
}

bool w3c_directives_read(struct w3c_directives *directives, struct text lines)
{
    bool has_found = false;
    struct text rest = lines;
    for (struct text passed; text_split(&rest, '#', &passed);) {
        const size_t start = lines.size - rest.size - 1;
        if (!starts_line(lines, start))
            continue;
        size_t end = start;
        while (end < lines.size && !is_line_end(lines.data[end]))
            end++;
        has_found |= read_directive(directives, (struct text){lines.data + start, end - start});
        rest = text_after(lines, end);
    }
    return has_found;
}

void w3c_directives_describe(void *context, struct text text, struct buffer *notes)
{
    struct w3c_directives *directives = context;
    buffer_push(notes, directives->is_local_time);
    buffer_push(notes, directives->awaits_fields);
    buffer_append(notes, buffer_text(&directives->names));
    w3c_directives_read(directives, text);
}

void w3c_directives_load(struct w3c_directives *directives, struct text notes)
{
    assert(notes.size >= 2);
    directives->is_local_time = notes.data[0];
    directives->awaits_fields = notes.data[1];
    directives->names.size = 0;
    buffer_append(&directives->names, text_after(notes, 2));
}

bool w3c_next_name(struct text *rest, struct text *name)
{
    *rest = text_trim_start(*rest);
    if (rest->size == 0)
        return false;
    *name = (struct text){rest->data, 0};
    while (name->size < rest->size && !is_blank(rest->data[name->size]))
        name->size++;
    *rest = text_after(*rest, name->size);
    return true;
}
