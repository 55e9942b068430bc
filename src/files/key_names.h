/* File names from keys: a template has a slot, {} or {NAME}, for each key column. NAME starts with
   a letter or _, and may also have digits and any of . : - in it. Other braces are plain text. */
#ifndef PFCLI_FILES_KEY_NAMES_H
#define PFCLI_FILES_KEY_NAMES_H

#include "base/buffer.h"
#include "base/error.h"
#include "files/walk.h"
#include "hll/schema.h"

/* A template up to the end of its first slot. */
struct template_piece {
    struct text before;
    struct text name; /* empty for {} */
};

/* Takes the first slot, and what precedes it, from the text. Returns false if there is none. */
bool template_next(struct text *rest, struct template_piece *piece);

size_t template_slots(const char *template);

/* A column for each slot, with its NAME. */
const struct schema *template_schema(const char *template);

/* Fails if different keys could spell the same name, or if it names no file. */
bool template_check(const char *template, struct error *error);

/* The size of what precedes the first part with a slot. There must be one. */
size_t template_folder_size(const char *template);

/* Returns one spelling for all that lead to the same folder, whatever they call their slots, for
   free(); NULL if that folder is missing. */
char *template_absolute(const char *template);

/* Returns the name, for free(). The key is as table/groups.h spells it, with a column for each
   slot. Whatever it holds, it adds no `/` and no `..` to the name. */
char *template_expand(const char *template, struct text key);

/* The reverse: as walk_find(), the files that some key expands to. Their values are those keys,
   where a column that was cut stays cut. A folder that cannot be listed is an error. The caller
   frees the array even then. */
bool template_find(const char *template, struct arena *texts, struct walk_file **files,
                   size_t *count, struct error *error);

#endif
