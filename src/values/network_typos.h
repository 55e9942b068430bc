/* Patterns of --where that were meant as networks, but are none. As a glob such a pattern would
   match nothing, and with != silently keep everything. */
#ifndef PFCLI_VALUES_NETWORK_TYPOS_H
#define PFCLI_VALUES_NETWORK_TYPOS_H

#include "base/error.h"
#include "base/text.h"

/* What a field is known to hold. The more is known, the fewer patterns make sense as globs. */
enum network_field {
    NETWORK_FIELD_UNKNOWN,
    NETWORK_FIELD_NETWORKS,
    NETWORK_FIELD_ADDRESSES,
};

/* Takes one trimmed alternative. A network passes, and so does anything with a backslash. */
bool network_typos_check(struct text alternative, enum network_field field, struct error *error);

#endif
