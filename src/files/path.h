/* File names: their parts, and where symbolic links lead. */
#ifndef PFCLI_FILES_PATH_H
#define PFCLI_FILES_PATH_H

#include "base/buffer.h"

/* The longest name within a folder, on all common file systems. */
enum {
    PATH_PART_MAX = 255
};

/* What follows the last slash. */
const char *path_base(const char *path);

/* What precedes the base, with its slash. */
struct text path_folder_spelling(const char *path);

/* The folder that holds the path's last part, for free(). */
char *path_folder(const char *path);

/* Whether the spelling alone shows that this is no file's name. */
bool path_names_folder(const char *path);

/* Follows links in the last part to a name that is no link, and need not exist; a link to a pipe,
   socket or device stays as it is. Returns the name, for free(), or NULL with errno set. */
char *path_resolve(const char *path);

#endif
