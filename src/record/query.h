/* A request, checked and compiled.

   Each record becomes a row of values, whose places are slots. The format fills the first slots,
   one for each field. The regex's groups come next, and then the outer fields. The steps run in
   order: they fill further slots and drop records. From the rest, each output joins some slots to
   an element, and the key joins others.

       --log -f ip --by day --where 'status=2*'

       slots    0 ip    1 time    2 status    3 time:day
       steps    keep if 2 matches;  require 0;  3 = day of 1
       output   element 0, key 3 */
#ifndef PFCLI_RECORD_QUERY_H
#define PFCLI_RECORD_QUERY_H

#include "base/buffer.h"
#include "modifiers/modifier.h"
#include "record/format.h"
#include "record/nulls.h"
#include "record/request.h"
#include "values/condition.h"
#include "values/regex.h"

enum {
    LIST_FIELDS_MAX = 1024
};

struct field {
    struct buffer name;
    const char *option; /* that named it first */
    uint32_t number;    /* from 1, if fields are numbered */
    bool is_open_range; /* it holds that column and all later ones, joined */
};

/* A field that comes from around the record: from its envelope, or from its input's name. */
struct outer_field {
    struct buffer name;
    bool is_envelopes;
    uint32_t index; /* in the envelope's field_names, or else in the request's name_fields */
};

struct slots {
    uint32_t *items;
    size_t count;
};

enum step_kind {
    STEP_MODIFY,  /* fills `target` from `slot` */
    STEP_FILTER,  /* drops records by `slot` */
    STEP_MATCH,   /* drops records by the regex, and fills a slot for each of its groups */
    STEP_REQUIRE, /* skips records that lack the element */
};

struct query_step {
    enum step_kind kind;
    uint32_t slot;
    uint32_t target;
    const struct modifier *modifier;
    struct modifier_arguments arguments;
    struct condition *condition;
};

/* The `slot` of a match in the whole record. */
#define SLOT_OF_RECORD UINT32_MAX

struct query_output {
    struct slots element; /* none means the whole line */
    struct buffer label;  /* escaped; its name, if fields are counted apart */
};

struct query {
    struct record_request request;
    const struct format *format;
    void *plan;                     /* the format's */
    const struct format *outermost; /* the envelope, or else the format: it opens the inputs */
    bool has_own_time;              /* the format's records have its time_field */
    bool is_numbered;
    bool has_delimiter;
    uint8_t delimiter;
    struct nulls nulls;

    struct field *fields;
    size_t field_count;
    struct regex *regex;  /* or NULL */
    struct field *groups; /* its groups, from 0; their slots follow those of the fields */
    size_t group_count;
    struct outer_field *outer;
    size_t outer_count;
    size_t slot_count;
    struct query_step *steps;
    size_t step_count;
    size_t filter_steps; /* the steps up to and with the last filter */
    struct query_output *outputs;
    size_t output_count;
    struct slots key;

    /* Each of the element's fields, with its modifiers and a NUL, as a sketch's tag records it. */
    struct buffer element_names;
    bool has_open_range;
};

/* Any error is one of usage. Free the query either way, and do not move it. */
bool query_compile(struct query *query, const struct record_request *request, struct error *error);
void query_free(struct query *query);

static inline size_t query_key_columns(const struct query *query)
{
    return query->key.count;
}

static inline size_t query_first_outer(const struct query *query)
{
    return query->field_count + query->group_count;
}

static inline struct text query_field_name(const struct query *query, size_t field)
{
    if (field < query->field_count)
        return buffer_text(&query->fields[field].name);
    return buffer_text(field < query_first_outer(query)
                           ? &query->groups[field - query->field_count].name
                           : &query->outer[field - query_first_outer(query)].name);
}

/* The field that the slot's value comes from. Groups and outer fields count as their slots do. */
uint32_t query_field_of(const struct query *query, uint32_t slot);

#endif
