/* Errors as values. A function that can fail returns false or NULL and fills in a struct error.
   Each setter returns false, so that `return error_set(...)` is a whole error path. */
#ifndef PFCLI_BASE_ERROR_H
#define PFCLI_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

struct error {
    char message[2048];
};

/* Users' text goes through escape_shown() before it goes into a message. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* "FILE: cause". The name is escaped here, and "-" is spelled out as standard input. The
   arguments may point into the error itself. */
bool error_file(struct error *error, const char *name, const char *format, ...) PRINTF_LIKE(3);

/* "FILE: cannot ACTION: what errno says". */
bool error_system(struct error *error, const char *name, const char *action);

/* For a folder that was given to be read: the cause, and how to name its files that end in
   `suffix`. The caller puts the name in front, as with error_file(). */
bool error_folder(struct error *error, const char *name, const char *suffix);

#endif
