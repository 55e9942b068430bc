/* Every path in a JSON object, for a query that finds its fields in the input. */
#ifndef PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H
#define PFCLI_FORMATS_JSON_PATHS_TEMPLATE_H

#include "formats/json/values_template.h"
#include "record/found_columns.h"

enum {
    /* A long key is looked up again for each path that leads through it. */
    JSON_NAME_MAX = 4096,
    JSON_LEAVES_MAX = 128,
};

/* An array that a star stands for, and the member of it that makes the record. */
struct json_choice {
    struct span array;
    uint32_t member;
};

struct json_leaf {
    struct span lead; /* the text since the leaf before it */
    uint32_t column;
};

/* The last object that was listed key by key. One with the same text between its values has the
   same paths. It holds for one text; zero the count at first. */
struct json_outline {
    size_t count;
    struct json_leaf leaves[JSON_LEAVES_MAX];
    struct span rest; /* after the last leaf */
};

struct json_lister {
    struct json_walk walk;
    struct records *records;
    size_t record;
    const char *flaw;
    const struct json_choice *choices; /* that are yet to be met, the outermost first */
    size_t choice_count;
    uint8_t *name;
    struct json_outline *outline; /* in the making; NULL if there will be none */
};

/* The first value at a path wins, as it does with -f, unless it is null. That is given as an empty
   value at the start of the text, where no other can be. */
static ALWAYS_INLINE void json_give(struct records *records, size_t record, uint32_t column,
                                    struct text value)
{
    const struct text null = {records->text.data, 0};
    const struct found_value *earlier = records_given(records, record, column);
    if (!earlier || earlier->data == null.data)
        records_give(records, record, column, value.data ? value : null);
}

/* Reads the value at *at, and moves past it. Brackets and their content are one value. */
static ALWAYS_INLINE bool json_read_leaf(const struct json_walk *walk, uint32_t *at, uint8_t closer,
                                         struct text *value)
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

static void json_outline_add(struct json_lister *lister, struct span value, uint32_t column)
{
    struct json_outline *outline = lister->outline;
    if (outline->count == JSON_LEAVES_MAX) {
        outline->count = 0;
        lister->outline = NULL;
        return;
    }
    outline->leaves[outline->count++] =
        (struct json_leaf){{outline->rest.start, value.start}, column};
    outline->rest.start = value.end;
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
    const uint32_t start = *at;
    struct text value = {0};
    if (!json_read_leaf(&lister->walk, at, closer, &value))
        return false;
    const uint32_t column =
        records_named_column(lister->records, (struct text){lister->name, size});
    json_give(lister->records, lister->record, column, value);
    if (lister->outline)
        json_outline_add(lister, (struct span){start, *at}, column);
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

/* Gives every value of the object to a record of the batch, or rejects that. An object without
   choices may leave its outline. */
static void json_list_paths(struct records *records, size_t record, struct span object,
                            const struct json_choice *choices, size_t choice_count,
                            struct json_outline *outline)
{
    uint8_t name[JSON_NAME_MAX + TEXT_PADDING];
    struct json_lister lister = {{records->text.data, .arena = &records->arena, .record = object},
                                 records,
                                 record,
                                 JSON_NOT_WHOLE,
                                 choices,
                                 choice_count,
                                 name,
                                 outline};
    if (outline) {
        outline->count = 0;
        outline->rest.start = object.start;
    }
    uint32_t at = json_skip_space(records->text.data, object.start, object.end);
    const bool is_sound = json_list_object(&lister, &at, 0, 1);
    if (!is_sound)
        records_reject(records, record, lister.flaw);
    if (outline) {
        outline->count = is_sound ? outline->count : 0;
        outline->rest.end = at;
    }
}

/* Gives a record's values if it has the outline, and otherwise none. */
static ALWAYS_INLINE bool json_list_outlined(struct records *records, size_t record,
                                             const struct json_outline *outline)
{
    const uint8_t *text = records->text.data;
    const struct json_walk walk = {text, .arena = &records->arena,
                                   .record = records->spans[record]};
    struct text values[JSON_LEAVES_MAX];
    const size_t count = outline->count;
    uint32_t at = walk.record.start;
    for (size_t i = 0; i < count; i++) {
        const struct text lead = span_text(text, outline->leaves[i].lead);
        if (at + lead.size >= walk.record.end || !padded_starts_with(text + at, lead))
            return false;
        at += (uint32_t)lead.size;
        values[i] = (struct text){0};
        if (text[at] == '{' || !json_read_leaf(&walk, &at, '}', &values[i]))
            return false;
    }
    const struct text rest = span_text(text, outline->rest);
    if (at + rest.size > walk.record.end || !padded_starts_with(text + at, rest))
        return false;
    for (size_t i = 0; i < count; i++)
        json_give(records, record, outline->leaves[i].column, values[i]);
    return true;
}

/* Gives every value of the batch's records. */
static void json_list_batch(struct records *records, size_t count)
{
    struct json_outline outline;
    outline.count = 0;
    for (size_t i = 0; i < count; i++) {
        /* A record that was rejected has no extent. */
        if (records->spans[i].start != records->spans[i].end &&
            !(outline.count && json_list_outlined(records, i, &outline)))
            json_list_paths(records, i, records->spans[i], NULL, 0, &outline);
    }
}

#endif
