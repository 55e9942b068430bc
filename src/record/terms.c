#include <config.h>

#include "record/terms.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/memory.h"
#include "record/field_list.h"

struct list_parser {
    struct query *query;
    const char *option;
    struct terms *terms;
    struct error *error;
};

static uint32_t find_or_add_field(const struct list_parser *parser, struct text name)
{
    struct query *query = parser->query;
    const bool case_matters = query->format->traits & FORMAT_CASE_MATTERS;
    uint32_t index = 0;
    for (; index < query->field_count; index++)
        if ((case_matters ? text_equal : text_equal_caseless)(query_field_name(query, index), name))
            return index;
    query->fields = memory_resize(query->fields, ++query->field_count, sizeof *query->fields);
    query->fields[index] = (struct field){.option = parser->option};
    buffer_append(&query->fields[index].name, name);
    return index;
}

static bool add_term(const struct list_parser *parser, struct term term, struct text name)
{
    struct terms *terms = parser->terms;
    if (terms->count == LIST_FIELDS_MAX)
        return error_set(parser->error, "a list may have %d fields at most", LIST_FIELDS_MAX);
    for (size_t i = 1; i < term.chain_size; i++)
        if (!modifier_can_follow(term.chain[i - 1], term.chain[i]))
            return error_set(parser->error, "':%s' cannot follow ':%s', which gives no time",
                             term.chain[i]->name, term.chain[i - 1]->name);
    if (!term.is_group)
        term.field = find_or_add_field(parser, name);
    terms->items = memory_resize(terms->items, terms->count + 1, sizeof term);
    terms->items[terms->count++] = term;
    return true;
}

static bool add_column(const struct list_parser *parser, struct term term, struct text name,
                       struct range range)
{
    if (!add_term(parser, term, name))
        return false;
    struct field *field =
        &parser->query->fields[parser->terms->items[parser->terms->count - 1].field];
    field->number = range.first;
    field->is_open_range = range.last == RANGE_OPEN;
    return true;
}

static bool add_open_range(const struct list_parser *parser, struct term term, struct text name,
                           struct range range)
{
    const struct query *query = parser->query;
    bool is_allowed = query->format->traits & FORMAT_NUMBERED &&
                      strcmp(parser->option, "-f") == 0 && term.chain_size == 0;
    for (size_t i = 0; i < query->field_count; i++)
        is_allowed &= !query->fields[i].is_open_range;
    return is_allowed
               ? add_column(parser, term, name, range)
               : error_set(
                     parser->error,
                     "give '%s' an end: only -f takes an open range, once, and not with --csv",
                     escape_shown(name).string);
}

static bool add_numbered(const struct list_parser *parser, struct term term, struct text name)
{
    struct range range;
    if (!field_list_range(name, &range))
        return error_set(parser->error, "'%s' is not a field number from 1, or a range; %s",
                         escape_shown(name).string,
                         parser->query->request.no_header
                             ? "with --no-header there are no names"
                             : "names need a format, such as --log, --csv or --json");
    if (range.last == RANGE_OPEN)
        return add_open_range(parser, term, name, range);
    for (uint32_t number = range.first; number <= range.last; number++) {
        char digits[16];
        snprintf(digits, sizeof digits, "%" PRIu32, number);
        if (!add_column(parser, term, text_of(digits), (struct range){number, number}))
            return false;
    }
    return true;
}

/* Returns 0 if no group has that name. */
static uint32_t find_group(const struct query *query, struct text name)
{
    uint32_t found = 0;
    for (uint32_t group = 1; group < query->group_count; group++) {
        const struct text own = buffer_text(&query->groups[group].name);
        if (!is_digit(own.data[0]) &&
            (text_equal(own, name) || (!found && text_equal_caseless(own, name))))
            found = group;
    }
    return found;
}

static bool add_groups(const struct list_parser *parser, struct term term, struct text name,
                       struct range range)
{
    const uint32_t most = (uint32_t)parser->query->group_count - 1;
    if (range.first > most || (range.last > most && range.last != RANGE_OPEN))
        return error_set(parser->error, "--regex has no group '%s'", escape_shown(name).string);
    term.is_group = true;
    for (term.field = range.first; term.field <= range.last && term.field <= most; term.field++)
        if (!add_term(parser, term, name))
            return false;
    return true;
}

static bool add_spelled(const struct list_parser *parser, struct text spelling, struct buffer *room)
{
    const struct format *format = parser->query->format;
    struct text modifiers = field_list_name(spelling, room);
    struct text name = buffer_text(room);
    if (name.size == 0)
        return error_set(parser->error, "a field's name is empty");

    struct term term = {.spelling = text_trim(spelling)};
    uint32_t group = find_group(parser->query, name);
    const uint32_t time_group = format->option ? 0 : find_group(parser->query, text_of("time"));
    const struct modifier *alone = modifier_find(name);
    if ((format->time_field || time_group) && alone && alone->is_period && modifiers.size == 0 &&
        !group) {
        term.chain[term.chain_size++] = alone;
        group = time_group;
        name = time_group ? name : text_of(format->time_field);
    }
    while (modifiers.size) {
        struct text word;
        text_split(&modifiers, ':', &word);
        if (term.chain_size == MODIFIER_CHAIN_MAX)
            return error_set(parser->error, "a field may have %d modifiers at most",
                             MODIFIER_CHAIN_MAX);
        term.chain[term.chain_size] =
            modifier_read(text_trim(word), &term.arguments[term.chain_size]);
        term.chain_size++;
    }
    struct range range = {group, group};
    const bool are_numbers_groups = parser->query->group_count && !format->option;
    if (!group && are_numbers_groups && !text_equal(name, text_of("0")) &&
        !field_list_range(name, &range))
        range.first = UINT32_MAX;
    if (group || are_numbers_groups)
        return add_groups(parser, term, name, range);
    return parser->query->is_numbered ? add_numbered(parser, term, name)
                                      : add_term(parser, term, name);
}

bool terms_parse(struct terms *terms, struct query *query, const char *option, struct text list,
                 struct error *error)
{
    const struct list_parser parser = {query, option, terms, error};
    struct buffer name = {0};
    bool valid = true;
    for (bool has_more = true; valid && has_more;) {
        struct text spelling;
        has_more = field_list_split(&list, ',', &spelling);
        valid = add_spelled(&parser, spelling, &name);
    }
    buffer_free(&name);
    return valid || error_set(error, "%s: %s", option, error->message);
}
