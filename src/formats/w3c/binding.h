/* Where the query's fields are under one #Fields: line. */
#ifndef PFCLI_FORMATS_W3C_BINDING_H
#define PFCLI_FORMATS_W3C_BINDING_H

#include "formats/table.h"
#include "formats/w3c/directives.h"
#include "record/query.h"

/* How a field's value is made of one cell, or of two. */
enum w3c_recipe {
    W3C_ABSENT,
    W3C_AS_WRITTEN,
    W3C_ADDRESS,
    W3C_WITHOUT_QUERY,
    W3C_PATH_AND_QUERY,
    W3C_DATE_AND_TIME,
};

struct w3c_source {
    enum w3c_recipe recipe;
    uint32_t columns[2];
};

struct w3c_binding {
    uint32_t column_count;
    struct w3c_source sources[FORMAT_FIELDS_MAX];
    uint64_t present; /* a bit for each field */
};

/* Both take the names of a #Fields: line. */
struct w3c_source w3c_find_field(struct text names, struct text field);
void w3c_bind(struct w3c_binding *binding, const struct query *query, struct text names);

#endif
