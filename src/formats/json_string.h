/* The escapes of JSON's strings, which logfmt and Docker's logs use too. */
#ifndef PFCLI_FORMATS_JSON_STRING_H
#define PFCLI_FORMATS_JSON_STRING_H

#include "base/text.h"

/* Replaces the content of a JSON string with its unescaped form, which is written to `room` and is
   never longer. Returns false at a bad escape. Half of a surrogate pair is encoded as if it were a
   character, so that different strings stay different. */
bool json_string_unescape(struct text *content, uint8_t *room);

#endif
