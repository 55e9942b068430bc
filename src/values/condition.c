#include <config.h>

#include "values/condition.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

/* Takes the next alternative, trimmed. The pattern has no data after the last. */
static bool take_alternative(struct text *pattern, struct text *alternative)
{
    if (!pattern->data)
        return false;
    if (!text_split(pattern, '|', alternative))
        *pattern = (struct text){0};
    *alternative = text_trim(*alternative);
    return true;
}

/* Each alternative is a glob, and may be a network or an instant as well. */
static bool read_alternative(struct condition *condition, struct text alternative,
                             struct error *error)
{
    struct network network;
    struct when when;
    if (ip_network_read(alternative, &network)) {
        condition->networks =
            memory_resize(condition->networks, condition->network_count + 1, sizeof network);
        condition->networks[condition->network_count++] = network;
    } else if (when_read(&when, alternative, when_now(), error) && when.period == PERIOD_NONE) {
        condition->instants =
            memory_resize(condition->instants, condition->instant_count + 1, sizeof when);
        condition->instants[condition->instant_count++] = when;
    } else if (when_mentions_now(alternative)) {
        return error_set(error, "--where takes %s, not '%s'; text needs a backslash before it",
                         error->message, escape_shown(alternative).string);
    }
    if (!condition->is_negated && !condition->period[0] && period_of_name(alternative))
        memcpy(condition->period, alternative.data, alternative.size);
    return network_typos_check(alternative, NETWORK_FIELD_UNKNOWN, error);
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
    for (struct text rest = right, alternative; take_alternative(&rest, &alternative);)
        if (!read_alternative(condition, alternative, error))
            return false;
    return true;
}

static struct text pattern_of(struct text spelling)
{
    const struct text signs = find_operator(spelling);
    return signs.size ? text_after(spelling, (size_t)(signs.data - spelling.data) + signs.size)
                      : signs;
}

bool condition_mentions_now(struct text spelling)
{
    for (struct text rest = pattern_of(spelling), word; take_alternative(&rest, &word);)
        if (when_mentions_now(word))
            return true;
    return false;
}

bool condition_expect_address(const struct condition *condition, enum network_field field,
                              struct text spelling, struct error *error)
{
    if (condition->is_bound)
        return true;
    for (struct text rest = pattern_of(spelling), word; take_alternative(&rest, &word);)
        if (!network_typos_check(word, field, error))
            return false;
    return true;
}

/* A name that no such period has could never match, and with != would silently keep everything. */
static bool check_period_name(struct text name, enum period period, struct error *error)
{
    if (text_has_any(name, "*?[\\") || name.size == 0 || text_is_dash(name))
        return true;
    struct when when;
    if (when_read(&when, name, when_now(), error) && when.period != period)
        return when.period == PERIOD_NONE ||
               error_set(error,
                         "--where: '%s' is another kind of period than its field; name that "
                         "kind, as in month=2026-11, or use < or >",
                         escape_shown(name).string);
    if (when.period != period)
        when.date = (struct date){2026, 11, 3, 14, .minute = 5};
    uint8_t room[PERIOD_NAME_MAX];
    const struct text example = {room, when_name(&when, period, room)};
    return text_equal_caseless(name, example) ||
           error_set(error,
                     "--where: '%s' is no period; give one such as %s, a glob, or an instant such "
                     "as now or now-1d",
                     escape_shown(name).string, escape_shown(example).string);
}

bool condition_expect_period(struct condition *condition, enum period period, struct text spelling,
                             struct error *error)
{
    if (!condition->is_bound) {
        for (struct text rest = pattern_of(spelling), name; take_alternative(&rest, &name);)
            if (!check_period_name(name, period, error))
                return false;
        return true;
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
    free(condition->instants);
    free(condition);
}
