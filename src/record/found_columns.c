#include <config.h>

#include "record/found_columns.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "hash/murmur.h"

/* The first byte of a key. */
enum naming {
    NAMED_BY_OUTPUT,
    NAMED_BY_RECORDS,
    NAMED_BY_HEADER,
    NAMED_BY_NUMBER,
};

static const struct column_place no_place = {SIZE_MAX, 0};

bool found_columns_refuse(struct error *error)
{
    return error_set(error, "there are over %d fields, or %d MiB of names; choose some with -f",
                     FOUND_COLUMNS_MAX, FOUND_NAME_BYTES_MAX >> 20);
}

int column_place_compare(struct column_place a, struct column_place b)
{
    if (a.input != b.input)
        return a.input < b.input ? -1 : 1;
    return (a.index > b.index) - (a.index < b.index);
}

/* The number tells columns of one name apart. */
static struct text make_key(struct found_columns *found, enum naming naming, uint32_t number,
                            struct text name)
{
    struct buffer *key = &found->key;
    key->size = 0;
    buffer_push(key, (uint8_t)naming);
    buffer_append(key, (struct text){(const uint8_t *)&number, sizeof number});
    buffer_append(key, name);
    for (size_t i = key->size - name.size; naming == NAMED_BY_HEADER && i < key->size; i++)
        key->data[i] = to_lower(key->data[i]);
    return buffer_text(key);
}

/* Past the limits, is_overfull will fail the run, so any column can stand in for a new one. */
static uint32_t find_or_add(struct found_columns *found, struct text key)
{
    size_t slot = murmur_hash(key) % COUNT_OF(found->slots);
    for (; found->slots[slot]; slot = (slot + 1) % COUNT_OF(found->slots))
        if (text_equal(buffer_text(&found->items[found->slots[slot] - 1].key), key))
            return found->slots[slot] - 1U;

    found->is_overfull |= !found_columns_fit(found->count + 1, found->name_bytes + key.size);
    if (found->is_overfull && found->count)
        return 0;
    found->items =
        memory_grow(found->items, &found->capacity, found->count + 1, sizeof *found->items);
    found->items[found->count] = (struct found_column){.place = no_place};
    buffer_append(&found->items[found->count].key, key);
    found->name_bytes += key.size;
    found->slots[slot] = (uint16_t)++found->count;
    return found->slots[slot] - 1U;
}

/* Returns whether this is the column's earliest place so far. The caller then writes its label. */
static bool move_up(struct found_column *column, struct column_place place)
{
    if (column_place_compare(place, column->place) >= 0)
        return false;
    column->place = place;
    column->is_listed = true;
    column->label.size = 0;
    return true;
}

uint32_t records_find_named_column(struct records *records, struct text name)
{
    struct found_columns *found = records->found;
    const uint32_t number = find_or_add(found, make_key(found, NAMED_BY_RECORDS, 0, name));
    struct found_column *column = &found->items[number];
    if (column->label.size == 0) {
        escape_append(&column->label, name.size ? name : text_of("(no name)"));
        column->name = arena_copy(&found->names, name);
    }
    found->items[found->last_named].follower = number;
    return found->last_named = number;
}

uint32_t records_header_column(struct records *records, struct text name, size_t index)
{
    struct found_columns *found = records->found;
    found->header_count += index == 0;
    uint32_t number =
        find_or_add(found, make_key(found, NAMED_BY_HEADER, name.size ? 0 : (uint32_t)index, name));
    struct found_column *first = &found->items[number];
    const size_t repeats = first->header == found->header_count ? first->repeats + 1 : 0;
    first->header = found->header_count;
    first->repeats = repeats;
    if (repeats)
        number = find_or_add(found, make_key(found, NAMED_BY_HEADER, (uint32_t)repeats, name));

    struct found_column *column = &found->items[number];
    if (move_up(column, (struct column_place){records->input_index, index})) {
        char remark[sizeof " (column 18446744073709551615)"];
        snprintf(remark, sizeof remark, "%s(column %zu)", name.size ? " " : "", index + 1);
        escape_append(&column->label, name);
        if (repeats || name.size == 0)
            buffer_append(&column->label, text_of(remark));
    }
    return number;
}

uint32_t records_numbered_column(struct records *records, size_t index)
{
    struct found_columns *found = records->found;
    while (found->numbered_count <= index) {
        if (found->is_overfull)
            return 0;
        const size_t next = found->numbered_count++;
        found->numbered = memory_grow(found->numbered, &found->numbered_capacity, next + 1,
                                      sizeof *found->numbered);
        char digits[sizeof "18446744073709551615"];
        snprintf(digits, sizeof digits, "%zu", next + 1);
        found->numbered[next] =
            find_or_add(found, make_key(found, NAMED_BY_NUMBER, (uint32_t)next, text_of("")));
        struct found_column *column = &found->items[found->numbered[next]];
        if (move_up(column, (struct column_place){0, next}))
            buffer_append(&column->label, text_of(digits));
    }
    return found->numbered[index];
}

uint32_t records_output_column(struct records *records, size_t output)
{
    struct found_columns *found = records->found;
    const uint32_t number =
        find_or_add(found, make_key(found, NAMED_BY_OUTPUT, (uint32_t)output, text_of("")));
    /* A pattern's groups follow the columns of every header. */
    if (move_up(&found->items[number], (struct column_place){SIZE_MAX - 1, output}))
        buffer_append(&found->items[number].label,
                      buffer_text(&records->query->outputs[output].label));
    return number;
}

void found_column_grow(struct found_column *column, size_t added)
{
    column->values = memory_grow(column->values, &column->value_capacity,
                                 column->value_count + added, sizeof *column->values);
}

void found_columns_free(struct found_columns *found)
{
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].values);
        buffer_free(&found->items[i].key);
        buffer_free(&found->items[i].label);
    }
    free(found->items);
    free(found->numbered);
    arena_free(&found->names);
    buffer_free(&found->key);
    free(found);
}
