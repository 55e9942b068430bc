/* The conversions of a time format, such as %Y, and a walk through a format's text. */
#ifndef PFCLI_CALENDAR_CONVERSION_H
#define PFCLI_CALENDAR_CONVERSION_H

#include "base/text.h"
#include "calendar/time_parts.h"

/* What a letter stands for: a part, which may be a number in a range, or another format. */
struct conversion_meaning {
    const char *picture; /* for time_format_draw(), or NULL if the width varies */
    enum time_part part;
    uint8_t digits;
    short least;
    short most;
    const char *format; /* in which no conversion stands for yet another */
};

extern const struct conversion_meaning conversion_meanings[128];

struct conversion {
    const struct conversion_meaning *meaning; /* all zero for an unknown letter */
    size_t width;                             /* or 0; only a fraction heeds it */
    bool has_flags;
    const char *end;
};

/* The format starts with %. Flags only change how a value is padded or punctuated. */
static inline struct conversion conversion_at(const char *format)
{
    struct conversion conversion = {0};
    const char *at = format + 1;
    for (; *at == '-' || *at == '_' || *at == '0' || *at == '^' || *at == '#' || *at == ':'; at++)
        conversion.has_flags = true;
    if (is_digit((uint8_t)*at))
        conversion.width = (size_t)(*at++ - '0');
    at += *at == 'E' || *at == 'O';
    conversion.meaning =
        &conversion_meanings[(uint8_t)*at < COUNT_OF(conversion_meanings) ? (uint8_t)*at : 0];
    conversion.end = at + (*at != '\0');
    return conversion;
}

/* A place in a format, in which a conversion such as %T is replaced by what it stands for. */
struct conversion_walk {
    const char *at;    /* at a NUL only when all is done */
    const char *after; /* the replaced conversion, or NULL */
};

static inline void conversion_walk_to(struct conversion_walk *walk, const char *place)
{
    if (!*place && walk->after) {
        place = walk->after;
        walk->after = NULL;
    }
    walk->at = place;
    if (*place != '%')
        return;
    const struct conversion conversion = conversion_at(place);
    if (conversion.meaning->format)
        *walk = (struct conversion_walk){conversion.meaning->format, conversion.end};
}

static inline struct conversion_walk conversion_walk_of(const char *format)
{
    struct conversion_walk walk = {0};
    conversion_walk_to(&walk, format);
    return walk;
}

static inline bool conversion_is_known(struct conversion conversion)
{
    return conversion.meaning->part || conversion.meaning->picture;
}

#endif
