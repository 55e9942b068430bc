#include <config.h>

#include "values/condition.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

static void find_networks(struct condition *condition, struct text pattern)
{
    for (bool has_more = true; has_more;) {
        struct text alternative;
        struct network network;
        has_more = text_split(&pattern, '|', &alternative);
        if (!network_read(text_trim(alternative), &network))
            continue;
        condition->networks =
            memory_resize(condition->networks, condition->network_count + 1, sizeof network);
        condition->networks[condition->network_count++] = network;
    }
}

/* The operator ends at the first = that has no backslash, or else at the first < or >. */
static size_t find_operator_end(struct text spelling)
{
    size_t end = 0;
    for (size_t at = 0; at < spelling.size; at++) {
        const uint8_t byte = spelling.data[at];
        if (byte == '=')
            return at + 1;
        if (!end && (byte == '<' || byte == '>'))
            end = at + 1;
        at += byte == '\\';
    }
    return end;
}

bool condition_read(struct condition *condition, struct text spelling, struct text *field,
                    struct error *error)
{
    *condition = (struct condition){0};
    const size_t end = find_operator_end(spelling);
    if (end == 0)
        return error_set(error,
                         "--where takes FIELD=GLOB or FIELD!=GLOB, or <, <=, > or >=, not '%s'",
                         escape_shown(spelling).string);
    const struct text right = text_after(spelling, end);
    const bool has_equals = spelling.data[end - 1] == '=';
    const bool is_double = has_equals && end > 1 && strchr("!<>", spelling.data[end - 2]);
    *field = (struct text){spelling.data, end - 1 - is_double};
    const uint8_t sign = spelling.data[field->size];
    condition->is_bound = sign == '<' || sign == '>';
    if (condition->is_bound)
        return bound_read(&condition->bound, sign, has_equals, right, error);
    if (right.size && right.data[0] == '=')
        return error_set(error, "--where takes = or !=, not ==; a glob that starts with = needs a "
                                "backslash before it");
    condition->is_negated = sign == '!';
    condition->glob = glob_compile(right);
    find_networks(condition, right);
    return true;
}

void condition_free(struct condition *condition)
{
    if (!condition)
        return;
    glob_free(&condition->glob);
    free(condition->networks);
    free(condition);
}
