/* Follows the reading of a plain file, so that a later run can go on after its last whole record.
 */
#ifndef PFCLI_INPUT_TRAIL_H
#define PFCLI_INPUT_TRAIL_H

#include "input/cutter.h"
#include "input/file.h"

enum {
    LANDMARKS_MAX = 4
};

/* A part of the file with lines, such as #Fields:, that change how later ones are read. */
struct landmark {
    uint64_t offset;
    uint64_t size;
};

/* All that is needed to go on. It holds none of the file's text. */
struct place {
    uint64_t offset;
    uint64_t notes_hash;                      /* of what the format's boundaries had learnt, or 0 */
    struct landmark landmarks[LANDMARKS_MAX]; /* the latest, in the file's order */
};

/* All zero is the start of an input. */
struct trail {
    struct place place;
    uint64_t clean_size; /* how many bytes were read since the last NUL */
    bool has_notes;
};

/* Takes each block as it was read, before it is cut. */
void trail_note_block(struct trail *trail, const struct chunk *chunk);

/* Takes each chunk once it is cut. Its block ended at that offset of the file. */
void trail_note_text(struct trail *trail, const struct cutter *cutter, const struct chunk *chunk,
                     uint64_t block_end);

/* Whether the place is known to be the end of the last whole record. */
bool trail_is_exact(const struct trail *trail, const struct cutter *cutter);

/* Puts the trail and the cutter at an earlier run's place. Boundaries that find records must have
   seen the file's first ones. Fails if the format no longer reads the file as it did then. */
bool trail_return(struct trail *trail, struct cutter *cutter, const struct file *file,
                  const struct place *place);

#endif
