#include <config.h>

#include "record/query_lists.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

static bool parse_one(struct terms *terms, struct query *query, const char *option,
                      struct text spelling, struct error *error)
{
    return terms_parse(terms, query, option, spelling, error) &&
           (terms->count == 1 || error_set(error, "%s takes one field, not '%s'", option,
                                           escape_shown(spelling).string));
}

static bool is_time_field(const struct query *query, const struct term *term)
{
    if (term->source == TERM_OUTER)
        return query->outer[term->field].is_envelopes && query->outer[term->field].index == 0;
    const char *name = query->format->time_field;
    return name && term->source == TERM_FIELD &&
           text_equal_caseless(query_field_name(query, term->field), text_of(name));
}

static enum network_field network_field_of(const struct query *query, const struct term *term)
{
    const struct text name = term->chain_size
                                 ? text_of(term->chain[term->chain_size - 1]->name)
                                 : query_field_name(query, term_field_slot(query, term));
    if (text_equal_caseless(name, text_of("ip")))
        return NETWORK_FIELD_ADDRESSES;
    return term->chain_size && text_equal(name, text_of("net")) ? NETWORK_FIELD_NETWORKS
                                                                : NETWORK_FIELD_UNKNOWN;
}

/* For a field that no modifier has made a period. */
static bool check_instants(const struct query *query, const struct term *term,
                           const struct condition *condition, struct error *error)
{
    if (condition->bound.time.has_fraction)
        return error_set(error, "--where compares times to the second; leave out the fraction");
    /* Such values are single seconds, or dates that only a modifier can read. */
    const bool needs_period = is_time_field(query, term) || query->request.time_format;
    for (size_t i = 0; needs_period && i < condition->instant_count; i++)
        if (condition->instants[i].is_from_now)
            return error_set(error,
                             "--where: = compares now with a period; name one, as in '%s:day', "
                             "or use < or >",
                             escape_shown(term->spelling).string);
    return true;
}

static bool parse_filter(struct query_filter *filter, struct query *query, const char *spelling,
                         struct error *error)
{
    struct text field;
    filter->condition = memory_zeroed(1, sizeof *filter->condition);
    if (!condition_read(filter->condition, text_of(spelling), &field, error) ||
        !parse_one(&filter->terms, query, "--where", field, error))
        return false;
    const struct term *term = filter->terms.items;
    const enum network_field held = network_field_of(query, term);
    if (held != NETWORK_FIELD_UNKNOWN)
        return condition_expect_address(filter->condition, held, text_of(spelling), error);
    if (term_gives_period(term))
        return condition_expect_period(filter->condition,
                                       (enum period)term->chain[term->chain_size - 1]->variant,
                                       text_of(spelling), error);
    if (is_time_field(query, term))
        bound_prefer_year(&filter->condition->bound);
    return check_instants(query, term, filter->condition, error);
}

/* --in is read first, since it cannot name a group. */
static bool parse_regex(struct query_lists *lists, struct query *query, struct error *error)
{
    const char *subject = query->request.regex_field;
    if (subject && !parse_one(&lists->subject, query, "--in", text_of(subject), error))
        return false;
    query->regex = regex_compile(query->request.regex, error);
    if (!query->regex)
        return false;
    if (regex_group_count(query->regex) > LIST_FIELDS_MAX)
        return error_set(error, "--regex may have %d groups at most", LIST_FIELDS_MAX);
    query->group_count = regex_group_count(query->regex) + 1;
    query->groups = memory_zeroed(query->group_count, sizeof *query->groups);
    for (uint32_t group = 0; group < query->group_count; group++) {
        char digits[16];
        snprintf(digits, sizeof digits, "%" PRIu32, group);
        const char *name = regex_group_name(query->regex, group);
        buffer_append(&query->groups[group].name, text_of(name ? name : digits));
    }
    return true;
}

static bool has_named_group(const struct query *query)
{
    for (uint32_t group = 1; group < query->group_count; group++)
        if (regex_group_name(query->regex, group))
            return true;
    return false;
}

/* Without -f, the element is the format's default field, unless the regex names a group. Then, or
   if there is no such field, it is the regex's first group or its match. */
static bool parse_element(struct terms *element, struct query *query, struct error *error)
{
    const struct format *format = query->format;
    const char *fields = query->request.fields;
    if (!fields && query->request.finds_fields)
        return true;
    if (!fields && !has_named_group(query))
        fields = format->default_fields;
    if (fields)
        return terms_parse(element, query, "-f", text_of(fields), error);
    if (!query->regex)
        return !format->option ||
               error_set(error, "--%s needs -f, to say what to count", format->option);
    *element = (struct terms){memory_zeroed(1, sizeof(struct term)), 1};
    *element->items = (struct term){.field = query->group_count > 1, .source = TERM_GROUP};
    return true;
}

static bool parse_delimiter(struct query *query, const char *spelling, struct error *error)
{
    const enum line_rule rule = query->request.line_rule;
    if (!(query->format->traits & FORMAT_TAKES_DELIMITER))
        return error_set(error, "-d has no meaning with --%s", query->format->option);
    if (query->field_count == 0 && !query->request.finds_fields)
        return error_set(error, "-d needs fields to choose: give -f");
    const bool is_tab = strcmp(spelling, "\\t") == 0;
    query->has_delimiter = true;
    query->delimiter = is_tab ? '\t' : (uint8_t)spelling[0];
    if (!is_tab && strlen(spelling) != 1)
        return error_set(error, "-d takes one byte, or \\t, not '%s'",
                         escape_shown(text_of(spelling)).string);
    if (query->delimiter == line_terminator(rule) ||
        (rule == LINES_TEXT && is_line_end(query->delimiter)))
        return error_set(error, "-d cannot be a line end");
    return true;
}

static bool parse_nulls(struct query *query, struct error *error)
{
    const char *given = query->request.nulls;
    if (!query->format->nulls)
        return !given || error_set(error, "--null has no meaning with --%s", query->format->option);
    if (given && !query->format->option && query->field_count == 0 && !query->request.finds_fields)
        return error_set(error, "--null needs fields to look in: give -f, and no --regex; for "
                                "lines that end at NUL, use -z");
    nulls_read(&query->nulls, text_of(given ? given : query->format->nulls));
    return true;
}

bool query_lists_parse(struct query_lists *lists, struct query *query, struct error *error)
{
    const struct record_request *request = &query->request;
    const struct format *format = query->format;
    if (query->outermost->traits & FORMAT_HAS_OWN_LINES && request->line_rule != LINES_TEXT)
        return error_set(error, "--%s has line rules of its own, and excludes --raw and -z",
                         query->outermost->option);
    if (request->no_header && !(format->traits & FORMAT_HAS_HEADER))
        return error_set(error, "--no-header needs --csv or --tsv");

    if (request->regex && !parse_regex(lists, query, error))
        return false;
    if (!parse_element(&lists->element, query, error))
        return false;
    if (request->by && !terms_parse(&lists->key, query, "--by", text_of(request->by), error))
        return false;
    lists->filter_count = request->condition_count;
    lists->filters = memory_zeroed(lists->filter_count, sizeof *lists->filters);
    for (size_t i = 0; i < lists->filter_count; i++)
        if (!parse_filter(&lists->filters[i], query, request->conditions[i], error))
            return false;
    return (!request->delimiter || parse_delimiter(query, request->delimiter, error)) &&
           parse_nulls(query, error);
}

void query_lists_free(struct query_lists *lists)
{
    for (size_t i = 0; i < lists->filter_count; i++) {
        free(lists->filters[i].terms.items);
        condition_free(lists->filters[i].condition);
    }
    free(lists->filters);
    free(lists->subject.items);
    free(lists->element.items);
    free(lists->key.items);
}
