/* What a decoder is given, and what it gives back. */
#ifndef PFCLI_CODEC_DECODING_H
#define PFCLI_CODEC_DECODING_H

#include "hll/decoded_view.h"

struct decoding {
    uint32_t *entries;   /* ENTRIES_ROOM of them, for a sparse sketch's view to point to */
    uint8_t floor;       /* entries of this rank or lower may be left out */
    size_t memory_limit; /* for the hashes of an exact sketch */

    uint64_t *hashes;        /* for the caller to free, after a failure too */
    struct sketch_view view; /* set by a decoder that succeeds */
};

#endif
