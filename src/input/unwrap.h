/* A file's text: decompressed and in UTF-8, if its first bytes call for that, and without
   the lines that the user has asked to skip. */
#ifndef PFCLI_INPUT_UNWRAP_H
#define PFCLI_INPUT_UNWRAP_H

#include "base/buffer.h"
#include "input/magic.h"
#include "input/non_text.h"
#include "lines/rules.h"

enum {
    /* The longest character; a decoder may be unable to fill less. */
    UNWRAP_ROOM_MIN = 4
};

struct layer {
    bool recognised;
    const struct wrapping *wrapping; /* NULL passes bytes through */
    void *state;
    enum step last_step;
    uint64_t zeros; /* since the last member */

    struct buffer read; /* from the layer below */
    size_t used;
    bool below_ended;
};

/* Set the first five members and zero the rest. */
struct unwrapper {
    struct file *file;
    enum line_rule rule; /* only LINES_TEXT is converted from UTF-16 */
    size_t lines_to_skip;
    bool refuse_compression;
    unsigned threads; /* that a decoder may start: -j, or 0 */

    struct layer compression;
    struct layer charset;
    struct non_text_watch watch;
    bool skipped_return; /* the last byte skipped was a CR, so an LF goes with it */
};

enum flow unwrapper_read(struct unwrapper *unwrapper, struct file_room *room, double deadline,
                         struct error *error);

/* Whether the rest of the text is simply the rest of the file. */
bool unwrapper_is_plain(const struct unwrapper *unwrapper);

/* Takes the file for plain text whose start has been dealt with. If it `has_ended`, nothing more
   is read. */
void unwrapper_skip_start(struct unwrapper *unwrapper, bool has_ended);

void unwrapper_free(struct unwrapper *unwrapper);

#endif
