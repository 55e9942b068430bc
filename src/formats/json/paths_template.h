/* Every path in a JSON object, for a query that finds its fields in the input. */
#ifndef PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H
#define PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H

#include "formats/json/walk_template.h"
#include "record/found_columns.h"

enum {
    /* A long key is looked up again for each path that leads through it. */
    JSON_NAME_MAX = 4096
};

struct json_lister {
    struct json_walk walk;
    struct records *records;
    size_t record;
    const char *flaw;
    uint8_t name[JSON_NAME_MAX + TEXT_PADDING];
};

/* The first value at a path wins, as it does with -f. */
static void json_give(struct json_lister *lister, size_t name_size, struct text value)
{
    struct json_thread *thread = lister->records->thread;
    const uint32_t column =
        records_named_column(lister->records, (struct text){lister->name, name_size});
    while (thread->last_given.size <= column * sizeof(uint64_t))
        buffer_append(&thread->last_given,
                      (struct text){(uint8_t[sizeof(uint64_t)]){0}, sizeof(uint64_t)});
    uint8_t *last = thread->last_given.data + column * sizeof(uint64_t);
    if (memcmp(last, &thread->record_count, sizeof(uint64_t)) == 0)
        return;
    if (value.data)
        memcpy(last, &thread->record_count, sizeof(uint64_t));
    records_give(lister->records, lister->record, column,
                 value.data ? value : (struct text){lister->walk.text, 0});
}

/* Reads the value at *at, and moves to the mark after it. Brackets and their content are one value.
 */
static bool json_read_leaf(struct json_walk *walk, uint32_t *at, struct text *value)
{
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    const uint32_t start = *at;
    if (text[start] == '"') {
        *at = find_unescaped_quote(text, start + 1, end);
        return json_take_string(walk, (struct span){start + 1, (*at)++}, value);
    }
    if (text[start] == '[' || text[start] == '{') {
        if (json_find_closer(text, at, end, false) != JSON_CLOSED)
            return false;
        *value = span_text(text, (struct span){start, ++*at});
        return true;
    }
    *at = find_either(text, start, end, ',', '}');
    return json_read_bare(walk, start, '}', value);
}

/* Gives the members of the object at *at, and moves past it. The name holds their common start. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool json_list_object(struct json_lister *lister, uint32_t *at, size_t start, size_t depth)
{
    struct json_walk *walk = &lister->walk;
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    *at = json_skip_space(text, *at + 1, end);
    while (*at < end && text[*at] != '}') {
        struct text key;
        if (!json_read_key(walk, at, &key))
            return false;
        const size_t size = start + key.size;
        if (size > JSON_NAME_MAX) {
            lister->flaw = "it has a path of more than 4096 bytes";
            return false;
        }
        memcpy(lister->name + start, key.data, key.size);
        if (text[*at] == '{' && depth < JSON_DEPTH_MAX) {
            lister->name[size] = '.';
            if (!json_list_object(lister, at, size + 1, depth + 1))
                return false;
        } else {
            struct text value = {0};
            if (!json_read_leaf(walk, at, &value))
                return false;
            json_give(lister, size, value);
        }
        *at = json_skip_space(text, *at, end);
        if (*at == end || text[*at] != ',')
            break;
        *at = json_skip_space(text, *at + 1, end);
    }
    return *at < end && text[(*at)++] == '}';
}

static void json_list_paths(struct records *records, size_t count)
{
    struct json_thread *thread = records->thread;
    struct json_lister lister = {{records->text.data, .arena = &records->arena},
                                 .records = records};
    for (; lister.record < count; lister.record++) {
        const struct span record = lister.walk.record = records->spans[lister.record];
        /* A record that was rejected has no extent. */
        if (record.start == record.end)
            continue;
        thread->record_count++;
        lister.flaw = JSON_NOT_WHOLE;
        uint32_t at = json_skip_space(lister.walk.text, record.start, record.end);
        if (!json_list_object(&lister, &at, 0, 1))
            records_reject(records, lister.record, lister.flaw);
    }
}

#endif
