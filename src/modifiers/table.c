/* Every modifier. */
#include <config.h>

#include "modifiers/modifier.h"

/* clang-format off */
#define EACH_MODIFIER(row) \
    row(modifier_minute) \
    row(modifier_hour) \
    row(modifier_day) \
    row(modifier_week) \
    row(modifier_year) \
    row(modifier_month)
/* clang-format on */

#define DECLARATION(name) extern const struct modifier name;
#define ADDRESS(name) &(name),

EACH_MODIFIER(DECLARATION)

static const struct modifier *const modifiers[] = {EACH_MODIFIER(ADDRESS)};

const struct modifier *modifier_find(struct text word)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (text_equal_caseless(word, text_of(modifiers[i]->name)))
            return modifiers[i];
    return NULL;
}
