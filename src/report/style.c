#include <config.h>

#include "report/style.h"

#include <stdio.h>

extern const struct report_style text_style, json_style, chart_style;

/* The first is the default. */
static const struct report_style *const styles[] = {
    &text_style,
    &json_style,
    &chart_style,
};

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

struct style_names report_style_names(const char *default_remark)
{
    struct style_names names;
    snprintf(names.string, sizeof names.string, "%s%s", styles[0]->name, default_remark);
    for (size_t i = 1; i < COUNT_OF(styles); i++) {
        const size_t used = strlen(names.string);
        snprintf(names.string + used, sizeof names.string - used, "%s%s",
                 i + 1 < COUNT_OF(styles) ? ", " : " or ", styles[i]->name);
    }
    return names;
}
