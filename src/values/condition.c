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
static struct text find_operator(struct text spelling)
{
    struct text found = {0};
    bool follows_sign = false;
    for (size_t at = 0; at < spelling.size; at++) {
        const uint8_t byte = spelling.data[at];
        if (byte == '=')
            return (struct text){spelling.data + at - follows_sign, 1 + (size_t)follows_sign};
        if (!found.size && (byte == '<' || byte == '>'))
            found = (struct text){spelling.data + at, 1};
        follows_sign = byte == '<' || byte == '>' || byte == '!';
        at += byte == '\\' && at + 1 < spelling.size && spelling.data[at + 1] != '!';
    }
    return found;
}

bool condition_read(struct condition *condition, struct text spelling, struct text *field,
                    struct error *error)
{
    *condition = (struct condition){0};
    const struct text signs = find_operator(spelling);
    if (signs.size == 0)
        return error_set(error,
                         "--where takes FIELD=GLOB or FIELD!=GLOB, or <, <=, > or >=, not '%s'",
                         escape_shown(spelling).string);
    *field = (struct text){spelling.data, (size_t)(signs.data - spelling.data)};
    const struct text right = text_after(spelling, field->size + signs.size);
    const bool has_equals = signs.data[signs.size - 1] == '=';
    const uint8_t sign = signs.data[0];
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

/* Such an alternative could never match, and with != it would silently keep everything. */
static bool check_period_kinds(struct text pattern, enum period period, struct error *error)
{
    for (bool has_more = true; has_more;) {
        struct text name;
        int64_t ordinal;
        has_more = text_split(&pattern, '|', &name);
        const enum period named = calendar_read_bucket(text_trim(name), &ordinal);
        if (named != PERIOD_NONE && named != period)
            return error_set(error,
                             "--where: '%s' is another kind of period than its field; name that "
                             "kind, as in month=2026-11, or use < or >",
                             escape_shown(name).string);
    }
    return true;
}

bool condition_expect_period(struct condition *condition, enum period period, struct text spelling,
                             struct error *error)
{
    if (!condition->is_bound) {
        const struct text signs = find_operator(spelling);
        return check_period_kinds(
            text_after(spelling, (size_t)(signs.data - spelling.data) + signs.size), period, error);
    }
    bound_prefer_year(&condition->bound);
    return condition->bound.is_time ||
           error_set(error,
                     "--where: a period is compared with a date such as 2026-11-03, not with a "
                     "number as in '%s'",
                     escape_shown(spelling).string);
}

void condition_free(struct condition *condition)
{
    if (!condition)
        return;
    glob_free(&condition->glob);
    free(condition->networks);
    free(condition);
}
