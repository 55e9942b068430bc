/* What a file holds before a save replaces it, and whether it may be replaced. */
#ifndef PFCLI_SAVE_OLD_CONTENT_H
#define PFCLI_SAVE_OLD_CONTENT_H

#include "base/buffer.h"
#include "base/error.h"
#include "codec/sketch_format.h"
#include "hll/schema.h"
#include "save/attributes.h"
#include "table/groups.h"

/* All zero is ready for old_content_load(), which may be called again and again. */
struct old_content {
    bool exists;
    struct attributes attributes;
    struct buffer bytes;
    enum sketch_format format; /* FORMAT_UNSET if there is no sketch yet */
    unsigned precision;        /* the highest, of empty sketches too; 0 if there is none yet */
    const struct tag *tag;     /* of all its elements */
    bool holds_estimate;       /* some elements are held as registers */
    size_t key_columns;
    struct schema_union names;  /* of those columns */
    const struct schema *outer; /* of the ones that went into its name, if a tag tells */
    struct sketch sketch;       /* of a file without keys */
    bool is_borrowed;           /* `sketch` shares the data of the one that it has gained */
    struct groups *keyed;       /* NULL if there are no keys, or they are not kept */
};

/* How to read a file. */
struct old_content_access {
    int folder;
    bool is_cached;  /* as mount_is_cached() says of the folder */
    bool keeps_keys; /* otherwise their sketches are only validated and described */
};

/* Reads `path`, from path_resolve(), relative to the folder; `name` is what the user calls it.
   Fails unless it is missing, an empty *.hyll, a single sketch or a stream whose keys have one
   number of columns, in a regular file that is writable. */
bool old_content_load(struct old_content *old, struct old_content_access how, const char *path,
                      const char *name, struct error *error);

/* Tells, without decoding, whether the file still has the bytes that were loaded, and brings the
   attributes up to date. If it has others, it is to be loaded again. */
bool old_content_recheck(struct old_content *old, struct old_content_access how, const char *path,
                         const char *name, bool *is_current, struct error *error);

/* Makes the checks of loading without a lock, while other writers may be replacing the file. It
   keeps no keys. */
bool old_content_check(struct old_content *old, const char *path, const char *name,
                       struct error *error);

/* Whether the file that was loaded has neither elements nor keys. */
bool old_content_is_empty(const struct old_content *old);

/* These two change the sketches alone, and not what is known of the file. The key may be empty.
   A sketch that is gained must stay as it is while the content is in use. */
void old_content_gain(struct old_content *old, struct text key, const struct sketch *sketch);
void old_content_forget(struct old_content *old);

void old_content_free(struct old_content *old);

#endif
