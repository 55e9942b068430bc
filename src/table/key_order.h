/* Sorting groups in byte order of their keys. */
#ifndef PFCLI_TABLE_KEY_ORDER_H
#define PFCLI_TABLE_KEY_ORDER_H

#include "table/group.h"

/* `threads` is the most to use, or 0 for the default. */
void key_order_sort(const struct group **groups, size_t count, unsigned threads);

#endif
