#include <config.h>

#include "files/input_pattern.h"

#include <fnmatch.h>

#include "files/path.h"
#include "files/slotted_name.h"

/* Values are kept as NAME/VALUE/, since neither can hold a slash. */
bool input_pattern_value(struct text values, struct text name, struct text *value)
{
    for (struct text known; text_split(&values, '/', &known);) {
        text_split(&values, '/', value);
        if (text_equal_caseless(known, name))
            return true;
    }
    return false;
}

/* The size of the [...] that the pattern starts with, or 0 if the [ is just that. */
static size_t set_size(struct text pattern)
{
    size_t at = 1;
    at += at < pattern.size && (pattern.data[at] == '!' || pattern.data[at] == '^');
    bool is_in_class = false;
    for (const size_t first = at; at < pattern.size; at++) {
        const uint8_t byte = pattern.data[at];
        if (byte == ']' && at > first && !is_in_class)
            return at + 1;
        if (byte == '[' || byte == ']')
            is_in_class = byte == '[' && at + 1 < pattern.size && pattern.data[at + 1] == ':';
        at += byte == '\\';
    }
    return 0;
}

static size_t character_size(struct text text)
{
    size_t size = 1;
    while (text.data[0] >= 0xc0 && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size++;
    return size;
}

/* A character beyond ASCII is in a set that spells it out, or in a negated one that does not. */
static bool set_has(struct text set, struct text character)
{
    if (character.size > 1) {
        bool is_spelled = false;
        for (size_t at = 0; at + character.size < set.size; at++)
            is_spelled |= memcmp(set.data + at, character.data, character.size) == 0;
        return is_spelled != (set.data[1] == '!' || set.data[1] == '^');
    }
    struct buffer copy = {0};
    buffer_append(&copy, set);
    const bool has = fnmatch(buffer_string(&copy), (char[]){(char)character.data[0], 0}, 0) == 0;
    buffer_free(&copy);
    return has;
}

/* Takes what is neither a star nor a slot from the pattern, and its match from the name. */
static bool take_one(struct text *pattern, struct text *name)
{
    if (name->size == 0)
        return false;
    const uint8_t first = pattern->data[0];
    const size_t set = first == '[' ? set_size(*pattern) : 0;
    const struct text taken = {name->data, set || first == '?' ? character_size(*name) : 1};
    const struct text item = {pattern->data, set             ? set
                                             : first == '\\' ? min_size(2, pattern->size)
                                                             : 1};
    *pattern = text_after(*pattern, item.size);
    *name = text_after(*name, taken.size);
    return set ? set_has(item, taken) : first == '?' || item.data[item.size - 1] == taken.data[0];
}

static bool take_slot(struct text *pattern, struct text *field)
{
    struct text rest = *pattern;
    struct slotted_name_piece piece;
    if (pattern->data[0] != '{' || !slotted_name_next(&rest, &piece) || piece.before.size)
        return false;
    *pattern = rest;
    *field = piece.name;
    return true;
}

struct part_match {
    struct buffer *values;
    size_t own_values; /* where the values that this part of the name takes start */
    bool has_repeat; /* as in {a}-{a}: what fits then depends on those, so dead ends are retried */
    /* For each star or slot that has failed with every size, the longest rest of the name that it
       was given. No shorter one need be tried, which keeps the search from trying all splits. */
    size_t dead_ends[PATH_PART_MAX];
};

static bool fit_rest(struct part_match *match, struct text pattern, struct text name, size_t depth);

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool fit_star(struct part_match *match, struct text pattern, struct text name, size_t depth)
{
    for (size_t size = name.size + 1; size-- > 0;)
        if (fit_rest(match, pattern, text_after(name, size), depth))
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool fit_slot(struct part_match *match, struct text field, struct text pattern,
                     struct text name, size_t depth)
{
    struct buffer *values = match->values;
    const size_t values_size = values->size;
    buffer_append(values, field);
    buffer_push(values, '/');
    for (size_t size = 1; size <= name.size; size++) {
        buffer_push(values, name.data[size - 1]);
        buffer_push(values, '/');
        if (fit_rest(match, pattern, text_after(name, size), depth))
            return true;
        values->size--;
    }
    values->size = values_size;
    return false;
}

/* The field is empty for a star. NOLINTNEXTLINE(misc-no-recursion) */
static bool fit_wildcard(struct part_match *match, struct text field, struct text pattern,
                         struct text name, size_t depth)
{
    const bool is_noted = depth < COUNT_OF(match->dead_ends);
    if (is_noted && name.size < match->dead_ends[depth] && !match->has_repeat)
        return false;
    if (field.size ? fit_slot(match, field, pattern, name, depth + 1)
                   : fit_star(match, pattern, name, depth + 1))
        return true;
    if (is_noted)
        match->dead_ends[depth] = name.size + 1;
    return false;
}

/* `depth` counts the stars and slots before the pattern. Values are appended only if it fits. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool fit_rest(struct part_match *match, struct text pattern, struct text name, size_t depth)
{
    for (struct text field, known; pattern.size;) {
        if (pattern.data[0] == '*')
            return fit_wildcard(match, text_of(""), text_after(pattern, 1), name, depth);
        if (!take_slot(&pattern, &field)) {
            if (!take_one(&pattern, &name))
                return false;
        } else if (input_pattern_value(buffer_text(match->values), field, &known)) {
            match->has_repeat |= known.data > match->values->data + match->own_values;
            if (!text_equal(text_first(name, known.size), known))
                return false;
            name = text_after(name, known.size);
        } else {
            return fit_wildcard(match, field, pattern, name, depth);
        }
    }
    return name.size == 0;
}

static bool match_entry(struct text part, const char *entry, struct buffer *values)
{
    struct part_match match = {.values = values, .own_values = values->size};
    return (entry[0] != '.' || part.data[0] == '.') && fit_rest(&match, part, text_of(entry), 0);
}

static bool is_pattern(struct text part)
{
    return text_has_any(part, "*?[{\\");
}

struct walk_file *input_pattern_find(const char *pattern, struct arena *texts, size_t *count)
{
    static const struct walk_rule rule = {is_pattern, match_entry};
    return walk_find(pattern, &rule, texts, count);
}
