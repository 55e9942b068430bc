/* Opens a file of sketches past the caches of FUSE and NFS, and feeds it to the decoder. */
#ifndef PFCLI_LOAD_FILE_STREAM_H
#define PFCLI_LOAD_FILE_STREAM_H

#include "codec/stream.h"
#include "load/source_list.h"

/* Whoever has a descriptor already sets the first three members, and leaves the rest zero. */
struct file_stream {
    const char *name;
    int descriptor;
    struct buffer *block;
    struct stream stream;

    /* If not 0, only the part from the stream's offset to this one is read, and the file's position
       is left alone. */
    uint64_t end;

    bool keeps_bytes; /* the block gathers the whole file */
    bool is_invalid;  /* a failure was one of decoding, not of reading */
    bool is_opened;   /* by file_stream_open() */
};

/* What is known of the latest folder's file system. All zero is nothing. */
struct file_stream_folder {
    struct text spelling;
    bool is_known;
    bool is_cached;
};

/* Starts on a stream that has only its block, and reads the first bytes; "-" is stdin. Returns 0,
   or an errno along with the error, and then there is nothing to close. */
int file_stream_open(struct file_stream *file, const struct source_file *source,
                     struct file_stream_folder *folder, struct error *error);
void file_stream_close(struct file_stream *file);

/* Calls `take` at each sketch, which must pass it to stream_merge(). A failure of `take`, like one
   of decoding, gets the file's name in front and sets is_invalid. */
bool file_stream_decode(struct file_stream *file,
                        bool (*take)(void *context, struct stream *stream, struct stream_item *item,
                                     struct error *error),
                        void *context, struct error *error);

/* Whether opening the file again starts at the same bytes, as it does not for a pipe. */
bool file_stream_can_repeat(const struct source_file *source);

/* Finds where the next line starts in a regular file, unless that is very far from the offset. */
bool file_stream_find_line(const struct file_stream *file, uint64_t *offset);

#endif
