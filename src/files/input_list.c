#include <config.h>

#include "files/input_list.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/escape.h"
#include "base/memory.h"
#include "files/input_pattern.h"
#include "files/slotted_name.h"

static const char *copy_string(struct input_list *list, struct text text)
{
    uint8_t *copy = arena_reserve(&list->texts, text.size + 1);
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (const char *)arena_keep(&list->texts, text.size + 1).data;
}

void input_list_fail(struct input_list *list, size_t index, const struct error *error)
{
    assert(index < list->count);
    if (list->items[index].failure)
        return;
    list->items[index].failure = copy_string(list, text_of(error->message));
    list->failed_count++;
}

static bool is_pattern(const char *operand)
{
    struct stat status;
    return slotted_name_slots(operand) && lstat(operand, &status) != 0;
}

static void add_field(struct input_list *list, struct text name)
{
    for (size_t i = 0; i < list->field_count; i++)
        if (text_equal_caseless(text_of(list->fields[i]), name))
            return;
    list->fields = memory_resize(list->fields, list->field_count + 1, sizeof *list->fields);
    list->fields[list->field_count++] = copy_string(list, name);
}

/* Returns false if a slot has no NAME. */
static bool add_fields(struct input_list *list, const char *pattern)
{
    bool all_have_names = true;
    struct text rest = text_of(pattern);
    for (struct slotted_name_piece piece; slotted_name_next(&rest, &piece);) {
        if (piece.name.size)
            add_field(list, piece.name);
        else
            all_have_names = false;
    }
    return all_have_names;
}

/* The failure may be NULL. */
static void add_input(struct input_list *list, struct walk_file file, const struct error *failure)
{
    const size_t index = list->count++;
    list->items = memory_grow(list->items, &list->capacity, list->count, sizeof *list->items);
    list->items[index] = (struct listed_input){.name = file.name, .matched = file.values};
    if (failure)
        input_list_fail(list, index, failure);
}

static void add_matches(struct input_list *list, const char *pattern)
{
    const bool is_valid = add_fields(list, pattern);
    size_t count = 0;
    struct walk_file *files = is_valid ? input_pattern_find(pattern, &list->texts, &count) : NULL;
    struct error error;
    for (size_t i = 0; i < count; i++)
        add_input(list, files[i], walk_check(&files[i], &error) ? NULL : &error);
    free(files);
    if (count)
        return;
    error_file(&error, pattern, "%s",
               is_valid
                   ? "no file matches"
                   : "no such file; in an input's name, {} needs a field's name, as in {site}");
    add_input(list, (struct walk_file){.name = pattern}, &error);
}

static void decode_values(struct input_list *list)
{
    list->values = memory_zeroed(list->count, list->field_count * sizeof *list->values);
    struct text *next = list->values;
    struct buffer decoded = {0};
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].values = next;
        for (size_t field = 0; field < list->field_count; field++, next++) {
            struct text spelled;
            if (!input_pattern_value(list->items[i].matched, text_of(list->fields[field]),
                                     &spelled))
                continue;
            decoded.size = 0;
            escape_decode_percent(&decoded, spelled);
            *next = arena_copy(&list->texts, text_trim(buffer_text(&decoded)));
        }
    }
    buffer_free(&decoded);
}

void input_list_find(struct input_list *list, const char *const *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_pattern(operands[i]))
            add_matches(list, operands[i]);
        else
            add_input(list, (struct walk_file){.name = operands[i]}, NULL);
    }
    /* Only now are the fields of all patterns known. */
    if (list->field_count)
        decode_values(list);
}

void input_list_free(struct input_list *list)
{
    free(list->items);
    free(list->fields);
    free(list->values);
    arena_free(&list->texts);
}
