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
    int cause; /* 0, or this is a folder that could not be listed, and this was errno */
};

/* Returns all that match but folders, in byte order of their names, for free(). Their texts are put
   in the arena. A folder that is missing holds nothing, but one that cannot be listed is among
   them, so each must pass walk_check(). */
struct walk_file *walk_find(const char *name, const struct walk_rule *rule, struct arena *texts,
                            size_t *count);

bool walk_check(const struct walk_file *file, struct error *error);

#endif
