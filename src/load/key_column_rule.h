/* Holds all the sketches that a command reads to one number of key columns. */
#ifndef PFCLI_LOAD_KEY_COLUMN_RULE_H
#define PFCLI_LOAD_KEY_COLUMN_RULE_H

#include "load/source.h"

/* All zero lets the first sketch decide. */
struct key_rule {
    bool settled;
    size_t columns;
};

/* An empty sketch with no key of its own fits any rule and settles none: it is what a mapper with
   no input leaves. A rule that is settled is only read. */
bool key_rule_check(struct key_rule *rule, const struct source_item *item, struct error *error);

#endif
