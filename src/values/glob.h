/* The patterns of --where: *, ?, [set] and \ as in the shell, over bytes and without ASCII case,
   with | between alternatives. fnmatch() would cost more than the rest of a record's work. */
#ifndef PFCLI_VALUES_GLOB_H
#define PFCLI_VALUES_GLOB_H

#include "base/text.h"

/* Matches one byte. */
struct glob_atom {
    uint8_t members[32];
    /* Each member has these bits under this mask. Of a literal, nothing else has them. */
    uint8_t mask;
    uint8_t bits;
};

/* The atoms between two stars. */
struct glob_piece {
    const struct glob_atom *atoms;
    size_t size;
    uint64_t mask; /* those of its first atoms, as a little-endian word */
    uint64_t bits;
    bool is_word;  /* that word says all */
    bool is_first; /* of its alternative, */
    bool is_last;  /* with no star before or after it */
};

struct glob {
    struct glob_atom *atoms;
    struct glob_piece *pieces;
    size_t piece_count;
    bool takes_empty; /* an alternative is "-", which is how an empty value is logged and shown */
};

static inline bool glob_atom_has(const struct glob_atom *atom, uint8_t byte)
{
    return atom->members[byte / 8] >> byte % 8 & 1;
}

/* Every pattern is valid. glob_template.h does the matching. */
struct glob glob_compile(struct text pattern);
void glob_free(struct glob *glob);

#endif
