/* What a text starts with. */
#ifndef PFCLI_BASE_PREFIX_H
#define PFCLI_BASE_PREFIX_H

#include "base/text.h"

static inline bool text_starts(struct text text, const char *prefix)
{
    text.size = min_size(text.size, strlen(prefix));
    return text_equal(text, text_of(prefix));
}

static inline bool text_starts_caseless(struct text text, const char *prefix)
{
    text.size = min_size(text.size, strlen(prefix));
    return text_equal_caseless(text, text_of(prefix));
}

/* Moves past the prefix, if the text starts with it. */
static inline bool text_take_prefix(struct text *text, const char *prefix)
{
    const bool has_it = text_starts(*text, prefix);
    if (has_it)
        *text = text_after(*text, strlen(prefix));
    return has_it;
}

#endif
