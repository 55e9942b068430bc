/* Every path in a JSON object, for a query that finds its fields in the input. */
#ifndef PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H
#define PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H

#include "formats/json/walk_template.h"
#include "record/found_columns.h"

enum {
    /* A long key is looked up again for each path that leads through it. */
    JSON_NAME_MAX = 4096
};

/* An array that a star stands for, and the member of it that makes the record. */
struct json_choice {
    struct span array;
    uint32_t member;
};

struct json_lister {
    struct json_walk walk;
    struct records *records;
    size_t record;
    const char *flaw;
    const struct json_choice *choices; /* that are yet to be met, the outermost first */
    size_t choice_count;
    uint8_t *name;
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
static bool json_read_leaf(struct json_walk *walk, uint32_t *at, uint8_t closer, struct text *value)
{
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    const uint32_t start = *at;
    if (text[start] == '"') {
        *at = find_unescaped_quote(text, start + 1, end);
        return json_take_string(walk, (struct span){start + 1, (*at)++}, value);
    }
    if (text[start] == '[' || text[start] == '{') {
        if (json_find_closer(text, at, end, JSON_CHECK_BRACKETS) != JSON_CLOSED)
            return false;
        *value = span_text(text, (struct span){start, ++*at});
        return true;
    }
    *at = find_either(text, start, end, ',', closer);
    return json_read_bare(walk, start, closer, value);
}

static bool json_extend_name(struct json_lister *lister, size_t start, struct text more)
{
    if (start + more.size > JSON_NAME_MAX) {
        lister->flaw = "it has a path of more than 4096 bytes";
        return false;
    }
    memcpy(lister->name + start, more.data, more.size);
    return true;
}

static bool json_list_object(struct json_lister *lister, uint32_t *at, size_t start, size_t depth);

/* Gives the value at *at, whose name has that size, and moves past it. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool json_list_value(struct json_lister *lister, uint32_t *at, size_t size, size_t depth,
                            uint8_t closer)
{
    if (lister->choice_count && *at == lister->choices->array.start) {
        struct json_choice choice = *lister->choices++;
        lister->choice_count--;
        *at = choice.array.end;
        const struct text star = text_of(".*");
        return json_extend_name(lister, size, star) &&
               json_list_value(lister, &choice.member, size + star.size, depth + 1, ']');
    }
    if (lister->walk.text[*at] == '{' && depth < JSON_DEPTH_MAX) {
        lister->name[size] = '.';
        return json_list_object(lister, at, size + 1, depth + 1);
    }
    struct text value = {0};
    if (!json_read_leaf(&lister->walk, at, closer, &value))
        return false;
    json_give(lister, size, value);
    return true;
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
        if (!json_read_key(walk, at, &key) || !json_extend_name(lister, start, key) ||
            !json_list_value(lister, at, start + key.size, depth, '}'))
            return false;
        *at = json_skip_space(text, *at, end);
        if (*at == end || text[*at] != ',')
            break;
        *at = json_skip_space(text, *at + 1, end);
    }
    return *at < end && text[(*at)++] == '}';
}

/* Gives every value of the object to a record of the batch, or rejects that. */
static void json_list_paths(struct records *records, size_t record, struct span object,
                            const struct json_choice *choices, size_t choice_count)
{
    struct json_thread *thread = records->thread;
    uint8_t name[JSON_NAME_MAX + TEXT_PADDING];
    struct json_lister lister = {{records->text.data, .arena = &records->arena, .record = object},
                                 records,
                                 record,
                                 JSON_NOT_WHOLE,
                                 choices,
                                 choice_count,
                                 name};
    thread->record_count++;
    uint32_t at = json_skip_space(records->text.data, object.start, object.end);
    if (!json_list_object(&lister, &at, 0, 1))
        records_reject(records, record, lister.flaw);
}

#endif
