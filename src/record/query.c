#include <config.h>

#include "record/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/time_format.h"
#include "record/terms.h"

struct filter {
    struct terms terms;
    struct condition *condition;
};

/* The options' lists. Slots can be given out only when all fields are known. */
struct lists {
    struct terms element;
    struct terms key;
    struct terms subject; /* --in */
    struct filter *filters;
};

static bool parse_one(struct terms *terms, struct query *query, const char *option,
                      struct text spelling, struct error *error)
{
    return terms_parse(terms, query, option, spelling, error) &&
           (terms->count == 1 || error_set(error, "%s takes one field, not '%s'", option,
                                           escape_shown(spelling).string));
}

static bool gives_period(const struct term *term)
{
    return term->chain_size && term->chain[term->chain_size - 1]->is_period;
}

/* The slot of the term's field, before any modifier. Groups and outer fields come after the
   format's fields, so their slots move up whenever parsing adds one of those. */
static uint32_t field_of(const struct query *query, const struct term *term)
{
    if (term->source == TERM_FIELD)
        return term->field;
    return term->field +
           (uint32_t)(term->source == TERM_GROUP ? query->field_count : query_first_outer(query));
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
    const struct text name = term->chain_size ? text_of(term->chain[term->chain_size - 1]->name)
                                              : query_field_name(query, field_of(query, term));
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

static bool parse_filter(struct filter *filter, struct query *query, const char *spelling,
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
    if (gives_period(term))
        return condition_expect_period(filter->condition,
                                       (enum period)term->chain[term->chain_size - 1]->variant,
                                       text_of(spelling), error);
    if (is_time_field(query, term))
        bound_prefer_year(&filter->condition->bound);
    return check_instants(query, term, filter->condition, error);
}

/* --in is read first, since it cannot name a group. */
static bool parse_regex(struct lists *lists, struct query *query, struct error *error)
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

static bool parse_lists(struct lists *lists, struct query *query, struct error *error)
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
    for (size_t i = 0; i < request->condition_count; i++)
        if (!parse_filter(&lists->filters[i], query, request->conditions[i], error))
            return false;
    return (!request->delimiter || parse_delimiter(query, request->delimiter, error)) &&
           parse_nulls(query, error);
}

static void add_step(struct query *query, struct query_step step)
{
    query->steps = memory_resize(query->steps, query->step_count + 1, sizeof step);
    query->steps[query->step_count++] = step;
}

static uint32_t find_or_add_modified(struct query *query, uint32_t slot,
                                     const struct modifier *modifier,
                                     struct modifier_arguments arguments)
{
    for (const struct query_step *step = query->steps;
         step && step < query->steps + query->step_count; step++)
        if (step->modifier == modifier && step->slot == slot &&
            memcmp(&step->arguments, &arguments, sizeof arguments) == 0)
            return step->target;
    const uint32_t target = (uint32_t)query->slot_count++;
    add_step(query,
             (struct query_step){STEP_MODIFY, slot, target, modifier, .arguments = arguments});
    return target;
}

/* Adds the steps that the term needs, and that no earlier one did. */
static uint32_t slot_of(struct query *query, const struct term *term)
{
    uint32_t slot = field_of(query, term);
    for (size_t i = 0; i < term->chain_size; i++)
        slot = find_or_add_modified(query, slot, term->chain[i], term->arguments[i]);
    return slot;
}

static struct slots slots_of(struct query *query, struct terms terms)
{
    const struct slots slots = {memory_zeroed(terms.count, sizeof *slots.items), terms.count};
    for (size_t i = 0; i < terms.count; i++)
        slots.items[i] = slot_of(query, &terms.items[i]);
    return slots;
}

static void name_element(struct query *query, struct terms element)
{
    for (const struct term *term = element.items; term < element.items + element.count; term++) {
        query->has_open_range |=
            term->source == TERM_FIELD && query->fields[term->field].is_open_range;
        buffer_append(&query->element_names, query_field_name(query, field_of(query, term)));
        for (size_t i = 0; i < term->chain_size; i++) {
            buffer_push(&query->element_names, ':');
            buffer_append(&query->element_names, text_of(term->chain[i]->name));
            char numbers[sizeof "255/255"];
            snprintf(numbers, sizeof numbers, "%u/%u", term->arguments[i].first,
                     term->arguments[i].second);
            if (term->chain[i]->most.first)
                buffer_append(&query->element_names, text_of(numbers));
        }
        buffer_push(&query->element_names, '\0');
    }
}

static void add_outputs(struct query *query, struct terms element)
{
    const bool apart = query->request.columns != NULL;
    query->output_count = apart ? element.count : 1;
    query->outputs = memory_zeroed(query->output_count, sizeof *query->outputs);
    for (size_t i = 0; apart && i < element.count; i++) {
        query->outputs[i].element = slots_of(query, (struct terms){&element.items[i], 1});
        escape_append(&query->outputs[i].label,
                      element.items[i].chain_size
                          ? element.items[i].spelling
                          : query_field_name(query, field_of(query, &element.items[i])));
    }
    if (!apart) {
        query->outputs->element = slots_of(query, element);
        add_step(query, (struct query_step){.kind = STEP_REQUIRE});
    }
}

/* Adds the filters on the regex's groups, or else the others. The steps take their conditions. */
static void add_filters(struct query *query, struct filter *filters, bool on_groups)
{
    for (struct filter *filter = filters; filter < filters + query->request.condition_count;
         filter++) {
        const struct term *term = filter->terms.items;
        if ((term->source == TERM_GROUP) != on_groups)
            continue;
        uint32_t slot = slot_of(query, term);
        const struct bound *bound = &filter->condition->bound;
        if (bound->is_time && !gives_period(term))
            slot = find_or_add_modified(query, slot, modifier_for_comparing(bound->time.period),
                                        (struct modifier_arguments){0});
        add_step(query, (struct query_step){STEP_FILTER, slot, .condition = filter->condition});
        filter->condition = NULL;
    }
}

/* Filters come first, so that a record which they leave out need not be readable otherwise. */
static void add_steps(struct query *query, const struct lists *lists)
{
    query->slot_count = query_first_outer(query) + query->outer_count;
    add_filters(query, lists->filters, false);
    if (query->regex)
        add_step(query,
                 (struct query_step){STEP_MATCH,
                                     lists->subject.count ? slot_of(query, lists->subject.items)
                                                          : SLOT_OF_RECORD,
                                     .target = (uint32_t)query->field_count});
    add_filters(query, lists->filters, true);
    query->filter_steps = query->step_count;
    add_outputs(query, lists->element);
    if (lists->element.count)
        name_element(query, lists->element);
    query->key = slots_of(query, lists->key);
}

/* A --log-format may have no time. Within an envelope, `day` then means the envelope's time.
   Without one the answer is yes, so that prepare() reports the missing field. */
static bool has_own_time(const struct record_request *request)
{
    const struct format *format = request->format;
    if (!format->time_field || !request->envelope || !format->list_fields)
        return format->time_field != NULL;
    struct buffer names = {0};
    struct error ignored;
    bool is_listed = false;
    format->list_fields(request, &names, &ignored);
    for (struct text rest = buffer_text(&names), name; text_split(&rest, '\0', &name);)
        is_listed |= text_equal(name, text_of(format->time_field));
    buffer_free(&names);
    return is_listed;
}

bool query_compile(struct query *query, const struct record_request *request, struct error *error)
{
    const struct format *format = request->format;
    *query = (struct query){
        .request = *request,
        .format = format,
        .plan = format_state_new(format->plan),
        .outermost = request->envelope ? request->envelope : format,
        .has_own_time = has_own_time(request),
        .is_numbered = format->traits & FORMAT_NUMBERED || request->no_header,
    };
    struct lists lists = {.filters =
                              memory_zeroed(request->condition_count, sizeof *lists.filters)};
    const bool valid = (!request->time_format || time_format_check(request->time_format, error)) &&
                       parse_lists(&lists, query, error) &&
                       format->prepare(query->plan, query, error);
    if (valid)
        add_steps(query, &lists);

    for (size_t i = 0; i < request->condition_count; i++) {
        free(lists.filters[i].terms.items);
        condition_free(lists.filters[i].condition);
    }
    free(lists.filters);
    free(lists.subject.items);
    free(lists.element.items);
    free(lists.key.items);
    return valid;
}

uint32_t query_field_of(const struct query *query, uint32_t slot)
{
    for (size_t i = query->step_count; i-- > 0;)
        if (query->steps[i].kind == STEP_MODIFY && query->steps[i].target == slot)
            slot = query->steps[i].slot;
    return slot;
}

void query_free(struct query *query)
{
    format_state_free(query->format->plan, query->plan);
    for (size_t i = 0; i < query->field_count; i++)
        buffer_free(&query->fields[i].name);
    for (size_t i = 0; i < query->step_count; i++)
        condition_free(query->steps[i].condition);
    for (size_t i = 0; i < query->group_count; i++)
        buffer_free(&query->groups[i].name);
    free(query->groups);
    for (size_t i = 0; i < query->outer_count; i++)
        buffer_free(&query->outer[i].name);
    free(query->outer);
    regex_free(query->regex);
    for (size_t i = 0; i < query->output_count; i++) {
        free(query->outputs[i].element.items);
        buffer_free(&query->outputs[i].label);
    }
    free(query->fields);
    free(query->steps);
    free(query->outputs);
    free(query->key.items);
    buffer_free(&query->element_names);
}
