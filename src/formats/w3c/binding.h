/* Where the query's fields are under one #Fields: line. */
#ifndef PFCLI_FORMATS_W3C_BINDING_H
#define PFCLI_FORMATS_W3C_BINDING_H

#include "formats/w3c/directives.h"
#include "record/records.h"

enum {
    W3C_FIELDS_MAX = 64, /* a tally has a bit for each */
};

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
    struct w3c_source sources[W3C_FIELDS_MAX];
    uint64_t present; /* a bit for each field */
};

struct w3c_source w3c_find_field(struct text names, struct text field);
void w3c_bind(struct w3c_binding *binding, const struct query *query, struct text names);

/* Each thread's state is a struct w3c_directives. */
bool w3c_scan(struct records *records);
KERNEL_VARIANTS(w3c_scan);

#endif
