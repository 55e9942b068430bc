/* File names from keys: a template has a {} for each key column. */
#ifndef PFCLI_FILES_KEY_NAMES_H
#define PFCLI_FILES_KEY_NAMES_H

#include "base/buffer.h"
#include "base/error.h"

#define TEMPLATE_SLOT "{}"

size_t template_slots(const char *template);

/* Fails if different keys could spell the same name, or if it names no file. */
bool template_check(const char *template, struct error *error);

/* The size of what precedes the first part with a {}. */
size_t template_folder_size(const char *template);

/* Returns one spelling for all that lead to the same folder, for free(); NULL if that is missing.
 */
char *template_absolute(const char *template);

/* Returns the name, for free(). The key is as hll/groups.h spells it, with a column for each slot.
   Whatever it holds, it adds no `/` and no `..` to the name. */
char *template_expand(const char *template, struct text key);

/* The reverse, for a part of a template between slashes. If some key expands to the name, appends
   its columns to `key`, which is otherwise spoiled. A column that was cut stays cut. */
bool template_match(struct text pattern, struct text name, struct buffer *key);

#endif
