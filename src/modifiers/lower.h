/* ASCII letters in lower case. */
#ifndef PFCLI_MODIFIERS_LOWER_H
#define PFCLI_MODIFIERS_LOWER_H

#include "base/arena.h"

/* The text is padded. */
struct text lower_copy(struct arena *arena, struct text text);

#endif
