/* Follows the reading of a plain file, and leaves a bookmark after its last whole record, from
   which a later run can go on. */
#ifndef PFCLI_RESUME_TRAIL_H
#define PFCLI_RESUME_TRAIL_H

#include "input/input.h"

enum {
    LANDMARKS_MAX = 4
};

/* A part of the file with lines, such as #Fields:, that change how later ones are read. */
struct landmark {
    uint64_t offset;
    uint64_t size;
};

/* All that is needed to go on. It holds none of the file's text. */
struct bookmark {
    uint64_t offset;
    uint64_t notes_hash;                      /* of the notes that hold there, or 0 */
    struct landmark landmarks[LANDMARKS_MAX]; /* the latest, in the file's order */
};

struct trail {
    struct bookmark bookmark;
    uint64_t block_end; /* how far the file was read */
    bool has_notes;
};

/* Becomes the watcher of a regular file that is at its start. */
void trail_start(struct trail *trail, struct input *input);

/* Moves the input on to an earlier run's bookmark. Fails if the format no longer reads the file as
   it did then, as with another header. The input must then be rewound, and the trail started anew.
 */
bool trail_go_to(struct trail *trail, struct input *input, const struct bookmark *bookmark);

/* Once the input is read, whether a later run can go on from the bookmark. None can within a
   compressed file, say, or a JSON document. */
bool trail_is_exact(const struct trail *trail, const struct input *input);

#endif
