/* Reads the sketches in files and on stdin. Never locks and never writes. */
#ifndef PFCLI_LOAD_SOURCE_H
#define PFCLI_LOAD_SOURCE_H

#include "base/error.h"
#include "base/text.h"
#include "codec/sketch_format.h"
#include "hll/sketch.h"
#include "load/survey.h"
#include "table/merge_queue.h"

#if SIZE_MAX > UINT32_MAX
#define MEMORY_LIMIT_DEFAULT ((size_t)4 << 30)
#else
#define MEMORY_LIMIT_DEFAULT SIZE_MAX
#endif

struct source_item {
    const char *name;                 /* of the file, as given */
    const struct stream_item *stored; /* the sketch as the file has it */
    const struct key_picker *picked;  /* its key after the selection, and the key's names */
    struct sketch *sketch;            /* is emptied after the visit */
    struct merge_queue *queue;        /* this thread's, which is flushed at the end of the file */
};

struct key_shape {
    const struct schema *schema;
    size_t period_column; /* from 1, or 0 */
};

struct source_visitor {
    /* Takes the union of the sketches that are not visited. It is unusable after a failure. */
    struct sketch *sketch;

    /* Called, if set, for each sketch. Returning false ends the reading. */
    bool (*visit)(void *context, const struct source_item *item, struct error *error);
    void *context;

    /* If set, visits may come on several threads at once. It is called before that, and once more
       if they have failed and are to come again in order. Sketches with no key go to the union, and
       only some are visited too: the first that has elements, and those with `is_news` in their
       picker. */
    void (*checkpoint)(void *context, bool goes_back);

    const struct selection *selection; /* or NULL */
    struct time_question time;
    struct survey *survey; /* one that has been taken of the files, or NULL */

    unsigned threads;    /* 0 is the default */
    size_t memory_limit; /* for the hashes of an exact sketch; 0 is MEMORY_LIMIT_DEFAULT */
    bool ignore_missing;

    /* The results, which add up over several readings. */
    size_t found;              /* counts the files that existed */
    size_t dropped;            /* counts the sketches that --where has left out */
    bool has_kept;             /* any sketch */
    bool filters_others;       /* a condition was on a column that holds no periods */
    struct key_shape left_out; /* of the best named key that --where has dropped */
};

/* Reads the named files; "-" is stdin, and load/source_list.h tells of {}. A file that holds no
   sketch is an error. With any number of threads, the error is the first. */
bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error);

/* The same for files that have been found, and surveyed if need be. */
bool source_read_files(const struct source_file *files, size_t count,
                       struct source_visitor *visitor, struct error *error);

#endif
