/* Feeds the decoder of a stream of sketches from an open file, or from a part of one. */
#ifndef PFCLI_LOAD_FILE_STREAM_H
#define PFCLI_LOAD_FILE_STREAM_H

#include "codec/stream.h"
#include "load/key_picker.h"
#include "load/source.h"

struct file_stream {
    const char *name;
    int descriptor;
    struct buffer *block;
    struct stream stream;
    struct key_picker picker;
    const struct origin *noted; /* the last that was given to origin_note_file() */

    /* If not 0, only the part from the stream's offset to this one is read, and the file's position
       is left alone. */
    uint64_t end;

    bool keeps_bytes; /* the block gathers the whole file */
    bool is_invalid;  /* a failure was one of decoding, not of reading */
};

/* Calls `take` at each sketch, which must pass it to stream_merge(). A failure of `take`, like one
   of decoding, gets the file's name in front and sets is_invalid. */
bool file_stream_decode(struct file_stream *file,
                        bool (*take)(void *context, struct stream *stream, struct stream_item *item,
                                     struct error *error),
                        void *context, struct error *error);

/* Gives the stream more bytes, or tells it that there are none. Fails with errno set. */
bool file_stream_feed(struct file_stream *file, struct error *error);

/* Fails if the sketch is exact and takes more memory than the visitor allows. */
bool source_check_memory(const struct source_visitor *visitor, const struct sketch *sketch,
                         struct error *error);

/* Merges and visits each sketch. It is an error if there is none. */
bool file_stream_visit_all(struct file_stream *file, struct source_visitor *visitor,
                           struct error *error);

#endif
