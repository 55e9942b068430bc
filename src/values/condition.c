#include <config.h>

#include "values/condition.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

static bool has_only(struct text text, const char *members)
{
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(members, text.data[i]))
            return false;
    return true;
}

/* True of 10.0.0/8 and 10.0.0.0/255.0.0.0, but not of 4.5/10, 12:30:00/5 or 10.0.0.1/admin. */
static bool resembles_network(struct text text)
{
    static const char v6_bytes[] = "0123456789abcdefABCDEF:./ ";
    struct text address;
    if (!text_split(&text, '/', &address))
        return false;
    struct ip ip;
    address = text_trim(address);
    const bool is_v4 = has_only(address, "0123456789. ") && text_count(address, '.') >= 2;
    /* Two colons among digits alone are a clock. */
    const size_t colons_min = has_only(address, "0123456789:. ") ? 3 : 2;
    const bool is_v6 = has_only(address, v6_bytes) && text_count(address, ':') >= colons_min;
    if (!is_v4 && !is_v6 && !ip_parse(address, &ip))
        return false;
    return has_only(text, "0123456789./- ") ||
           (is_digit(text.data[0]) && (text.size <= 3 || has_only(text, v6_bytes)));
}

static bool refuse_network(struct text alternative, struct error *error)
{
    return error_set(error,
                     "--where: '%s' is no network; write them as in '10.0.0.0/8|2001:db8::/32', "
                     "with | between several, or put a backslash before a / or comma that is text",
                     escape_shown(alternative).string);
}

/* As a glob, a mistyped network would match nothing, and with != silently keep everything. */
static bool check_no_network_is_meant(struct text alternative, struct error *error)
{
    if (text_count(alternative, '\\'))
        return true;
    size_t start = 0;
    for (size_t end = 0; end <= alternative.size; end++) {
        if (end < alternative.size && alternative.data[end] != ',' && alternative.data[end] != ';')
            continue;
        if (resembles_network(text_trim((struct text){alternative.data + start, end - start})))
            return refuse_network(alternative, error);
        start = end + 1;
    }
    return true;
}

static bool find_networks(struct condition *condition, struct text pattern, struct error *error)
{
    for (bool has_more = true; has_more;) {
        struct text alternative;
        struct network network;
        has_more = text_split(&pattern, '|', &alternative);
        if (network_read(text_trim(alternative), &network)) {
            condition->networks =
                memory_resize(condition->networks, condition->network_count + 1, sizeof network);
            condition->networks[condition->network_count++] = network;
        } else if (!check_no_network_is_meant(text_trim(alternative), error)) {
            return false;
        }
    }
    return true;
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
    return find_networks(condition, right, error);
}

static struct text pattern_of(struct text spelling)
{
    const struct text signs = find_operator(spelling);
    return text_after(spelling, (size_t)(signs.data - spelling.data) + signs.size);
}

/* Whether the text is like 10/8, or a list or range such as 10.0.0.1-10.0.0.9. */
static bool means_several_addresses(struct text text)
{
    struct ip ip;
    struct text first;
    if (text_count(text, '\\'))
        return false;
    if (text_count(text, ','))
        return true;
    if (text_count(text, '/'))
        return !text_count(text, '*') && !text_count(text, '?') && !text_count(text, '[');
    return text_split(&text, '-', &first) && ip_parse(text_trim(first), &ip) &&
           ip_parse(text_trim(text), &ip);
}

bool condition_expect_address(const struct condition *condition, struct text spelling,
                              struct error *error)
{
    struct text pattern = pattern_of(spelling);
    for (bool has_more = !condition->is_bound; has_more;) {
        struct text alternative;
        struct network network;
        has_more = text_split(&pattern, '|', &alternative);
        alternative = text_trim(alternative);
        if (!network_read(alternative, &network) && means_several_addresses(alternative))
            return refuse_network(alternative, error);
    }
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
    if (!condition->is_bound)
        return check_period_kinds(pattern_of(spelling), period, error);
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
