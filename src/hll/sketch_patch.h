/* Merging a small sketch so that the merge can be undone, for about the memory of that sketch. */
#ifndef PFCLI_HLL_SKETCH_PATCH_H
#define PFCLI_HLL_SKETCH_PATCH_H

#include "hll/sketch.h"

struct sketch_patch {
    const struct tag *tag; /* that the sketch had */
    uint32_t *entries;     /* the ranks, 0 too, that raised registers had */
    size_t entry_count;
    struct hash_set hashes; /* those that were new */
};

/* Returns false, and does nothing, if the source is large or might change the sketch's precision
   or end its hashes. */
bool sketch_merge_with_patch(struct sketch *sketch, const struct sketch *source,
                             struct sketch_patch *patch);

/* Patches are applied in reverse order. */
void sketch_apply_patch(struct sketch *sketch, const struct sketch_patch *patch);

size_t sketch_patch_memory(const struct sketch_patch *patch);
void sketch_patch_free(struct sketch_patch *patch);

#endif
