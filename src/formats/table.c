#include <config.h>

#include "formats/table.h"

#include "record/query.h"

#define FORMAT_ADDRESS(name) &(name),

const struct format *const formats[FORMAT_COUNT] = {EACH_FORMAT(FORMAT_ADDRESS)};

bool formats_check_field_count(const struct query *query, const char *noun, struct error *error)
{
    return query->field_count <= FORMAT_FIELDS_MAX ||
           error_set(error, "%s: --%s takes up to %d %s", query->fields[FORMAT_FIELDS_MAX].option,
                     query->format->option, FORMAT_FIELDS_MAX, noun);
}
