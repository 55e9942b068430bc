#include <config.h>

#include "report/style.h"

#include <stdio.h>

/* The first is the default. */
/* clang-format off */
#define EACH_STYLE(row) \
    row(text_style) \
    row(json_style) \
    row(chart_style) \
    row(csv_style) \
    row(prometheus_style)
/* clang-format on */

#define DECLARATION(name) extern const struct report_style name;
#define ADDRESS(name) &(name),

EACH_STYLE(DECLARATION)

static const struct report_style *const styles[] = {EACH_STYLE(ADDRESS)};

const struct report_style *report_style_default(void)
{
    return styles[0];
}

const struct report_style *report_style_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (strcmp(styles[i]->name, name) == 0)
            return styles[i];
    return NULL;
}

struct style_names report_style_names(const char *default_remark, bool needs_description)
{
    const char *listed[COUNT_OF(styles)];
    size_t count = 0;
    for (size_t i = 1; i < COUNT_OF(styles); i++)
        if (!needs_description || styles[i]->append_description)
            listed[count++] = styles[i]->name;
    struct style_names names;
    snprintf(names.string, sizeof names.string, "%s%s", styles[0]->name, default_remark);
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(names.string);
        snprintf(names.string + used, sizeof names.string - used, "%s%s",
                 i + 1 < count ? ", " : " or ", listed[i]);
    }
    return names;
}
