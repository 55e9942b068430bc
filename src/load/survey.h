/* A first look at the sources, to learn their key columns before any row is made. Files without
   names then answer as those with names do, whichever come first. Most surveys end in one file. */
#ifndef PFCLI_LOAD_SURVEY_H
#define PFCLI_LOAD_SURVEY_H

#include "load/file_stream.h"
#include "load/key_picker.h"

/* Set the first two members, and zero the rest. */
struct survey {
    const struct selection *selection; /* never NULL */
    bool needs_period;

    struct schema_union names;
    bool has_row;              /* a sketch that has elements or a key of its own */
    size_t key_columns;        /* of the first such, or else of the first sketch */
    struct survey_pipe *pipes; /* what cannot be read twice stays open, with its bytes */
    struct buffer key;
};

/* Looks until it is beyond doubt which columns are meant. Flaws in the files
   are left for their reading to report. */
void survey_take(struct survey *survey, const struct source_file *files, size_t count);

/* If the survey holds this file open, hands it over at its start, as file_stream_open() would. */
bool survey_hand_over(struct survey *survey, const struct source_file *source,
                      struct file_stream *file);

void survey_free(struct survey *survey);

#endif
