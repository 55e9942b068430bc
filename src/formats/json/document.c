/* Telling a document from JSON Lines, whose first line may be cut at either end. */
#include <config.h>

#include "formats/json/document.h"

static size_t skip_space(struct text text, size_t at)
{
    while (at < text.size && json_is_space(text.data[at]))
        at++;
    return at;
}

static size_t indentation(struct text text, size_t at)
{
    size_t size = 0;
    while (size < at && is_blank(text.data[at - size - 1]))
        size++;
    return size;
}

/* An empty object takes one line however it is printed, and so tells nothing. */
static size_t find_start(struct text text)
{
    size_t at = skip_space(text, 0);
    while (text.size - at > 2 && memcmp(text.data + at, "{}", 2) == 0 &&
           is_line_end(text.data[at + 2]))
        at = skip_space(text, at + 2);
    return at;
}

/* After an object that its line leaves open, a pretty-printer indents or goes on with a key. */
static enum cutting judge_second_line(struct text text, size_t start, size_t line_end)
{
    const size_t next = skip_space(text, line_end);
    if (next == text.size)
        return CUTTING_UNKNOWN;
    const uint8_t byte = text.data[next];
    if (byte == '"' || byte == '}' || byte == ']' || byte == ',')
        return CUTTING_ANYWHERE;
    size_t last = line_end - 1;
    while (json_is_space(text.data[last]))
        last--;
    const bool awaits_value =
        text.data[last] == '[' || text.data[last] == ':' || (text.data[last] == ',' && byte != '{');
    return awaits_value && indentation(text, next) > indentation(text, start) ? CUTTING_ANYWHERE
                                                                              : CUTTING_AT_LINES;
}

/* Lines such as "[INFO] started" and "[2026-11-03] up" start no array. */
static bool may_start_array(struct text text, size_t at)
{
    const struct text rest = text_trim_start(text_after(text, at + 1));
    return rest.size == 0 || is_line_end(rest.data[0]) || rest.data[0] == '{' ||
           rest.data[0] == ']' || text_starts(rest, "null");
}

static enum cutting judge_first_line(struct text text, size_t start, bool is_final)
{
    const bool is_array = text.data[start] == '[';
    size_t depth = 0;
    size_t values = 0;
    bool in_string = false;
    bool is_escaped = false;
    size_t at = start;
    for (; at < text.size && !is_line_end(text.data[at]); at++) {
        const uint8_t byte = text.data[at];
        if (at - start >= HEAD_SIZE_MAX && (is_array || values > 1))
            return CUTTING_ANYWHERE;
        if (in_string) {
            in_string = is_escaped || byte != '"';
            is_escaped = !is_escaped && byte == '\\';
        } else if (byte == '{' || byte == '[') {
            values += depth++ == 0;
        } else if (depth) {
            in_string = byte == '"';
            depth -= byte == '}' || byte == ']';
        } else if (byte != ',' && !json_is_space(byte)) {
            return CUTTING_AT_LINES;
        }
    }
    if (at == text.size && !(is_final && (is_array || values > 1)))
        return CUTTING_UNKNOWN;
    if (is_array || at == text.size)
        return CUTTING_ANYWHERE;
    return depth == 0 || in_string ? CUTTING_AT_LINES : judge_second_line(text, start, at);
}

static enum cutting judge_start(struct text text, bool is_final)
{
    const size_t start = find_start(text);
    if (start == text.size)
        return CUTTING_UNKNOWN;
    const bool may_start =
        text.data[start] == '[' ? may_start_array(text, start) : text.data[start] == '{';
    return may_start ? judge_first_line(text, start, is_final) : CUTTING_AT_LINES;
}

static enum cutting choose(void *context, struct text text, enum hurry hurry)
{
    struct json_document *document = context;
    if (hurry == HURRY_NONE && text.size < document->retry_size)
        return CUTTING_UNKNOWN;
    const enum cutting cutting = judge_start(text, hurry >= HURRY_FINAL);
    document->retry_size = cutting == CUTTING_UNKNOWN ? 2 * text.size : 0;
    return cutting;
}

static bool find(void *context, struct text text, enum hurry hurry, size_t *whole,
                 struct error *error)
{
    (void)error;
    struct json_document *document = context;
    document->spans.size = 0;
    document->notes = (struct json_notes){0};
    *whole = document->is_damaged ? text.size : 0;
    if (document->is_damaged || (hurry == HURRY_NONE && text.size < document->retry_size))
        return true;
    *whole = KERNEL(json_find_records)(document, text, hurry);
    document->retry_size = *whole ? 0 : 2 * text.size;
    return true;
}

static void describe(void *context, struct text text, struct buffer *notes)
{
    (void)text;
    struct json_document *document = context;
    buffer_append(notes, (struct text){(const uint8_t *)&document->notes, sizeof document->notes});
    buffer_append(notes, buffer_text(&document->spans));
    document->place = document->next_place;
    document->is_damaged |= document->notes.damage != NULL;
}

struct boundaries json_document_boundaries(struct json_document *document)
{
    return (struct boundaries){
        .find = find, .describe = describe, .context = document, .choose = choose};
}
