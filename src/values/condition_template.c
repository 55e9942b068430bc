#include <config.h>

#include "values/condition.h"

#include "values/address.h"
#include "values/glob_template.h"

/* The value is an address, or a whole network such as :net gives. */
static bool is_in_networks(const struct condition *condition, struct text value)
{
    struct network own = {.bits = 128};
    if (address_read_ip(value, &own.ip) != IP_FOUND && !ip_network_read(value, &own))
        return false;
    for (size_t i = 0; i < condition->network_count; i++)
        if (own.bits >= condition->networks[i].bits &&
            ip_network_has(&condition->networks[i], own.ip))
            return true;
    return false;
}

void KERNEL(condition_test)(const struct condition *condition, const struct text *values,
                            size_t count, bool *passes)
{
    if (condition->is_bound) {
        for (size_t i = 0; i < count; i++)
            passes[i] = bound_test(&condition->bound, values[i]) == BOUND_HOLDS;
        return;
    }
    glob_match(&condition->glob, values, count, passes);
    for (size_t i = 0; condition->network_count && i < count; i++)
        passes[i] = passes[i] || is_in_networks(condition, values[i]);
    for (size_t instant = 0; instant < condition->instant_count; instant++)
        for (size_t i = 0; i < count; i++)
            passes[i] = passes[i] || when_matches(&condition->instants[instant], values[i]);
    for (size_t i = 0; condition->is_negated && i < count; i++)
        passes[i] = !passes[i];
}
