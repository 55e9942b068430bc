/* The files that a command's operands stand for, and the fields that their names give. An operand
   with a slot is a pattern (files/input_pattern.h), unless a file has just that name. */
#ifndef PFCLI_FILES_INPUT_LIST_H
#define PFCLI_FILES_INPUT_LIST_H

#include "base/arena.h"
#include "base/error.h"

struct listed_input {
    const char *name;
    /* One for each of the list's fields, decoded, trimmed and padded; with NULL data if the name
       has no such slot. */
    const struct text *values;
    const char *failure; /* a whole message, or NULL while the input is of use */
    bool was_reported;
    struct text matched; /* what the pattern's slots took, from which the values are made */
};

/* All zero is an empty list. */
struct input_list {
    struct listed_input *items; /* in the order of the operands, and then in byte order */
    size_t count;
    size_t failed_count;
    const char **fields; /* each NAME once, as it was first spelled */
    size_t field_count;

    size_t capacity;
    struct text *values;
    struct arena texts;
};

/* Fills an empty list. A pattern that matches nothing, and a folder that cannot be listed, become
   inputs that have failed. The operands must outlast the list. */
void input_list_find(struct input_list *list, const char *const *operands, size_t count);

/* Does nothing if the input has failed before. */
void input_list_fail(struct input_list *list, size_t index, const struct error *error);

void input_list_free(struct input_list *list);

#endif
