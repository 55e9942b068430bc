/* The FILE of --resume: a line that says what it is, then its content, then a checksum. */
#ifndef PFCLI_RESUME_STATE_FILE_H
#define PFCLI_RESUME_STATE_FILE_H

#include "base/buffer.h"
#include "base/error.h"

/* A file that is missing or damaged has no content. Fails if the file holds something else, or
   could not be replaced. Changes nothing. */
bool state_file_read(const char *name, struct buffer *content, struct error *error);

/* Makes the same checks, and then replaces the file atomically. */
bool state_file_write(const char *name, struct text content, struct error *error);

/* The content is a series of numbers. Past its end, each is 0. */
void state_file_append_number(struct buffer *content, uint64_t number);
uint64_t state_file_take_number(struct text *content);

#endif
