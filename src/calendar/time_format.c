#include <config.h>

#include "calendar/time_format.h"

#include <assert.h>

#include "base/escape.h"
#include "calendar/zone_text.h"

enum {
    EPOCH_DIGITS_MAX = 12, /* which reach past the year 9999 */
};

/* What each letter stands for: a part, which may be a number in a range, or another format. */
static const struct meaning {
    const char *picture; /* for time_format_draw(), or NULL if the width varies */
    enum time_part part;
    uint8_t digits;
    short least;
    short most;
    const char *format; /* in which no conversion stands for yet another */
} meanings[128] = {
    ['Y'] = {"0000", .part = TIME_YEAR, 4, 1000, YEAR_MAX},
    ['C'] = {"00", .part = TIME_CENTURY, 2, 10, 99},
    ['y'] = {"00", .part = TIME_SHORT_YEAR, 2, 0, 99},
    ['G'] = {"0000", .part = TIME_ISO_YEAR, 4, 1000, YEAR_MAX},
    ['g'] = {"00", .part = TIME_SHORT_ISO_YEAR, 2, 0, 99},
    ['m'] = {"00", .part = TIME_MONTH, 2, 1, 12},
    ['b'] = {"___", .part = TIME_MONTH},
    ['h'] = {"___", .part = TIME_MONTH},
    ['B'] = {NULL, .part = TIME_MONTH},
    ['d'] = {"00", .part = TIME_DAY, 2, 1, 31},
    ['e'] = {"_0", .part = TIME_DAY, 2, 1, 31},
    ['j'] = {"000", .part = TIME_DAY_OF_YEAR, 3, 1, 366},
    ['V'] = {"00", .part = TIME_ISO_WEEK, 2, 1, 53},
    ['W'] = {"00", .part = TIME_MONDAY_WEEK, 2, 0, 53},
    ['U'] = {"00", .part = TIME_SUNDAY_WEEK, 2, 0, 53},
    ['u'] = {"0", .part = TIME_WEEKDAY, 1, 1, 7},
    ['w'] = {"0", .part = TIME_WEEKDAY, 1, 0, 6},
    ['a'] = {"___", .part = TIME_WEEKDAY},
    ['A'] = {NULL, .part = TIME_WEEKDAY},
    ['H'] = {"00", .part = TIME_HOUR, 2, 0, 23},
    ['k'] = {"_0", .part = TIME_HOUR, 2, 0, 23},
    ['I'] = {"00", .part = TIME_HOUR_OF_12, 2, 1, 12},
    ['l'] = {"_0", .part = TIME_HOUR_OF_12, 2, 1, 12},
    ['p'] = {"__", .part = TIME_HALF_OF_DAY},
    ['P'] = {"__", .part = TIME_HALF_OF_DAY},
    ['M'] = {"00", .part = TIME_MINUTE, 2, 0, 59},
    ['S'] = {"00", .part = TIME_SECOND, 2, 0, 61},
    ['N'] = {"000000000", .part = TIME_FRACTION},
    ['s'] = {"0000000000", .part = TIME_EPOCH},
    ['z'] = {"_0000", .part = TIME_OFFSET},
    ['Z'] = {NULL, .part = TIME_ZONE},
    ['c'] = {.format = "%a %b %e %H:%M:%S %Y"},
    ['D'] = {.format = "%m/%d/%y"},
    ['x'] = {.format = "%m/%d/%y"},
    ['F'] = {.format = "%Y-%m-%d"},
    ['R'] = {.format = "%H:%M"},
    ['T'] = {.format = "%H:%M:%S"},
    ['X'] = {.format = "%H:%M:%S"},
    ['r'] = {.format = "%I:%M:%S %p"},
    ['n'] = {.format = "\n"},
    ['t'] = {.format = "\t"},
    ['%'] = {.picture = "_"},
};

struct conversion {
    const struct meaning *meaning; /* all zero for an unknown letter */
    size_t width;                  /* or 0; only a fraction heeds it */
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
    conversion.meaning = &meanings[(uint8_t)*at < COUNT_OF(meanings) ? (uint8_t)*at : 0];
    conversion.end = at + (*at != '\0');
    return conversion;
}

/* A place in a format, in which a conversion such as %T is replaced by what it stands for. */
struct format_walk {
    const char *at;    /* at a NUL only when all is done */
    const char *after; /* the replaced conversion, or NULL */
};

static inline void walk_to(struct format_walk *walk, const char *place)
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
        *walk = (struct format_walk){conversion.meaning->format, conversion.end};
}

static inline struct format_walk walk_of(const char *format)
{
    struct format_walk walk = {0};
    walk_to(&walk, format);
    return walk;
}

static bool is_known(const struct meaning *meaning)
{
    return meaning->part || meaning->picture;
}

/* Returns the parts that the format has, and gives those that it has twice. */
static unsigned find_parts(const char *format, unsigned *repeated, bool *has_unknown)
{
    unsigned parts = 0;
    for (struct format_walk walk = walk_of(format); *walk.at;) {
        if (*walk.at != '%') {
            walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        *has_unknown |= !is_known(conversion.meaning);
        *repeated |= parts & conversion.meaning->part;
        parts |= conversion.meaning->part;
        walk_to(&walk, conversion.end);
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
    struct format_walk walk = walk_of(format);
    while (*walk.at) {
        if (*walk.at != '%') {
            buffer_push(picture, '_');
            walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        const struct meaning *meaning = conversion.meaning;
        if (meaning->part == TIME_FRACTION && conversion.width)
            buffer_append(picture, (struct text){text_of(meaning->picture).data, conversion.width});
        else if (meaning->picture && !conversion.has_flags && !conversion.width)
            buffer_append(picture, text_of(meaning->picture));
        else
            break;
        walk_to(&walk, conversion.end);
    }
    /* All that a conversion may stand for has a fixed width. */
    assert(!walk.after);
    return walk.at;
}

struct reading {
    struct scan scan;
    struct timestamp *stamp;
    struct time_parts parts;
    int64_t epoch;
    size_t hour_end; /* of two digits for 24 hours, or 0 */
};

static inline void skip_blanks(struct scan *scan)
{
    while (!scan_is_done(scan) && is_blank(*scan->at))
        scan->at++;
}

/* Whether only punctuation stands between an earlier end and the place. */
static bool follows_closely(const struct reading *reading, size_t end, size_t place)
{
    return end && (place == end || (place == end + 1 && !is_digit(reading->scan.start[end])));
}

/* Records in the stamp where the part that was just read lies, if it follows the coarser part at
   once, as 05 follows 14 in 14:05. */
static void mark_clock(struct reading *reading, enum time_part part, size_t start)
{
    struct timestamp *stamp = reading->stamp;
    const size_t end = scan_place(reading->scan);
    if (reading->parts.given & TIME_EPOCH) {
        if (part == TIME_FRACTION && follows_closely(reading, stamp->fine_end, start))
            stamp->fine_end = end;
    } else if (part == TIME_HOUR) {
        reading->hour_end = end;
    } else if (part == TIME_MINUTE) {
        stamp->hour_start =
            follows_closely(reading, reading->hour_end, start) ? reading->hour_end - 2 : 0;
        stamp->fine_starts[FINE_MINUTES] = start;
        stamp->fine_starts[FINE_SECONDS] = stamp->fine_starts[FINE_FRACTION] = end;
        stamp->fine_end = end;
    } else if (part == TIME_SECOND && follows_closely(reading, stamp->fine_end, start)) {
        stamp->fine_starts[FINE_SECONDS] = start;
        stamp->fine_starts[FINE_FRACTION] = stamp->fine_end = end;
    } else if (part == TIME_FRACTION && follows_closely(reading, stamp->fine_end, start)) {
        stamp->fine_end = end;
    }
}

/* Straight after another number it needs all its digits: 2026113 may be in January or November. */
static bool take_number(struct reading *reading, const struct meaning *meaning)
{
    skip_blanks(&reading->scan);
    const size_t start = scan_place(reading->scan);
    const int value = scan_take_number(&reading->scan, meaning->digits);
    const size_t size = scan_place(reading->scan) - start;
    if (size < meaning->digits && start && is_digit(reading->scan.start[start - 1]))
        return false;
    time_parts_set(&reading->parts, meaning->part, value);
    if (size == 2)
        mark_clock(reading, meaning->part, start);
    return value >= meaning->least && value <= meaning->most;
}

/* Takes a name or its first three letters, and gives its number from 1. */
static bool take_name(struct reading *reading, enum time_part part, const char *const *names,
                      size_t count)
{
    const struct text rest = scan_rest(reading->scan);
    for (size_t i = 0; i < count && rest.size; i++) {
        if (to_lower(rest.data[0]) != (uint8_t)names[i][0])
            continue;
        const struct text start = text_first(text_of(names[i]), 3);
        if (text_equal_caseless(text_first(rest, start.size), start)) {
            reading->scan.at +=
                text_starts_caseless(rest, names[i]) ? strlen(names[i]) : start.size;
            time_parts_set(&reading->parts, part, (int)i + 1);
            return true;
        }
    }
    return false;
}

static bool take_fraction(struct reading *reading, size_t width)
{
    const size_t start = scan_place(reading->scan);
    const size_t size = min_size(scan_count_digits(reading->scan), width ? width : SIZE_MAX);
    reading->scan.at += size;
    mark_clock(reading, TIME_FRACTION, start);
    return size > 0;
}

/* A fraction that follows at once, as in %s%3N, keeps its digits. */
static bool take_epoch(struct reading *reading, const char *next)
{
    size_t kept = 0;
    if (*next == '%' && conversion_at(next).meaning->part == TIME_FRACTION)
        kept = conversion_at(next).width ? conversion_at(next).width : 9;
    const size_t all = scan_count_digits(reading->scan);
    if (all <= kept || all - kept > EPOCH_DIGITS_MAX)
        return false;
    reading->epoch = 0;
    for (size_t i = 0; i < all - kept; i++)
        reading->epoch = reading->epoch * 10 + (*reading->scan.at++ - '0');

    struct timestamp *stamp = reading->stamp;
    stamp->hour_start = 0;
    stamp->fine_end = all - kept >= 2 ? scan_place(reading->scan) : 0;
    for (size_t part = 0; part < FINE_PARTS; part++)
        stamp->fine_starts[part] = stamp->fine_end ? stamp->fine_end - 2 + part : 0;
    return true;
}

/* `next` is the format after the conversion. */
static bool take_part(struct reading *reading, struct conversion conversion, const char *next)
{
    static const char *const halves[] = {"am", "pm"};
    const enum time_part part = conversion.meaning->part;
    if (conversion.meaning->digits)
        return take_number(reading, conversion.meaning);
    skip_blanks(&reading->scan);
    scan_skip_spaces(&reading->scan);
    switch (part) {
    case TIME_MONTH:
        return take_name(reading, part, timestamp_months, COUNT_OF(timestamp_months));
    case TIME_WEEKDAY:
        return take_name(reading, part, timestamp_weekdays, COUNT_OF(timestamp_weekdays));
    case TIME_HALF_OF_DAY:
        return take_name(reading, part, halves, COUNT_OF(halves));
    case TIME_FRACTION:
        return take_fraction(reading, conversion.width);
    case TIME_EPOCH:
        return take_epoch(reading, next);
    default:
        assert(part == TIME_OFFSET || part == TIME_ZONE);
        /* In GMT+0100, %Z has left nothing for %z. */
        if (part == TIME_OFFSET && reading->stamp->has_numeric_offset &&
            (scan_is_done(&reading->scan) || !is_among(*reading->scan.at, "+-")))
            return true;
        return zone_text_take(&reading->scan, part == TIME_ZONE, reading->stamp);
    }
}

/* A format may spell the zone out, as in "%T GMT+1". The -01 of %Y-%m-01 and the -30 of %H-30
   are no offsets. */
static bool read_spelled_zone(struct reading *reading, struct text spelled)
{
    if (spelled.size == 1 && spelled.data[0] != 'Z')
        return true;
    if (!(reading->parts.given & (TIME_HOURS | TIME_EPOCH)) &&
        !memmem(spelled.data, spelled.size, "UTC", 3) &&
        !memmem(spelled.data, spelled.size, "GMT", 3))
        return true;
    if (spelled.data[0] == '-' && (spelled.size < 5 || spelled.data[3] == '-'))
        return true;
    return zone_text_read_remark(spelled, reading->stamp);
}

/* Takes the format's text up to its next conversion. White space stands for any, or for none. */
static bool take_literal(struct reading *reading, struct format_walk *walk)
{
    const char *start = walk->at;
    const char *at = start;
    for (; *at && *at != '%'; at++) {
        if (is_blank((uint8_t)*at) || *at == '\n') {
            skip_blanks(&reading->scan);
            scan_skip_spaces(&reading->scan);
        } else if (!scan_take(&reading->scan, (uint8_t)*at)) {
            return false;
        }
    }
    walk_to(walk, at);
    return read_spelled_zone(reading, (struct text){(const uint8_t *)start, (size_t)(at - start)});
}

/* Seconds may have a fraction that the format does not mention. */
static void skip_fraction(struct reading *reading, const char *next)
{
    const struct text rest = scan_rest(reading->scan);
    if (rest.size >= 2 && (rest.data[0] == '.' || rest.data[0] == ',') &&
        rest.data[0] != (uint8_t)*next && is_digit(rest.data[1])) {
        reading->scan.at++;
        take_fraction(reading, 0);
    }
}

static bool take_conversion(struct reading *reading, struct format_walk *walk)
{
    const struct conversion conversion = conversion_at(walk->at);
    const enum time_part part = conversion.meaning->part;
    walk_to(walk, conversion.end);
    if (!part)
        return is_known(conversion.meaning) && scan_take(&reading->scan, '%');
    if (!take_part(reading, conversion, walk->at))
        return false;
    reading->parts.given |= part;
    if (part & (TIME_SECOND | TIME_EPOCH))
        skip_fraction(reading, walk->at);
    return true;
}

/* An offset beside an epoch does not change the moment; it tells what the writer's clock showed. */
static void set_epoch(const struct reading *reading)
{
    struct timestamp *stamp = reading->stamp;
    stamp->date = date_from_epoch(reading->epoch + stamp->offset * 60);
    stamp->has_offset = stamp->is_epoch = true;
    /* With an offset such as +00:01, epochs that differ only in their last two digits may lie in
       different hours. */
    if (stamp->offset * 60 % 100 != 0)
        stamp->fine_end = 0;
}

bool time_format_read(const char *format, struct text text, struct timestamp *stamp)
{
    *stamp = (struct timestamp){0};
    struct reading reading = {scan_of(text), .stamp = stamp};
    for (struct format_walk walk = walk_of(format); *walk.at;)
        if (!(*walk.at == '%' ? take_conversion(&reading, &walk) : take_literal(&reading, &walk)))
            return false;
    const unsigned parts = reading.parts.given;
    if (time_parts_fault(parts))
        return false;
    stamp->grain = time_parts_grain(parts);
    stamp->lacks_year = !(parts & (TIME_YEARS | TIME_ISO_YEARS | TIME_EPOCH));
    if (!(parts & TIME_EPOCH))
        stamp->date = time_parts_date(&reading.parts);
    if (!scan_is_done(&reading.scan) &&
        !(parts & (TIME_HOURS | TIME_EPOCH) && zone_text_read_ending(&reading.scan, stamp)))
        return false;
    if (parts & TIME_EPOCH)
        set_epoch(&reading);
    return true;
}
