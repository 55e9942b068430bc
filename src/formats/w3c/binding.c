#include <config.h>

#include "formats/w3c/binding.h"

#include <assert.h>

struct alias {
    const char *name;
    enum w3c_recipe recipe;
    const char *columns[2];
};

/* The fields of --log. Of a name's rows, the first whose columns exist counts. */
static const struct alias aliases[] = {
    {"time", W3C_DATE_AND_TIME, {"date", "time"}},
    {"time", W3C_AS_WRITTEN, {"date"}},
    /* CloudFront's cs(Host) is the distribution's own name, whichever the client asked for. */
    {"vhost", W3C_AS_WRITTEN, {"x-host-header"}},
    {"vhost", W3C_AS_WRITTEN, {"cs-host"}},
    {"vhost", W3C_AS_WRITTEN, {"cs(Host)"}},
    {"ip", W3C_ADDRESS, {"c-ip"}},
    {"user", W3C_AS_WRITTEN, {"cs-username"}},
    {"method", W3C_AS_WRITTEN, {"cs-method"}},
    {"url", W3C_PATH_AND_QUERY, {"cs-uri-stem", "cs-uri-query"}},
    {"url", W3C_AS_WRITTEN, {"cs-uri"}},
    {"url", W3C_AS_WRITTEN, {"cs-uri-stem"}},
    {"path", W3C_AS_WRITTEN, {"cs-uri-stem"}},
    {"path", W3C_WITHOUT_QUERY, {"cs-uri"}},
    {"status", W3C_AS_WRITTEN, {"sc-status"}},
    {"referer", W3C_AS_WRITTEN, {"cs(Referer)"}},
    {"referer", W3C_AS_WRITTEN, {"cs(Referrer)"}},
    {"agent", W3C_AS_WRITTEN, {"cs(User-Agent)"}},
    {"forwarded", W3C_ADDRESS, {"x-forwarded-for"}},
    {"forwarded", W3C_ADDRESS, {"cs(X-Forwarded-For)"}},
};

static bool find_column(struct text names, struct text wanted, uint32_t *index)
{
    *index = 0;
    for (struct text name; w3c_next_name(&names, &name); ++*index)
        if (text_equal_caseless(name, wanted))
            return true;
    return false;
}

struct w3c_source w3c_find_field(struct text names, struct text field)
{
    uint32_t first;
    uint32_t second;
    struct w3c_source own = {.recipe = W3C_ABSENT};
    if (find_column(names, field, &first))
        own = (struct w3c_source){W3C_AS_WRITTEN, .columns = {first, first}};
    for (const struct alias *alias = aliases; alias < aliases + COUNT_OF(aliases); alias++) {
        /* The header's own names come first, except that a time needs its date. */
        if ((own.recipe != W3C_ABSENT && alias->recipe != W3C_DATE_AND_TIME) ||
            !text_equal_caseless(field, text_of(alias->name)))
            continue;
        if (find_column(names, text_of(alias->columns[0]), &first) &&
            find_column(names, text_of(alias->columns[alias->columns[1] != NULL]), &second))
            return (struct w3c_source){alias->recipe, .columns = {first, second}};
    }
    return own;
}

void w3c_bind(struct w3c_binding *binding, const struct query *query, struct text names)
{
    assert(query->field_count <= FORMAT_FIELDS_MAX);
    *binding = (struct w3c_binding){0};
    for (struct text rest = names, name; w3c_next_name(&rest, &name);)
        binding->column_count++;

    for (size_t field = 0; field < query->field_count; field++) {
        binding->sources[field] = w3c_find_field(names, query_field_name(query, field));
        binding->present |= (uint64_t)(binding->sources[field].recipe != W3C_ABSENT) << field;
    }
}
