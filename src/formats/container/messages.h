/* From a container's lines to its messages. */
#ifndef PFCLI_FORMATS_CONTAINER_MESSAGES_H
#define PFCLI_FORMATS_CONTAINER_MESSAGES_H

#include "formats/container/parts.h"
#include "record/messages.h"

enum container_field {
    CONTAINER_TIME,
    CONTAINER_STREAM,
    CONTAINER_FIELD_COUNT,
};

enum {
    /* A batch of messages that were unescaped or joined stays in the L1 cache. */
    CONTAINER_COPIES_SIZE = 16 * 1024
};

struct container_thread {
    struct container_held held;
    struct buffer copies;
};

/* Submits the messages that end in the text. The boundaries hold back the parts of the others. */
bool container_unwrap(struct messages *messages);
KERNEL_VARIANTS(container_unwrap);

/* Whether the padded text has a line of CRI that does not end its message. */
bool container_has_cri_parts(struct text text);
KERNEL_VARIANTS(container_has_cri_parts);

#endif
