#include <config.h>

#include "record/query.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/time_format.h"
#include "calendar/zone.h"
#include "record/field_list.h"
#include "record/terms.h"

struct condition {
    struct terms terms;
    struct text pattern;
    bool is_negated;
};

/* The options' lists. Slots can be given out only when all fields are known. */
struct lists {
    struct terms element;
    struct terms key;
    struct condition *conditions;
};

static bool parse_condition(struct condition *condition, struct query *query, const char *spelling,
                            struct error *error)
{
    struct text pattern = text_of(spelling);
    struct text field;
    const bool has_sign = field_list_split(&pattern, '=', &field);
    condition->pattern = pattern;
    condition->is_negated = field.size && field.data[field.size - 1] == '!';
    field.size -= condition->is_negated;
    if (pattern.size && pattern.data[0] == '=')
        return error_set(error, "--where takes = or !=, not ==; a glob that starts with = needs a "
                                "backslash before it");
    if (has_sign && !terms_parse(&condition->terms, query, "--where", field, error))
        return false;
    return condition->terms.count == 1 ||
           error_set(error, "--where takes FIELD=GLOB or FIELD!=GLOB, not '%s'",
                     escape_shown(text_of(spelling)).string);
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

static bool parse_lists(struct lists *lists, struct query *query, struct error *error)
{
    const struct record_request *request = &query->request;
    const struct format *format = query->format;
    const char *fields =
        request->fields || request->finds_fields ? request->fields : format->default_fields;
    if (!fields && !request->finds_fields && format->option)
        return error_set(error, "--%s needs -f, to say what to count", format->option);
    if (format->traits & FORMAT_HAS_OWN_LINES && request->line_rule != LINES_TEXT)
        return error_set(error, "--%s has line rules of its own, and excludes --raw and -z",
                         format->option);
    if (request->no_header && !(format->traits & FORMAT_HAS_HEADER))
        return error_set(error, "--no-header needs --csv");

    if (fields && !terms_parse(&lists->element, query, "-f", text_of(fields), error))
        return false;
    if (request->by && !terms_parse(&lists->key, query, "--by", text_of(request->by), error))
        return false;
    for (size_t i = 0; i < request->condition_count; i++)
        if (!parse_condition(&lists->conditions[i], query, request->conditions[i], error))
            return false;
    return !request->delimiter || parse_delimiter(query, request->delimiter, error);
}

static void add_step(struct query *query, struct query_step step)
{
    query->steps = memory_resize(query->steps, query->step_count + 1, sizeof step);
    query->steps[query->step_count++] = step;
}

static uint32_t find_or_add_modified(struct query *query, uint32_t slot,
                                     const struct modifier *modifier)
{
    for (size_t i = 0; i < query->step_count; i++)
        if (query->steps[i].modifier == modifier && query->steps[i].slot == slot)
            return query->steps[i].target;
    const uint32_t target = (uint32_t)query->slot_count++;
    add_step(query, (struct query_step){STEP_MODIFY, slot, target, .modifier = modifier});
    return target;
}

/* Adds the steps that the term needs, and that no earlier one did. */
static uint32_t slot_of(struct query *query, const struct term *term)
{
    uint32_t slot = term->field;
    for (size_t i = 0; i < term->chain_size; i++)
        slot = find_or_add_modified(query, slot, term->chain[i]);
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
        query->has_open_range |= query->fields[term->field].is_open_range;
        buffer_append(&query->element_names, query_field_name(query, term->field));
        for (size_t i = 0; i < term->chain_size; i++) {
            buffer_push(&query->element_names, ':');
            buffer_append(&query->element_names, text_of(term->chain[i]->name));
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
                          : query_field_name(query, element.items[i].field));
    }
    if (!apart) {
        query->outputs->element = slots_of(query, element);
        add_step(query, (struct query_step){.kind = STEP_REQUIRE});
    }
}

/* Filters come first, so that a record which they leave out need not be readable otherwise. */
static void add_steps(struct query *query, const struct lists *lists)
{
    query->slot_count = query->field_count;
    for (size_t i = 0; i < query->request.condition_count; i++) {
        const struct condition *condition = &lists->conditions[i];
        add_step(query, (struct query_step){STEP_FILTER, slot_of(query, condition->terms.items),
                                            .glob = glob_compile(condition->pattern),
                                            .is_negated = condition->is_negated});
    }
    query->filter_steps = query->step_count;
    add_outputs(query, lists->element);
    if (lists->element.count)
        name_element(query, lists->element);
    query->key = slots_of(query, lists->key);
}

static bool prepare_times(const struct record_request *request, struct error *error)
{
    return (!request->time_format || time_format_check(request->time_format, error)) &&
           (!request->time_zone || zone_choose(request->time_zone, error));
}

bool query_compile(struct query *query, const struct record_request *request, struct error *error)
{
    const struct format *format = request->format;
    *query = (struct query){
        .request = *request,
        .format = format,
        .plan = format_state_new(format->plan),
        .is_numbered = format->traits & FORMAT_NUMBERED || request->no_header,
    };
    struct lists lists = {.conditions =
                              memory_zeroed(request->condition_count, sizeof *lists.conditions)};
    const bool valid = prepare_times(request, error) && parse_lists(&lists, query, error) &&
                       format->prepare(query->plan, query, error);
    if (valid)
        add_steps(query, &lists);

    for (size_t i = 0; i < request->condition_count; i++)
        free(lists.conditions[i].terms.items);
    free(lists.conditions);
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
        glob_free(&query->steps[i].glob);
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
