/* The lines of a container's log. Each holds a message, or a part of a long one:

       2026-11-03T08:00:01.5Z stdout P the first part                             CRI
       2026-11-03T08:00:01.5Z stdout F  and the last
       {"log":"the first part","stream":"stdout","time":"2026-11-03T08:00:01.5Z"}    Docker
       {"log":" and the last\n","stream":"stdout","time":"2026-11-03T08:00:01.5Z"}

   The two streams are written apart, so lines of one may lie between the parts of the other. */
#ifndef PFCLI_FORMATS_CONTAINER_PARTS_H
#define PFCLI_FORMATS_CONTAINER_PARTS_H

#include "base/buffer.h"
#include "lines/chunk_boundaries.h"
#include "simd/dispatch.h"

enum container_field {
    CONTAINER_TIME,
    CONTAINER_STREAM,
    CONTAINER_FIELD_COUNT,
};

enum container_stream {
    CONTAINER_STDOUT,
    CONTAINER_STDERR,
    CONTAINER_STREAM_COUNT,
};

enum {
    CONTAINER_STREAM_NAME_SIZE = 6
};

extern const uint8_t container_stream_names[CONTAINER_STREAM_COUNT][TEXT_PADDING];

struct container_part {
    struct text content; /* unescaped, and without the message's line end */
    struct text time;    /* its data is NULL if the line has none */
    enum container_stream stream;
    bool is_last;
    bool is_docker;
    bool has_other_members;  /* besides log, stream, time and attrs */
    bool may_hold_line_ends; /* the content may be several lines */
};

/* Reads a line of padded text, without its LF. Docker's content is written to `room`, which has the
   line's size and TEXT_PADDING more. Returns false if the line is of neither kind. */
bool container_read_part(struct text line, uint8_t *room, struct container_part *part);
KERNEL_VARIANTS(container_read_part);

/* The size of the padded text up to the end of the stream's name where it last occurs, or 0. */
size_t container_find_stream(struct text text, enum container_stream stream);
KERNEL_VARIANTS(container_find_stream);

/* Whether the padded text has a line of CRI that does not end its message. */
bool container_has_cri_parts(struct text text);
KERNEL_VARIANTS(container_has_cri_parts);

/* The parts of a message so far. All zero is none. */
struct container_open_message {
    bool is_open;
    size_t time_size;
    struct buffer bytes; /* the first part's time, and then the content of each */
};

void container_join(struct container_open_message *message, const struct container_part *part);

/* The open messages of an input, or of the text that a thread scans. All zero is none. */
struct container_held {
    struct container_open_message messages[CONTAINER_STREAM_COUNT];
    struct buffer room; /* for content that is unescaped or joined */
};

/* The hold_parts of an input's boundaries, whose context is a struct container_held. */
bool container_hold_parts(void *context, struct text text, struct buffer *notes, size_t *settled,
                          struct error *error);

/* Sets the messages that earlier texts began, and that the text with these notes ends. */
void container_take_notes(struct container_held *held, struct text notes);

void container_held_free(void *state);

#endif
