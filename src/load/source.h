/* Reads the sketches in files and on stdin. Never locks and never writes. */
#ifndef PFCLI_LOAD_SOURCE_H
#define PFCLI_LOAD_SOURCE_H

#include "base/error.h"
#include "base/text.h"
#include "codec/format.h"
#include "hll/sketch.h"
#include "load/selection.h"
#include "load/source_list.h"

#if SIZE_MAX > UINT32_MAX
#define MEMORY_LIMIT_DEFAULT ((size_t)4 << 30)
#else
#define MEMORY_LIMIT_DEFAULT SIZE_MAX
#endif

struct source_item {
    const char *name; /* of the file, as given */
    struct text key;  /* as hll/groups.h spells keys; empty if there is none */
    size_t key_columns;
    bool has_own_key;      /* and not just one from the file's name or from --by */
    struct sketch *sketch; /* that it was merged into */
    enum sketch_format format;
    const char *encoding;
    unsigned precision; /* of an empty sketch too */
    const struct origin *origin;
    size_t size; /* of the encoded sketch and its tag, without a line end */
};

/* Such a sketch is what a run with no input leaves. */
static inline bool source_item_is_blank(const struct source_item *item)
{
    return !item->has_own_key && sketch_is_empty(item->sketch);
}

struct source_visitor {
    /* Each sketch is merged into this one, which is unusable after a failure. A union leaves it
       alone; whoever wants sketches apart empties it in visit. */
    struct sketch *sketch;

    /* If set, sketches that have a key are merged into this one instead, and one visit may stand
       for many of those that have none. */
    struct sketch *keyed_sketch;

    /* Called, if set, after each merge. Returning false ends the reading. */
    bool (*visit)(void *context, const struct source_item *item, struct error *error);
    void *context;

    /* If set, visits may come on several threads at once. Each has a sketch of its own, and every
       visit must empty it. */
    bool visits_at_once;

    const struct selection *selection; /* or NULL */

    unsigned threads;    /* for a union of many files or a long one; 0 is the default */
    size_t memory_limit; /* for the hashes of an exact sketch; 0 is MEMORY_LIMIT_DEFAULT */
    bool ignore_missing;
    size_t found;   /* counts the files that existed */
    size_t dropped; /* counts the sketches that --where has left out */
    bool has_kept;  /* any sketch */
};

/* Reads the named files; "-" is stdin, and load/source_list.h tells of {}. A file that holds no
   sketch is an error. With any number of threads, the error is the first, and visits come in order
   on the caller's unless visits_at_once is set. */
bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error);

/* The same in two steps. The list is to be freed even after a failure. */
bool source_find(const char *const *names, size_t count, const struct source_visitor *visitor,
                 struct source_list *list, struct error *error);
bool source_read_files(const struct source_file *files, size_t count,
                       struct source_visitor *visitor, struct error *error);

/* How many threads may read sketches at once, which may be 0, and the memory_limit for the visitor
   of each. What fails under that limit is to be read again by one thread. */
size_t source_count_threads(const struct source_visitor *visitor, size_t useful);
size_t source_share_memory(size_t threads);

#endif
