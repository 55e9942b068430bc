#include <config.h>

#include "record/field_list.h"

static const char special_bytes[] = ",:=<>\\";

static bool starts_escape(struct text text, size_t at)
{
    return text.data[at] == '\\' && at + 1 < text.size &&
           is_among(text.data[at + 1], special_bytes);
}

bool field_list_split(struct text *rest, uint8_t separator, struct text *head)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != separator)
        size += starts_escape(*rest, size) ? 2 : 1;
    const bool found = size < rest->size;
    *head = (struct text){rest->data, size};
    *rest = text_after(*rest, size + found);
    return found;
}

struct text field_list_name(struct text spelling, struct buffer *name)
{
    /* Any other word after a colon is part of the name, as in dc:title. */
    struct text rest = spelling;
    struct text word;
    bool has_more = field_list_split(&rest, ':', &word);
    struct text modifiers = rest;
    size_t name_size = word.size;
    while (has_more) {
        has_more = field_list_split(&rest, ':', &word);
        if (!modifier_find(text_trim(word))) {
            name_size = (size_t)(word.data + word.size - spelling.data);
            modifiers = rest;
        }
    }

    spelling = text_trim((struct text){spelling.data, name_size});
    name->size = 0;
    for (size_t at = 0; at < spelling.size; at++) {
        at += starts_escape(spelling, at);
        buffer_push(name, spelling.data[at]);
    }
    return modifiers;
}

static bool read_number(struct text digits, uint32_t *number)
{
    size_t value = 0;
    const bool is_valid = digits.size <= 9 && text_is_number(digits, &value) && value > 0;
    *number = (uint32_t)value;
    return is_valid;
}

bool field_list_range(struct text name, struct range *range)
{
    struct text first;
    const bool has_dash = text_split(&name, '-', &first);
    const struct text last = has_dash ? name : first;
    *range = (struct range){1, RANGE_OPEN};
    return first.size + last.size > 0 && (first.size == 0 || read_number(first, &range->first)) &&
           (last.size == 0 || read_number(last, &range->last)) && range->first <= range->last;
}

void field_list_append(struct buffer *list, struct text name)
{
    if (list->size)
        buffer_push(list, ',');
    for (size_t i = 0; i < name.size; i++) {
        if (strchr(special_bytes, name.data[i]))
            buffer_push(list, '\\');
        buffer_push(list, name.data[i]);
    }
}
