/* How the characters of a label are drawn on a terminal, and how many cells they take. */
#ifndef PFCLI_TERMINAL_GLYPH_H
#define PFCLI_TERMINAL_GLYPH_H

#include "base/text.h"

/* One character of a label, as it is drawn. */
struct glyph {
    char spelling[sizeof "\\xHH"];
    size_t width;
};

/* The first call loads the locale's character type, which nothing else in the program needs. */
bool glyph_locale_is_unicode(void);

/* Takes the first character from a label that is not empty. A byte that the terminal cannot be
   trusted with is spelled \xHH. */
struct glyph glyph_take(struct text *label, bool unicode);

size_t glyph_total_width(struct text label, bool unicode);

#endif
