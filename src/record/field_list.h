/* The spelling of fields on the command line: NAME[:MODIFIER...], with commas between them.
   A backslash makes a comma, a colon, =, <, > or a backslash part of the name. */
#ifndef PFCLI_RECORD_FIELD_LIST_H
#define PFCLI_RECORD_FIELD_LIST_H

#include "base/buffer.h"
#include "modifiers/modifier.h"

/* As text_split(), but passes over escaped separators. */
bool field_list_split(struct text *rest, uint8_t separator, struct text *head);

/* Puts one field's trimmed name in the buffer, and returns the modifiers that follow it, with
   colons between them. */
struct text field_list_name(struct text spelling, struct buffer *name);

/* Numbers from 1. */
struct range {
    uint32_t first;
    uint32_t last; /* RANGE_OPEN for N- */
};

#define RANGE_OPEN UINT32_MAX

/* Reads N, N-M, -M or N-. */
bool field_list_range(struct text name, struct range *range);

/* Adds a name to a list, spelled as -f takes it. */
void field_list_append(struct buffer *list, struct text name);

#endif
