/* Finding what the fields of an option name. A term is one field with its modifiers, so
   `--by host,time:day` has two. */
#ifndef PFCLI_RECORD_TERMS_H
#define PFCLI_RECORD_TERMS_H

#include "record/query.h"

enum {
    MODIFIER_CHAIN_MAX = 8
};

enum term_source {
    TERM_FIELD, /* of the format */
    TERM_GROUP, /* of the regex */
    TERM_OUTER, /* see struct outer_field */
};

struct term {
    uint32_t field; /* among those of its source */
    enum term_source source;
    struct text spelling;
    const struct modifier *chain[MODIFIER_CHAIN_MAX];
    struct modifier_arguments arguments[MODIFIER_CHAIN_MAX];
    size_t chain_size;
};

struct terms {
    struct term *items;
    size_t count;
};

/* Adds the fields that are new to the query. The caller frees the items. */
bool terms_parse(struct terms *terms, struct query *query, const char *option, struct text list,
                 struct error *error);

static inline bool term_gives_period(const struct term *term)
{
    return term->chain_size && term->chain[term->chain_size - 1]->is_period;
}

/* The slot of the term's field, before any modifier. Groups and outer fields come after the
   format's fields, so their slots move up whenever parsing adds one of those. */
static inline uint32_t term_field_slot(const struct query *query, const struct term *term)
{
    if (term->source == TERM_FIELD)
        return term->field;
    return term->field +
           (uint32_t)(term->source == TERM_GROUP ? query->field_count : query_first_outer(query));
}

#endif
