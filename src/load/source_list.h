/* The files that operands stand for. A name with {} that does not exist stands for the files that
   `add` would have written there. */
#ifndef PFCLI_LOAD_SOURCE_LIST_H
#define PFCLI_LOAD_SOURCE_LIST_H

#include "base/arena.h"
#include "base/error.h"
#include "hll/schema.h"

struct source_file {
    const char *name;
    struct text key; /* what stood for each {}, as table/groups.h spells keys; empty without {} */
    size_t key_columns;
    const struct schema *slots; /* what the operand calls those columns; NULL without {} */
    struct text period;  /* in the operand's own spelling, if it was looked for and there is one */
    struct text content; /* if it has data, this is decoded and nothing is opened */
};

/* All zero is an empty list. */
struct source_list {
    struct source_file *files;
    size_t count;
    size_t capacity;
    struct arena texts;
};

/* Appends each operand's files, in byte order of their names. Fails if a {} matches nothing, unless
   that is to be ignored. The list is to be freed even then. */
bool source_list_find(struct source_list *list, const char *const *operands, size_t count,
                      bool needs_periods, bool ignore_missing, struct error *error);
void source_list_free(struct source_list *list);

#endif
