#include <config.h>

#include "record/query.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/time_format.h"
#include "record/query_lists.h"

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
    uint32_t slot = term_field_slot(query, term);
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
        buffer_append(&query->element_names, query_field_name(query, term_field_slot(query, term)));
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
                          : query_field_name(query, term_field_slot(query, &element.items[i])));
    }
    if (!apart) {
        query->outputs->element = slots_of(query, element);
        add_step(query, (struct query_step){.kind = STEP_REQUIRE});
    }
}

/* Adds the filters on the regex's groups, or else the others. The steps take their conditions. */
static void add_filters(struct query *query, struct query_filter *filters, bool on_groups)
{
    for (struct query_filter *filter = filters; filter < filters + query->request.condition_count;
         filter++) {
        const struct term *term = filter->terms.items;
        if ((term->source == TERM_GROUP) != on_groups)
            continue;
        uint32_t slot = slot_of(query, term);
        const struct bound *bound = &filter->condition->bound;
        if (bound->is_time && !term_gives_period(term))
            slot = find_or_add_modified(query, slot, modifier_for_comparing(bound->time.period),
                                        (struct modifier_arguments){0});
        add_step(query, (struct query_step){STEP_FILTER, slot, .condition = filter->condition});
        filter->condition = NULL;
    }
}

/* Filters come first, so that a record which they leave out need not be readable otherwise. */
static void add_steps(struct query *query, const struct query_lists *lists)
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
    struct query_lists lists = {0};
    const bool valid = (!request->time_format || time_format_check(request->time_format, error)) &&
                       query_lists_parse(&lists, query, error) &&
                       format->prepare(query->plan, query, error);
    if (valid)
        add_steps(query, &lists);
    query_lists_free(&lists);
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
