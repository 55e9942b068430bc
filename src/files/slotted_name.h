/* File names from keys. A slotted name has a slot, {} or {NAME}, for each column of a key. NAME
   starts with a letter or _, and may go on with digits and . : - too. Other braces are text. */
#ifndef PFCLI_FILES_SLOTTED_NAME_H
#define PFCLI_FILES_SLOTTED_NAME_H

#include "base/buffer.h"
#include "base/error.h"
#include "files/walk.h"
#include "hll/schema.h"

/* A slotted name up to the end of its first slot. */
struct slotted_name_piece {
    struct text before;
    struct text name; /* empty for {} */
};

/* Takes the first slot, and what precedes it, from the text. Returns false if there is none. */
bool slotted_name_next(struct text *rest, struct slotted_name_piece *piece);

size_t slotted_name_slots(const char *slotted);

/* A column for each slot, with its NAME. */
const struct schema *slotted_name_schema(const char *slotted);

/* Fails if different keys could spell the same name, or if it names no file. */
bool slotted_name_check(const char *slotted, struct error *error);

/* The size of what precedes the first part with a slot. There must be one. */
size_t slotted_name_folder_size(const char *slotted);

/* Returns one spelling for all that lead to the same folder, whatever they call their slots, for
   free(); NULL if that folder is missing. */
char *slotted_name_absolute(const char *slotted);

/* Returns the name, for free(). The key is as table/groups.h spells it, with a column for each
   slot. Whatever it holds, it adds no `/` and no `..` to the name. */
char *slotted_name_expand(const char *slotted, struct text key);

/* The reverse: as walk_find(), the files that some key expands to. Their values are those keys,
   where a column that was cut stays cut. A folder that cannot be listed is an error. The caller
   frees the array even then. */
bool slotted_name_find(const char *slotted, struct arena *texts, struct walk_file **files,
                       size_t *count, struct error *error);

#endif
