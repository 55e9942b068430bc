/* The names of inputs that stand for many files, as 'logs/{site}.access.log*' does.

   Within one part of the name, from left to right:

       {NAME}   as few bytes as possible, and at least one; if NAME came before, the same bytes
       *        as many bytes as possible
       ? [...]  one character, as in the shell
       \        takes the next byte as it is

   As in the shell, only a dot matches the dot that hides a file. Editors and rsync keep their
   drafts under such names. */
#ifndef PFCLI_FILES_INPUT_PATTERN_H
#define PFCLI_FILES_INPUT_PATTERN_H

#include "files/walk.h"

/* As walk_find(). Every slot of the pattern must have a NAME. */
struct walk_file *input_pattern_find(const char *pattern, struct arena *texts, size_t *count);

/* Looks among a file's values for what NAME, in any case, matched. */
bool input_pattern_value(struct text values, struct text name, struct text *value);

#endif
