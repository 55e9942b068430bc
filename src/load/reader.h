/* Feeds a stream from an open file, or from a part of one. */
#ifndef PFCLI_LOAD_READER_H
#define PFCLI_LOAD_READER_H

#include "codec/stream.h"
#include "load/source.h"

struct reader {
    const char *name;
    int descriptor;
    struct buffer *block;
    struct stream stream;

    /* If not 0, only the part from the stream's offset to this one is read, and the file's position
       is left alone. */
    uint64_t end;
};

/* Gives the stream more bytes, or tells it that there are none. Fails with errno set. */
bool reader_feed(struct reader *reader, struct error *error);

/* Merges and visits each sketch. It is an error if there is none. */
bool reader_visit_all(struct reader *reader, const struct source_visitor *visitor,
                      struct error *error);

#endif
