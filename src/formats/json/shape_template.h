/* Reading JSON objects that are shaped like a model, as neighbouring records mostly are.

       model    {"id":7,"client":{"ip":"::1"},"user":"ann","tags":[]}
       shape    {"id":_,"client":{"ip":_},"user":_                       for the path `user`

   A shape is fixed text with a hole for each string, number or word, up to the last wanted value.
   Whatever fills the holes, the walk would meet the same keys at the same depths, so it can be left
   out. A record that does not fit is left to the walk. The shape of an array's member goes on to
   its last brace, and so also tells where a member that fits ends. */
#ifndef PFCLI_FORMATS_JSON_SHAPE_TEMPLATE_H
#define PFCLI_FORMATS_JSON_SHAPE_TEMPLATE_H

#include "formats/json/values_template.h"

enum {
    JSON_HOLES_MAX = 64,
    JSON_NO_PATH = FORMAT_FIELDS_MAX,
};

struct json_hole {
    struct span lead; /* the model's text since the last hole */
    uint32_t path;    /* whose value is here */
};

struct json_shape {
    struct json_hole holes[JSON_HOLES_MAX];
    size_t hole_count;
    struct span rest; /* of the model, after the last hole */
};

/* An object in which the walk has found each of some paths, and no null before it. */
struct json_model {
    struct span span;
    uint64_t paths;
    const struct text *values;
    bool is_member;
};

/* A record of the batch that fits so far. */
struct json_fit {
    uint32_t record;
    uint32_t at;
};

/* Where the string, number or word at `at` ends. That is `at` if there is none, and may be past
   `end`. A number or word is only known to hold nothing that the walk would stop at. */
static ALWAYS_INLINE uint32_t json_scalar_end(const uint8_t *text, uint32_t at, uint32_t end)
{
    if (text[at] == '"') {
        const uint32_t stop = at + 1 + mask_first(block_equal(block_load(text + at + 1), '"'));
        return 1 + (UNLIKELY(stop >= end || text[stop] != '"' || text[stop - 1] == '\\')
                        ? find_unescaped_quote(text, at + 1, end)
                        : stop);
    }
    const block loaded = block_load(text + at);
    return at + mask_first(~(block_between(loaded, '-', '9') | block_between(loaded, 'a', 'z')));
}

/* The path whose value the walk found in this part of the text. */
static uint32_t json_path_within(const struct json_model *model, struct text part)
{
    for (uint64_t paths = model->paths; paths; paths = mask_without_first(paths))
        if ((uintptr_t)model->values[mask_first(paths)].data - (uintptr_t)part.data < part.size)
            return mask_first(paths);
    return JSON_NO_PATH;
}

/* Whether any scalar between these marks is a value, and if it is wanted, not in an array. */
static bool json_may_be_hole(uint32_t path, uint8_t before, uint8_t after)
{
    return (path == JSON_NO_PATH || before == ':') &&
           (after == ',' || after == '}' || after == ']');
}

/* Takes a byte that is part of no scalar. Returns false if a shape cannot stand for it. */
static bool json_learn_mark(uint8_t byte, uint8_t *last_mark, uint32_t *braces)
{
    if (*last_mark == '}' && byte == '{')
        return false;
    if (!is_blank(byte) && !is_line_end(byte))
        *last_mark = byte;
    *braces += byte == '{';
    *braces -= byte == '}';
    return *braces > 0 && byte != '\\';
}

/* Returns false if a value is in an array or was unescaped, or if the model is odd in a way that a
   shape cannot stand for. */
static bool json_shape_learn(struct json_shape *shape, const uint8_t *text,
                             const struct json_model *model)
{
    const struct span record = model->span;
    size_t paths_left = mask_count(model->paths);
    uint32_t lead_start = record.start;
    uint32_t braces = 0;
    uint8_t last_mark = 0;
    shape->hole_count = 0;
    for (uint32_t at = record.start; (paths_left || model->is_member) && at < record.end - 1;) {
        const uint32_t end = json_scalar_end(text, at, record.end);
        if (end == at) {
            if (!json_learn_mark(text[at++], &last_mark, &braces))
                return false;
            continue;
        }
        if (end >= record.end || shape->hole_count == JSON_HOLES_MAX)
            return false;
        const uint8_t next_mark = text[json_skip_space(text, end, record.end)];
        /* A key with a bad escape is noticed only if the walk decodes it. */
        if (next_mark == ':' && find_byte(text, at, end, '\\') < end)
            return false;
        if (next_mark != ':') {
            const uint32_t path = json_path_within(model, span_text(text, (struct span){at, end}));
            if (!json_may_be_hole(path, last_mark, next_mark))
                return false;
            shape->holes[shape->hole_count++] = (struct json_hole){{lead_start, at}, path};
            paths_left -= path != JSON_NO_PATH;
            lead_start = end;
        }
        at = end;
    }
    shape->rest = (struct span){lead_start, record.end};
    return paths_left == 0 && shape->hole_count > 0;
}

/* Moves *at past the lead and a scalar, and sets *value unless that is NULL. Returns false if they
   are not there, or if the value is null. */
static ALWAYS_INLINE bool json_fill_hole(const struct json_walk *walk, struct text lead,
                                         uint8_t closer, uint32_t *at, struct text *value)
{
    const uint8_t *text = walk->text;
    if (UNLIKELY(*at + lead.size >= walk->record.end || !padded_starts_with(text + *at, lead)))
        return false;
    const uint32_t start = *at + (uint32_t)lead.size;
    const uint32_t end = *at = json_scalar_end(text, start, walk->record.end);
    if (UNLIKELY(end == start || end >= walk->record.end))
        return false;
    if (!value)
        return true;
    struct text found = {0};
    if (!(text[start] == '"' ? json_take_string(walk, (struct span){start + 1, end - 1}, &found)
                             : json_read_bare(walk, start, closer, &found)))
        return false;
    *value = found;
    return found.data;
}

/* Keeps the records that have the hole's lead and then a scalar, and moves them past both. */
static ALWAYS_INLINE size_t json_pass_hole(struct json_hole hole, bool is_wanted,
                                           struct records *records, struct json_fit *fits,
                                           size_t count)
{
    const uint8_t *text = records->text.data;
    const struct text lead = span_text(text, hole.lead);
    struct json_walk walk = {text, .arena = &records->arena};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct json_fit fit = fits[i];
        walk.record = records->spans[fit.record];
        struct text value;
        if (!json_fill_hole(&walk, lead, '}', &fit.at, is_wanted ? &value : NULL))
            continue;
        if (is_wanted)
            values_of(records, fit.record)[hole.path] = value;
        fits[kept++] = fit;
    }
    return kept;
}

/* Keeps the records that fit, in order, and sets their values. Each is left after the last one. */
static size_t json_shape_read(const struct json_shape *shape, struct records *records,
                              struct json_fit *fits, size_t count)
{
    for (size_t i = 0; i < shape->hole_count; i++) {
        const struct json_hole hole = shape->holes[i];
        count = hole.path == JSON_NO_PATH ? json_pass_hole(hole, false, records, fits, count)
                                          : json_pass_hole(hole, true, records, fits, count);
    }
    return count;
}

/* Returns whether the member at *at fits. If so, it sets its values and moves past it. */
static ALWAYS_INLINE bool json_shape_read_member(const struct json_shape *shape,
                                                 const struct json_walk *walk, uint32_t *at)
{
    for (size_t i = 0; i < shape->hole_count; i++) {
        const struct json_hole hole = shape->holes[i];
        if (!json_fill_hole(walk, span_text(walk->text, hole.lead), '}', at,
                            hole.path == JSON_NO_PATH ? NULL : &walk->values[hole.path]))
            return false;
    }
    const struct text rest = span_text(walk->text, shape->rest);
    const uint32_t start = *at;
    *at += (uint32_t)rest.size;
    return *at < walk->record.end && padded_starts_with(walk->text + start, rest);
}

#endif
