/* Sorting groups in byte order of their keys. */
#ifndef PFCLI_HLL_KEY_ORDER_H
#define PFCLI_HLL_KEY_ORDER_H

#include "hll/group.h"

void key_order_sort(const struct group **groups, size_t count);

#endif
