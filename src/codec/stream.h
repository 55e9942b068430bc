/* What a source of sketches holds: one `redis` sketch, or any number of others, one a line or on
   lines of KEY<TAB>SKETCH. An `ascii` sketch with no key needs no line end before the next. */
#ifndef PFCLI_CODEC_STREAM_H
#define PFCLI_CODEC_STREAM_H

#include "codec/ascii.h"
#include "codec/sketch_format.h"
#include "codec/tagged.h"

enum {
    /* As spelled in the stream. Without a limit, no endless line could be refused. */
    STREAM_KEY_MAX = 1024 * 1024,

    /* This much holds any sketch of FIXED_PRECISION and shows what follows it. */
    STREAM_SKETCH_ROOM = ASCII_SIZE_MAX + TAGGED_SIZE_MAX + PREFIX_SIZE,

    /* With this many bytes at the cursor, a stream asks for more only to finish a finer sketch. */
    STREAM_LOOKAHEAD = STREAM_KEY_MAX + 1 + STREAM_SKETCH_ROOM,
};

/* All zero is the start of a stream. The reader sets cursor.rest and at_end. */
struct stream {
    struct cursor cursor;
    bool at_end; /* nothing follows cursor.rest */

    /* For the hashes of an exact sketch; 0 is no limit. To pass this is an error, where the limit
       of base/memory.h ends the process, so a thread that has only its share can leave the file to
       one that has all the memory. */
    size_t memory_limit;

    bool mid_line;
    bool lacks_header; /* what was refused is not even the start of a sketch */
    struct buffer key;
    struct buffer column;
    size_t key_size; /* of the line's key as it is written, with its last TAB */

    const struct schema *names; /* in the tag that ends the line, or NULL */
    const struct schema *own;   /* its last columns, as many as the line's key has */
    const struct schema *outer; /* the others */
};

struct stream_item {
    struct text key; /* as table/group.h spells keys; lasts until the next stream_find() */
    size_t key_columns;

    /* The key's columns, and those that went into the file's name; NULL if there are none. They
       are found before the sketch is validated, so blame them only once it has been merged. */
    const struct schema *schema;
    const struct schema *outer;

    /* These are known once the sketch is merged. */
    enum sketch_format format;
    const char *encoding;
    unsigned precision; /* of an empty sketch too */
    const struct tag *tag;
    size_t size; /* of the encoded sketch and its tag, without a line end */
};

enum stream_step {
    STREAM_SKETCH,
    STREAM_HUNGRY, /* add bytes to cursor.rest, or set at_end, and ask again */
    STREAM_END,
    STREAM_INVALID,
};

/* Moves to the next sketch and describes it, so that the caller can choose where it goes. */
enum stream_step stream_find(struct stream *stream, struct stream_item *item, struct error *error);

/* Validates the sketch just found and merges it. A failure leaves the ranks of `sketch` as they
   were. */
bool stream_merge(struct stream *stream, struct stream_item *item, struct sketch *sketch,
                  struct error *error);

/* Whether the text starts with a valid sketch, or with a long part of one. A tag with names that
   ends the text is taken on trust, since the key that its checksum covers may be missing. */
bool stream_starts_with_sketch(struct text text);

void stream_free(struct stream *stream);

/* Appends a sketch as a file holds it. FORMAT_UNSET gives `tagged`, and the other formats fold a
   finer sketch. */
void stream_append_bare(struct buffer *out, enum sketch_format format, const struct sketch *sketch);

/* Whether the key, as it is written, is within STREAM_KEY_MAX. */
bool stream_takes_key(struct text key);

/* Appends a line, in any format but `redis`. The key is empty or at most STREAM_KEY_MAX bytes.
   The key's columns are the last of `names`, which is NULL for a sketch made under no key. */
void stream_append_line(struct buffer *out, enum sketch_format format, const struct schema *names,
                        struct text key, const struct sketch *sketch);

#endif
