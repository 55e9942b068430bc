#include <config.h>

#include "terminal/glyph.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

bool glyph_locale_is_unicode(void)
{
    static bool loaded;
    if (!loaded)
        setlocale(LC_CTYPE, "");
    loaded = true;
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* A direction mark in a key could make the terminal draw the next number backwards. */
static bool sets_direction(wchar_t character)
{
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

struct glyph glyph_take(struct text *label, bool unicode)
{
    const uint8_t lead = label->data[0];
    struct glyph glyph = {{(char)lead}, 1};
    size_t size = 1;
    if (lead == '\t') {
        glyph = (struct glyph){"  ", 2};
    } else if (lead >= 0x80) {
        wchar_t character = 0;
        mbstate_t state = {0};
        size = unicode ? mbrtowc(&character, (const char *)label->data, label->size, &state) : 0;
        if (size && size < sizeof glyph.spelling && wcwidth(character) >= 0 &&
            !sets_direction(character)) {
            memcpy(glyph.spelling, label->data, size);
            glyph.width = (size_t)wcwidth(character);
        } else {
            size = 1;
            glyph.width = (size_t)snprintf(glyph.spelling, sizeof glyph.spelling, "\\x%02x", lead);
        }
    }
    *label = text_after(*label, size);
    return glyph;
}

size_t glyph_total_width(struct text label, bool unicode)
{
    size_t width = 0;
    while (label.size)
        width += glyph_take(&label, unicode).width;
    return width;
}
