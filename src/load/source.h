/* Reads the sketches in files and on stdin, in constant memory. Never locks and never writes. */
#ifndef PFCLI_LOAD_SOURCE_H
#define PFCLI_LOAD_SOURCE_H

#include "base/text.h"
#include "base/error.h"
#include "codec/format.h"
#include "hll/sketch.h"

struct source_item {
    const char *name; /* of the file, as given */
    struct text key;  /* as hll/groups.h spells keys; empty if there is none */
    size_t key_columns;
    enum sketch_format format;
    bool dense;
    size_t size; /* of the encoded sketch */
};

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

    unsigned threads; /* for a union of many files or a long one; 0 is the default */
    bool ignore_missing;
    size_t found; /* counts the files that existed */
};

/* Reads the named files; "-" is stdin. A file that holds no sketch is an error. With any number of
   threads, visits come in order on the caller's, and the error is the first. */
bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error);

#endif
