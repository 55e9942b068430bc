/* Strangers' bytes as harmless, reversible UTF-8: backslash, control characters (C1 too) and
   invalid UTF-8 become \\, \t, \n, \r and \xHH. */
#ifndef PFCLI_BASE_ESCAPE_H
#define PFCLI_BASE_ESCAPE_H

#include "base/buffer.h"

void escape_append(struct buffer *out, struct text raw);

/* The reverse. Returns false at a backslash that starts none of the escapes. */
bool escape_decode_append(struct buffer *out, struct text escaped);

/* Turns each %HH into its byte. Any other % stays. */
void escape_decode_percent(struct buffer *out, struct text text);

struct shown {
    char string[512];
};

/* For messages: escape_shown(text).string lasts to the end of the statement. Long text is cut and
   ends in "...". Allocates nothing. */
struct shown escape_shown(struct text raw);

/* Whether the text is ASCII that neither escaping nor unescaping would change. */
bool escape_is_plain_ascii(struct text text);

#endif
