/* Takes the NULs out of text. A long run is a hole, as a crash or copytruncate leaves in a log: it
   shrinks, with the fragment of a line before it, to a line end. A short run is binary data. */
#ifndef PFCLI_INPUT_NUL_FILTER_H
#define PFCLI_INPUT_NUL_FILTER_H

#include "base/error.h"
#include "input/chunk.h"

/* Set the first member and zero the rest. */
struct nul_filter {
    bool skips_binary; /* a line with binary data is emptied, and is no error */

    uint64_t offset;      /* of the next block, in the text as it was read */
    uint64_t clean_start; /* the offset just after the last NUL */
    uint64_t run;         /* how many NULs ended the last block */
    bool in_binary_line;
    uint64_t judged_end; /* NULs before this offset are known not to be part of a binary file */
    bool has_met_noise;  /* a binary file has begun, and the rest of the input is to be dropped */
};

/* Filters the input's next block in place. `carry` is the unfinished record before the block, whose
   last line may be dropped. */
bool nul_filter_apply(struct nul_filter *filter, struct buffer *carry, struct chunk *chunk,
                      struct error *error);

#endif
