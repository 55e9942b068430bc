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

static bool is_same_name(const struct query *query, struct text a, struct text b)
{
    return query->format->traits & FORMAT_CASE_MATTERS ? text_equal(a, b)
                                                       : text_equal_caseless(a, b);
}

static uint32_t find_or_add_field(const struct list_parser *parser, struct text name)
{
    struct query *query = parser->query;
    uint32_t index = 0;
    for (; index < query->field_count; index++)
        if (is_same_name(query, query_field_name(query, index), name))
            return index;
    query->fields = memory_resize(query->fields, ++query->field_count, sizeof *query->fields);
    query->fields[index] = (struct field){.option = parser->option};
    buffer_append(&query->fields[index].name, name);
    return index;
}

/* A format that can be an envelope takes names such as syslog.host when it stands alone too. */
static struct text short_name(const struct format *format, struct text name)
{
    const size_t field = format->unwrap ? format_find_qualified(format, name) : SIZE_MAX;
    return field < format->field_name_count ? text_of(format->field_names[field]) : name;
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
    if (term.source == TERM_FIELD)
        term.field = find_or_add_field(parser, short_name(parser->query->format, name));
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
        return error_set(parser->error, "'%s' is not a field number from 1, or a range; %s%s",
                         escape_shown(name).string,
                         parser->query->request.no_header
                             ? "with --no-header there are no names"
                             : "names need a format, such as --log, --csv or --json",
                         modifier_advise(name).string);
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
        return error_set(parser->error, "--regex has no group '%s'%s", escape_shown(name).string,
                         modifier_advise(name).string);
    term.source = TERM_GROUP;
    for (term.field = range.first; term.field <= range.last && term.field <= most; term.field++)
        if (!add_term(parser, term, name))
            return false;
    return true;
}

static uint32_t find_or_add_outer(struct query *query, bool is_envelopes, size_t index)
{
    for (uint32_t i = 0; i < query->outer_count; i++)
        if (query->outer[i].is_envelopes == is_envelopes && query->outer[i].index == index)
            return i;
    query->outer = memory_resize(query->outer, query->outer_count + 1, sizeof *query->outer);
    struct outer_field *field = &query->outer[query->outer_count];
    *field = (struct outer_field){.is_envelopes = is_envelopes, .index = (uint32_t)index};
    const struct format *envelope = query->request.envelope;
    if (is_envelopes)
        format_append_qualified(envelope, index, &field->name);
    else
        buffer_append(&field->name, text_of(query->request.name_fields[index]));
    return (uint32_t)query->outer_count++;
}

/* Returns whether the name is that of an outer field, and if so makes it the term's. */
static bool take_outer(struct query *query, struct text name, struct term *term)
{
    const struct record_request *request = &query->request;
    size_t index = 0;
    while (index < request->name_field_count &&
           !is_same_name(query, name, text_of(request->name_fields[index])))
        index++;
    const bool is_envelopes = index == request->name_field_count;
    if (is_envelopes) {
        if (!request->envelope)
            return false;
        index = format_find_qualified(request->envelope, name);
        if (index == request->envelope->field_name_count)
            return false;
    }
    term->source = TERM_OUTER;
    term->field = find_or_add_outer(query, is_envelopes, index);
    return true;
}

/* `day` alone means time:day, if a time is known: a group named time, the format's time field or
   the envelope's. Makes it so, by changing the name, the group or the term's source. */
static void take_bare_period(struct query *query, struct term *term, struct text *name,
                             uint32_t *group)
{
    const struct modifier *modifier = modifier_find(*name);
    const uint32_t time_group = query->format->option ? 0 : find_group(query, text_of("time"));
    if (!modifier || !modifier->is_period || !(time_group || query->outermost->time_field))
        return;
    term->chain[term->chain_size++] = modifier;
    if (time_group) {
        *group = time_group;
    } else if (query->has_own_time) {
        *name = text_of(query->format->time_field);
    } else {
        term->source = TERM_OUTER;
        term->field = find_or_add_outer(query, true, 0);
    }
}

static bool read_chain(struct term *term, struct text modifiers, struct error *error)
{
    for (struct text word; modifiers.size; term->chain_size++) {
        text_split(&modifiers, ':', &word);
        if (term->chain_size == MODIFIER_CHAIN_MAX)
            return error_set(error, "a field may have %d modifiers at most", MODIFIER_CHAIN_MAX);
        term->chain[term->chain_size] =
            modifier_read(text_trim(word), &term->arguments[term->chain_size]);
    }
    return true;
}

static bool add_spelled(const struct list_parser *parser, struct text spelling, struct buffer *room)
{
    struct query *query = parser->query;
    const struct text modifiers = field_list_name(spelling, room);
    struct text name = buffer_text(room);
    if (name.size == 0)
        return error_set(parser->error, "a field's name is empty");

    struct term term = {.spelling = text_trim(spelling)};
    uint32_t group = find_group(query, name);
    if (!group && !take_outer(query, name, &term) && modifiers.size == 0)
        take_bare_period(query, &term, &name, &group);
    if (!read_chain(&term, modifiers, parser->error))
        return false;
    if (term.source == TERM_OUTER)
        return add_term(parser, term, name);
    struct range range = {group, group};
    const bool are_numbers_groups = query->group_count && !query->format->option;
    if (!group && are_numbers_groups && !text_equal(name, text_of("0")) &&
        !field_list_range(name, &range))
        range.first = UINT32_MAX;
    if (group || are_numbers_groups)
        return add_groups(parser, term, name, range);
    return query->is_numbered ? add_numbered(parser, term, name) : add_term(parser, term, name);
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
