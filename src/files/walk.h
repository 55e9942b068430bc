/* Finds the files that a name with patterns in it stands for. What a pattern is, and what it takes
   from a name, is up to the caller. Links are followed. */
#ifndef PFCLI_FILES_WALK_H
#define PFCLI_FILES_WALK_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

/* Both are given one part of the name, between slashes. */
struct walk_rule {
    /* If so, its folder is listed. Any other part is taken as it is spelled. */
    bool (*is_pattern)(struct text part);

    /* Whether an entry of that folder, other than . and .., suits the part. If so, it appends what
       it takes from the entry to `values`, which holds what the parts before it took. */
    bool (*match)(struct text part, const char *entry, struct buffer *values);
};

struct walk_file {
    const char *name;
    struct text values;
};

/* Gives all that match but folders, in byte order of their names. Their texts are put in the arena,
   and the caller frees the array, after a failure too. A folder that is missing holds nothing, but
   one that cannot be listed is an error. */
bool walk_find(const char *name, const struct walk_rule *rule, struct arena *texts,
               struct walk_file **files, size_t *count, struct error *error);

#endif
