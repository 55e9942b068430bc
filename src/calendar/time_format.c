#include <config.h>

#include "calendar/time_format.h"

#include <assert.h>

#include "base/escape.h"
#include "calendar/conversion.h"

/* Returns the parts that the format has, and gives those that it has twice. */
static unsigned find_parts(const char *format, unsigned *repeated, bool *has_unknown)
{
    unsigned parts = 0;
    for (struct conversion_walk walk = conversion_walk_of(format); *walk.at;) {
        if (*walk.at != '%') {
            conversion_walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        *has_unknown |= !conversion_is_known(conversion);
        *repeated |= parts & conversion.meaning->part;
        parts |= conversion.meaning->part;
        conversion_walk_to(&walk, conversion.end);
    }
    return parts;
}

bool time_format_check(const char *format, struct error *error)
{
    unsigned repeated = 0;
    bool has_unknown = false;
    const unsigned parts = find_parts(format, &repeated, &has_unknown);
    const char *fault = has_unknown
                            ? "it has an unknown conversion; a fraction is %N, or needs no notation"
                            : time_parts_fault(parts);
    /* strftime() may write these, but from a user they are mistakes. */
    if (parts & TIME_HOUR && parts & TIME_HALF_OF_DAY)
        fault = "%H, %R and %T count 24 hours; with %p, hours are %I";
    if (repeated & (TIME_MONTH | TIME_MINUTE))
        fault = "it has the month (%m) or the minute (%M) twice";
    return !fault ||
           error_set(error,
                     "--time-format: cannot read times by '%s': %s; the notation is that of "
                     "strftime(3), as in '%%d/%%m/%%Y %%H:%%M:%%S'",
                     escape_shown(text_of(format)).string, fault);
}

unsigned time_format_parts(const char *format)
{
    const unsigned parts = find_parts(format, &(unsigned){0}, &(bool){false});
    return parts | (parts & TIME_EPOCH ? TIME_DATE_PARTS | TIME_CLOCK_PARTS : 0);
}

const char *time_format_draw(const char *format, struct buffer *picture)
{
    struct conversion_walk walk = conversion_walk_of(format);
    while (*walk.at) {
        if (*walk.at != '%') {
            buffer_push(picture, '_');
            conversion_walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        const struct conversion_meaning *meaning = conversion.meaning;
        if (meaning->part == TIME_FRACTION && conversion.width)
            buffer_append(picture, (struct text){text_of(meaning->picture).data, conversion.width});
        else if (meaning->picture && !conversion.has_flags && !conversion.width)
            buffer_append(picture, text_of(meaning->picture));
        else
            break;
        conversion_walk_to(&walk, conversion.end);
    }
    /* All that a conversion may stand for has a fixed width. */
    assert(!walk.after);
    return walk.at;
}
