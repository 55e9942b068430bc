#include <config.h>

#include "load/key_column_rule.h"

bool key_rule_check(struct key_rule *rule, const struct source_item *item, struct error *error)
{
    if (rule->settled && item->key_columns == rule->columns)
        return true;
    if (source_item_is_blank(item))
        return true;
    if (!rule->settled) {
        *rule = (struct key_rule){true, item->key_columns};
        return true;
    }
    return error_file(error, item->name, "the number of key columns changes from %zu to %zu",
                      rule->columns, item->key_columns);
}
