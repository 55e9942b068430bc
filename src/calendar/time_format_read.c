#include <config.h>

#include "calendar/time_format.h"

#include <assert.h>

#include "calendar/conversion.h"
#include "calendar/zone_text.h"

enum {
    EPOCH_DIGITS_MAX = 12, /* which reach past the year 9999 */
};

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
static bool take_number(struct reading *reading, const struct conversion_meaning *meaning)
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
static bool take_literal(struct reading *reading, struct conversion_walk *walk)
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
    conversion_walk_to(walk, at);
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

static bool take_conversion(struct reading *reading, struct conversion_walk *walk)
{
    const struct conversion conversion = conversion_at(walk->at);
    const enum time_part part = conversion.meaning->part;
    conversion_walk_to(walk, conversion.end);
    if (!part)
        return conversion_is_known(conversion) && scan_take(&reading->scan, '%');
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
    for (struct conversion_walk walk = conversion_walk_of(format); *walk.at;)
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
