/* The first half of compiling a query: the options' lists, parsed and checked. Slots can be given
   out only when all of them are, since each may name more fields. */
#ifndef PFCLI_RECORD_QUERY_LISTS_H
#define PFCLI_RECORD_QUERY_LISTS_H

#include "record/terms.h"

struct query_filter {
    struct terms terms;
    struct condition *condition;
};

struct query_lists {
    struct terms element;
    struct terms key;
    struct terms subject; /* --in */
    struct query_filter *filters;
    size_t filter_count;
};

/* Also gives the query its fields, regex, delimiter and nulls. Free the lists either way. */
bool query_lists_parse(struct query_lists *lists, struct query *query, struct error *error);
void query_lists_free(struct query_lists *lists);

#endif
