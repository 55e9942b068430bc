#include <config.h>

#include "formats/csv/names.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"

enum {
    LISTED_SIZE = 1000
};

#define NONE UINT32_MAX

struct csv_name {
    struct text text;
    uint32_t field;
};

static int compare_names(const void *left, const void *right)
{
    const struct text a = ((const struct csv_name *)left)->text;
    const struct text b = ((const struct csv_name *)right)->text;
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    int order = 0;
    for (size_t i = 0; i < a.size && !order; i++)
        order = to_lower(a.data[i]) - to_lower(b.data[i]);
    return order;
}

void csv_names_init(struct csv_names *names, const struct query *query)
{
    const size_t count = query->field_count;
    *names = (struct csv_names){query, memory_zeroed(count, sizeof *names->sorted),
                                memory_zeroed(count, sizeof *names->columns)};
    for (uint32_t field = 0; field < count; field++)
        names->sorted[field] = (struct csv_name){query_field_name(query, field), field};
    qsort(names->sorted, count, sizeof *names->sorted, compare_names);
}

void csv_names_free(struct csv_names *names)
{
    free(names->sorted);
    free(names->columns);
}

/* Sets the columns. Returns a field whose name stands twice in the row, or NONE. No two fields of a
   query have the same name, in any case. */
static uint32_t match(struct csv_names *names, const struct csv_cursor *cursor, struct span row)
{
    const size_t count = names->query->field_count;
    for (uint32_t field = 0; field < count; field++)
        names->columns[field] = (struct column){NONE, field};

    uint32_t repeated = NONE;
    struct csv_cells cells = csv_cells_of(cursor, row);
    struct csv_name cell = {0};
    for (uint32_t index = 0; KERNEL(csv_next_cell)(&cells, &cell.text); index++) {
        const struct csv_name *name =
            bsearch(&cell, names->sorted, count, sizeof cell, compare_names);
        if (!name)
            continue;
        if (names->columns[name->field].index != NONE)
            repeated = name->field;
        names->columns[name->field].index = index;
    }
    return repeated;
}

static uint32_t first_missing(const struct csv_names *names)
{
    for (uint32_t field = 0; field < names->query->field_count; field++)
        if (names->columns[field].index == NONE)
            return field;
    return NONE;
}

bool csv_names_are_in(struct csv_names *names, const struct csv_cursor *cursor, struct span row)
{
    match(names, cursor, row);
    return first_missing(names) == NONE;
}

static bool fail_unknown(struct text wanted, struct text all, struct error *error)
{
    error_set(error, "no column is named '%s'; the columns are", escape_shown(wanted).string);
    const char *comma = "";
    for (struct text name; text_split(&all, '\0', &name); comma = ",") {
        if (strlen(error->message) > LISTED_SIZE)
            return error_set(error, "%s, ...", error->message);
        error_set(error, "%s%s '%s'", error->message, comma, escape_shown(name).string);
    }
    return error_set(error, "%s%s", error->message,
                     is_digit(wanted.data[0]) ? "; numbers need --no-header"
                                              : modifier_advise(wanted).string);
}

bool csv_names_bind(struct csv_names *names, const struct csv_cursor *cursor, struct span header,
                    struct buffer *all, struct error *error)
{
    struct csv_cells cells = csv_cells_of(cursor, header);
    size_t filled_size = 0;
    for (struct text name; KERNEL(csv_next_cell)(&cells, &name);) {
        buffer_append(all, name);
        buffer_push(all, '\0');
        if (name.size)
            filled_size = all->size;
    }
    all->size = filled_size;

    const struct field *fields = names->query->fields;
    const uint32_t repeated = match(names, cursor, header);
    const uint32_t missing = first_missing(names);
    if (missing != NONE)
        return fail_unknown(buffer_text(&fields[missing].name), buffer_text(all), error);
    return repeated == NONE || error_set(error, "two columns are named '%s'",
                                         escape_shown(buffer_text(&fields[repeated].name)).string);
}
