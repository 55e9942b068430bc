/* Every modifier. */
#include <config.h>

#include <stdio.h>

#include "modifiers/modifier.h"

/* clang-format off */
#define EACH_MODIFIER(row) \
    row(modifier_lower) \
    row(modifier_ip) \
    row(modifier_net) \
    row(modifier_host) \
    row(modifier_path) \
    row(modifier_minute) \
    row(modifier_hour) \
    row(modifier_day) \
    row(modifier_week) \
    row(modifier_month) \
    row(modifier_year)
/* clang-format on */

#define DECLARATION(name) extern const struct modifier name;
#define ADDRESS(name) &(name),

EACH_MODIFIER(DECLARATION)

static const struct modifier *const modifiers[] = {EACH_MODIFIER(ADDRESS)};

static bool read_number(struct text digits, uint8_t most, uint8_t *number)
{
    size_t value = 0;
    const bool is_read = digits.size <= 3 && text_is_number(digits, &value) && value <= most;
    *number = (uint8_t)value;
    return is_read;
}

static bool read_arguments(const struct modifier *modifier, struct text rest,
                           struct modifier_arguments *arguments)
{
    *arguments = modifier->defaults;
    if (rest.size == 0)
        return true;
    struct text first;
    const bool has_second = text_split(&rest, '/', &first);
    return modifier->most.first && read_number(first, modifier->most.first, &arguments->first) &&
           (!has_second || read_number(rest, modifier->most.second, &arguments->second));
}

const struct modifier *modifier_read(struct text word, struct modifier_arguments *arguments)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        const char *name = modifiers[i]->name;
        if (text_starts_caseless(word, name) &&
            read_arguments(modifiers[i], text_after(word, strlen(name)), arguments))
            return modifiers[i];
    }
    return NULL;
}

const struct modifier *modifier_find(struct text word)
{
    struct modifier_arguments unused;
    return modifier_read(word, &unused);
}

struct modifier_advice modifier_advise(struct text name)
{
    struct modifier_advice advice = {""};
    if (!text_has(name, ':')) {
        const struct modifier *alone = modifier_find(name);
        if (alone && alone->is_period)
            snprintf(advice.string, sizeof advice.string,
                     "; for the %s of a time, put its field in front, as in time:%s", alone->name,
                     alone->name);
        return advice;
    }
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        const size_t used = strlen(advice.string);
        snprintf(advice.string + used, sizeof advice.string - used, "%s:%s",
                 i == 0                        ? "; the modifiers are "
                 : i + 1 < COUNT_OF(modifiers) ? ", "
                                               : " and ",
                 modifiers[i]->name);
    }
    return advice;
}
