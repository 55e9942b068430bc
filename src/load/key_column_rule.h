/* Holds all the sketches that a command reads to one number of key columns. */
#ifndef PFCLI_LOAD_KEY_COLUMN_RULE_H
#define PFCLI_LOAD_KEY_COLUMN_RULE_H

#include "load/source.h"

/* All zero lets the first sketch decide. */
struct key_rule {
    bool settled;
    size_t columns;
};

/* Holds an item, and the sketch that it was merged into, to the rule. An empty sketch with no key
   fits any rule and settles none: it is what a mapper with no input leaves. */
bool key_rule_check(struct key_rule *rule, const struct source_item *item,
                    const struct sketch *sketch, struct error *error);

#endif
